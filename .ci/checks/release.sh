#!/usr/bin/env bash
# What version 0.1.0 stored of the full-size course must open, update, merge and regrade to the same
# scores. The tests in grader/tests/release do the like on a small course, and need no outside data.
set -euo pipefail

stored=$PWD/../shared/data/release-1/stored.tar.xz
if [[ ! -f $stored ]]; then
    echo "release: skipped, as there is no $stored"
    exit 0
fi

PATH=$PWD/target/debug:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tar -xf "$stored"
cp -r results released

# The columns that the release wrote, but for the note, whose words may change. New ones come after.
grades() {
    cut -d, -f1-15 "$1/grades.csv"
}

echo "The course"
grader bless --check --course course

echo "The shards, which were graded without the override of s4"
grader merge shard1 shard2 --out merged >/dev/null
diff <(grades released | sed 's/^s4,,40,/s4,,0,/') <(grades merged)

echo "The class, regraded in place"
grader class sudoku download --course course --overrides overrides.csv --out results >/dev/null
diff <(grades released) <(grades results)
diff -r released/submissions results/submissions

echo "The workspace, before and after an update"
cp workspace/exercises/sudoku/src/lib.rs own.rs
grader list --course workspace | grep -E ' sudoku +76/85 '
grader init workspace --update --course course
cmp own.rs workspace/exercises/sudoku/src/lib.rs
{ grader check sudoku --course workspace || (($? == 1)); } | grep 'Score: 76 of 85'

echo "The course, updated from the built-in one"
seed=$(grep '^seed' course/fixtures/course.toml)
grader init course --update >/dev/null
grep -qxF "$seed" course/fixtures/course.toml
grader check sudoku --course course --submission download/s1.rs | grep 'Score: 100 of 100'
