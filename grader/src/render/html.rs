//! The report as a web page, which needs no script and no other file.

use askama::Template;

use super::{budget, failure, findings, words};
use crate::model::{Audience, CaseReport, ExerciseReport, Failure, Row, RowKind, Verdict, Visible};
use crate::util::escape;

/// Every rule is scoped to the class `grader`, so that it can stand inside a platform's own page.
/// A page of ours also has `grader-page` on its `<html>`, which adds margins and a dark theme.
pub const STYLESHEET: &str = include_str!("../../templates/report/style.css");

/// Far below the 9 MiB at which A+ drops the feedback, and more than anyone reads.
const MAX_FOLDED: usize = 2 << 20;

#[derive(Template)]
#[template(path = "report/page.html")]
struct Page<'a> {
    title: String,
    fragment: &'a str,
}

#[derive(Template)]
#[template(path = "report/fragment.html")]
struct Fragment<'a> {
    report: &'a Visible,
    below_score: &'a str,
}

#[derive(Template)]
#[template(path = "report/failure.html")]
struct InFull<'a> {
    failure: &'a Failure,
    is_of_case: bool,
    audience: Audience,
}

#[derive(Template)]
#[template(path = "report/folded.html")]
struct Folded<'a> {
    case: &'a CaseReport,
    audience: Audience,
}

/// A whole document.
pub fn page(report: &Visible) -> String {
    let title = match report.exercises.as_slice() {
        [only] => format!("{}: {}", only.title, words::score(only)),
        _ => report.course.title.clone(),
    };
    let fragment = &fragment(report);
    filled(&Page { title, fragment })
}

/// The report with its styles, to go inside the body of another page.
pub fn fragment(report: &Visible) -> String {
    fragment_with(report, "")
}

/// Like [`fragment`], with HTML of the caller's own under the score.
pub fn fragment_with(report: &Visible, below_score: &str) -> String {
    filled(&Fragment {
        report,
        below_score,
    })
}

/// One failure in full, for staff: of a case, or else of the build.
pub fn in_full(failure: &Failure, is_of_case: bool) -> String {
    filled(&InFull {
        failure,
        is_of_case,
        audience: Audience::Instructor,
    })
}

impl InFull<'_> {
    fn worded<'a>(&self, heading: &'a str) -> &'a str {
        match self.audience {
            Audience::Student => heading,
            Audience::Instructor => words::for_staff(heading),
        }
    }
}

pub fn filled(template: &impl Template) -> String {
    template.render().expect("writing to a string cannot fail") + "\n"
}

/// The class that colours what has this verdict.
pub fn tone(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "good",
        Verdict::NotImplemented | Verdict::GraderError => "notice",
        Verdict::Skipped | Verdict::NotRun => "faint",
        _ => "bad",
    }
}

/// The class of a row, and the label in its margin.
fn side(row: &Row) -> (&'static str, &'static str) {
    match row.kind {
        RowKind::Context => ("context", ""),
        RowKind::Focus => ("focus", "→"),
        RowKind::Expected => ("expected", "expected"),
        RowKind::Actual => ("actual", "yours"),
        RowKind::Left => ("focus", "left"),
        RowKind::Right => ("focus", "right"),
        RowKind::Note => ("faint", ""),
    }
}

fn draws_a_space(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.text.contains(escape::SPACE))
}

/// The failures that are not featured, as many as fit, and a sentence about the rest.
fn others(exercise: &ExerciseReport, audience: Audience) -> (String, Option<String>) {
    let cases = failure::worth_showing(&exercise.cases).skip(1);
    budget::within(
        MAX_FOLDED,
        cases.map(|case| filled(&Folded { case, audience })),
    )
}

/// A sentence in HTML, with what stands between backticks as code.
pub fn prose(text: impl AsRef<str>) -> askama::filters::Safe<String> {
    let Ok(escaped) = askama::filters::escape(text.as_ref(), askama::filters::Html);
    let escaped = escaped.to_string();
    // A backtick that has no partner, or may be in quoted output, is data.
    if escaped.matches('`').count() % 2 == 1 || text.as_ref().contains('"') {
        return askama::filters::Safe(escaped);
    }
    let tags = std::iter::once("");
    let tags = tags.chain(["<code>", "</code>"].into_iter().cycle());
    let parts = tags.zip(escaped.split('`')).flat_map(<[&str; 2]>::from);
    askama::filters::Safe(parts.collect())
}
