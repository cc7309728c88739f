//! The report as `JUnit` XML: a suite for each exercise, and a test for each case.

use quick_junit::{NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestSuite};

use super::{failure, findings, words};
use crate::model::{CaseReport, ExerciseReport, GroupReport, Verdict, Visible};

pub fn report(report: &Visible) -> String {
    let mut xml = Report::new(&report.course.title);
    xml.add_test_suites(report.exercises.iter().map(suite));
    xml.to_string().expect("writing to a string cannot fail")
}

fn suite(exercise: &ExerciseReport) -> TestSuite {
    let mut suite = TestSuite::new(&exercise.name);
    if let Some(score) = exercise.score {
        suite.add_property(Property::new("score", score.to_string()));
    }
    suite.add_property(Property::new("max_score", exercise.max_score.to_string()));
    if let Some(build) = &exercise.build {
        let details = failure::plain(None, exercise.verdict, build);
        let mut test = TestCase::new("build", status(exercise.verdict, &build.summary, &details));
        test.set_classname(&exercise.name);
        suite.add_test_case(test);
    }
    for group in &exercise.groups {
        let cases = exercise.cases_of(&group.name);
        let mut tests: Vec<TestCase> = cases.map(|case| of_case(exercise, case, group)).collect();
        // A hidden group has no case to show, but must still fail the suite.
        if tests.is_empty() {
            let result = words::result(exercise, group);
            let status = status(group.verdict, &result, &result);
            tests.push(TestCase::new(&group.name, status));
        }
        for mut test in tests {
            test.set_classname(format!("{}.{}", exercise.name, group.name));
            suite.add_test_case(test);
        }
    }
    suite
}

fn of_case(exercise: &ExerciseReport, case: &CaseReport, group: &GroupReport) -> TestCase {
    let reason = group.reason.clone().filter(|_| case.failure.is_none());
    let message = reason.unwrap_or_else(|| words::case(case));
    let details = findings::with_case(exercise, case).unwrap_or_default();
    TestCase::new(&case.name, status(case.verdict, &message, &details))
}

/// GitLab shows only the `details` of a failure, so they must stand without the `message`.
fn status(verdict: Verdict, message: &str, details: &str) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Passed => return TestCaseStatus::success(),
        Verdict::Skipped | Verdict::NotRun => TestCaseStatus::skipped(),
        Verdict::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(message);
    if !matches!(verdict, Verdict::Skipped | Verdict::NotRun) {
        let name = serde_json::to_value(verdict).expect("a verdict is plain data");
        status.set_type(name.as_str().unwrap_or_default());
        status.set_description(details.trim_end());
    }
    status
}
