#!/usr/bin/env bash
# Prints the figures of docs/internals/solver.md. Needs a C compiler and GNU time.
set -euo pipefail
cd "$(dirname "$0")/../../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

a16=fixtures/solver/challenge/a16/input.txt
reference=target/release/solver-solution
cargo build --quiet --release --package solver-solution --bin solver-solution
cc -O2 -o "$scratch/peer" solutions/solver/bench/peer.c
grep '^[ 0-9]' "$a16" >"$scratch/numbers"

# The CPU seconds that a command takes, user and system together.
cpu() {
    local TIMEFORMAT='%3U %3S'
    { time "$@" >/dev/null; } 2>&1 | awk '{ printf "%.3f\n", $1 + $2 }'
}

counters=$("$scratch/peer" <"$scratch/numbers")
[[ $("$reference" "$a16") == *"$counters "* ]]
for _ in {1..21}; do
    cpu "$reference" "$a16" >>"$scratch/reference.times"
    cpu "$scratch/peer" <"$scratch/numbers" >>"$scratch/peer.times"
done
median() { sort -n "$scratch/$1.times" | sed -n 11p; }
echo "A16, $counters, median CPU time of 21 runs"
awk -v ours="$(median reference)" -v peer="$(median peer)" \
    'BEGIN { printf "  reference %s s, C %s s, ratio %.2f\n", ours, peer, ours / peer }'

echo "A16's trace"
for options in STEPS=100 STEPS=10000 ""; do
    bytes=$(sed "s:^SUDOKU A16:& / RESULTS=100 $options:" "$a16" |
        /usr/bin/time -f %M -o "$scratch/memory" "$reference" | wc -c)
    echo "  ${options:-whole}: $bytes bytes written, peak memory $(cat "$scratch/memory") KiB"
done

# The plain solution, built with the flags that exercise.toml gives the grader.
compile() {
    rustc --edition=2024 -Copt-level=1 -Coverflow-checks -L "$scratch" --out-dir "$scratch" "$@"
}
compile --crate-type=rlib --crate-name=exercise_support exercises/support/src/lib.rs
compile --crate-type=rlib --crate-name=solver_driver --extern exercise_support \
    exercises/solver/driver/src/lib.rs
compile --crate-type=rlib --crate-name=solver solutions/solver/tests/submissions/plain.rs
compile --crate-name=plain --extern solver --extern solver_driver exercises/solver/src/main.rs

mkdir "$scratch/generated"
# The grader deals a seed's trials into two runs.
for seed in {1..10}; do
    cargo run --quiet --release --package solver-solution --bin solver-generator -- "$seed" 2 |
        awk -v run="$scratch/generated/$seed-" '/^%%/ { n++; next } { print > (run n % 2) }'
done

worst() {
    for input in "$@"; do
        [[ $input == "$a16" ]] && continue
        seconds=$(cpu /usr/bin/time -f %M -o "$scratch/memory" "$scratch/plain" "$input")
        echo "$seconds $(cat "$scratch/memory")"
    done | awk '$1 > s { s = $1 } $2 > m { m = $2 } END { printf "%.3f s, %d KiB\n", s, m }'
}
echo "The most that the plain solution uses on a scored case"
echo "  fixed cases: $(worst fixtures/solver/*/*/input.txt)"
echo "  runs of trials: $(worst "$scratch"/generated/*)"
