//! Saves the start of a process for each case that passes, where the language allows it.
//!
//! Only a pass is believed. Every other case is later run by itself, as it would be without this.

use std::collections::BTreeMap;

use super::Grader;
use super::judge::Judge;
use super::subject::Subject;
use crate::course::config::Group;
use crate::language::together::can_share;
use crate::model::{Case, Limits, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// With fewer cases, one that fails would cost more than the others save.
const MIN_CASES: usize = 3;

pub fn run_ahead(grader: &Grader, subject: &Subject, cancel: &Cancel) -> Result<()> {
    // A hidden case never shares with a visible one, nor any case with one that has other memory.
    let mut batches: BTreeMap<_, Vec<(&Group, &Case)>> = BTreeMap::new();
    for group in &grader.suite.groups {
        let config = &group.config;
        if config.optional || group.unavailable.is_some() || group.protocol.is_timed() {
            continue;
        }
        for case in group.protocol.cases(grader.options.jobs, cancel)? {
            let memory = Limits {
                cpu_seconds: 0.0,
                output_mib: 0.0,
                ..case.limits
            };
            if group.names.contains(&case.name) && can_share(&case.input) {
                let key = (config.hidden, format!("{memory:?}"));
                batches.entry(key).or_default().push((config, case));
            }
        }
    }
    for batch in batches.values().filter(|batch| batch.len() >= MIN_CASES) {
        let inputs: Vec<_> = batch.iter().map(|(_, case)| &case.input).collect();
        let mut tightest = batch[0].1.limits;
        for (_, case) in batch {
            tightest.cpu_seconds = tightest.cpu_seconds.min(case.limits.cpu_seconds);
            tightest.output_mib = tightest.output_mib.min(case.limits.output_mib);
        }
        let outputs = subject.run_together(&inputs, tightest, cancel)?;
        let (shared, all) = (outputs.len(), batch.len());
        log::debug!("{shared} of {all} cases shared a process");
        for ((group, case), output) in batch.iter().zip(outputs) {
            let judged = Judge::new(subject, group).judge(case, output.clone(), cancel)?;
            if output.succeeded() && judged.seen.verdict() == Verdict::Passed {
                subject.take_as_run(case, 0, &output);
            }
        }
    }
    Ok(())
}
