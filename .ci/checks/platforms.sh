#!/usr/bin/env bash
# What the grader writes for other programs, held against independent tools; and one export, built
# and run as Gradescope would.
set -euo pipefail
source .ci/lib.sh

tools=$PWD/target/tools
samples=$PWD/grader/tests/submissions/sudoku
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Other checks build the grader anew meanwhile.
grader=$work/grader
cp target/debug/grader "$grader"

need shellcheck unzip
need_python_tools
PATH=$PATH:$tools/actionlint/bin
command -v actionlint >/dev/null || need_from_conda actionlint actionlint

echo "JUnit reports, read by junitparser"
sed 's|-> bool {|&\nprintln!("\\0\\x1B[2J]]><a \\u{FFFE}"); eprintln!("\\x08\&");|' \
    "$samples/plain.rs" >"$work/unruly.rs"
echo 'pub struct Sudoku {' >"$work/broken.rs"
for source in "$samples"/{plain,first-repeat}.rs "$work"/{unruly,broken}.rs; do
    "$grader" check sudoku --submission "$source" --format junit --report "json=$work/report.json" \
        >"$work/report.xml" || (($? == 1))
    "$tools/python/bin/python" .ci/junit_agrees.py "$work/report.xml" "$work/report.json"
done

echo "Scripts and workflows, by shellcheck and actionlint"
for platform in aplus gradescope classroom50 github gitlab; do
    "$grader" export "$platform" sudoku --out "$work/$platform" >/dev/null
done
root=$work/gradescope
mkdir -p "$root/autograder/submission"
unzip -q "$root/autograder.zip" -d "$root/autograder/source"
find "$work" .ci docs solutions -name target -prune -o \( -name '*.sh' -o -name run_autograder \) -print0 |
    xargs -0 shellcheck --external-sources .ci/run .ci/package .ci/with-slurm
actionlint .github/workflows/*.yml "$work"/github/.github/workflows/*.yml

echo "Gradescope's setup.sh, which builds the exported grader, and run_autograder"
export GRADER_ROOT=$root GRADER_CACHE=$work/cache
# Optimising it would only make this build slower.
CARGO_PROFILE_RELEASE_OPT_LEVEL=0 bash "$root/autograder/source/setup.sh" | grep 'Score: 100 of 100'
cp "$samples/first-repeat.rs" "$root/autograder/submission/lib.rs"
"$root/autograder/source/run_autograder"
grep '^  "score": 89,' "$root/autograder/results/results.json"
