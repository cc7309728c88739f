#!/usr/bin/env bash
# The benchmark's package, which is outside the workspace, and the reference on the standard sets.
set -euo pipefail

bench=solutions/fast-solver/bench/Cargo.toml
cargo fmt --manifest-path "$bench" --check
cargo clippy --quiet --manifest-path "$bench" --all-targets -- -D warnings

puzzles=../shared/data/puzzles
if [[ ! -d $puzzles ]]; then
    echo "fast-solver: the standard sets are skipped, as there is no $puzzles"
    exit 0
fi

# The program reads every set as it is stored, and two threads print what one does.
cargo build --quiet --package fast-solver-solution --bin fast-solver-solution
for file in "$puzzles"/*.txt; do
    answers=$(target/debug/fast-solver-solution --first "$file")
    if [[ $answers != "$(target/debug/fast-solver-solution --first --jobs 2 "$file")" ]]; then
        echo "fast-solver: $file: --jobs 2 changes the output" >&2
        exit 1
    fi
    solved=$(grep -c '^[1-9]' <<<"$answers" || true)
    if [[ $solved != "$(grep -c '' "$file")" ]]; then
        echo "fast-solver: $file: only $solved puzzles are solved" >&2
        exit 1
    fi
done

# This fails on a wrong answer, never on a time.
cargo run --quiet --release --manifest-path "$bench" -- "$puzzles"
