//! Runs trials, a process for each topic, and records which of them fail.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use crate::diagnose::runner::{Outcome, Runner};
use crate::model::{Trial, Tried};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// Going on behind a crash takes a new process. This bounds those in one call of [`Record::run`].
const MAX_RESTARTS: usize = 48;
/// An interpreter or a JVM takes far longer to start than a native program.
const MAX_SLOW_RESTARTS: usize = 10;

pub struct Record<'a, 'r> {
    pub tried: Vec<Tried<'a>>,
    runner: &'r Runner<'r>,
    /// A skipped topic fails for a reason that is already known, so only its passes are recorded.
    graded_topics: &'r BTreeSet<&'r str>,
    /// The topics that met a limit or unwritten code, as they would again.
    stopped: BTreeSet<&'a str>,
    jobs: NonZeroUsize,
    cancel: &'r Cancel,
}

impl<'a, 'r> Record<'a, 'r> {
    pub fn new(
        runner: &'r Runner,
        graded_topics: &'r BTreeSet<&str>,
        jobs: NonZeroUsize,
        cancel: &'r Cancel,
    ) -> Self {
        Self {
            tried: Vec::new(),
            runner,
            graded_topics,
            stopped: BTreeSet::new(),
            jobs,
            cancel,
        }
    }

    pub fn run(&mut self, trials: &[&'a Trial]) -> Result<()> {
        let mut by_topic: BTreeMap<&str, Vec<&Trial>> = BTreeMap::new();
        for &trial in trials {
            by_topic.entry(&trial.topic).or_default().push(trial);
        }
        let mut queues: Vec<Vec<&Trial>> = by_topic.into_values().collect();
        let (runner, is_native) = (self.runner, self.runner.is_native());
        let mut starts = queues.len()
            + if is_native {
                MAX_RESTARTS
            } else {
                MAX_SLOW_RESTARTS
            };
        loop {
            queues.retain(|queue| {
                queue
                    .first()
                    .is_some_and(|next| !self.stopped.contains(&*next.topic))
            });
            queues.truncate(starts);
            if queues.is_empty() {
                return Ok(());
            }
            starts -= queues.len();
            let run = |queue: &Vec<&Trial>, cancel: &Cancel| runner.run(queue, 0, cancel);
            let outcomes = parallel::map(&queues, self.jobs, self.cancel, run)?;
            for (queue, outcomes) in queues.iter_mut().zip(outcomes) {
                for (trial, outcome) in queue.drain(..outcomes.len()).zip(outcomes) {
                    self.note(trial, &outcome);
                }
            }
        }
    }

    fn note(&mut self, trial: &'a Trial, outcome: &Outcome) {
        let failed = outcome.failure().is_some();
        if outcome.is_final() {
            self.stopped.insert(&trial.topic);
        } else if matches!(outcome, Outcome::Passed)
            || (failed && self.graded_topics.contains(&*trial.topic))
        {
            self.tried.push(Tried { trial, failed });
        }
    }
}
