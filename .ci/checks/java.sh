#!/usr/bin/env bash
# The tests that need a JDK.
set -euo pipefail

if ! command -v javac >/dev/null; then
    as_root=()
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq default-jdk-headless
fi
cargo test --locked --workspace --test java -- --ignored
