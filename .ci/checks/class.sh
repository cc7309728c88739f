#!/usr/bin/env bash
# A class in Python, the class pages in a browser, and the job array on a real Slurm.
set -euo pipefail
source .ci/lib.sh

need python3 chromium fonts-dejavu-core
cargo test --locked --workspace --test cli -- --ignored browser class::doubts

need slurmctld slurmd slurm-client munge iproute2
as_root "$(test_program cli)" --ignored slurm
