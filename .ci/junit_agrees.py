"""Usage: junit_agrees.py XML JSON. Fails unless the two reports of one run tell the same."""

import json
import sys

from junitparser import JUnitXml

(suite,) = JUnitXml.fromfile(sys.argv[1])
with open(sys.argv[2], encoding="utf-8") as file:
    (exercise,) = json.load(file)["exercises"]

names = [case.name for case in suite]
assert len(set(names)) == len(names) == suite.tests, "GitLab keeps one test of each name"

properties = {one.name: one.value for one in suite.properties()}
assert properties["score"] == str(exercise["score"])

failed = [case for case in suite if case.is_failure]
expected = [case["name"] for case in exercise["cases"] if case.get("failure")]
if exercise.get("build"):
    expected = ["build"]
assert [case.name for case in failed] == expected, (failed, expected)
assert all(case.result[0].message and case.result[0].text for case in failed)
print(f"  {exercise['verdict']}: {suite.tests} tests, {len(failed)} failed")
