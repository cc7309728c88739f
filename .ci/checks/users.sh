#!/usr/bin/env bash
# The guards again, where they work otherwise: for an ordinary user, and for root without Landlock.
# Both need a toolchain and a checkout that others can reach, so those are copied.
set -euo pipefail
source .ci/lib.sh

open=$(mktemp -d)
trap 'as_root rm -rf "$open"' EXIT
chmod 755 "$open"
mkdir "$open/rust" "$open/checkout" "$open/bin"
sysroot=$(rustc --print sysroot)
cp -rL "$sysroot/bin" "$sysroot/lib" "$open/rust"
git ls-files -z | xargs -0 cp --parents --target-directory "$open/checkout"
cp "$(test_program cli)" "$open/bin/tests"
cp target/debug/grader "$open/bin"
chmod -R a+rX "$open"

# Arguments: the user, and the tests to run.
test_as() {
    local user=$1 home=$open/home-$1
    echo "As $*"
    shift
    as_root install -d -m 700 -o "$user" "$home"
    as_root setpriv --reuid="$user" --regid="$(id -g "$user")" --clear-groups \
        env -i -C "$home" "HOME=$home" "PATH=$open/rust/bin:/usr/bin:/bin" \
        "CARGO_BIN_EXE_grader=$open/bin/grader" "CARGO_TARGET_TMPDIR=$home" \
        "CARGO_MANIFEST_DIR=$open/checkout/grader" "$open/bin/tests" --quiet "$@"
}

test_as nobody class:: confinement:: platforms::isolation:: machine::{ordinary,processes,refusals}::
test_as root confinement:: platforms::isolation::
