#!/usr/bin/env bash
# Grades a class on a Slurm cluster, a task for each shard, and merges the shards into OUT.
# Every path must be on a file system that the nodes share. Run it again to go on after a failure.
set -euo pipefail

if (($# < 4)); then
    echo "usage: $0 SHARDS OUT EXERCISE SOURCE [FLAG OF grader class]..." >&2
    exit 2
fi
shards=$1 out=${2%/}
shift 2
grader=${GRADER:-grader}
mkdir -p "$out.shards"
chmod go-rwx "$out.shards"

# Variables such as SBATCH_PARTITION and SBATCH_TIMELIMIT tell sbatch the rest.
sbatch --wait --job-name=grader --array="1-$shards" --cpus-per-task="${CPUS:-1}" \
    --output="$out.shards/%a.log" /dev/stdin "$shards" "$out" "$grader" class "$@" <<'TASK' ||
#!/bin/sh
shards=$1 out=$2 task=$SLURM_ARRAY_TASK_ID
shift 2
exec "$@" --shard "$task/$shards" --jobs "$SLURM_CPUS_PER_TASK" --out "$out.shards/$task"
TASK
    echo "A task failed: see $out.shards/*.log" >&2

folders=()
for ((task = 1; task <= shards; task++)); do
    folders+=("$out.shards/$task")
done
exec "$grader" merge "${folders[@]}" --out "$out"
