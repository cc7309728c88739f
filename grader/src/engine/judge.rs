//! Runs one case, and turns what came of it into an observation.

use super::subject::Subject;
use crate::check::Checker;
use crate::check::excerpt::{excerpt, last_echo};
use crate::course::Exercise;
use crate::course::config::Group;
use crate::language::ending;
use crate::model::{Case, Failure, Observation, Output, Verdict};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::escape;

/// Judges the cases of one group.
pub struct Judge<'a> {
    pub group: &'a Group,
    pub subject: &'a Subject<'a>,
    checker: Checker<'a>,
    prompt: Option<&'a str>,
}

impl<'a> Judge<'a> {
    pub fn new(exercise: &'a Exercise, group: &'a Group, subject: &'a Subject) -> Self {
        Self {
            group,
            subject,
            checker: Checker::new(&exercise.masks, &group.masks),
            prompt: exercise.prompt.as_deref(),
        }
    }

    pub fn run(&self, case: &Case, cancel: &Cancel) -> Result<Observation> {
        let output = self.subject.run(&case.input, case.limits, cancel)?;
        Ok(self.observe(case, &output))
    }

    pub fn observe(&self, case: &Case, output: &Output) -> Observation {
        let mut seen = Observation {
            cpu: output.cpu,
            wrote_to_stderr: !output.stderr.is_empty(),
            ..Observation::new(&case.name, Verdict::Passed, None)
        };
        let (expected, code) = (&case.expected.stdout, self.subject.submission());
        let limits = self.subject.limits(case.limits);
        let ended_badly = ending::explain(output, expected.len(), limits, code);
        // Of a flood, no more is needed than reaches past the expected output.
        let enough = ended_badly
            .as_ref()
            .map_or(usize::MAX, |_| 2 * expected.len() + 4096);
        let printed = &output.stdout[..output.stdout.len().min(enough)];

        let (verdict, mut failure) = match (ended_badly, self.checker.check(expected, printed)) {
            (None, None) => return seen,
            (None, Some(wrong)) => {
                let log = ending::log(&ending::stderr_tail(output), code);
                (Verdict::WrongOutput, Failure { log, ..wrong })
            }
            (Some((Verdict::OutputLimit, failure)), Some(Failure { difference, .. })) => (
                Verdict::OutputLimit,
                Failure {
                    difference,
                    ..failure
                },
            ),
            (Some(explained), _) => explained,
        };
        let actual = self.checker.comparable(printed);
        let differs_at = failure.difference.as_ref().map(|first| first.line);
        let lines_before = differs_at.map_or(usize::MAX, |line| line - 1);
        let echo = last_echo(&actual, lines_before, self.prompt);
        failure.command = echo.as_ref().map(|echo| escape::line(echo.command, 80));
        failure.input = Some(excerpt(case, echo.as_ref(), differs_at));
        if matches!(verdict, Verdict::WrongOutput | Verdict::Panicked) {
            failure.hint.clone_from(&case.hint);
        }
        if !verdict.is_limit() {
            seen.behaviour.printed = Digest::of(&actual);
        }
        (seen.behaviour.verdict, seen.failure) = (verdict, Some(failure));
        seen
    }
}
