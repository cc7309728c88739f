#!/usr/bin/env bash
# The languages' tests under the newest JDK, Python and gcc of conda-forge. ignored.sh has Debian's.
set -euo pipefail
source .ci/lib.sh

need_from_conda newest 'openjdk>=25' 'python>=3.14' 'gcc>=14' 'gxx>=14'
PATH=$PWD/target/tools/newest/bin:$PATH cargo test --quiet --locked --workspace --test cli -- --ignored \
    languages:: --skip behaviours::cpp
PATH=$PWD/target/tools/newest/bin:$PATH bash .ci/checks/differential.sh java python

# This one has a limit on recursion that the versions before and after it lack.
need_from_conda python313 'python=3.13'
PATH=$PWD/target/tools/python313/bin:$PATH cargo test --quiet --locked --workspace --test cli -- --ignored \
    languages::python languages::behaviours::python
