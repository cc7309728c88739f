//! One failure in full, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::style::{BAD, COMMAND, FAINT, GOOD, STRONG, paint};
use super::words;
use crate::model::{CaseReport, Failure, Location, Row, RowKind, Verdict};
use crate::util::escape;

/// What the two sides of a difference are called.
pub type Sides = [&'static str; 2];
const EXPECTED_AND_YOURS: Sides = ["expected", "yours"];

/// `name` is the case's, or None for a failure of the build.
pub fn in_full(name: Option<&str>, verdict: Verdict, failure: &Failure) -> String {
    let title = name.map_or(verdict.in_words().to_owned(), |name| {
        format!("{name}: {}", verdict.in_words())
    });
    let during = failure
        .command
        .as_ref()
        .filter(|_| failure.difference.is_none());
    let during = during
        .map(|command| format!(", during `{command}`"))
        .unwrap_or_default();
    let mut head = vec![paint(BAD.bold(), format!("✗ {title}{during}"))];
    // Where one problem is all there is, the summary is its message.
    if failure
        .problems
        .iter()
        .all(|problem| problem.message != failure.summary)
    {
        head.push(format!("  {}", paint(STRONG, &failure.summary)));
    }
    // The compiler's own message shows its place.
    head.extend(
        failure
            .location
            .iter()
            .filter(|_| name.is_some())
            .flat_map(location),
    );
    for problem in &failure.problems {
        head.push(format!("  - {}", problem.message));
        head.extend(problem.location.iter().flat_map(location));
    }
    let mut paragraphs = vec![head];

    let listings = words::listings(failure);
    let shown = listings.iter().flat_map(|(_, rows)| *rows);
    let digits = digits(shown.chain(failure.difference.iter().flat_map(|first| &first.rows)));
    let titled =
        |heading: String, lines: Vec<String>| [vec![format!("  {heading}:")], lines].concat();
    if let Some(command) = &failure.command_line {
        paragraphs.push(vec![format!("  Run as: {command}")]);
    }
    for (heading, own) in listings {
        paragraphs.push(titled(heading, rows(own, digits, EXPECTED_AND_YOURS)));
    }
    if let Some(difference) = &failure.difference {
        let heading = words::difference_heading(failure, difference);
        paragraphs.push(titled(
            heading,
            rows(&difference.rows, digits, EXPECTED_AND_YOURS),
        ));
    }
    // Behind a bar, no line of a student's can pass for one of ours.
    let quoted = |lines: &[String]| -> Vec<String> {
        let bar = paint(FAINT, "│");
        lines
            .iter()
            .map(|line| format!("  {bar} {line}").trim_end().to_owned())
            .collect()
    };
    if !failure.for_staff.is_empty() {
        paragraphs.push(titled(
            words::FOR_STAFF.to_owned(),
            quoted(&failure.for_staff),
        ));
    }
    paragraphs.push(match name {
        Some(_) if !failure.log.is_empty() => {
            titled("Standard error".to_owned(), quoted(&failure.log))
        }
        _ => quoted(&failure.log),
    });
    let advice = failure.advice.iter().map(|advice| format!("  {advice}"));
    let hint = failure.hint.iter().map(|hint| format!("  Hint: {hint}"));
    let rerun = failure
        .rerun
        .iter()
        .map(|command| format!("  Rerun: {}", paint(COMMAND, command)));
    paragraphs.push(advice.chain(hint).chain(rerun).collect());

    let paragraphs = paragraphs.into_iter().filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join("\n") + "\n\n").collect()
}

/// [`in_full`], without colour.
pub fn plain(name: Option<&str>, verdict: Verdict, failure: &Failure) -> String {
    super::style::plain(&in_full(name, verdict, failure))
}

/// The case's failure, if it has one, without colour.
pub fn of_case(case: &CaseReport) -> Option<String> {
    Some(plain(
        Some(&case.name),
        case.verdict,
        case.failure.as_ref()?,
    ))
}

/// The failed cases, the featured one first. One `todo!()` stands for all that reach one.
pub fn worth_showing<'a>(
    cases: impl IntoIterator<Item = &'a CaseReport>,
) -> impl Iterator<Item = &'a CaseReport> {
    let failed = cases.into_iter().filter(|case| case.verdict.is_failure());
    let (faults, unwritten): (Vec<_>, Vec<_>) = failed.partition(|case| case.verdict.is_defect());
    faults.into_iter().chain(unwritten.into_iter().take(1))
}

pub fn location(at: &Location) -> Vec<String> {
    let source = at
        .source
        .iter()
        .map(|source| format!("      {} {source}", paint(FAINT, "│")));
    [format!("    at {}:{}", at.file, at.line)]
        .into_iter()
        .chain(source)
        .collect()
}

/// How wide the line numbers of `rows` are.
pub fn digits<'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    rows.into_iter()
        .filter_map(|row| row.number)
        .max()
        .unwrap_or(0)
        .to_string()
        .len()
}

pub fn rows(rows: &[Row], digits: usize, [expected, actual]: Sides) -> Vec<String> {
    let line = |label: &str, style, number: Option<usize>, text: &str| {
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let gutter = paint(FAINT, format!("{number:>digits$} │"));
        format!("  {} {gutter} {text}", paint(style, format!("{label:>8}")))
            .trim_end()
            .to_owned()
    };
    let mut lines = Vec::new();
    let mut has_pointed = false;
    for row in rows {
        let (label, style) = match row.kind {
            RowKind::Context => ("", anstyle::Style::new()),
            RowKind::Focus => ("→", STRONG),
            RowKind::Expected => (expected, GOOD),
            RowKind::Actual => (actual, BAD),
            RowKind::Note => ("", FAINT),
        };
        let [before, marked, after] = row.parts();
        let parts = [(style, before), (style.invert(), marked), (style, after)].into_iter();
        let text: String = parts
            .filter(|(_, part)| !part.is_empty())
            .map(|(style, part)| paint(style, part))
            .collect();
        lines.push(line(label, style, row.number, &text));
        if row.kind == RowKind::Actual
            && row.mark.is_some()
            && !std::mem::replace(&mut has_pointed, true)
        {
            let pointer =
                " ".repeat(before.width()) + &paint(BAD, "^".repeat(marked.width().max(1)));
            lines.push(line("", style, None, &pointer));
        }
    }
    if rows.iter().any(|row| row.text.contains(escape::SPACE)) {
        lines.push(line(
            "",
            FAINT,
            None,
            &paint(FAINT, format!("⟨{} stands for a space⟩", escape::SPACE)),
        ));
    }
    lines
}
