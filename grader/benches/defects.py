"""Grades small defects, and prints a table of what they are told. Needs cargo-mutants.

Run it from the top of the checkout, with the names of exercises to measure only those.
With --wide, it looks for exceptions to the conditions on 30 seeds in place of one.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

EXERCISES = ["valid-sudoku", "sudoku", "solver", "fast-solver"]
PROGRAMS = Path("target/release")
IS_WIDE = "--wide" in sys.argv
# Neither the course's seed, nor one that the grader tests conditions on.
OTHER_SEEDS = range(301, 331) if IS_WIDE else [31415926]
MAX_TRIALS = 2000 if IS_WIDE else 300
STOPS = {"panicked", "exception", "crashed", "timed_out", "memory_limit", "output_limit"}


@dataclass
class Defect:
    name: str
    # The source files, by their paths below src/.
    files: dict[str, str]
    # What the same code earns without it.
    full_marks: int = 100


def output(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True).stdout


def written(exercise: str) -> Iterator[Defect]:
    listed = tomllib.loads(Path(f"solutions/{exercise}/tests/defects.toml").read_text())
    for defect in listed["defects"]:
        base = Path(defect["base"]).read_text()
        assert defect["find"] in base, defect["name"]
        files = {"lib.rs": base.replace(defect["find"], defect["replace"], 1)}
        yield Defect(defect["name"], files, score_of(exercise, Path(defect["base"])))


def mutants(exercise: str) -> Iterator[Defect]:
    folder = Path(f"solutions/{exercise}/src")
    sources = {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*.rs")}
    del sources["main.rs"]
    listed = output("cargo", "mutants", "--list", "--json", "--package", f"{exercise}-solution")
    found = [one for one in json.loads(listed) if folder in Path(one["file"]).parents]
    if exercise == "fast-solver":
        # These forms of `Lanes` do not run where there is AVX2, and the rest are slow to grade.
        unused = {"lanes", "neon", "packed", "sse2"}
        found = [one for one in found if Path(one["file"]).stem not in unused][::8]
    for mutant in found:
        name = str(Path(mutant["file"]).relative_to(folder))
        lines = sources[name].splitlines(keepends=True)
        start, end = (
            len("".join(lines[: at["line"] - 1])) + at["column"] - 1
            for at in (mutant["span"]["start"], mutant["span"]["end"])
        )
        text = sources[name][:start] + mutant["replacement"] + sources[name][end:]
        if exercise == "valid-sudoku":
            text = text.replace("unit_by_unit(&board)", f"{way_that_calls(mutant)}(&board)")
        yield Defect(mutant["name"].removeprefix(f"{folder}/"), sources | {name: text})


def way_that_calls(mutant: Any) -> str:
    """valid-sudoku's reference has four solutions, and uses only one."""
    function: str = mutant["function"]["function_name"]
    if function in ("box_number", "filled_cells"):
        return "with_arrays"
    return function if function.startswith("with_") else "unit_by_unit"


@cache
def other_trials(exercise: str) -> list[tuple[str, set[str]]]:
    trials = []
    lines: list[str] = []
    printed = (output(PROGRAMS / f"{exercise}-generator", str(seed), "2") for seed in OTHER_SEEDS)
    for line in "".join(printed).splitlines():
        if line.startswith("%% "):
            trials.append(("".join(lines), set(line.split(" | ")[1:])))
            lines = []
        else:
            lines.append(line + "\n")
    return trials


@cache
def answer(exercise: str, trial: str) -> str:
    return output(PROGRAMS / f"{exercise}-solution", stdin=trial)


def grade(exercise: str, work: Path, *flags: str | Path) -> Any:
    check = (PROGRAMS / "grader", "check", exercise, "--submission", work, "--format", "json")
    return json.loads(output(*check, *flags))["exercises"][0]


@cache
def score_of(exercise: str, work: Path) -> int:
    return int(grade(exercise, work)["score"])


def false_conditions(exercise: str, work: Path, conditions: list[Any]) -> list[str]:
    """Those with a trial from another seed that passes, as a case of its own."""
    cases = work.with_name("cases")
    shutil.rmtree(cases, ignore_errors=True)
    for number, condition in enumerate(conditions):
        fitting = [trial for trial, tags in other_trials(exercise) if tags >= set(condition["tags"])]
        for index, trial in enumerate(fitting[:MAX_TRIALS]):
            case = cases / f"condition-{number}-{index}"
            case.mkdir(parents=True)
            (case / "input.txt").write_text(trial)
            (case / "output.txt").write_text(answer(exercise, trial))
    if not cases.exists():
        return []
    graded = grade(exercise, work, "--fixtures", cases)["cases"]
    numbers = [int(case["name"].split("-")[-2]) for case in graded]
    passed = Counter(number for number, case in zip(numbers, graded, strict=True) if case["verdict"] == "passed")
    return [f"{conditions[number]['says']} {count} of {numbers.count(number)} pass" for number, count in passed.items()]


def row(exercise: str, kind: str, defects: Iterator[Defect], work: Path) -> str:
    full = explained = stopped = shown = false = 0
    costs = []
    for defect in defects:
        shutil.rmtree(work, ignore_errors=True)
        for name, text in defect.files.items():
            (work / "src" / name).parent.mkdir(parents=True, exist_ok=True)
            (work / "src" / name).write_text(text)
        report = grade(exercise, work)
        if report.get("build"):
            continue
        conditions, names = report["conditions"], [one["name"] for one in report["mistakes"]]
        wrong = false_conditions(exercise, work, conditions)
        told = [one["says"] for one in conditions]
        print(report["score"], defect.name, told, names, *wrong, sep=" | ", file=sys.stderr)
        if report["score"] == defect.full_marks:
            full += 1
        else:
            costs.append(defect.full_marks - report["score"])
            explained += bool(conditions or names)
            stopped += not (conditions or names) and any(case["verdict"] in STOPS for case in report["cases"])
        shown, false = shown + len(conditions), false + len(wrong)
    cells = [exercise, kind, full + len(costs), full, explained, stopped, median(costs), shown, false]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    subprocess.run(["cargo", "build", "--quiet", "--release", "--workspace"], check=True)
    print("| Exercise | Defects | Built | Full marks | Explained | Stopped | Median cost | Conditions | False |")
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch, "work")
        for exercise in [name for name in sys.argv[1:] if name != "--wide"] or EXERCISES:
            print(row(exercise, "written", written(exercise), work), flush=True)
            print(row(exercise, "mutants", mutants(exercise), work), flush=True)


if __name__ == "__main__":
    main()
