#!/bin/sh
# Grades one submission. Written by `grader export`.
set -eu

# To try this outside the container, lay its folders out below GRADER_ROOT.
root=${GRADER_ROOT:-}
feedback=$root/feedback

# Whatever stops us from here on, the submission gets A+'s error state, and not a zero.
echo true >"$feedback/submission-set-error"
echo "<p>The grader failed, so this submission has no grade. Please tell the course staff.</p>" \
    >"$feedback/out"

# These two authorise posting a grade, which the image's wrapper does after us.
unset REC SID
# Without Landlock, the submission runs as another user. The grader checks that this held.
chmod o-rwx "$root/private" "$feedback" || true

course=$root/private/course/course.tar.gz
if [ ! -f "$course" ]; then
    echo "private/ was not sent to the grader: list it under 'configure: files:' in index.yaml" >&2
    exit 1
fi

cd "$root/submission/user"
export PATH="$root/opt/grader/bin:$root/opt/grader/rust/bin:$PATH"
grader grade-for aplus "{{ bundle.exercise.name }}" \
    --packed-course "$course" --results "$feedback"
rm "$feedback/submission-set-error"
