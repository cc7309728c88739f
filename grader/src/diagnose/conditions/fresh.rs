//! Runs trials from further seeds, within a budget of processes.

use std::collections::{BTreeSet, HashSet};
use std::ptr;

use super::order::likeliest_to_pass_first;
use super::record::Record;
use crate::diagnose::runner::{Outcome, Runner};
use crate::model::Trial;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// How far to go.
#[derive(Clone, Copy)]
pub struct Effort {
    seeds: usize,
    /// For each condition.
    trials: usize,
    /// What is left for starting processes, since each crash ends one.
    starts: usize,
}

pub const QUICK: Effort = Effort {
    seeds: 2,
    trials: 150,
    starts: 48,
};
pub const THOROUGH: Effort = Effort {
    seeds: 10,
    trials: 1000,
    starts: 600,
};

/// However much is left, an interpreter or a JVM is started no more often than this in all. It takes
/// tens of times longer than a native program.
const MAX_SLOW_STARTS: usize = 8;
/// Each may take a case's whole time.
const MAX_LIMITS_MET: usize = 2;

pub struct Fresh<'a> {
    runner: &'a Runner<'a>,
    /// Gives the trials of a further seed.
    spare: &'a dyn Fn(usize) -> Result<&'a [Trial]>,
    /// No run is longer than a graded one, for which the limits were set.
    run_length: usize,
    cancel: &'a Cancel,
    used: HashSet<*const Trial>,
    /// The topics in which the work met a limit.
    stopped: BTreeSet<&'a str>,
    started: usize,
    limits_met: usize,
}

/// A trial, with a bit for each condition that it has.
type Chosen<'a> = (&'a Trial, u32);

impl<'a> Fresh<'a> {
    /// `graded` is the record of a group that has `size` trials.
    pub fn new(
        runner: &'a Runner,
        spare: &'a dyn Fn(usize) -> Result<&'a [Trial]>,
        graded: &Record<'a>,
        size: usize,
        cancel: &'a Cancel,
    ) -> Self {
        let stopped = graded.entries.iter().filter(|one| one.outcome.is_limit());
        Self {
            runner,
            spare,
            run_length: size.div_ceil(runner.group.count.map_or(1, usize::from)),
            cancel,
            used: HashSet::new(),
            stopped: stopped.map(|entry| &*entry.trial.topic).collect(),
            started: 0,
            limits_met: 0,
        }
    }

    pub fn is_spent(&self, effort: Effort) -> bool {
        let is_too_slow = self.started >= MAX_SLOW_STARTS && !self.runner.is_native();
        effort.starts == 0 || is_too_slow || self.limits_met >= MAX_LIMITS_MET
    }

    pub fn has_met_a_limit(&self) -> bool {
        self.limits_met > 0
    }

    /// Runs trials that have the tags of one of the `likely` conditions.
    pub fn test(
        &mut self,
        likely: &[Vec<String>],
        known: &[&'a Trial],
        effort: &mut Effort,
    ) -> Result<Record<'a>> {
        let mut chosen = Vec::new();
        for tags in likely {
            let failed: Vec<&Trial> = known.iter().copied().filter(|one| one.has(tags)).collect();
            let own = self.unused(*effort, |trial| trial.has(tags))?;
            let own = likeliest_to_pass_first(&failed, &own)
                .into_iter()
                .take(effort.trials);
            chosen.extend(own.filter(|&trial| self.used.insert(trial)).enumerate());
        }
        // The conditions take turns, so that one whose trials crash cannot use up the starts.
        chosen.sort_by_key(|(turn, _)| *turn);
        let bits = |trial: &Trial| {
            let own = likely.iter().map(|tags| u32::from(trial.has(tags)));
            own.fold(0, |bits, has| bits << 1 | has)
        };
        let chosen = chosen.into_iter().map(|(_, trial)| (trial, bits(trial)));
        self.run(chosen.collect(), effort)
    }

    /// Runs more trials of `topics`, whatever their tags.
    pub fn explore(&mut self, topics: &BTreeSet<&str>) -> Result<Record<'a>> {
        let mut effort = THOROUGH;
        let own = self.unused(effort, |trial| topics.contains(&*trial.topic))?;
        let own = own.into_iter().map(|trial| (trial, 0)).collect();
        let record = self.run(own, &mut effort)?;
        let tried = record.entries.iter().map(|one| ptr::from_ref(one.trial));
        self.used.extend(tried);
        Ok(record)
    }

    /// The trials that `fit`, from as many seeds as it takes to have a choice.
    fn unused(&self, effort: Effort, fit: impl Fn(&Trial) -> bool) -> Result<Vec<&'a Trial>> {
        let is_new = |trial: &Trial| !self.used.contains(&ptr::from_ref(trial));
        let mut own = Vec::new();
        for seed in 0..effort.seeds {
            if own.len() >= 2 * effort.trials || self.is_spent(effort) {
                break;
            }
            let trials = (self.spare)(seed)?.iter();
            own.extend(trials.filter(|trial| fit(trial) && is_new(trial)));
        }
        Ok(own)
    }

    fn run(&mut self, mut left: Vec<Chosen<'a>>, effort: &mut Effort) -> Result<Record<'a>> {
        let (mut record, mut length) = (Record::default(), self.run_length);
        left.retain(|(trial, _)| !self.stopped.contains(&*trial.topic));
        while !left.is_empty() && !self.is_spent(*effort) {
            (effort.starts, self.started) = (effort.starts - 1, self.started + 1);
            let trials: Vec<&Trial> = left.iter().take(length).map(|one| one.0).collect();
            let outcomes = self.runner.run(&trials, 0, self.cancel)?;
            let (last, bits) = left[outcomes.len() - 1];
            left.drain(..outcomes.len());
            length = self.run_length;
            match outcomes.last() {
                Some(outcome) if outcome.is_limit() => {
                    self.limits_met += 1;
                    self.stopped.insert(&last.topic);
                    left.retain(|(trial, _)| trial.topic != last.topic);
                }
                Some(Outcome::Stuck(..)) => {
                    // Its like are put last, so that those which do not crash all get their turn.
                    left.sort_by_key(|(trial, own)| (own & bits != 0, trial.topic == last.topic));
                    // Little of a long input would be read, and it would cost more than the start.
                    if self.runner.is_native() {
                        length = length.min(16 * outcomes.len());
                    }
                }
                _ => {}
            }
            record.add(trials, outcomes);
        }
        // Those that were not reached may serve another condition.
        for (trial, _) in left {
            self.used.remove(&ptr::from_ref(trial));
        }
        Ok(record)
    }
}
