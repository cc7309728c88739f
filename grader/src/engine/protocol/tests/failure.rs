//! What a student is told of a test that failed: its lines, the two values, and their own line.

use crate::compare::diff::first_difference;
use crate::language::ending;
use crate::language::testing::{Outcome, Ran, Reported, TestFiles};
use crate::model::{
    Channel, Difference, Ending, Excerpt, Exit, Failure, Limits, Output, Row, RowKind, Verdict,
};
use crate::submission::Submission;
use crate::util::{escape, files, text};

/// The most lines that are shown of a test, and of what it printed.
const TEST_LINES: usize = 16;
const PRINTED_LINES: usize = 8;

/// One test of a group, as it ran on the `work`.
pub struct Test<'a> {
    pub unit: &'a str,
    pub name: &'a str,
    pub files: &'a TestFiles,
    pub work: &'a Submission,
    pub limits: Limits,
}

impl Test<'_> {
    /// None if it passed.
    pub fn failure(&self, ran: &Ran) -> Option<(Verdict, Failure)> {
        let explain = |output| ending::explain(output, Exit::Zero, 0, self.limits, Some(self.work));
        let (verdict, mut failure) = match &ran.reported {
            None => self.unreported(&ran.output),
            Some(reported) => {
                let trace = reported.trace.clone().into_bytes();
                let thrown = Output::new(Ending::Exited(1), Vec::new(), trace);
                let (verdict, failure) = match reported.outcome {
                    Outcome::Passed => return None,
                    Outcome::Raised => explain(&thrown)?,
                    Outcome::Failed => (Verdict::AssertionFailed, self.assertion(reported)),
                    Outcome::Skipped | Outcome::Listed => {
                        let summary = "the test was skipped, which is no pass";
                        (Verdict::AssertionFailed, Failure::new(summary))
                    }
                };
                let log = printed(&reported.printed);
                (verdict, Failure { log, ..failure })
            }
        };
        let at = ran.reported.as_ref().and_then(|own| own.at.as_ref());
        failure.test = self.excerpt(at);
        failure.refused.clone_from(&ran.output.refused);
        Some((verdict, failure))
    }

    fn unreported(&self, output: &Output) -> (Verdict, Failure) {
        let ending = ending::explain(output, Exit::Zero, 0, self.limits, Some(self.work));
        match (ending, output.ending) {
            (Some(ending), Ending::Exited(_)) if !output.stderr.is_empty() => ending,
            (None, _) | (_, Ending::Exited(_)) => {
                let advice = "Return from your function, and do not call `exit`.";
                let summary = "the program ended before the test did";
                (Verdict::Crashed, Failure::new(summary).advise(advice))
            }
            (Some(ending), _) => ending,
        }
    }

    fn assertion(&self, reported: &Reported) -> Failure {
        let message = self.work.with_own_paths(&reported.message);
        let words: Vec<&str> = message.split_whitespace().collect();
        let summary = match words[..] {
            [] => "the assertion does not hold".to_owned(),
            _ => escape::line(words.join(" "), 200),
        };
        Failure {
            difference: difference(reported),
            ..Failure::new(summary)
        }
    }

    /// The test from its head to the statement that failed, or else its first lines.
    fn excerpt(&self, at: Option<&(String, usize)>) -> Option<Excerpt> {
        let failed = at.and_then(|(path, line)| Some((self.files.name_of(path)?, *line)));
        let (unit, example) = self.unit.split_once(':').unwrap_or((self.unit, ""));
        let file = failed.map_or(unit, |(file, _)| file);
        let (source, path) = match self.work.files.get(file) {
            Some(own) if self.files.own_tests => (&own[..], self.work.paths[file].clone()),
            _ => (
                self.files.source(file),
                files::shown(&self.files.path(file)),
            ),
        };
        let source = String::from_utf8_lossy(source);
        let lines: Vec<&str> = source.lines().collect();
        let failed = failed.map(|(_, line)| line.saturating_sub(1));
        let failed = failed.filter(|&line| line < lines.len());
        let name = self.name.split('[').next()?.rsplit("::").next()?;
        let is_head = |line: &&str| line.contains(&format!(" {name}("));
        let head = match (example.parse::<usize>(), failed) {
            (Ok(line), _) => Some(line - 1),
            (_, Some(line)) => lines[..=line].iter().rposition(is_head),
            (_, None) => lines.iter().position(is_head),
        };
        let head = head.or(failed)?;
        let end = match failed {
            Some(line) => end_of_statement(&lines, line),
            None => end_of_test(&lines, head),
        };
        let start = failed.map_or(head, |line| head.max(line.saturating_sub(TEST_LINES - 4)));
        let row = |index: usize| {
            let kind = failed.filter(|&line| line == index);
            let kind = kind.map_or(RowKind::Context, |_| RowKind::Focus);
            let line = lines[index].replace('\t', "    ");
            Row::new(kind, Some(index + 1), escape::line(line, 200))
        };
        Some(Excerpt {
            file: Some(escape::text(path)),
            shrunk_from: None,
            rows: (start..end).take(TEST_LINES).map(row).collect(),
        })
    }
}

/// Where the brackets that open on line `start` are closed again.
fn end_of_statement(lines: &[&str], start: usize) -> usize {
    let (mut opened, mut closed) = (0, 0);
    let last = lines[start..].iter().position(|line| {
        opened += line.matches(['(', '[']).count();
        closed += line.matches([')', ']']).count();
        closed >= opened
    });
    start + last.unwrap_or(0) + 1
}

/// After the last line that is indented further than the `head`, or after an example's fence.
fn end_of_test(lines: &[&str], head: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_inside = |line: &&&str| {
        if lines[head].contains("```") {
            return !line.contains("```");
        }
        line.is_empty() || indent(line) > indent(lines[head])
    };
    let body: Vec<_> = lines[head + 1..].iter().take_while(is_inside).collect();
    head + 1
        + body
            .iter()
            .rposition(|line| !line.is_empty())
            .map_or(0, |last| last + 1)
}

fn difference(reported: &Reported) -> Option<Difference> {
    let [first, second] = reported
        .values
        .as_ref()?
        .each_ref()
        .map(|own| format!("{own}\n"));
    let mut difference = first_difference(first.as_bytes(), second.as_bytes())?.difference?;
    difference.channel = Channel::Value;
    // Which side of `==` is the work's cannot be told, so the sides keep their own names.
    if !reported.first_is_expected {
        (difference.expected, difference.actual) = (None, None);
        for row in &mut difference.rows {
            row.kind = match row.kind {
                RowKind::Expected => RowKind::Left,
                RowKind::Actual => RowKind::Right,
                other => other,
            };
        }
    }
    Some(difference)
}

fn printed(all: &str) -> Vec<String> {
    let mut lines = escape::log(all.trim_start_matches('\n'));
    let before = lines.len().saturating_sub(PRINTED_LINES);
    let cut = (before > 0).then(|| format!("⟨{} before⟩", text::count(before, "line")));
    lines.splice(..before, cut);
    lines
}
