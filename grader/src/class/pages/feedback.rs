//! What a student is given: nothing about others, hidden cases, or the reason for an override.

use askama::Template;

use super::breakdown;
use crate::class::names::shown;
use crate::class::policy::{AttemptRecord, Policy};
use crate::class::results::ClassResults;
use crate::class::results::marking::LineComment;
use crate::class::results::row::StudentResult;
use crate::class::results::sources::Source;
use crate::model::{Audience, Failure, GroupKind, Report};
use crate::render::html::{self, prose};

/// How many lines are shown above one that has a comment.
const CONTEXT: usize = 2;

#[derive(Template)]
#[template(path = "class/feedback.html")]
struct Page<'a> {
    row: &'a StudentResult,
    title: &'a str,
    /// Their own deadline.
    due: Option<String>,
    report: String,
}

#[derive(Template)]
#[template(path = "class/short-feedback.html")]
struct Short<'a> {
    results: &'a ClassResults,
    row: &'a StudentResult,
    breakdown: String,
}

#[derive(Template)]
#[template(path = "class/line-comments.html")]
struct LineComments<'a> {
    comments: Vec<OnLine<'a>>,
}

struct OnLine<'a> {
    path: &'a str,
    line: usize,
    /// It ends with that line.
    excerpt: Vec<(usize, &'a str)>,
    says: &'a str,
}

/// feedback/ID.html. Its one score is the final one, with the steps to it below.
pub fn page(
    row: &StudentResult,
    policy: &Policy,
    mut report: Report,
    sources: &[Source],
) -> String {
    let exercise = &mut report.exercises[0];
    if !row.awaits_marks() {
        (exercise.score, exercise.max_score) = (row.score(), row.max_score);
        exercise.groups.retain_mut(|group| {
            if group.kind != GroupKind::Manual {
                return true;
            }
            let score = row.groups.get(&group.name);
            (group.score, group.max_score) = (*score.unwrap_or(&0), group.points);
            score.is_some()
        });
    }
    // The grader's error may name a path or a case that students must not see.
    if let (None, Some(failure)) = (row.tested, &mut exercise.build) {
        *failure = Failure::new("this is not your fault, and your work will be graded again");
    }
    let report = report.for_audience(Audience::Student);
    let comments = row.line_comments().iter();
    let comments = comments.map(|own| OnLine::new(own, sources)).collect();
    let by_hand =
        breakdown::html(row, policy) + html::filled(&LineComments { comments }).trim_end();
    let without_work = AttemptRecord {
        extension: row.extension.clone(),
        ..AttemptRecord::default()
    };
    let due = policy.due(row.counted().unwrap_or(&without_work));
    html::filled(&Page {
        row,
        due: due.map(|time| time.shown_as_deadline()),
        title: &report.exercises[0].title,
        report: html::fragment_with(&report, &by_hand),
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

impl<'a> OnLine<'a> {
    fn new(comment: &'a LineComment, sources: &'a [Source]) -> Self {
        let source = sources.iter().find(|own| own.name == comment.file);
        let above = comment.line.saturating_sub(CONTEXT)..comment.line;
        let above = above.filter_map(|number| Some((number, source?.line(number)?.as_str())));
        let mut excerpt: Vec<_> = above.chain([(comment.line, &*comment.code)]).collect();
        // A phone has no room for the indentation that they share.
        let indent = |text: &str| text.find(|c| c != ' ' && c != '\t');
        let shared = excerpt.iter().filter_map(|(_, text)| indent(text)).min();
        for (_, text) in &mut excerpt {
            *text = text.get(shared.unwrap_or(0)..).unwrap_or_default();
        }
        Self {
            path: source.map_or(&comment.file, |own| &own.path),
            line: comment.line,
            excerpt,
            says: &comment.says,
        }
    }
}
