//! Runs many trials to a process, and tells from its output how each of them went.

use std::mem;

use crate::compare::Masks;
use crate::course::config::Group;
use crate::course::trials::Framing;
use crate::engine::{Judge, Judged, Subject};
use crate::language::ending;
use crate::model::{Case, Compare, Exit, Output, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

pub struct Runner<'a> {
    pub group: &'a Group,
    subject: &'a Subject<'a>,
    /// For each topic, the group with that topic's masks.
    topics: Vec<(&'a str, Group, Masks)>,
    /// The exercise's own.
    masks: Masks,
    rule: Compare,
}

#[derive(Clone)]
pub enum Outcome {
    Passed,
    /// Right only thanks to its topic's masks, so it is evidence neither for nor against a condition.
    Excused,
    /// With its own part of the run's output.
    Wrong(Output),
    /// The run ended in it, or nothing after it could be told apart.
    Stuck(Verdict, Output),
}

impl Outcome {
    pub fn failure(&self) -> Option<&Output> {
        match self {
            Self::Passed | Self::Excused => None,
            Self::Wrong(output) | Self::Stuck(_, output) => Some(output),
        }
    }

    /// Whether it met a limit or unwritten code, as the topic's later trials probably would too.
    pub fn is_final(&self) -> bool {
        matches!(self, Self::Stuck(verdict, _) if verdict.is_limit() || !verdict.is_defect())
    }
}

impl<'a> Runner<'a> {
    pub fn new(subject: &'a Subject, group: &'a Group) -> Self {
        let exercise = subject.exercise;
        let topics = group.topics.iter().map(|topic| {
            let own = exercise.group_for_topic(group, topic);
            let masks = Masks::new(&exercise.masks, &own.masks);
            (&**topic, own, masks)
        });
        Self {
            group,
            subject,
            topics: topics.collect(),
            masks: Masks::new(&exercise.masks, &[]),
            rule: exercise.compare_in(group),
        }
    }

    pub fn is_native(&self) -> bool {
        let code = self.subject.submission();
        code.is_some_and(|code| code.language.is_native())
    }

    /// A case of `trials`, under the name of the last one's topic.
    pub fn case(&self, trials: &[&Trial]) -> Case {
        self.subject.exercise.case_of_trials(self.group, trials)
    }

    /// A run of `trials`. Only a run with the same number of `attempt` is ever reused.
    pub fn output(&self, trials: &[&Trial], attempt: usize, cancel: &Cancel) -> Result<Output> {
        self.subject.run(&self.case(trials), attempt, cancel)
    }

    /// What to tell of `output`, as the output of `trials`.
    pub fn judge(&self, trials: &[&Trial], output: Output, cancel: &Cancel) -> Result<Judged> {
        let last = trials.last().expect("a run has a trial");
        Judge::new(self.subject, &self.topic(last).1).judge(&self.case(trials), output, cancel)
    }

    /// The outcomes of the first of `trials`: of all, unless the last outcome is `Stuck`.
    pub fn run(&self, trials: &[&Trial], attempt: usize, cancel: &Cancel) -> Result<Vec<Outcome>> {
        let mut output = self.output(trials, attempt, cancel)?;
        let printed = text::unix_line_ends(&mem::take(&mut output.stdout));
        let (printed, framing) = (String::from_utf8_lossy(&printed), self.framing());
        let parts = framing.cut(&printed);
        let outcome = |index: usize| self.outcome(trials[index], &printed[parts[index].clone()]);
        if output.succeeded() && parts.len() == trials.len() {
            return Ok((0..trials.len()).map(outcome).collect());
        }

        // A line too many or too few would put the blame on all that follow.
        let is_aligned = !matches!(framing, Framing::Lines) && parts.len() <= trials.len();
        let mut outcomes = Vec::new();
        for index in 0..parts.len().min(trials.len() - 1) {
            let own = outcome(index);
            let is_whole = match framing {
                _ if index + 1 < parts.len() && is_aligned => true,
                Framing::Between { .. } if index + 1 == parts.len() => false,
                _ => own.failure().is_none(),
            };
            if !is_whole {
                break;
            }
            outcomes.push(own);
        }
        let (stuck, code) = (trials[outcomes.len()], self.subject.submission());
        let rest = parts.get(outcomes.len()).map(|part| &printed[part.start..]);
        output.stdout = rest.unwrap_or_default().into();
        let limits = self.subject.limits(self.case(&[stuck]).limits);
        let ending = ending::explain(&output, Exit::Zero, stuck.answer.len(), limits, code);
        let verdict = ending.map_or(Verdict::WrongOutput, |(verdict, _)| verdict);
        outcomes.push(Outcome::Stuck(verdict, output));
        Ok(outcomes)
    }

    /// Whether two outputs are the same, but for what the exercise lets vary.
    pub fn is_same(&self, one: &Output, other: &Output) -> bool {
        self.masks.apply(&one.stdout) == self.masks.apply(&other.stdout)
    }

    fn outcome(&self, trial: &Trial, printed: &str) -> Outcome {
        let (answer, stdout) = (trial.answer.as_bytes(), printed.as_bytes());
        if self.masks.accept(answer, stdout, &self.rule) {
            Outcome::Passed
        } else if self.topic(trial).2.accept(answer, stdout, &self.rule) {
            Outcome::Excused
        } else {
            Outcome::Wrong(Output::printing(stdout))
        }
    }

    fn framing(&self) -> &Framing {
        &self.subject.exercise.framing
    }

    fn topic(&self, trial: &Trial) -> &(&'a str, Group, Masks) {
        let mut topics = self.topics.iter();
        let found = topics.find(|(name, ..)| *name == trial.topic);
        found.expect("a trial's topic is checked when it is read")
    }
}
