#!/usr/bin/env bash
# Each way to install must give a grader that works in an empty folder, with its source gone.
set -euo pipefail
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GRADER_CACHE=$work/cache

install_and_try() {
    local way=$1
    shift
    # The workspace's target folder and profile, which a crate lacks, so that no dependency is built again.
    cargo install --quiet --locked --debug --target-dir "$repository/target" --root "$work/$way" \
        --config 'profile.dev.debug="line-tables-only"' --config 'profile.dev.package."*".debug=false' "$@"
    rm -rf "$work/source"
    mkdir "$work/$way/empty"
    (
        cd "$work/$way/empty"
        PATH=$work/$way/bin:$PATH
        cp "$repository/grader/tests/submissions/sudoku/plain.rs" answer.rs
        grader check sudoku --submission answer.rs | tee report.txt | grep 'Score: 100 of 100'
        tail -n 1 report.txt >>"$work/courses.txt"
        grader init mine
        cd mine
        { grader check sudoku || [ $? -eq 1 ]; } | grep 'not implemented yet'
        cp ../answer.rs exercises/sudoku/src/lib.rs
        grader check sudoku | grep 'Score: 100 of 100'
    )
}

install_and_try path --path grader

# Not a clone: cargo cannot fetch from a shallow one, which is what CI often checks out.
git init --quiet "$work/source"
git archive HEAD | tar -x -C "$work/source"
git -C "$work/source" add --all --force
git -C "$work/source" -c user.name=CI -c user.email=ci@localhost commit --quiet --message Source
install_and_try git --git "file://$work/source" sudoku-grader

bash .ci/package --no-verify
mkdir "$work/source"
version=$(target/debug/grader --version)
tar -C "$work/source" --strip-components=1 -xzf "target/package/sudoku-grader-${version#grader }.crate"
install_and_try crate --path "$work/source"

# Puts this checkout's own grader back in target/debug.
cargo build --quiet --locked

# All three hold the same course, by its digest.
[ "$(sort -u "$work/courses.txt" | wc -l)" -eq 1 ]
