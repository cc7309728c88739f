//! Saves the start of a process for each case that passes, where the language allows it.
//!
//! Only a pass is believed. Every other case is later run by itself, as it would be without this.

use std::collections::BTreeMap;

use super::Grader;
use super::judge::Judge;
use super::subject::Subject;
use super::suite::TestGroup;
use crate::language::together::can_share;
use crate::model::{Case, GroupKind, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// With fewer cases, one that fails would cost more than the others save.
const MIN_CASES: usize = 3;

pub fn run_ahead(grader: &Grader, subject: &Subject, cancel: &Cancel) -> Result<()> {
    let (suite, jobs) = (&grader.suite, grader.options.jobs);
    // A hidden case never shares with a visible one, nor any case with one that has other limits.
    let mut batches: BTreeMap<_, Vec<(&TestGroup, Case)>> = BTreeMap::new();
    for group in &suite.groups {
        let config = &group.config;
        let is_plain = matches!(config.kind, GroupKind::Cases | GroupKind::Generated);
        if !is_plain || config.optional || group.unavailable.is_some() {
            continue;
        }
        let cases: Vec<Case> = if config.topics.is_empty() {
            suite
                .cases(group, jobs, cancel)?
                .into_iter()
                .cloned()
                .collect()
        } else {
            let dealt = config.deal(&suite.trials(group, jobs, cancel)?);
            dealt
                .iter()
                .map(|run| suite.exercise.case_of_trials(config, run))
                .collect()
        };
        for case in cases {
            if can_share(&case.input) {
                let key = (config.hidden, format!("{:?}", case.limits));
                batches.entry(key).or_default().push((group, case));
            }
        }
    }
    for batch in batches.values().filter(|batch| batch.len() >= MIN_CASES) {
        let inputs: Vec<_> = batch.iter().map(|(_, case)| &case.input).collect();
        let outputs = subject.run_together(&inputs, batch[0].1.limits, cancel)?;
        log::debug!(
            "{} of {} cases shared a process",
            outputs.len(),
            batch.len()
        );
        for ((group, case), output) in batch.iter().zip(outputs) {
            let judge = Judge::new(suite, &group.config, subject);
            // A topic's failing trial is in any case confirmed by itself.
            let has_trials = !group.config.topics.is_empty();
            if output.succeeded()
                && (has_trials
                    || judge.observe(case, &output, cancel)?.verdict() == Verdict::Passed)
            {
                subject.take_as_run(&case.input, case.limits, output);
            }
        }
    }
    Ok(())
}
