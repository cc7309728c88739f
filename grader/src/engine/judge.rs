//! Runs one case, and turns what came of it into an observation.

use super::clarify::FailedRun;
use super::subject::Subject;
use super::suite::TestSuite;
use crate::compare::{self, Masks};
use crate::course::config::Group;
use crate::language::ending;
use crate::model::{Case, Ending, Exit, Failure, Observation, Output, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

/// Judges the cases of one group.
pub struct Judge<'a> {
    pub group: &'a Group,
    pub subject: &'a Subject<'a>,
    suite: &'a TestSuite,
    masks: Masks,
}

impl<'a> Judge<'a> {
    pub fn new(suite: &'a TestSuite, group: &'a Group, subject: &'a Subject) -> Self {
        Self {
            group,
            subject,
            suite,
            masks: Masks::new(&suite.exercise.masks, &group.masks),
        }
    }

    pub fn run(&self, case: &Case, cancel: &Cancel) -> Result<Observation> {
        let output = self.subject.run(&case.input, case.limits, cancel)?;
        self.observe(case, &output, cancel)
    }

    /// It is an error if the case's checker program fails.
    pub fn observe(&self, case: &Case, output: &Output, cancel: &Cancel) -> Result<Observation> {
        let mut seen = Observation {
            cpu: output.cpu,
            wrote_to_stderr: !output.stderr.is_empty() && case.expected.stderr.is_none(),
            ..Observation::new(&case.name, Verdict::Passed, None)
        };
        let (length, code) = (case.expected.stdout().len(), self.subject.submission());
        let crash = ending::explain(output, length, self.subject.limits(case.limits), code)
            .filter(|(verdict, _)| !case.expected.exit.excuses(output.ending, *verdict));
        // Of a flood, no more is needed than reaches past the expected output.
        let enough = crash.as_ref().map_or(usize::MAX, |_| 2 * length + 4096);
        let printed = &output.stdout[..output.stdout.len().min(enough)];
        let stdout = match self.suite.checkers.of(&self.suite.exercise, case, cancel)? {
            // What a crash has cut short is no answer, and might only upset the checker.
            Some(checker) if crash.is_none() => {
                compare::program::ask(&checker, case, printed, cancel)?
            }
            Some(_) if case.expected.stdout.is_none() => Some(Failure::default()),
            _ => compare::stdout(case, printed, &self.masks),
        };
        let wrong = compare::check(case, output, &self.masks, stdout);
        let Some((verdict, failure)) = Self::conclude(case, output, crash, wrong.clone()) else {
            return Ok(seen);
        };
        let run = FailedRun {
            suite: self.suite,
            group: self.group,
            case,
            masks: &self.masks,
            code,
            output,
            printed: &text::unix_line_ends(printed),
        };
        let (verdict, mut failure) = run.clarify(verdict, failure, wrong);
        if matches!(verdict, Verdict::WrongOutput | Verdict::Panicked) {
            failure.hint.clone_from(&case.hint);
        }
        failure.refused.clone_from(&output.refused);
        if !verdict.is_limit() {
            seen.behaviour.printed = compare::fingerprint(case, printed, output, &self.masks);
        }
        (seen.behaviour.verdict, seen.failure) = (verdict, Some(failure));
        Ok(seen)
    }

    /// The one thing to tell, of how the run ended and of what is wrong in its output.
    fn conclude(
        case: &Case,
        output: &Output,
        crash: Option<(Verdict, Failure)>,
        wrong: Option<Failure>,
    ) -> Option<(Verdict, Failure)> {
        let wanted = case.expected.exit;
        let status = match output.ending {
            Ending::Exited(status) if !wanted.accepts(output.ending) => {
                Some(format!("the exit status is {status}, and must be {wanted}"))
            }
            _ => None,
        };
        let only_status = status
            .as_ref()
            .map(|status| format!("your output is right, but {status}"));
        Some(match (crash, wrong) {
            (None, None) => (Verdict::WrongOutput, Failure::new(only_status?)),
            (None, Some(mut wrong)) => {
                wrong.cosmetic = wrong.cosmetic.filter(|_| status.is_none());
                (Verdict::WrongOutput, wrong)
            }
            (Some((Verdict::OutputLimit, failure)), Some(Failure { difference, .. })) => (
                Verdict::OutputLimit,
                Failure {
                    difference,
                    ..failure
                },
            ),
            (Some((Verdict::Crashed, mut failure)), wrong) if failure.location.is_none() => {
                let status = status.filter(|_| wanted != Exit::Zero);
                let summary = if wrong.is_none() { only_status } else { status };
                failure.summary = summary.unwrap_or(failure.summary);
                (Verdict::Crashed, failure)
            }
            (Some(crash), _) => crash,
        })
    }
}
