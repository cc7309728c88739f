//! What a student is given: nothing about others, hidden cases, or the reason for an override.

use askama::Template;

use super::breakdown;
use crate::class::names::shown;
use crate::class::policy::Policy;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::model::{Audience, Failure, Report};
use crate::render::html::{self, prose};

#[derive(Template)]
#[template(path = "class/feedback.html")]
struct Page<'a> {
    row: &'a StudentResult,
    title: &'a str,
    report: String,
}

#[derive(Template)]
#[template(path = "class/short-feedback.html")]
struct Short<'a> {
    results: &'a ClassResults,
    row: &'a StudentResult,
    breakdown: String,
}

/// feedback/ID.html. Its one score is the final one, with the steps to it below.
pub fn page(row: &StudentResult, policy: &Policy, mut report: Report) -> String {
    let exercise = &mut report.exercises[0];
    exercise.score = row.score();
    // The grader's error may name a path or a case that students must not see.
    if let (None, Some(failure)) = (row.tested, &mut exercise.build) {
        *failure = Failure::new("this is not your fault, and your work will be graded again");
    }
    let report = report.for_audience(Audience::Student);
    html::filled(&Page {
        row,
        title: &report.exercises[0].title,
        report: html::fragment_with(&report, &breakdown::html(row, policy)),
    })
}

/// A few lines of HTML, for a system that takes a whole class's feedback in one request.
pub fn short(results: &ClassResults, row: &StudentResult) -> String {
    let breakdown = breakdown::html(row, results.provenance.policy());
    html::filled(&Short {
        results,
        row,
        breakdown: breakdown.trim().to_owned(),
    })
}
