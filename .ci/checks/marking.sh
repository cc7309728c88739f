#!/usr/bin/env bash
# A class is marked by keyboard in Chromium, through a kill of the server and a regrade.
# The screenshots are left in target/tmp/marking/, to be looked at.
set -euo pipefail
source .ci/lib.sh

need python3 python3-venv chromium fonts-dejavu-core
tools=target/tools/playwright
if [[ ! -x $tools/bin/playwright ]]; then
    /usr/bin/python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet 'playwright~=1.50'
fi

[[ -x target/debug/grader ]] || cargo build --locked
"$tools/bin/python" .ci/marking.py target/debug/grader target/tmp/marking
