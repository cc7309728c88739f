#!/usr/bin/env bash
# Ordinary programs give the same output and exit status under the grader as under the toolchains on
# the PATH. Arguments pick some of them, such as `python` or `c/signals`.
set -euo pipefail
source .ci/lib.sh

need gcc g++ python3 default-jdk-headless media-types tzdata
cargo build --quiet --locked
python3 .ci/differential.py target/debug/grader "$@"
