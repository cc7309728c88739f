//! Runs each catalogued mistake on the fixed cases, to learn how it shows.

use std::num::NonZeroUsize;

use crate::course::Exercise;
use crate::course::mistakes::{self, Evidence, Variant};
use crate::diagnose;
use crate::engine::{Grader, Options, PRACTICE_SEED, TestSuite, Work};
use crate::language;
use crate::model::{Behaviour, Behaviours, GroupKind, Trial, Verdict, behaviours};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files::Files;
use crate::util::parallel;

/// A variant, and what it did.
pub struct VariantRun {
    pub evidence: Evidence,
    /// Where mistakes.toml declares it.
    pub line: usize,
    work: Work,
}

pub fn try_catalogue(exercise: &Exercise, cancel: &Cancel) -> Result<Vec<VariantRun>> {
    let reference = Submission::reference(exercise)?;
    let variants = mistakes::variants(exercise, &reference.files, reference.language.main_file())?;
    let grader = grader(exercise, Vec::new(), false)?;
    let run = |variant, cancel: &Cancel| try_variant(&grader, &reference, variant, cancel);
    check_tags(exercise, &variants, cancel)?;
    parallel::map(&variants, parallel::all_cores(), cancel, run)
}

/// The names that each variant would get if a student handed it in.
pub fn names(exercise: &Exercise, all: &[VariantRun], cancel: &Cancel) -> Result<Vec<Vec<String>>> {
    let evidence: Vec<Evidence> = all.iter().map(|run| run.evidence.clone()).collect();
    let uses_tags = evidence.iter().any(|own| !own.when.is_empty());
    let grader = grader(exercise, evidence, uses_tags)?;
    parallel::map(all, parallel::all_cores(), cancel, |run, cancel| {
        let report = diagnose::grade(&grader, &run.work, &mut (), cancel)?.report;
        Ok(report.mistakes.into_iter().map(|own| own.name).collect())
    })
}

/// Evidence goes to students' workspaces, so it rests on the cases and trials that they have.
fn grader(exercise: &Exercise, evidence: Vec<Evidence>, with_trials: bool) -> Result<Grader> {
    let mut visible = exercise.clone();
    visible.groups.retain(|group| {
        let is_used = group.kind == GroupKind::Cases || (with_trials && !group.topics.is_empty());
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

/// A tag that is misspelt would never speak for its mistake, nor against it.
fn check_tags(exercise: &Exercise, variants: &[Variant], cancel: &Cancel) -> Result<()> {
    let uses_tags = variants.iter().any(|variant| !variant.when.is_empty());
    let (suite, mut trials) = (grader(exercise, Vec::new(), uses_tags)?.suite, Vec::new());
    for group in &suite.groups {
        trials.extend(group.protocol.trials(0, parallel::all_cores(), cancel)?);
    }
    for variant in variants {
        for tags in [&variant.when, &variant.unless] {
            let has_all = |one: &&Trial| tags.iter().all(|tag| one.tags().any(|own| own == tag));
            if !tags.is_empty() && !trials.iter().any(has_all) {
                let cause = format!("no trial of a visible group has all the tags {tags:?}");
                let path = mistakes::catalogue_path(&suite.exercise);
                return Err(Error::in_file(&path, Some(variant.line), cause));
            }
        }
    }
    Ok(())
}

fn try_variant(
    grader: &Grader,
    reference: &Submission,
    variant: &Variant,
    cancel: &Cancel,
) -> Result<VariantRun> {
    let exercise = &grader.suite.exercise;
    let in_catalogue = |error| match error {
        Error::Message(cause) => {
            let path = mistakes::catalogue_path(exercise);
            Error::in_file(&path, Some(variant.line), cause)
        }
        other => other,
    };
    let run = |code: Submission| -> Result<(Behaviours, Work)> {
        let what = format!("mistake `{}`", variant.name);
        let (program, _) =
            language::course_program(exercise, &code, &what, cancel).map_err(in_catalogue)?;
        let work = Work::Built(program, Some(code));
        Ok((behaviours(&grader.score(&work, cancel)?.runs), work))
    };
    let edited = |files: &Files| Submission {
        files: files.clone(),
        ..reference.clone()
    };
    let (observed, work) = run(match &variant.source {
        None => edited(&variant.files),
        Some(path) => Submission::handed_in(exercise, path)?
            .map_err(|failure| in_catalogue(Error::new(failure.to_string())))?,
    })?;
    let mut evidence = evidence(&grader.suite, variant, &observed);
    for pair in &variant.beside {
        let other = run(edited(&pair.other))?.0;
        let is_telling = |(case, seen): &(String, Behaviour)| {
            let is_new = seen.verdict != Verdict::Passed && other.get(case) != Some(seen);
            is_new && evidence.witnesses.contains_key(case)
        };
        let both = run(edited(&pair.both))?.0.into_iter();
        evidence.beside_others.extend(both.filter(is_telling));
    }
    Ok(VariantRun {
        evidence,
        line: variant.line,
        work,
    })
}

fn evidence(suite: &TestSuite, variant: &Variant, observed: &Behaviours) -> Evidence {
    let failure = |case: &String| {
        observed
            .get(case)
            .filter(|seen| seen.verdict != Verdict::Passed)
    };
    let groups = suite.groups.iter();
    let groups = groups.filter(|group| group.config.kind == GroupKind::Cases);
    let first_failed = groups
        .clone()
        .position(|group| group.names.iter().any(|case| failure(case).is_some()));
    let (name, says) = (variant.name.clone(), variant.says.clone());
    let mut evidence = Evidence {
        name,
        says,
        when: variant.when.clone(),
        unless: variant.unless.clone(),
        witnesses: [].into(),
        beside_others: Vec::new(),
        controls: Vec::new(),
        also_breaks: Vec::new(),
    };
    for (index, group) in groups.enumerate() {
        let is_home = match variant.groups.as_slice() {
            [] => Some(index) == first_failed,
            groups => groups.iter().any(|name| **name == *group.config.name),
        };
        for case in group
            .names
            .iter()
            .filter(|case| observed.contains_key(*case))
        {
            match (failure(case), is_home) {
                (Some(behaviour), true) => {
                    drop(evidence.witnesses.insert(case.clone(), behaviour.clone()));
                }
                (Some(_), false) => evidence.also_breaks.push(case.clone()),
                (None, true) => evidence.controls.push(case.clone()),
                (None, false) => {}
            }
        }
    }
    evidence
}
