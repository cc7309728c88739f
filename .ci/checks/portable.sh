#!/usr/bin/env bash
# The code must compile with the oldest Rust that it names, and for the systems that CI cannot run.
set -euo pipefail
source .ci/lib.sh

# Arguments: a toolchain in target/tools, and flags for cargo.
check_with() {
    local toolchain=$PWD/target/tools/$1
    shift
    PATH=$toolchain/bin:$PATH RUSTFLAGS='-D warnings' \
        cargo check --quiet --locked --workspace --target-dir "$toolchain/target" "$@"
}

need_from_conda oldest "rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' grader/Cargo.toml)"
check_with oldest

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu)
need_from_conda cross-1.94 rust=1.94 "${targets[@]/#/rust-std-}"
check_with cross-1.94 "${targets[@]/#/--target=}"
