#!/usr/bin/env bash
# Every ignored test that is only slow, or that needs a compiler or an interpreter.
# One that needs more has `browser`, `slurm`, `newest` or `external` in its path, and another script runs it.
set -euo pipefail
source .ci/lib.sh

need gcc g++ gdb python3 python3-pip default-jdk-headless junit4 junit5 libassertj-core-java
# `passes_the_grader` is the students' test, which fails until the exercise is solved.
cargo test --quiet --locked --workspace --tests -- --ignored \
    --skip browser --skip slurm --skip newest --skip external --skip passes_the_grader
