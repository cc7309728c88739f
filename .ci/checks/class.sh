#!/usr/bin/env bash
# The class pages in a browser, and the job array on a real Slurm.
set -euo pipefail
source .ci/lib.sh

need chromium fonts-dejavu-core
cargo test --locked --workspace --test cli -- --ignored browser

need slurmctld slurmd slurm-client munge iproute2
as_root "$(test_program cli)" --ignored slurm
