//! Runs one case, and turns what came of it into an observation.

use super::subject::Subject;
use crate::compare::program::Ruling;
use crate::compare::{self, Masks, dialogue};
use crate::course::config::Group;
use crate::language::ending;
use crate::model::{Case, Ending, Exit, Failure, Feed, Observation, Output, Prompts, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::text;

/// Judges the cases of one group.
pub struct Judge<'a> {
    group: &'a Group,
    subject: &'a Subject<'a>,
    pub masks: Masks,
}

pub struct Judged {
    pub seen: Observation,
    pub run: Option<FailedRun>,
}

/// What a diagnosis has to go on.
pub struct FailedRun {
    pub case: Case,
    pub output: Output,
    /// As much of the standard output as was compared, with LF.
    pub printed: Vec<u8>,
    pub masks: Masks,
    /// False after a crash, a limit or a `todo!()`.
    pub ran_to_its_end: bool,
    /// How the run ended, if the failure tells of wrong output that came before.
    pub later_ending: Option<Failure>,
}

impl From<Observation> for Judged {
    fn from(seen: Observation) -> Self {
        Self { seen, run: None }
    }
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a Subject, group: &'a Group) -> Self {
        Self {
            group,
            subject,
            masks: Masks::new(&subject.exercise.masks, &group.masks),
        }
    }

    pub fn run(&self, case: &Case, attempt: usize, cancel: &Cancel) -> Result<Judged> {
        self.judge(case, self.subject.run(case, attempt, cancel)?, cancel)
    }

    /// It is an error if the case's checker program fails.
    pub fn judge(&self, case: &Case, output: Output, cancel: &Cancel) -> Result<Judged> {
        let subject = self.subject;
        let has_free_prompts = case.compare.prompts == Prompts::Any;
        if case.input.feed == Feed::Terminal && output.asked.is_none() && subject.is_graded {
            return Err(Error::new(format!(
                "{} depends on when the program reads, which this system does not let the grader \
                see\nGrade on Linux, where ptrace is allowed",
                case.name
            )));
        }
        let checker = subject.checkers.of(subject.exercise, case, cancel)?;
        self.judge_by(case, output, |output, cut_short| {
            Ok(match (checker, cut_short) {
                (Some(checker), None) if has_free_prompts => {
                    compare::program::ask(&checker, case, &output.answers(), cancel)?
                }
                (Some(checker), None) => {
                    compare::program::ask(&checker, case, &output.stdout, cancel)?
                }
                // What a crash has cut short is no answer, and might only upset the checker.
                (Some(_), _) if case.expected.stdout.is_none() => Some(Failure::default()).into(),
                _ => {
                    let printed = cut_short.unwrap_or(&output.stdout);
                    dialogue::wrong(case, output, printed, &self.masks).into()
                }
            })
        })
    }

    /// `judge_stdout` says what is wrong with the standard output. If the run was cut short, it is
    /// also given as much of that as is worth comparing.
    pub(super) fn judge_by(
        &self,
        case: &Case,
        output: Output,
        judge_stdout: impl FnOnce(&Output, Option<&[u8]>) -> Result<Ruling>,
    ) -> Result<Judged> {
        let (subject, mut seen) = (self.subject, Observation::passed(case, &output));
        let (length, code) = (case.expected.stdout().len(), subject.submission());
        let crash = ending::explain(
            &output,
            case.expected.exit,
            length,
            subject.limits(case.limits),
            code,
        );
        let ran_to_its_end = crash.is_none();
        // Of a flood, no more is needed than reaches past the expected output.
        let enough = crash.as_ref().map_or(usize::MAX, |_| 2 * length + 4096);
        let printed = &output.stdout[..output.stdout.len().min(enough)];
        let ruling = judge_stdout(&output, crash.as_ref().map(|_| printed))?;
        let wrong = compare::check(case, &output, &self.masks, ruling.wrong);
        let Some((mut verdict, mut failure)) = Self::conclude(case, &output, crash, wrong.clone())
        else {
            seen.share = ruling.share;
            return Ok(seen.into());
        };
        if verdict == Verdict::WrongOutput || verdict.is_uncaught() {
            failure.hint.clone_from(&case.hint);
        }
        let printed = &dialogue::as_compared(case, &output, printed);
        if !verdict.is_limit() {
            seen.behaviour.printed = compare::fingerprint(case, printed, &output, &self.masks);
        }

        let (printed, mut later_ending) = (text::unix_line_ends(printed), None);
        let is_cut_short = !matches!(verdict, Verdict::WrongOutput | Verdict::OutputLimit);
        let first = wrong.filter(|wrong| is_cut_short && came_first(wrong, case, &printed));
        let is_wrong = if let Some(first) = first {
            let told = Failure {
                afterwards: Some(afterwards(verdict, &failure)),
                log: failure.log.clone(),
                hint: failure.hint.clone(),
                cosmetic: None,
                ..first
            };
            later_ending = Some(std::mem::replace(&mut failure, told));
            true
        } else {
            verdict == Verdict::NotImplemented && self.went_astray(&mut failure)
        };
        // Any other verdict stays: mistakes.json and problem packages know runs by theirs.
        if is_wrong && verdict == Verdict::NotImplemented {
            verdict = Verdict::WrongOutput;
            failure.hint.clone_from(&case.hint);
        }
        failure.refused.clone_from(&output.refused);
        (seen.behaviour.verdict, seen.failure) = (verdict, Some(failure));
        let run = Some(FailedRun {
            case: case.clone(),
            output,
            printed,
            masks: self.masks.clone(),
            ran_to_its_end,
            later_ending,
        });
        Ok(Judged { seen, run })
    }

    /// Whether the work came to a `todo!()` that the group says right work does not reach.
    fn went_astray(&self, failure: &mut Failure) -> bool {
        let words = failure
            .summary
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut named = words.filter_map(|word| self.group.must_not_reach.get_key_value(word));
        let Some((name, cause)) = named.next_back() else {
            return false;
        };
        failure.summary = format!("it went on to `{name}`, which this case does not need");
        failure.advice = Some(cause.clone());
        true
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
            .map(|status| format!("the output is right, but {status}"));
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

/// Whether the output went wrong before the run was cut short, and not just by that.
fn came_first(wrong: &Failure, case: &Case, printed: &[u8]) -> bool {
    // Under a checker, the expected output is only one of the right ones.
    let Some(at) = wrong.in_stdout().filter(|_| case.compare.checker.is_none()) else {
        return false;
    };
    let Some(actual) = &at.actual else {
        return false;
    };
    let is_start = at.expected.iter().any(|line| line.starts_with(actual));
    at.line < text::lines(printed).count() || (printed.ends_with(b"\n") && !is_start)
}

fn afterwards(verdict: Verdict, ending: &Failure) -> String {
    let place = ending.location.as_ref();
    let place = place.map(|at| format!(" at {}:{}", at.file, at.line));
    let (place, summary) = (place.unwrap_or_default(), &ending.summary);
    let what = match verdict {
        Verdict::NotImplemented => format!("it came to unwritten code{place}"),
        Verdict::Panicked | Verdict::Exception => {
            format!("it {}{place} ({summary})", ending.title(verdict))
        }
        _ => format!("{summary}{place}"),
    };
    format!("Later {what}. That may follow from this, so fix this first.")
}
