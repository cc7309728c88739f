//! review/ID.html: the instructor's page about one student, with the code beside every failure.

use std::collections::BTreeMap;

use askama::Template;

use super::names::{in_url, shown};
use super::policy::Policy;
use super::results::ClassResults;
use super::row::StudentResult;
use super::{breakdown, dates};
use crate::model::{CaseReport, ExerciseReport, Failure};
use crate::render::html::{self, STYLESHEET, in_full, prose, tone};
use crate::render::words;
use crate::util::files::Files;
use crate::util::text::{self, count};

/// A page shows so many lines of a file, and links to the rest.
const MAX_LINES: usize = 3000;

#[derive(Template)]
#[template(path = "class/review.html")]
struct Review<'a> {
    results: &'a ClassResults,
    row: &'a StudentResult,
    /// From 1.
    position: usize,
    previous: Option<&'a StudentResult>,
    next: Option<&'a StudentResult>,
    /// Its number, and how many others are in it.
    cluster: Option<(usize, usize)>,
    policy: Policy,
    report: &'a ExerciseReport,
    failed: Vec<&'a CaseReport>,
    listings: Vec<Listing<'a>>,
}

/// One file of source.
struct Listing<'a> {
    /// As the student called it, and as submissions/ does.
    path: String,
    name: &'a str,
    lines: Vec<String>,
    left_out: usize,
    /// By line, with what was said of it; that may be empty.
    marks: BTreeMap<usize, &'a str>,
}

/// The page of the student at `index` among the rows, whose cluster has the number `cluster`.
pub fn page(
    results: &ClassResults,
    index: usize,
    cluster: Option<usize>,
    report: &ExerciseReport,
    source: &Files,
) -> String {
    let row = &results.rows[index];
    let others = |number: usize| results.clusters[number - 1].cluster.students.len() - 1;
    let failed = report.cases.iter().filter(|case| case.failure.is_some());
    html::filled(&Review {
        results,
        row,
        position: index + 1,
        previous: results.rows[..index].last(),
        next: results.rows.get(index + 1),
        cluster: cluster.map(|number| (number, others(number))),
        policy: results.provenance.policy(row.extension),
        report,
        failed: failed.collect(),
        listings: listings(report, source),
    })
}

impl Review<'_> {
    fn is_hidden(&self, case: &CaseReport) -> bool {
        let mut groups = self.report.groups.iter();
        groups.any(|group| group.name == case.group && group.hidden)
    }

    fn counted(&self) -> Option<usize> {
        self.row.attempt.as_ref().map(|own| own.number)
    }

    /// One attempt with no time says nothing that the page does not.
    fn has_history(&self) -> bool {
        self.row.attempts.len() > 1 || self.row.attempts.iter().any(|own| own.time.is_some())
    }
}

fn listings<'a>(report: &'a ExerciseReport, source: &'a Files) -> Vec<Listing<'a>> {
    // The report has the student's names for the same files, in the same order.
    let paths = Some(&report.files).filter(|paths| paths.len() == source.len());
    let listing = |(index, (name, bytes)): (usize, (&'a String, &Vec<u8>))| {
        let path = paths.map_or_else(|| shown(name), |paths| paths[index].clone());
        let text = text::decode_to_string(bytes);
        let line = |line: &str| line.split('\t').map(shown).collect::<Vec<_>>().join("\t");
        let lines: Vec<String> = text.lines().take(MAX_LINES).map(line).collect();
        let mut marks = marks(report, &path);
        marks.retain(|number, _| (1..=lines.len()).contains(number));
        Listing {
            left_out: text.lines().skip(MAX_LINES).count(),
            path,
            name,
            lines,
            marks,
        }
    };
    source.iter().enumerate().map(listing).collect()
}

/// The lines of the file at `path` that a compiler or a crash named.
fn marks<'a>(report: &'a ExerciseReport, path: &str) -> BTreeMap<usize, &'a str> {
    let of_cases = report.cases.iter().filter_map(|case| case.failure.as_ref());
    let of_cases = of_cases.map(|failure| (failure, &*failure.summary));
    // A build's summary only counts the errors.
    let of_build = report.build.iter().map(|failure| (failure, ""));
    let mut marks = BTreeMap::new();
    for (failure, summary) in of_build.chain(of_cases) {
        for (line, says) in named_lines(failure, summary, path) {
            let mark: &mut &str = marks.entry(line).or_default();
            if mark.is_empty() {
                *mark = says;
            }
        }
    }
    marks
}

fn named_lines<'a>(failure: &'a Failure, summary: &'a str, path: &str) -> Vec<(usize, &'a str)> {
    let problems = failure.problems.iter().map(|p| (&p.location, &*p.message));
    let located = problems.chain([(&failure.location, summary)]);
    let located = located.filter_map(|(at, says)| {
        let at = at.as_ref().filter(|at| at.file == path)?;
        Some((at.line, says))
    });
    let logged = failure.log.iter().filter_map(|text| line_in(text, path));
    located.chain(logged.map(|line| (line, ""))).collect()
}

/// The number in `PATH:12`, as compilers write it, or in Python's `"PATH", line 12`.
fn line_in(message: &str, path: &str) -> Option<usize> {
    let (before, after) = message.split_once(path)?;
    let after = after
        .strip_prefix(':')
        .or(after.strip_prefix("\", line "))?;
    let digits = after.split(|c: char| !c.is_ascii_digit()).next()?;
    let is_whole_path = before.is_empty() || before.ends_with([' ', '"', '(']);
    digits.parse().ok().filter(|_| is_whole_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_a_line_only_of_that_very_file() {
        for (message, line) in [
            ("  --> my lib.rs:12:5", Some(12)),
            ("my lib.rs:7: error: ';' expected", Some(7)),
            ("  File \"my lib.rs\", line 3, in main", Some(3)),
            ("  --> /rustc/core/my lib.rs:12:5", None),
            ("my lib.rs: In function 'main':", None),
        ] {
            assert_eq!(line_in(message, "my lib.rs"), line, "{message}");
        }
    }
}
