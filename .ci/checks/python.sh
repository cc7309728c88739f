#!/usr/bin/env bash
# The project's own Python: typed, and clean under ruff. Submissions are written as students would.
set -euo pipefail
source .ci/lib.sh

need python3 python3-venv
tools=target/tools/python
if [[ ! -x $tools/bin/ruff ]]; then
    /usr/bin/python3 -m venv "$tools"
    "$tools/bin/pip" install --quiet 'mypy~=1.15' 'ruff~=0.11' 'junitparser~=5.0'
fi

mapfile -t files < <(git ls-files '*.py' ':!:*/samples/*' ':!:*/submissions/*' ':!:grader/tests')
"$tools/bin/ruff" check --no-cache --select B,E4,E7,E9,F,I "${files[@]}"
# junitparser declares itself typed, but some of its methods have no annotations.
"$tools/bin/mypy" --strict --untyped-calls-exclude junitparser --ignore-missing-imports \
    --scripts-are-modules --cache-dir "$tools/cache" "${files[@]}"
