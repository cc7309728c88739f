"""Checks that ordinary programs do under the grader what they do under their own toolchain.

Usage: differential.py GRADER [LANGUAGE[/PROGRAM]...]

Each program is built and run plainly, in an empty folder. Its output and exit status become a
case, which it must then pass under the grader. Both use the toolchains on the PATH.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parent.parent / "grader/tests/submissions/ordinary"
INPUT = b"3\n4 8 15\npear apple\n"
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
EXERCISE = """version = 1
title = "Ordinary"
limits = {{ cpu_seconds = 10 }}
languages.{language}.files = ["{file}"]
groups = [{{ name = "all", points = 100 }}]
"""


def tool(name: str) -> str:
    """The first on the PATH that is not a version manager's script, which is the grader's choice."""
    found = (shutil.which(name, path=folder) for folder in os.get_exec_path())
    for path in filter(None, found):
        with open(path, "rb") as file:
            if file.read(2) != b"#!":
                return path
    sys.exit(f"{name} is not on the PATH")


def build(source: Path, folder: Path) -> list[str | Path]:
    """Builds `source` in `folder`, and gives the command that runs it."""
    program = folder / "program"
    command: list[str | Path] = [program]
    compiler: list[str | Path]
    match source.parent.name:
        case "c":
            compiler = [tool("gcc"), source, "-o", program, "-pthread", "-lm"]
        case "cpp":
            compiler = [tool("g++"), source, "-o", program, "-pthread"]
        case "rust":
            compiler = [tool("rustc"), source, "-o", program, "--edition=2021"]
        case "java":
            compiler = [tool("javac"), "-encoding", "UTF-8", "-d", folder, source]
            command = [tool("java"), "-cp", folder, source.stem]
        case _:
            return [tool("python3"), "-B", shutil.copy(source, folder)]
    subprocess.run(compiler, check=True)
    return command


def write(path: Path, contents: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents.encode() if isinstance(contents, str) else contents)


def difference(grader: Path, source: Path) -> str | None:
    """What `source` does otherwise under the grader, if anything."""
    with tempfile.TemporaryDirectory() as name:
        course, empty = Path(name, "course"), Path(name, "empty")
        empty.mkdir()
        # A job in the background inherits ignored signals, which one at a terminal does not.
        command = ["env", "--default-signal", *build(source, Path(name))]
        plain = subprocess.run(
            command, input=INPUT, capture_output=True, cwd=empty, env=ENVIRONMENT, timeout=120
        )
        if not plain.stdout or plain.returncode < 0 or plain.returncode == 1:
            return f"it fails under its own toolchain: {plain}"

        write(course / "fixtures/course.toml", 'version = 1\ntitle = "C"\nexercises = ["one"]\n')
        exercise = course / "fixtures/one"
        settings = EXERCISE.format(language=source.parent.name, file=source.name)
        write(exercise / "exercise.toml", settings)
        # Only a failure tells what was refused, so the second case is one that cannot be passed.
        for case, output in ("1-same", plain.stdout), ("2-other", b"something else\n"):
            write(exercise / "all" / case / "input.txt", INPUT)
            write(exercise / "all" / case / "output.txt", output)
            write(exercise / "all" / case / "case.toml", f"exit = {plain.returncode}\n")
        work = Path(name, "work", source.name)
        write(work, source.read_bytes())
        check: list[str | Path] = [grader, "check", "one", "--format=json", "--submission", work]
        graded = subprocess.run(check, capture_output=True, cwd=course, text=True)

    report = json.loads(graded.stdout)["exercises"][0] if graded.stdout else {}
    if len(report.get("cases", [])) != 2 or "build" in report:
        return graded.stdout + graded.stderr
    same, other = report["cases"]
    if same["verdict"] != "passed":
        return json.dumps(same, indent=2, ensure_ascii=False)
    refused = other["failure"].get("refused")
    return f"it was refused: {refused}" if refused else None


def main() -> int:
    grader, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:]
    sources = [
        source
        for source in sorted(PROGRAMS.glob("*/*"))
        if not wanted or {source.parent.name, f"{source.parent.name}/{source.stem}"} & {*wanted}
    ]
    same = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(lambda source: difference(grader, source), sources)
        for source, what in zip(sources, found, strict=True):
            same += what is None
            if what is not None:
                print(f"{source.relative_to(PROGRAMS)}: {what}", flush=True)
    print(f"{same} of {len(sources)} programs do as under their own toolchain.")
    return 0 if 0 < same == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
