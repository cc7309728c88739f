"""Runs one file of tests under pytest, and writes a line of JSON for each test as it ends.

Usage: run_tests.py PACKAGES MAIN FILE [--show] [TEST]...    MAIN is the student's file
"""

import json
import os
import sys
import traceback
from collections.abc import Generator
from pathlib import Path
from types import TracebackType
from typing import Any

ROOT = Path(__file__).parent.parent
PACKAGES, MAIN, FILE = sys.argv[1:4]
IS_SHOWN = sys.argv[4:5] == ["--show"]
CHOSEN = sys.argv[4 + IS_SHOWN :]
FRAMES_SHOWN = 200

# pytest is imported before the work is on the path, so that no student's file can stand in for it.
sys.path[0] = PACKAGES
import pytest  # noqa: E402

REPORT = open("grader.report", "w", encoding="utf-8", errors="replace")  # noqa: SIM115


def write(**fields: object) -> None:
    print(json.dumps(fields, ensure_ascii=False), file=REPORT, flush=True)


def name_of(nodeid: str) -> str:
    return nodeid.partition("::")[2]


def drawn(first: object, second: object) -> "list[str]":
    """Texts of several lines are shown as they are, so that they can be compared line by line."""
    if isinstance(first, str) and isinstance(second, str) and "\n" in first + second:
        return [first[:10_000], second[:10_000]]
    return [repr(first)[:10_000], repr(second)[:10_000]]


def described(error: BaseException, compared: "list[str] | None") -> "dict[str, object]":
    frames: list[TracebackType] = []
    link = error.__traceback__
    while link:
        frames.append(link)
        link = link.tb_next
    own = [one for one in frames if Path(one.tb_frame.f_code.co_filename).is_relative_to(ROOT)]
    in_test = [one for one in own if one.tb_frame.f_code.co_filename == FILE]
    # An `assert` in the work itself is an exception like any other.
    is_in_work = bool(own) and own[-1].tb_frame.f_code.co_filename == MAIN
    is_assertion = isinstance(error, (AssertionError, pytest.fail.Exception)) and not is_in_work
    for frame in (one.tb_frame for one in frames):
        if frame.f_code.co_name == "assertEqual" and "second" in frame.f_locals:
            compared = drawn(frame.f_locals["first"], frame.f_locals["second"])
    stack = [
        f'  File "{one.tb_frame.f_code.co_filename}", line {one.tb_lineno}, in {one.tb_frame.f_code.co_name}\n'
        for one in own[-FRAMES_SHOWN:]
    ]
    last = traceback.format_exception_only(type(error), error)[-1]
    lines = (str(error) if is_assertion else last).strip().splitlines()
    # unittest puts the author's own message last.
    message = lines[:1] + [line for line in lines[1:] if line.startswith(" : ")]
    return {
        "outcome": "failed" if is_assertion else "raised",
        "message": "".join(message),
        "values": compared if is_assertion else None,
        "trace": "".join(["Uncaught exception:\n", *stack, last]),
        "at": [FILE, in_test[0].tb_lineno] if in_test else None,
    }


class Reporter:
    def __init__(self) -> None:
        self.result: dict[str, object] = {}
        self.compared: list[str] | None = None
        self.printed = ""

    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        if CHOSEN:
            by_name = {name_of(item.nodeid): item for item in items}
            items[:] = [by_name[name] for name in CHOSEN if name in by_name]
        for item in items:
            write(test=name_of(item.nodeid))

    def pytest_exception_interact(self, node: object, call: "pytest.CallInfo[Any]") -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            error = call.excinfo.value
            # Both pytest and a test's own advice wrap the error that tells what is missing.
            while isinstance(error.__cause__ or error.__context__, (ImportError, SyntaxError)):
                error = error.__cause__ or error.__context__ or error
            write(test="", **described(error, None))

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = drawn(left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: "pytest.CallInfo[Any]") -> Generator[None, Any, None]:
        report = (yield).get_result()
        self.printed = (report.capstdout + report.capstderr)[-10_000:]
        # The first failure counts, also if it is a subtest's.
        if report.failed and self.result.get("outcome") not in ("failed", "raised"):
            error = call.excinfo.value if call.excinfo else AssertionError(report.longreprtext)
            self.result = described(error, self.compared)
        elif report.skipped and not self.result:
            self.result = {"outcome": "skipped"}

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        write(test=name_of(nodeid), printed=self.printed, **(self.result or {"outcome": "passed"}))
        self.result, self.compared = {}, None


def main() -> int:
    packages = Path(MAIN).parent
    while (packages / "__init__.py").exists() and packages != ROOT:
        packages = packages.parent
    sys.path[:0] = [str(path) for path in [Path(FILE).parent, packages, ROOT, ROOT / "src"]]
    if not any(Path(PACKAGES).glob("pytest_*.dist-info")):
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["--capture=no", "--tb=short"] if IS_SHOWN else ["--tb=no", "-p", "no:faulthandler"]
    options += ["-q", "-c", os.devnull, f"--rootdir={ROOT}", f"--confcutdir={ROOT}", "-p", "no:cacheprovider"]
    return int(pytest.main([*options, "--disable-warnings", FILE], [Reporter()]))


sys.exit(main())
