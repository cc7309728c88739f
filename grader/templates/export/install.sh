#!/bin/sh
# Usage: install.sh PREFIX
# Builds the grader into PREFIX/bin, and puts a pinned Rust in PREFIX/rust/bin. What is there
# already is kept. Written by `grader export`.
set -eu

rust="{{ bundle.rust }}"
languages="{% for profile in bundle.toolchains() %}{{ profile.name }} {% endfor %}"

# Without Landlock, submissions run as another user, who must reach the toolchain.
umask 022
mkdir -p "$1/bin"
prefix=$(cd "$1" && pwd)
here=$(cd "$(dirname "$0")" && pwd)

# Away from any student's files: cargo and rustup obey the settings that they find around them.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

has() {
    command -v "$1" >/dev/null
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

apt_install() {
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

has cc || apt_install gcc libc6-dev

for language in $languages; do
    case $language in
    c) has gcc || apt_install gcc libc6-dev ;;
    cpp) has g++ || apt_install g++ ;;
    python) has python3 || apt_install python3 ;;
    java)
        has javac && continue
        # Slim images lack this folder, and the JDK's package fails without it.
        as_root mkdir -p /usr/share/man/man1
        apt_install openjdk-21-jdk-headless || apt_install openjdk-17-jdk-headless
        ;;
    esac
done
{%- if bundle.has_tools() %}

for language in $languages; do
    case $language in
    python) python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip ;;
    java) [ -f /usr/share/java/junit-jupiter-api.jar ] || apt_install junit4 junit5 libassertj-core-java ;;
    esac
done
{%- endif %}

if rustc --version 2>/dev/null | grep -qF "rustc $rust "; then
    sysroot=$(rustc --print sysroot)
else
    has curl || apt_install ca-certificates curl
    export RUSTUP_HOME="$prefix/rustup" CARGO_HOME="$work/cargo"
    curl --proto =https --tlsv1.2 --fail --silent --show-error --retry 3 \
        --output rustup.sh https://sh.rustup.rs
    RUSTUP_INIT_SKIP_PATH_CHECK=yes sh rustup.sh -y --quiet --no-modify-path \
        --profile minimal{% if bundle.has_tools() %} --component clippy{% endif %} --default-toolchain "$rust"
    sysroot=$("$CARGO_HOME/bin/rustup" run "$rust" rustc --print sysroot)
fi
ln -sfn "$sysroot" "$prefix/rust"

# A grader that came from a cache may have been built from other source, or for another system.
source_sum=$(cksum <"$here/grader.tar.gz")
if [ "$(cat "$prefix/bin/grader.sum" 2>/dev/null)" != "$source_sum" ] ||
    ! "$prefix/bin/grader" --version >/dev/null; then
    mkdir grader
    tar -xzf "$here/grader.tar.gz" -C grader
    # Cargo.lock pins every version; --locked would only object to its unused entries.
    PATH="$prefix/rust/bin:$PATH" CARGO_HOME="$work/cargo" \
        cargo build --quiet --release --manifest-path grader/Cargo.toml --target-dir target
    install target/release/grader "$prefix/bin/grader"
    echo "$source_sum" >"$prefix/bin/grader.sum"
fi
