#!/usr/bin/env bash
# The course as it is shipped: fresh outputs, untouched starters, and the original course's fixture.
set -euo pipefail
grader=target/debug/grader

"$grader" bless --check

for starter in exercises/*/.starter; do
    diff -r --exclude=main.rs "$starter/src" "$starter/../src"
done

if unsolved=$(cargo test --locked -p sudoku --test graded 2>&1); then
    echo "cargo test -p sudoku passed, though the exercise is unsolved" >&2
    exit 1
fi
grep 'not implemented yet' <<<"$unsolved"

original=../shared/data/course
if [ -d "$original" ]; then
    "$grader" check sudoku --solution --fixtures "$original"
    cargo run -q --locked -p sudoku-solution -- "$original/input.txt" | cmp - "$original/output.txt"
fi
