//! Gets an outcome for as many trials as a few processes allow.

use std::num::NonZeroUsize;

use super::runner::{Outcome, Runner};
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
    /// Which of [`Record::runs`] it was in, and where.
    pub run: usize,
    pub place: usize,
}

#[derive(Default)]
pub struct Record<'a> {
    pub entries: Vec<Entry<'a>>,
    /// What each process was given.
    pub runs: Vec<Vec<&'a Trial>>,
}

impl<'a> Record<'a> {
    /// Right work takes the group's `count` of processes, whatever the number of topics.
    pub fn take(
        runner: &Runner,
        trials: &[&'a Trial],
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let run_each = |runs: &[Vec<&Trial>]| {
            parallel::map(runs, jobs, cancel, |run, cancel| runner.run(run, 0, cancel))
        };
        let (mut record, mut left) = (Self::default(), Vec::new());
        let mixed = runner.group.deal(trials);
        for (mut outcomes, run) in run_each(&mixed)?.into_iter().zip(mixed) {
            // Among other topics' trials, the one that a run ends in may be innocent.
            outcomes.pop_if(|last| matches!(last, Outcome::Stuck(..)));
            left.extend(record.add(run, outcomes));
        }

        let of_topic = |topic: &str| {
            let own = left.iter().filter(|trial| trial.topic == topic);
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
        let run = self.runs.len();
        let entry = |(place, outcome)| Entry {
            trial: trials[place],
            outcome,
            run,
            place,
        };
        self.entries
            .extend(outcomes.into_iter().enumerate().map(entry));
        self.runs.push(trials);
        left
    }

    pub fn of_topic<'s>(&'s self, topic: &'s str) -> impl Iterator<Item = &'s Entry<'a>> {
        let entries = self.entries.iter();
        entries.filter(move |entry| entry.trial.topic == topic)
    }
}

impl Entry<'_> {
    pub fn has_failed(&self) -> bool {
        self.outcome.failure().is_some()
    }
}
