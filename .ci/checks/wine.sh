#!/usr/bin/env bash
# The grader for Windows passes clippy, and under Wine a student's path works in Rust and Python.
set -euo pipefail
source .ci/wine.sh

trap 'wineserver --kill || true' EXIT
set_up_windows &

# As the compiler's wrapper, clippy lints while it builds.
built=$(RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings cargo build --quiet --locked \
    --workspace --bins --test laptop --test cli --test course \
    --target $target --target-dir "$cross/target" --message-format json-render-diagnostics)
tests=$(grep -oP '"executable":"\K[^"]*/laptop-\w*\.exe' <<<"$built")
wait $!

export CARGO_BIN_EXE_grader=Z:$cross/target/$target/debug/grader.exe
export CARGO_MANIFEST_DIR=Z:$PWD/grader CARGO_TARGET_TMPDIR='C:\cache'
on_windows "$tests" --include-ignored --skip c_gets --skip java_gets
