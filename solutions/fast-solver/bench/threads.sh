#!/usr/bin/env bash
# Times the reference's program with one thread and with two, on FILE repeated to LINES lines, and
# shows its peak memory. Needs GNU time, and two idle cores.
set -euo pipefail

file=${1:?usage: threads.sh FILE [LINES]}
lines=${2:-1000000}
root=$(dirname "$0")/../../..
cargo build --quiet --release --manifest-path "$root/Cargo.toml" --package fast-solver-solution
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

echo '| Lines | Jobs | Wall time, s | Peak memory, KiB |'
echo '|--:|--:|--:|--:|'
for count in $((lines / 10)) "$lines"; do
    awk -v count="$count" '{ all[NR] = $0 } END { for (k = 0; k < count; k++) print all[k % NR + 1] }' \
        "$file" >"$scratch/input"
    for _ in 1 2 3 4 5; do
        for jobs in 1 2; do
            env time --format '%e %M' --append --output "$scratch/$count-$jobs" \
                "$root/target/release/fast-solver-solution" --jobs "$jobs" "$scratch/input" \
                >"$scratch/output-$jobs"
        done
        cmp "$scratch/output-1" "$scratch/output-2"
    done
    for jobs in 1 2; do
        wall=$(cut -d' ' -f1 "$scratch/$count-$jobs" | sort -n | head -n 1)
        memory=$(cut -d' ' -f2 "$scratch/$count-$jobs" | sort -n | tail -n 1)
        echo "| $count | $jobs | $wall | $memory |"
    done
done
