#!/usr/bin/env bash
# Builds the image. Written by `grader export`.
set -euo pipefail

root=${GRADER_ROOT:-}
source=$root/autograder/source
sh "$source/install.sh" "$root/opt/grader"

# Grading the reference proves the image, and builds now what each submission would else wait for.
has_reference="{{ bundle.has_reference }}"
if [[ $has_reference == true ]]; then
    course=$(mktemp -d)
    trap 'rm -rf "$course"' EXIT
    tar -xzf "$source/course.tar.gz" -C "$course"
    export PATH="$root/opt/grader/bin:$root/opt/grader/rust/bin:$PATH"
    export GRADER_CACHE="${GRADER_CACHE:-$root/var/cache}"
    grader check "{{ bundle.exercise.name }}" --solution --jobs 1 --course "$course"
fi
