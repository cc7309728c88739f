"""Runs a program as `python3 FILE` would, with room for deep recursion, or checks its syntax.

Usage: launcher.py run MAIN ENTRY [ARGUMENT]...    MAIN is the student's file; ENTRY is it or a driver
       launcher.py check MAIN ENTRY FILE...

With `-Xstack=BYTES`, the program runs on a thread with a stack of that size.
"""

import builtins
import os
import site
import sys

# Python 3.13 and later take seconds to print the traceback of an endless recursion.
FRAMES_SHOWN = 200
# Python 3.13 and later have deleted `__file__` by the time that `report` runs.
LAUNCHER = __file__


def source(path: str) -> str:
    """The grader has made the file UTF-8, whichever coding it declares."""
    with open(path, encoding="utf-8-sig") as file:
        return file.read()


def report(kind: "type[BaseException]", error: BaseException, _: object) -> None:
    """Prints an uncaught exception, under a line that tells it from one that the program printed."""
    link: BaseException | None = error
    seen = set()
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        frames, trace = [], link.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename != LAUNCHER:
                frames.append(trace)
            trace = trace.tb_next
        link.__traceback__ = frames[-FRAMES_SHOWN:][0] if frames else None
        link = link.__cause__ or link.__context__
    print("Uncaught exception:", file=sys.__stderr__, flush=True)
    sys.__excepthook__(kind, error, error.__traceback__)


def run(main: str, entry: str) -> None:
    sys.argv = sys.argv[3:]
    sys.path[:1] = [os.path.dirname(entry), os.path.dirname(main)]
    # The top of the work, which an IDE puts on the path.
    sys.path.append(os.path.dirname(os.path.dirname(__file__)))
    if os.path.exists(os.path.join(os.path.dirname(__file__), "packages.pth")):
        site.addsitedir(os.path.dirname(__file__))
    sys.excepthook = report
    sys.setrecursionlimit(250_000)
    if os.isatty(0) and os.isatty(1):
        # On a terminal `input` prints its prompt to standard error, unless `sys.stdout` is another file.
        sys.stdout = os.fdopen(os.dup(1), "w", 1, sys.stdout.encoding, sys.stdout.errors)
    code = compile(source(entry), entry, "exec")
    # Kept alive, since these functions would lose their globals with it.
    sys.modules["__launcher__"] = sys.modules["__main__"]
    module = sys.modules["__main__"] = type(sys)("__main__")
    vars(module).update(__file__=entry, __builtins__=builtins)
    exec(code, vars(module))  # noqa: S102


def run_on_a_thread(stack_bytes: int, main: str, entry: str) -> None:
    """For a system on which only a new thread can have a stack of our choice."""
    import threading

    errors: list[BaseException] = []

    def target() -> None:
        threading.stack_size(0)
        try:
            run(main, entry)
        except BaseException as error:
            errors.append(error)

    # Python for Windows takes less than 256 MiB.
    threading.stack_size(max(1, min(stack_bytes >> 20, 255)) << 20)
    thread = threading.Thread(target=target, name="MainThread")
    thread.start()
    thread.join()
    if errors:
        raise errors[0]


def check(main: str, entry: str, paths: "list[str]") -> None:
    """Prints what it finds as gcc does."""
    loaded = {*sys.modules, *sys.builtin_module_names}
    import warnings

    for path in paths:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                compile(source(path), path, "exec")
            except SyntaxError as error:
                kind = type(error).__name__
                sys.exit(f"{path}:{error.lineno or 1}: error: {kind}: {error.msg}")
            except (ValueError, RecursionError, MemoryError) as error:
                sys.exit(f"{path}:1: error: Python cannot read it: {error!r}")
        for warning in caught:
            print(f"{path}:{warning.lineno}: warning: {warning.message}")

    folder = os.path.dirname(main)
    for name in sorted(set(getattr(sys, "stdlib_module_names", [])) - loaded):
        path = os.path.join(folder, f"{name}.py")
        if path != main and os.path.isfile(path):
            print(f"{path}:1: warning: this file hides the library's module `{name}`; rename it")

    if entry != main and any(word in source(entry) for word in ["input(", "stdin"]):
        for line in reads_on_import(main)[:1]:
            advice = 'put it under `if __name__ == "__main__":`'
            print(f"{main}:{line}: warning: this reads the input as soon as the file is imported; {advice}")


def reads_on_import(path: str) -> "list[int]":
    """The lines of the top-level statements that read the input, by themselves or through a function."""
    import ast

    def reads(node: ast.AST) -> bool:
        called = [one.func for one in ast.walk(node) if isinstance(one, ast.Call)]
        looped = [one.iter for one in ast.walk(node) if isinstance(one, (ast.For, ast.comprehension))]
        return any(
            (isinstance(one, ast.Name) and one.id in readers) or "'stdin'" in ast.dump(one) for one in called + looped
        )

    readers, lines = {"input"}, []
    for statement in ast.parse(source(path)).body:
        if not reads(statement) or isinstance(statement, ast.ClassDef):
            continue
        if isinstance(statement, ast.FunctionDef):
            readers.add(statement.name)
        elif "'__name__'" not in ast.dump(statement):
            lines.append(statement.lineno)
    return lines


if sys.version_info[:2] in [(3, 12), (3, 13)]:
    # These two have a fixed, low limit on recursion through C code. Without its C version,
    # `functools.cache` uses the one that is written in Python. `threading` imports `functools`.
    del __import__("_functools")._lru_cache_wrapper
if "stack" in sys._xoptions:
    run_on_a_thread(int(sys._xoptions["stack"]), sys.argv[2], sys.argv[3])
elif sys.argv[1] == "run":
    run(sys.argv[2], sys.argv[3])
else:
    check(sys.argv[2], sys.argv[3], sys.argv[4:])
