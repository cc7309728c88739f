//! Gets an outcome for as many trials as a few processes allow.

use std::num::NonZeroUsize;

use crate::diagnose::runner::{Outcome, Runner};
use crate::model::Trial;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// Each crash costs a process. These bound the runs that go on behind one, in a topic and in all.
const MAX_RESUMES: usize = 7;
const MAX_RESUMES_IN_ALL: usize = 16;

/// A trial that was reached.
pub struct Entry<'a> {
    pub trial: &'a Trial,
    pub outcome: Outcome,
}

#[derive(Default)]
pub struct Record<'a> {
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Record<'a> {
    /// The first run of each topic is the graded one, which the subject remembers.
    pub fn take(
        runner: &Runner,
        trials: &[&'a Trial],
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let run_each = |runs: &[Vec<&Trial>]| {
            parallel::map(runs, jobs, cancel, |run, cancel| runner.run(run, 0, cancel))
        };
        let mut record = Self::default();
        let of_topic = |topic: &str| {
            let own = trials.iter().filter(|trial| trial.topic == topic);
            own.copied().collect()
        };
        let mut runs: Vec<Vec<&Trial>> = runner.group.topics.iter().map(|t| of_topic(t)).collect();
        runs.retain(|run| !run.is_empty());
        let mut allowed = runs.len() + MAX_RESUMES_IN_ALL;
        for _ in 0..=MAX_RESUMES {
            runs.retain(|run| !run.is_empty());
            runs.truncate(allowed);
            allowed -= runs.len();
            let done = run_each(&runs)?.into_iter().zip(runs);
            runs = done.map(|(seen, run)| record.add(run, seen)).collect();
        }
        Ok(record)
    }

    /// Notes a run, and returns its trials that are still worth trying.
    pub fn add(&mut self, trials: Vec<&'a Trial>, outcomes: Vec<Outcome>) -> Vec<&'a Trial> {
        let left = match outcomes.last() {
            Some(last) if last.is_final() => Vec::new(),
            _ => trials[outcomes.len()..].to_vec(),
        };
        let both = trials.into_iter().zip(outcomes);
        let entries = both.map(|(trial, outcome)| Entry { trial, outcome });
        self.entries.extend(entries);
        left
    }
}

impl Entry<'_> {
    pub fn has_failed(&self) -> bool {
        self.outcome.failure().is_some()
    }
}
