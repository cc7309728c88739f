#!/usr/bin/env bash
# The code must compile with the oldest Rust that it names, and for the systems that CI cannot run.
# wine.sh sees to Windows.
set -euo pipefail
source .ci/lib.sh

oldest=$PWD/target/tools/oldest
need_from_conda oldest "rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' grader/Cargo.toml)"
PATH=$oldest/bin:$PATH RUSTFLAGS='-D warnings' \
    cargo check --quiet --locked --workspace --target-dir "$oldest/target"

need_cross_rust
PATH=$cross/bin:$PATH
flags=(--quiet --locked --workspace --target-dir "$cross/target")
cargo clippy "${flags[@]}" --target aarch64-apple-darwin -- -D warnings
RUSTFLAGS='-D warnings' cargo check "${flags[@]}" --target aarch64-unknown-linux-gnu
