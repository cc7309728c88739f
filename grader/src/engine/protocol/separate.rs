//! Trials that each have a process of their own. A case is a share of them, or a topic's.

use std::num::NonZeroUsize;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::source::Source;
use super::{Attached, Protocol, Turn};
use crate::course::config::Group;
use crate::course::trials::Practice;
use crate::engine::judge::{Judge, Judged};
use crate::engine::{Drawing, Reference};
use crate::model::{Case, Observation, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

pub struct Separate {
    group: Group,
    reference: Arc<Reference>,
    source: Source,
    /// The graded trials, and each as a case that has the name of its share.
    graded: OnceCell<(Vec<Trial>, Vec<Case>)>,
    with_spares: OnceCell<Practice>,
}

impl Separate {
    pub fn new(group: &Group, reference: &Arc<Reference>, source: Source) -> Self {
        Self {
            group: group.clone(),
            reference: Arc::clone(reference),
            source,
            graded: OnceCell::new(),
            with_spares: OnceCell::new(),
        }
    }

    fn drawing<'a>(&'a self, seed: u64, jobs: NonZeroUsize, cancel: &'a Cancel) -> Drawing<'a> {
        let (reference, group) = (&*self.reference, &self.group);
        Drawing {
            reference,
            group,
            seed,
            jobs,
            cancel,
        }
    }
}

impl Protocol for Separate {
    fn names(&self) -> Vec<String> {
        self.source.names(&self.group)
    }

    /// It passes if all of its trials do, and else fails as the simplest that does not.
    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let Some(group) = turn.group_for(name) else {
            return Ok(Observation::new(name, Verdict::Skipped, None).into());
        };
        let judge = Judge::new(turn.subject, &group);
        let mut whole = Observation::new(name, Verdict::Passed, None);
        let cases = self.cases(turn.jobs, cancel)?.iter();
        for case in cases.filter(|case| case.name == name) {
            let judged = judge.run(case, turn.attempt, cancel)?;
            if judged.seen.verdict() != Verdict::Passed {
                return Ok(judged);
            }
            whole.cpu += judged.seen.cpu;
            whole.wrote_to_stderr |= judged.seen.wrote_to_stderr;
            whole.share = whole
                .share
                .into_iter()
                .chain(judged.seen.share)
                .reduce(f64::min);
        }
        Ok(whole.into())
    }

    /// Of the case's trials, it takes the one that fails.
    fn attach(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Attached> {
        match self.run(name, turn, cancel)?.run {
            Some(failed) => turn.attach(&failed.case, cancel),
            None => turn.attach(super::named(self.cases(turn.jobs, cancel)?, name), cancel),
        }
    }

    fn cases(&self, jobs: NonZeroUsize, cancel: &Cancel) -> Result<&[Case]> {
        let make = || -> Result<_> {
            let trials = match self.source {
                Source::Seed(seed) => self.drawing(seed, jobs, cancel).graded()?.trials,
                _ => self.trials(0, jobs, cancel)?.to_vec(),
            };
            let case = |trial| self.reference.exercise.case_of_trial(&self.group, trial);
            let cases = trials.iter().map(case).collect();
            Ok((trials, cases))
        };
        Ok(&self.graded.get_or_try_init(make)?.1)
    }

    fn trials(&self, round: usize, jobs: NonZeroUsize, cancel: &Cancel) -> Result<&[Trial]> {
        let all = self.with_spares.get_or_try_init(|| match &self.source {
            Source::Seed(seed) => self.drawing(*seed, jobs, cancel).with_spares(),
            Source::Practice(path) => Practice::read(path, &self.group.parts()),
            Source::Nothing => Ok(Practice::default()),
        })?;
        Ok(all.round(round))
    }

    fn trial_of(&self, case: &Case) -> Option<&Trial> {
        let (trials, cases) = self.graded.get()?;
        let is_it =
            |own: &Case| own.input.stdin == case.input.stdin && own.input.args == case.input.args;
        trials.get(cases.iter().position(is_it)?)
    }

    fn is_practice(&self) -> bool {
        matches!(self.source, Source::Practice(_))
    }
}
