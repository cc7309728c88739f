//! Runs one case, and judges what came of it.

use std::time::Duration;

use crate::check::diff::{comparable, compare};
use crate::check::excerpt::{excerpt, last_echo};
use crate::course::Exercise;
use crate::course::config::{Group, Replacement};
use crate::course::language::Language;
use crate::course::mistakes::Behaviour;
use crate::language::Subject;
use crate::language::ending;
use crate::model::{Case, Failure, Limits, Output, Verdict};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::escape;

/// Judges the cases of one group.
pub struct Judge<'a> {
    pub exercise: &'a Exercise,
    pub subject: &'a dyn Subject,
    masks: Vec<Replacement>,
}

pub struct Judged {
    pub behaviour: Behaviour,
    pub failure: Option<Failure>,
    pub cpu: Duration,
    pub wrote_to_stderr: bool,
}

impl Judged {
    pub fn verdict(&self) -> Verdict {
        self.behaviour.verdict
    }
}

impl<'a> Judge<'a> {
    pub fn new(exercise: &'a Exercise, group: &Group, subject: &'a dyn Subject) -> Self {
        Self {
            exercise,
            subject,
            masks: [&exercise.masks[..], &group.masks].concat(),
        }
    }

    pub fn run(&self, case: &Case, cancel: &Cancel) -> Result<Judged> {
        let outcome = self.subject.run(&case.input, self.limits(case), cancel)?;
        Ok(self.judge(case, &outcome))
    }

    /// The case's limits, with the allowance of the work's language.
    pub fn limits(&self, case: &Case) -> Limits {
        let factor = match self
            .subject
            .submission()
            .map(|submission| &submission.language)
        {
            Some(Language::Commands(_, commands)) => {
                commands.time_factor.map_or(1.0, |factor| factor.0)
            }
            _ => 1.0,
        };
        Limits {
            cpu_seconds: case.limits.cpu_seconds * factor,
            ..case.limits
        }
    }

    fn judge(&self, case: &Case, outcome: &Output) -> Judged {
        let judged = |verdict, printed, failure| Judged {
            behaviour: Behaviour { verdict, printed },
            failure,
            cpu: outcome.cpu,
            wrote_to_stderr: !outcome.stderr.is_empty(),
        };
        let passed = || judged(Verdict::Passed, String::new(), None);
        if outcome.succeeded() && outcome.stdout == case.expected {
            return passed();
        }
        let submission = self.subject.submission();
        let prompt = self.exercise.prompt.as_deref();
        let ended_badly =
            ending::explain(outcome, case.expected.len(), self.limits(case), submission);
        // Of a flood, no more is needed than reaches past the expected output.
        let enough = if ended_badly.is_some() {
            2 * case.expected.len() + 4096
        } else {
            usize::MAX
        };
        let actual = comparable(
            &outcome.stdout[..outcome.stdout.len().min(enough)],
            &self.masks,
        );
        let expected = crate::course::config::masked(&case.expected, &self.masks);

        let (verdict, mut failure) = match (ended_badly, compare(&expected, &actual)) {
            (None, None) => return passed(),
            (None, Some(mismatch)) => {
                let log = ending::log(&ending::stderr_tail(outcome), submission);
                let difference = Some(mismatch.difference);
                (
                    Verdict::WrongOutput,
                    Failure {
                        difference,
                        log,
                        ..Failure::new(mismatch.summary)
                    },
                )
            }
            (Some((Verdict::OutputLimit, failure)), Some(mismatch)) => (
                Verdict::OutputLimit,
                Failure {
                    difference: Some(mismatch.difference),
                    ..failure
                },
            ),
            (Some(explained), _) => explained,
        };
        let differs_at = failure
            .difference
            .as_ref()
            .map(|difference| difference.line);
        let echo = last_echo(
            &actual,
            differs_at.map_or(usize::MAX, |line| line - 1),
            prompt,
        );
        failure.command = echo.as_ref().map(|echo| escape::line(echo.command, 80));
        failure.input = Some(excerpt(case, echo.as_ref(), differs_at));
        failure.hint = case
            .hint
            .clone()
            .filter(|_| matches!(verdict, Verdict::WrongOutput | Verdict::Panicked));

        let is_cut_short = matches!(
            verdict,
            Verdict::TimedOut | Verdict::MemoryLimit | Verdict::OutputLimit
        );
        judged(
            verdict,
            if is_cut_short {
                String::new()
            } else {
                Digest::of(&actual)
            },
            Some(failure),
        )
    }
}
