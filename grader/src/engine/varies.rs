//! Learns whether the work's output varies from run to run, by running failed cases again.

use super::Grader;
use super::judge::Judge;
use super::subject::Subject;
use crate::model::{GroupKind, GroupRun, Mistake, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// Output that is one of two at random goes unnoticed once in 2^this times.
const RERUNS: usize = 4;

/// The cases that a name rests on are tried first. Right work is never run again.
pub fn output_varies(
    grader: &Grader,
    subject: &Subject,
    runs: &[GroupRun],
    named: &[Mistake],
    cancel: &Cancel,
) -> Result<bool> {
    // Many trials that were run twice tell more than these few cases could.
    let by_trials = runs.iter().filter_map(|run| run.trials.varies);
    if let Some(varies) = by_trials.max() {
        return Ok(varies);
    }
    let (suite, mut failed) = (&grader.suite, Vec::new());
    for (group, run) in suite.groups.iter().zip(runs) {
        let is_plain = matches!(group.config.kind, GroupKind::Cases | GroupKind::Generated);
        if !is_plain || !group.config.topics.is_empty() || run.cases.is_empty() {
            continue;
        }
        let cases = suite.cases(group, grader.options.jobs, cancel)?;
        let wrong = cases.into_iter().zip(&run.cases);
        let wrong = wrong.filter(|(_, seen)| seen.verdict() == Verdict::WrongOutput);
        failed.extend(wrong.map(|(case, seen)| (&group.config, case, seen)));
    }
    failed.sort_by_key(|(_, case, _)| !named.iter().any(|one| one.witnesses.contains(&case.name)));
    for (attempt, (group, case, seen)) in (1..=RERUNS).zip(failed.iter().cycle()) {
        let output = subject.run_again(&case.input, case.limits, attempt, cancel)?;
        let again = Judge::new(suite, group, subject).observe(case, &output, cancel)?;
        if !again.verdict().is_limit() && again.behaviour != seen.behaviour {
            return Ok(true);
        }
    }
    Ok(false)
}
