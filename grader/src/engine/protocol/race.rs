//! Generated cases on which the work is timed against the reference.

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::trials::Trials;
use super::{Protocol, Turn, named};
use crate::engine::Reference;
use crate::engine::judge::{Judge, Judged};
use crate::model::{Case, Observation, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// Each case counts with the best of this many runs.
const RUNS: usize = 3;

pub struct Race {
    inputs: Trials,
    reference: Arc<Reference>,
}

impl Race {
    pub fn new(inputs: Trials, reference: &Arc<Reference>) -> Self {
        let reference = Arc::clone(reference);
        Self { inputs, reference }
    }
}

impl Protocol for Race {
    fn names(&self) -> Vec<String> {
        self.inputs.names()
    }

    /// The two take turns, so that a busy moment slows both.
    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let case = named(self.cases(turn.jobs, cancel)?, name);
        let (mut own_best, mut reference_best) = (Duration::MAX, Duration::MAX);
        for _ in 0..RUNS {
            let output = turn.subject.run_afresh(&case.input, case.limits, cancel)?;
            let judged = Judge::new(turn.subject, turn.group).judge(case, output, cancel)?;
            if judged.seen.verdict() != Verdict::Passed {
                return Ok(judged);
            }
            own_best = own_best.min(judged.seen.cpu);
            reference_best = reference_best.min(self.reference.run(case, cancel)?.cpu);
        }
        Ok(Judged::from(Observation {
            cpu: own_best,
            reference_cpu: Some(reference_best),
            ..Observation::new(name, Verdict::Passed, None)
        }))
    }

    fn cases(&self, jobs: NonZeroUsize, cancel: &Cancel) -> Result<&[Case]> {
        self.inputs.cases(jobs, cancel)
    }

    fn obstacle(&self, turn: &Turn) -> Option<&'static str> {
        let has_lost = turn.earlier.iter().any(|own| own.score < own.max_score);
        has_lost.then_some("runs once you have full marks")
    }

    fn is_timed(&self) -> bool {
        true
    }
}
