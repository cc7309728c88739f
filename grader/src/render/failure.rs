//! One failure in full, as text.

use super::layout::{Layout, paragraphs};
use super::rows::Margin;
use super::style::{self, BAD, COMMAND, FAINT, PLAIN, STRONG, paint};
use super::words;
use crate::model::{CaseReport, Failure, Location, Verdict};

/// A failure to draw, whole or in its parts.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    /// The case's, or None for a failure of the build.
    pub name: Option<&'a str>,
    pub verdict: Verdict,
    pub failure: &'a Failure,
    pub layout: Layout,
}

impl<'a> Drawing<'a> {
    pub fn of_build(verdict: Verdict, failure: &'a Failure, layout: Layout) -> Self {
        Self {
            name: None,
            verdict,
            failure,
            layout,
        }
    }

    pub fn of_case(case: &'a CaseReport, layout: Layout) -> Option<Self> {
        Some(Self {
            name: Some(&case.name),
            ..Self::of_build(case.verdict, case.failure.as_ref()?, layout)
        })
    }

    pub fn in_full(self) -> String {
        paragraphs([self.head()]) + &self.evidence() + &self.details()
    }

    /// What is wrong, and the usual cause.
    pub fn head(self) -> Vec<String> {
        let Self {
            failure, layout, ..
        } = self;
        let name = self
            .name
            .map(|name| format!("{name}: "))
            .unwrap_or_default();
        let during = failure
            .command
            .as_ref()
            .filter(|_| failure.difference.is_none());
        let during = during.map(|command| format!(", during `{command}`"));
        let verdict = failure.title(self.verdict);
        let title = format!("✗ {name}{verdict}{}", during.unwrap_or_default());
        let mut lines = layout.hanging(["", "  "], BAD.bold(), &title);
        if !words::is_said_by_a_problem(failure) {
            lines.extend(layout.prose("  ", STRONG, &failure.summary));
        }
        // The compiler's own message shows its place, and its advice is about that message.
        let of_case = self.name.map(|_| failure);
        lines.extend(
            of_case
                .iter()
                .flat_map(|own| &own.location)
                .flat_map(location),
        );
        for problem in &failure.problems {
            lines.extend(layout.prose("  - ", PLAIN, &problem.message));
            lines.extend(problem.location.iter().flat_map(location));
        }
        for remark in of_case.into_iter().flat_map(words::remarks) {
            lines.extend(layout.prose("  ", PLAIN, &remark));
        }
        // Below a compiler's long message, its hint would be off the screen.
        if self.name.is_none() {
            lines.extend(self.hint());
        }
        lines
    }

    fn hint(self) -> Vec<String> {
        let draw = |hint: &String| self.layout.prose("  Hint: ", PLAIN, hint);
        self.failure.hint.as_ref().map(draw).unwrap_or_default()
    }

    /// What the program was given, and where its output differs.
    pub fn evidence(self) -> String {
        let failure = self.failure;
        let listings = words::listings(failure);
        let listed = listings.iter().flat_map(|(_, rows)| *rows);
        let differing = failure.difference.iter().flat_map(|first| &first.rows);
        let margin = Margin::new(listed.chain(differing), self.layout);
        let command = failure.command_line.iter();
        let mut all: Vec<_> = command
            .map(|line| vec![format!("  Run as: {line}")])
            .collect();
        for (heading, rows) in listings {
            all.push(self.titled(&heading, margin.listing(rows)));
        }
        if let Some(difference) = &failure.difference {
            let heading = words::difference_heading(failure, difference);
            all.push(self.titled(&heading, margin.difference(&difference.rows)));
        }
        paragraphs(all)
    }

    /// What other programs said, and what to do next.
    pub fn details(self) -> String {
        let Self {
            failure, layout, ..
        } = self;
        // Behind a bar, no line of a student's can pass for one of ours.
        let quoted = |lines: &[String]| -> Vec<String> {
            let bar = format!("  {} ", paint(FAINT, "│"));
            let rows = lines
                .iter()
                .flat_map(|line| layout.data([&bar, &bar], PLAIN, line));
            rows.map(|row| row.trim_end().to_owned()).collect()
        };
        let log = match self.name {
            Some(_) => self.titled(words::log_heading(failure), quoted(&failure.log)),
            None => quoted(&failure.log),
        };
        let mut next = Vec::new();
        if let (None, Some(advice)) = (self.name, &failure.advice) {
            next.extend(layout.prose("  ", PLAIN, advice));
        }
        if self.name.is_some() {
            next.extend(self.hint());
        }
        // A command is never wrapped, so that it can be pasted.
        for (label, command) in words::commands(failure) {
            next.push(format!("  {label}: {}", paint(COMMAND, command)));
        }
        let for_staff = self.titled(words::FOR_STAFF, quoted(&failure.for_staff));
        paragraphs([for_staff, log, next])
    }

    /// `lines` below their `heading`, if there are any.
    pub fn titled(self, heading: &str, lines: Vec<String>) -> Vec<String> {
        if lines.is_empty() {
            return lines;
        }
        [
            self.layout.prose("  ", PLAIN, &format!("{heading}:")),
            lines,
        ]
        .concat()
    }
}

/// A failure in full, without colour. `name` is the case's, or None for a failure of the build.
pub fn plain(name: Option<&str>, verdict: Verdict, failure: &Failure) -> String {
    let drawing = Drawing::of_build(verdict, failure, Layout::UNLIMITED);
    style::plain(&Drawing { name, ..drawing }.in_full())
}

/// The case's failure, if it has one, without colour.
pub fn of_case(case: &CaseReport) -> Option<String> {
    Some(style::plain(
        &Drawing::of_case(case, Layout::UNLIMITED)?.in_full(),
    ))
}

/// The failed cases, the featured one first. One that reaches unwritten code stands for all such.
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
