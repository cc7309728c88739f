#!/usr/bin/env python3
"""Grades the checkout in the current folder. Written by `grader export`.

A fault ends this with a status other than 0, which Classroom 50 reports as an error.
"""

import contextlib
import datetime
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

EXERCISE = "{{ bundle.exercise.name }}"
BUNDLE = Path(__file__).resolve().parent
RESULT, FEEDBACK = Path("result.json"), Path("release-body.md")
IDENTITY = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "assignment_type": "ASSIGNMENT_TYPE",
    "owner": "OWNER",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


@contextlib.contextmanager
def closed_to_others(folders: "list[Path | str | None]") -> "Iterator[None]":
    """Under root on a kernel without Landlock, the submission runs as another user."""
    modes = {folder: os.stat(folder).st_mode for folder in folders if folder and os.geteuid() == 0}
    try:
        for folder, mode in modes.items():
            os.chmod(folder, mode & ~0o007)
        yield
    finally:
        for folder, mode in modes.items():
            os.chmod(folder, mode)


def grade(scratch: Path) -> None:
    """Leaves score.json and the feedback in `scratch`."""
    # A runner of your own keeps this folder, and so builds the grader only once.
    tools = Path(os.environ.get("RUNNER_TOOL_CACHE") or scratch) / f"grader-{EXERCISE}"
    subprocess.run(["sh", BUNDLE / "install.sh", tools], cwd=BUNDLE, check=True)

    path = os.pathsep.join([f"{tools}/bin", f"{tools}/rust/bin", os.environ["PATH"]])
    command: "list[Path | str]" = [tools / "bin/grader", "grade-for", "classroom50", EXERCISE]
    command += ["--packed-course", BUNDLE / "course.tar.gz", "--results", scratch]
    # The checkout and the runner's own folder hold the repository's token.
    with closed_to_others([Path.cwd(), BUNDLE, os.environ.get("RUNNER_TEMP")]):
        subprocess.run(command, env={**os.environ, "PATH": path}, check=True)


def main() -> None:
    # A student may have committed either, perhaps as a link to some other file.
    RESULT.unlink(missing_ok=True)
    FEEDBACK.unlink(missing_ok=True)

    now = datetime.datetime.now(datetime.timezone.utc)
    result = {"schema": "classroom50/result/v1", "datetime": now.strftime("%Y-%m-%dT%H:%M:%SZ")}
    result.update((key, os.environ[variable]) for key, variable in IDENTITY.items())
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        grade(scratch)
        result.update(json.loads((scratch / "score.json").read_bytes()))
        FEEDBACK.write_bytes((scratch / FEEDBACK).read_bytes())
    RESULT.write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError:
        sys.exit("The grader failed, so this submission has no grade. Please tell the course staff.")
