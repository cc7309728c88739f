//! Generated cases, whose answers the reference gives.
//!
//! With `topics`, a case is all the trials of one topic, joined into one input.

use std::num::NonZeroUsize;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::source::Source;
use super::{Protocol, Turn, named};
use crate::course::config::Group;
use crate::course::trials::Practice;
use crate::engine::Reference;
use crate::engine::judge::{Judge, Judged};
use crate::model::{Case, Observation, Output, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::text;

/// The graded round of trials, and the further ones on which conditions are tested.
const ROUNDS: usize = 5;

pub struct Trials {
    group: Group,
    reference: Arc<Reference>,
    source: Source,
    cases: OnceCell<Vec<Case>>,
    practice: OnceCell<Practice>,
    rounds: [OnceCell<Vec<Trial>>; ROUNDS],
}

impl Trials {
    pub fn new(group: &Group, reference: &Arc<Reference>, source: Source) -> Self {
        Self {
            group: group.clone(),
            reference: Arc::clone(reference),
            source,
            cases: OnceCell::new(),
            practice: OnceCell::new(),
            rounds: Default::default(),
        }
    }

    fn of_topic(&self, topic: &str, jobs: NonZeroUsize, cancel: &Cancel) -> Result<Vec<&Trial>> {
        let all = self.trials(0, jobs, cancel)?.iter();
        Ok(all.filter(|trial| trial.topic == topic).collect())
    }

    /// Each trial is compared by itself, so that no mask reaches into the next one.
    fn judge_topic(
        &self,
        judge: &Judge,
        (case, trials): (&Case, &[&Trial]),
        output: Output,
        cancel: &Cancel,
    ) -> Result<Judged> {
        let exercise = &self.reference.exercise;
        let printed = text::unix_line_ends(&output.answers());
        let printed = String::from_utf8_lossy(&printed);
        let parts = exercise.framing.cut(&printed);
        if !output.succeeded() || parts.len() != trials.len() {
            return judge.judge(case, output, cancel);
        }
        let answers = trials.iter().zip(parts);
        let answers = answers.map(|(&trial, part)| (trial, printed[part].as_bytes()));
        let wrong = answers.filter(|(trial, printed)| {
            let answer = trial.answer.as_bytes();
            !judge.masks.accept(answer, printed, &case.compare)
        });
        let Some((trial, printed)) = wrong.min_by_key(|(trial, _)| trial.size()) else {
            return Ok(Observation::passed(case, &output).into());
        };
        let alone = exercise.case_of_trials(&self.group, &[trial]);
        judge.judge(&alone, Output::printing(printed), cancel)
    }
}

impl Protocol for Trials {
    fn names(&self) -> Vec<String> {
        self.source.names(&self.group)
    }

    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let case = named(self.cases(turn.jobs, cancel)?, name);
        let Some(topic) = turn.group.topic_of(name) else {
            return Judge::new(turn.subject, turn.group).run(case, turn.attempt, cancel);
        };
        let Some(group) = turn.group_for(name) else {
            return Ok(Observation::new(name, Verdict::Skipped, None).into());
        };
        let trials = self.of_topic(topic, turn.jobs, cancel)?;
        let output = turn.subject.run(case, turn.attempt, cancel)?;
        let judge = Judge::new(turn.subject, &group);
        self.judge_topic(&judge, (case, &trials), output, cancel)
    }

    fn cases(&self, jobs: NonZeroUsize, cancel: &Cancel) -> Result<&[Case]> {
        let (group, exercise) = (&self.group, &self.reference.exercise);
        let joined = |topic: &str| {
            let trials = self.of_topic(topic, jobs, cancel)?;
            Ok(exercise.case_of_trials(group, &trials))
        };
        let make = || match self.source {
            Source::Seed(seed) if group.topics.is_empty() => {
                self.reference.generate(group, seed, jobs, cancel)
            }
            _ => group.topics.iter().map(|topic| joined(topic)).collect(),
        };
        Ok(self.cases.get_or_try_init(make)?)
    }

    fn trials(&self, round: usize, jobs: NonZeroUsize, cancel: &Cancel) -> Result<&[Trial]> {
        Ok(match (&self.source, self.rounds.get(round)) {
            (Source::Seed(seed), Some(trials)) if !self.group.topics.is_empty() => {
                // Far from the seeds that an author would try next.
                let seed = seed ^ ((round as u64) << 48);
                trials.get_or_try_init(|| self.reference.trials(&self.group, seed, jobs, cancel))?
            }
            (Source::Practice(path), _) => {
                let read = || Practice::read(path, &self.group.parts());
                self.practice.get_or_try_init(read)?.round(round)
            }
            _ => &[],
        })
    }

    fn is_practice(&self) -> bool {
        matches!(self.source, Source::Practice(..))
    }
}
