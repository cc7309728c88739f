"""The driver for work in Python: prints the answer of solution.py for each board of the input."""

import importlib
import importlib.util
import sys
from typing import Any

# LeetCode imports these modules, and all the names in them, before a solution.
IMPLICIT = (
    "typing string re datetime collections heapq bisect copy math random statistics "
    "itertools functools operator io sys json builtins"
)


def load_solution() -> Any:
    spec = importlib.util.find_spec("solution")
    assert spec and spec.loader
    solution = sys.modules["solution"] = importlib.util.module_from_spec(spec)
    for name in IMPLICIT.split():
        exec(f"from {name} import *", vars(solution))  # noqa: S102
    for name in IMPLICIT.split():
        setattr(solution, name, importlib.import_module(name))
    spec.loader.exec_module(solution)
    return solution


def main() -> None:
    text = "".join(line for line in sys.stdin if not line.lstrip().startswith("#"))
    cells = [c for c in text if c in ".123456789"]
    if not cells or len(cells) % 81:
        sys.exit("error: a board has 9 rows of 9 cells")
    solution = load_solution()
    for start in range(0, len(cells), 81):
        board = [cells[row : row + 9] for row in range(start, start + 81, 9)]
        answer = solution.Solution().isValidSudoku(board)
        print(str(bool(answer)).lower() if answer in (True, False) else repr(answer))


main()
