//! review/ID.html: the instructor's page about one student, with the code beside every failure.

use std::collections::BTreeMap;

use askama::Template;
use itertools::Itertools;

use super::breakdown;
use crate::class::names::{in_url, shown};
use crate::class::policy::{AttemptRecord, Policy};
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::model::{CaseReport, ExerciseReport, Location, Problem};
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
    policy: &'a Policy,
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

/// The page of the student at `index` among the rows.
pub fn page(
    results: &ClassResults,
    index: usize,
    report: &ExerciseReport,
    source: &Files,
) -> String {
    let row = &results.rows[index];
    let failed = report.cases.iter().filter(|case| case.failure.is_some());
    html::filled(&Review {
        results,
        row,
        position: index + 1,
        previous: results.rows[..index].last(),
        next: results.rows.get(index + 1),
        policy: results.provenance.policy(),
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

    fn extension(&self) -> Option<String> {
        let shared = self.row.counted().and_then(|own| own.extension.as_ref());
        Some(shared.or(self.row.extension.as_ref())?.shown_as_deadline())
    }

    /// In the deadline's zone, so that the two can be compared at a glance.
    fn time(&self, attempt: &AttemptRecord) -> Option<String> {
        let time = attempt.time.as_ref()?;
        let zoned = self.policy.deadline.as_ref().unwrap_or(time);
        Some(time.in_zone_of(zoned).shown())
    }

    /// Whether the table of attempts is worth showing.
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
        let line = |line: &str| line.split('\t').map(shown).join("\t");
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

/// The lines of the file at `path` that a compiler or a crash named, each with the first thing said.
fn marks<'a>(report: &'a ExerciseReport, path: &str) -> BTreeMap<usize, &'a str> {
    let line = |at: &Option<Location>| Some(at.as_ref().filter(|at| at.file == path)?.line);
    let of_problem = |problem: &'a Problem| Some((line(&problem.location)?, &*problem.message));
    let mut named = Vec::new();
    if let Some(build) = &report.build {
        named.extend(build.problems.iter().filter_map(of_problem));
        named.extend(logged(&build.log, path));
        named.extend(line(&build.location).map(|line| (line, &*build.summary)));
    }
    for failure in report.cases.iter().filter_map(|case| case.failure.as_ref()) {
        named.extend(failure.problems.iter().filter_map(of_problem));
        named.extend(line(&failure.location).map(|line| (line, &*failure.summary)));
        // The other lines of a stack trace only led there.
        named.extend(logged(&failure.log, path).map(|(line, _)| (line, "")));
    }
    named.extend(report.warnings.iter().filter_map(of_problem));
    let mut marks = BTreeMap::new();
    for (line, says) in named {
        let mark: &mut &str = marks.entry(line).or_default();
        if mark.is_empty() {
            *mark = says;
        }
    }
    marks
}

/// Each line of `path` that `log` names, with the message: rustc puts that on the line before.
fn logged<'a>(log: &'a [String], path: &str) -> impl Iterator<Item = (usize, &'a str)> {
    log.iter().enumerate().filter_map(move |(index, text)| {
        let (line, rest) = line_in(text, path)?;
        let before = log[..index].last().filter(|_| text.contains("--> "));
        let after = rest.split_once(": ").map(|(_, message)| message);
        let message = before.map(String::as_str).or(after);
        Some((line, message.unwrap_or_default()))
    })
}

/// The number in `PATH:12`, or in Python's `"PATH", line 12`, and the text after it.
fn line_in<'a>(message: &'a str, path: &str) -> Option<(usize, &'a str)> {
    let (before, after) = message.split_once(path)?;
    let after = after
        .strip_prefix(':')
        .or(after.strip_prefix("\", line "))?;
    let rest = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let line = after[..after.len() - rest.len()].parse().ok()?;
    let is_whole_path = before.is_empty() || before.ends_with([' ', '"', '(']);
    is_whole_path.then_some((line, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_a_line_only_of_that_very_file() {
        let log = [
            "error: mismatched types",
            "  --> my lib.rs:12:5",
            "my lib.rs:7: error: ';' expected",
            "  File \"my lib.rs\", line 3, in main",
            "  --> /rustc/core/my lib.rs:13:5",
            "my lib.rs: In function 'main':",
        ];
        assert_eq!(
            logged(&log.map(String::from), "my lib.rs").collect::<Vec<_>>(),
            [(12, log[0]), (7, "error: ';' expected"), (3, "")]
        );
    }
}
