#!/usr/bin/env bash
# The fast-solver reference's NEON code gives the answers of its other paths, on an emulated aarch64.
# An emulator says nothing about speed.
set -euo pipefail
source .ci/lib.sh

target=aarch64-unknown-linux-gnu

need qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
need_cross_rust

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
# Emulation is slow enough without unoptimised code on top. Large grids use no vectors.
PATH=$cross/bin:$PATH CARGO_PROFILE_DEV_OPT_LEVEL=1 \
    cargo test --quiet --locked --package fast-solver-solution --test agreement \
    --target "$target" --target-dir "$cross/target-arm" -- --skip large_grids
