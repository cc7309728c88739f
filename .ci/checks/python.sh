#!/usr/bin/env bash
# The project's own Python: typed, and clean under ruff. Submissions are written as students would.
set -euo pipefail
source .ci/lib.sh

need_python_tools
tools=target/tools/python

mapfile -t files < <(git ls-files '*.py' ':!:*/samples/*' ':!:*/submissions/*' ':!:grader/tests')
"$tools/bin/ruff" check --no-cache --select B,E4,E7,E9,F,I "${files[@]}"
# junitparser declares itself typed, but some of its methods have no annotations.
"$tools/bin/mypy" --strict --untyped-calls-exclude junitparser --ignore-missing-imports \
    --scripts-are-modules --cache-dir "$tools/cache" "${files[@]}"
