//! Conditions from trials that are joined into one run for each topic.
//!
//! The graded trials suggest conditions, and trials from further seeds then try to refute them.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroUsize;

use super::cover::{self, Found};
use super::record::Record;
use super::wording::condition;
use crate::diagnose::reword::Rewording;
use crate::diagnose::runner::Runner;
use crate::engine::{Subject, TestGroup};
use crate::model::{Condition, GroupRun, Trial, Tried, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// A condition is told only if it held on this many trials that played no part in suggesting it.
const LEAST_FRESH_TRIES: usize = 4;
/// Testing ends once every condition has held on this many, or after [`MAX_SEEDS`].
const ENOUGH_FRESH_TRIES: usize = 40;
const MAX_SEEDS: usize = 4;

/// The conditions, and the graded trials, on which a mistake may be named. `run` is the graded one.
pub fn find<'a>(
    (subject, rewording): (&Subject, &Rewording),
    (group, run): (&'a TestGroup, &GroupRun),
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<(Vec<Condition>, Vec<Tried<'a>>)> {
    let graded = run.cases.iter();
    let graded = graded.filter(|seen| seen.verdict() != Verdict::Skipped);
    let topics = graded.filter_map(|seen| group.config.topic_of(&seen.case));
    let topics: BTreeSet<&str> = topics.collect();
    if topics.is_empty() || run.cases.iter().all(|seen| seen.failure.is_none()) {
        return Ok((Vec::new(), Vec::new()));
    }
    let runner = Runner::new(subject, &group.config);
    let mut record = Record::new(&runner, &topics, jobs, cancel);
    let trials = group.protocol.trials(0, jobs, cancel)?.iter();
    let trials = trials.filter(|trial| topics.contains(&*trial.topic));
    record.run(&trials.collect::<Vec<_>>())?;
    let graded = record.tried.len();

    // How many tries each condition had when it was first suggested.
    let mut suggested: HashMap<Vec<&str>, usize> = HashMap::new();
    for seed in 1..=MAX_SEEDS {
        let mut likely = cover::find(&record.tried, graded, |_, _| true);
        likely.retain(|found| {
            let at_first = suggested.entry(found.tags.clone()).or_insert(found.tries);
            seed <= 2 || found.tries - *at_first < ENOUGH_FRESH_TRIES
        });
        if likely.is_empty() {
            break;
        }
        let fresh = group.protocol.trials(seed, jobs, cancel)?.iter();
        let fresh = fresh.filter(|trial| likely.iter().any(|found| trial.has(&found.tags)));
        record.run(&varied_first(fresh.collect()))?;
    }

    let has_held = |tags: &[&str], tries: usize| {
        let at_first = suggested.get(tags);
        at_first.is_some_and(|at_first| tries - at_first >= LEAST_FRESH_TRIES)
    };
    let mut conditions = Vec::new();
    for found in cover::find(&record.tried, graded, has_held) {
        conditions.extend(with_example(&found, &runner, rewording, cancel)?);
    }
    record.tried.truncate(graded);
    Ok((conditions, record.tried))
}

/// Puts the first trial with each tag before the second with any. Work that crashes gets through
/// only a few trials, and those should not be all alike.
fn varied_first(mut trials: Vec<&Trial>) -> Vec<&Trial> {
    let mut met: HashMap<&str, usize> = HashMap::new();
    trials.sort_by_cached_key(|trial| {
        let count = |tag| *met.entry(tag).and_modify(|n| *n += 1).or_insert(1);
        trial.tags().map(count).min()
    });
    trials
}

/// None if the example passes when it is run by itself.
fn with_example(
    found: &Found,
    runner: &Runner,
    rewording: &Rewording,
    cancel: &Cancel,
) -> Result<Option<Condition>> {
    let example = found.example;
    let output = runner.output(&[example], 0, cancel)?;
    let failure = rewording.of(runner.group, runner.judge(&[example], output, cancel)?);
    let case = runner.group.case_of_topic(&example.topic);
    Ok(failure
        .map(|failure| condition(example, (&found.tags, found.tries), example, case, failure)))
}
