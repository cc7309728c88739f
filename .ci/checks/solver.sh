#!/usr/bin/env bash
# The solver exercise against Mustonen's published results, and against puzzle files from the wild.
set -euo pipefail

data=../shared/data
if [[ ! -d $data ]]; then
    echo "solver: skipped, as there is no $data"
    exit 0
fi

target/debug/grader check solver --solution --fixtures "$data/survo"

cargo build --quiet --package solver-solution --bin solver-solution
solve() {
    target/debug/solver-solution "$@" | sed 's/time=.*//'
}

# A file's puzzles, 81 digits a line, found without the driver.
plainly() {
    sed 's://.*::' "$1" | tr Xx. 000 | grep -v '[A-Za-z]' | tr -cd 0-9 | fold -w 81
}

for file in "$data"/typed/*; do
    as_typed=$(solve "$file")
    as_plain=$(plainly "$file" | solve)
    puzzles=$(plainly "$file" | grep -c '')
    solved=$(grep -c '^Solution' <<<"$as_typed" || true)
    if [[ $as_typed != "$as_plain" || $solved != "$puzzles" ]]; then
        echo "solver: $file is misread: it has $puzzles puzzles, and gives" >&2
        echo "$as_typed" >&2
        exit 1
    fi
    echo "solver: $file: $solved of $puzzles read and solved"
done
