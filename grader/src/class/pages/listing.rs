//! One file of a student's work on the review page, with the lines that failures and markers name.

use std::collections::BTreeMap;

use super::colour::{Painter, Piece};
use crate::class::results::row::StudentResult;
use crate::class::results::sources::Source;
use crate::model::{ExerciseReport, Location, Problem};

/// A page colours so many lines.
const MAX_COLOURED: usize = 3000;

pub struct Listing<'a> {
    pub source: &'a Source,
    pub lines: Vec<Vec<Piece>>,
    /// By line, with what a compiler or a crash said of it; that may be empty.
    pub named: BTreeMap<usize, &'a str>,
    /// The marker's, by line.
    pub comments: BTreeMap<usize, &'a str>,
}

pub fn listings<'a>(
    row: &'a StudentResult,
    report: &'a ExerciseReport,
    sources: &'a [Source],
    is_coloured: bool,
) -> Vec<Listing<'a>> {
    let mut seen = 0;
    let listing = |source: &'a Source| {
        let mut painter = if is_coloured && seen < MAX_COLOURED {
            Painter::for_file(&source.name)
        } else {
            Painter::plain()
        };
        seen += source.lines.len();
        let mut named = named_lines(report, &source.path);
        named.retain(|&number, _| source.line(number).is_some());
        let comments = row.line_comments().iter();
        let comments = comments.filter(|own| own.file == source.name);
        Listing {
            source,
            lines: source.lines.iter().map(|line| painter.line(line)).collect(),
            named,
            comments: comments.map(|own| (own.line, &*own.says)).collect(),
        }
    };
    sources.iter().map(listing).collect()
}

/// The lines of the file at `path` that a compiler or a crash named, each with the first thing said.
fn named_lines<'a>(report: &'a ExerciseReport, path: &str) -> BTreeMap<usize, &'a str> {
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
