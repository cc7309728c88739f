#!/usr/bin/env bash
# What each earlier release stored must open, update, merge and regrade to the same scores.
# The tests in grader/tests/cli/release do the like on a small course, and need no outside data.
set -euo pipefail

data=${STORED_RELEASES:-$PWD/../shared/data}
if [[ ! -f $data/release-1/stored.tar.xz ]]; then
    echo "release: skipped, as there is no $data/release-1"
    exit 0
fi

PATH=$PWD/target/debug:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Unpacks a release twice: to work in, and as released/ to compare with.
unpack() {
    echo "== $1"
    mkdir -p "$work/$1/released"
    cd "$work/$1"
    tar -xf "$data/$1/stored.tar.xz"
    tar -xf "$data/$1/stored.tar.xz" -C released
    echo "The course"
    grader bless --check --course course
}

# Each student's id, name, score, maximum and the points of each group, in the results $1.
grades() {
    local groups
    groups=$(head -1 "$1/grades.csv" | grep -o group: | wc -l)
    cut -d, -f"1-4,7-$((6 + groups))" "$1/grades.csv"
}

# The results $2 have the grades and the files that were released as $1.
same() {
    diff <(grades "released/$1") <(grades "$2")
    diff -r "released/$1/submissions" "$2/submissions"
}

# A check exits with 1 if the work fails a case.
check() {
    grader check "$@" || (($? == 1))
}

unpack release-1

echo "The shards, which were graded without the override of s4"
grader merge shard1 shard2 --out merged >/dev/null
diff <(grades released/results | sed 's/^s4,,40,/s4,,0,/') <(grades merged)

echo "The class, regraded in place with the override that class.json has"
grader class sudoku download --course course --out results >/dev/null
same results results

echo "The workspace, before and after an update"
grader list --course workspace | grep -E ' sudoku +76/85 '
grader init workspace --update --course course
cmp {released/,}workspace/exercises/sudoku/src/lib.rs
check sudoku --course workspace | grep 'Score: 76 of 85'

echo "The course, updated from the built-in one"
grader init course --update >/dev/null
grep -qxF "$(grep '^seed' released/course/fixtures/course.toml)" course/fixtures/course.toml
grader check sudoku --course course --submission download/s1.rs | grep 'Score: 100 of 100'

unpack release-2
gradebook() {
    grader gradebook results results2 --out term --weights mean=2,factor=1 >/dev/null
    diff {released/,}term/gradebook.csv
}

echo "The shards and the gradebook"
grader merge shard1 shard2 --out merged >/dev/null
same results merged
gradebook

echo "The classes, regraded with the settings that class.json has"
grader class mean download --course course --out results >/dev/null
grader class factor download2 --course course --out results2 >/dev/null
same results results
same results2 results2
gradebook

echo "The commands that wrote them, run again"
sh commands.sh >/dev/null
grader merge shard1 shard2 --out merged >/dev/null
for folder in results results2 shard1 shard2; do
    same "$folder" "$folder"
done
same results merged
diff {released/,}term/gradebook.csv

echo "The workspace, before and after an update"
scores() {
    check --course workspace --format json | grep -E '^      "(name|score|max_score)"'
}
scores >before
grader init workspace --update --course course
scores | diff before -
diff -r {released/,}workspace/exercises
