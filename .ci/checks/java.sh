#!/usr/bin/env bash
# The tests that need a JDK.
set -euo pipefail
source .ci/lib.sh

command -v javac >/dev/null || need default-jdk-headless
cargo test --locked --workspace --test java --test class -- --ignored --skip browser --skip slurm
