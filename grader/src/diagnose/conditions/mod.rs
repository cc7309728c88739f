//! Finds the conditions under which the work always fails, from a group's trials.

mod facts;
mod fresh;
mod order;
mod record;
mod search;
mod set;

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use self::facts::Facts;
use self::fresh::Fresh;
use self::record::Record;
use super::reword::Rewording;
use super::runner::Runner;
use crate::engine::{Subject, TestGroup};
use crate::model::{Condition, GroupRun, Trial, Tried, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// The conditions, and the trials on which a mistake may be named. `run` is the graded one.
pub fn find(
    (subject, rewording): (&Subject, &Rewording),
    (group, run): (&TestGroup, &GroupRun),
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<(Vec<Condition>, Vec<Tried>)> {
    let graded = run.cases.iter();
    let graded = graded.filter(|seen| seen.verdict() != Verdict::Skipped);
    let topics = graded.filter_map(|seen| group.config.topic_of(&seen.case));
    let topics: BTreeSet<&str> = topics.collect();
    if topics.is_empty() || run.cases.iter().all(|seen| seen.failure.is_none()) {
        return Ok((Vec::new(), Vec::new()));
    }
    let runner = Runner::new(subject, &group.config);
    let all: Vec<&Trial> = group.protocol.trials(0, jobs, cancel)?.iter().collect();
    let mut trials = all.clone();
    trials.retain(|trial| topics.contains(&*trial.topic));
    let record = Record::take(&runner, &trials, jobs, cancel)?;

    let spare = |index| group.protocol.trials(index + 1, jobs, cancel);
    let mut fresh = Fresh::new(&runner, &spare, &record, all.len(), cancel);
    let mut facts = Facts::new(&runner, topics, &all, record);
    let conditions = facts.conditions(&mut fresh, rewording, cancel)?;
    Ok((conditions, facts.into_steady()))
}
