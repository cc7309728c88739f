"""Runs a program as `python3 FILE` would, with room for deep recursion, or checks its syntax.

Usage: launcher.py run FOLDER FILE [ARGUMENT]...    FOLDER holds the student's modules
       launcher.py check FILE...
"""

import os
import sys
from types import TracebackType


def report(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    """Prints an uncaught exception without this file's own frames."""
    while trace and trace.tb_frame.f_code.co_filename == __file__:
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def run(folder: str, path: str) -> None:
    sys.argv = sys.argv[3:]
    sys.path[:1] = [os.path.dirname(path), folder]
    sys.excepthook = report
    sys.setrecursionlimit(250_000)
    with open(path, "rb") as file:
        code = compile(file.read().decode("utf-8-sig"), path, "exec")
    # Kept alive, since these functions would lose their globals with it.
    sys.modules["__launcher__"] = sys.modules["__main__"]
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = path
    exec(code, vars(main))  # noqa: S102


def check(paths: "list[str]") -> None:
    """Prints what it finds as gcc does."""
    import warnings

    for path in paths:
        with open(path, "rb") as file, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                # The grader has made it UTF-8, whichever coding it declares.
                compile(file.read().decode("utf-8-sig"), path, "exec")
            except SyntaxError as error:
                kind = type(error).__name__
                sys.exit(f"{path}:{error.lineno or 1}: error: {kind}: {error.msg}")
            except (ValueError, RecursionError, MemoryError) as error:
                sys.exit(f"{path}:1: error: Python cannot read it: {error!r}")
        for warning in caught:
            print(f"{path}:{warning.lineno}: warning: {warning.message}")


if sys.argv[1] == "run":
    run(sys.argv[2], sys.argv[3])
else:
    check(sys.argv[2:])
