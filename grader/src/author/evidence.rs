//! Runs each catalogued mistake on the visible cases, to learn how it shows.

use std::num::NonZeroUsize;

use super::samples::{Mistake, Sample};
use crate::course::Exercise;
use crate::course::mistakes::Evidence;
use crate::engine::{Grader, Options, PRACTICE_SEED, TestSuite};
use crate::model::{Behaviour, Behaviours, Trial, Verdict, behaviours};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// The evidence for each of `samples` that is a mistake.
pub fn gather(exercise: &Exercise, samples: &[Sample], cancel: &Cancel) -> Result<Vec<Evidence>> {
    let mistakes: Vec<_> = samples
        .iter()
        .filter_map(|own| Some((own, own.mistake()?)))
        .collect();
    check_tags(exercise, &mistakes, cancel)?;
    let grader = students_grader(exercise, Vec::new())?;
    parallel::map(
        &mistakes,
        parallel::all_cores(),
        cancel,
        |(sample, mistake), cancel| {
            let observe = |work| grader.score(&work, cancel).map(|own| behaviours(&own.runs));
            let mut evidence = evidence(
                &grader.suite,
                mistake,
                &observe(sample.work(exercise, cancel)?)?,
            );
            let run = |code: &Submission| observe(sample.built(exercise, code, cancel)?);
            for (other, both) in &mistake.beside {
                let other = run(other)?;
                let is_telling = |(case, seen): &(String, Behaviour)| {
                    let is_new = seen.verdict != Verdict::Passed && other.get(case) != Some(seen);
                    is_new && evidence.witnesses.contains_key(case)
                };
                evidence
                    .beside_others
                    .extend(run(both)?.into_iter().filter(is_telling));
            }
            Ok(evidence)
        },
    )
}

/// Grades as a student's workspace would with this `evidence`. Trials are left out unless it has tags.
pub fn students_grader(exercise: &Exercise, evidence: Vec<Evidence>) -> Result<Grader> {
    let uses_tags = evidence.iter().any(|own| !own.when.is_empty());
    let mut visible = exercise.clone();
    visible.groups.retain(|group| {
        let is_used = group.kind.is_fixed() || (uses_tags && group.has_trials());
        is_used && !group.hidden && !group.optional
    });
    let mut suite = TestSuite::without_evidence(visible, Some(PRACTICE_SEED))?;
    suite.evidence = evidence;
    let options = Options {
        jobs: NonZeroUsize::MIN,
        ..Options::default()
    };
    Ok(Grader::new(suite, options))
}

/// A misspelt tag would match no trial, and so silently count neither for its mistake nor against it.
fn check_tags(
    exercise: &Exercise,
    mistakes: &[(&Sample, &Mistake)],
    cancel: &Cancel,
) -> Result<()> {
    let blanks = mistakes.iter().map(|(_, mistake)| mistake.blank.clone());
    let mut trials = Vec::new();
    let suite = students_grader(exercise, blanks.collect())?.suite;
    for group in &suite.groups {
        trials.extend(group.protocol.trials(0, parallel::all_cores(), cancel)?);
    }
    for (sample, mistake) in mistakes {
        for tags in [&mistake.blank.when, &mistake.blank.unless] {
            let has_all = |one: &&Trial| tags.iter().all(|tag| one.tags().any(|own| own == tag));
            if !tags.is_empty() && !trials.iter().any(has_all) {
                return Err(sample.error(format!(
                    "no trial of a visible group has all the tags {tags:?}"
                )));
            }
        }
    }
    Ok(())
}

fn evidence(suite: &TestSuite, mistake: &Mistake, observed: &Behaviours) -> Evidence {
    let failure = |case: &String| {
        observed
            .get(case)
            .filter(|seen| seen.verdict != Verdict::Passed)
    };
    let has_failure = |names: &[String]| names.iter().any(|case| failure(case).is_some());
    let first_failed = suite
        .groups
        .iter()
        .position(|group| has_failure(&group.names));
    let mut evidence = mistake.blank.clone();
    for (index, group) in suite.groups.iter().enumerate() {
        let is_home = match mistake.groups.as_slice() {
            [] => Some(index) == first_failed,
            groups => groups.iter().any(|name| **name == *group.config.name),
        };
        for case in group
            .names
            .iter()
            .filter(|case| observed.contains_key(*case))
        {
            match (failure(case), is_home) {
                (Some(seen), true) => drop(evidence.witnesses.insert(case.clone(), seen.clone())),
                (Some(_), false) => evidence.also_breaks.push(case.clone()),
                (None, true) => evidence.controls.push(case.clone()),
                (None, false) => {}
            }
        }
    }
    evidence
}
