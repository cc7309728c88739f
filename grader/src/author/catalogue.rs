//! Runs each catalogued mistake on the fixed cases, to learn how it shows.

use std::num::NonZeroUsize;

use crate::course::Exercise;
use crate::course::mistakes::{self, Evidence, Variant};
use crate::engine::diagnose::diagnose;
use crate::engine::{Grader, Options, TestSuite, Work};
use crate::language;
use crate::model::{Behaviour, Behaviours, GroupKind, Verdict, behaviours};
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
    observed: Behaviours,
}

pub fn try_catalogue(exercise: &Exercise, cancel: &Cancel) -> Result<Vec<VariantRun>> {
    let reference = Submission::reference(exercise)?;
    let variants = mistakes::variants(exercise, &reference.files, reference.language.main_file())?;
    // Evidence goes to students' workspaces, so it rests on the cases that they have.
    let mut visible = exercise.clone();
    visible
        .groups
        .retain(|group| group.kind == GroupKind::Cases && !group.hidden && !group.optional);
    let options = Options {
        jobs: NonZeroUsize::MIN,
        ..Options::default()
    };
    let grader = Grader::new(TestSuite::without_evidence(visible, None)?, options);
    parallel::map(
        &variants,
        parallel::all_cores(),
        cancel,
        |variant, cancel| {
            let observe = |files: &Files| {
                let code = Submission {
                    files: files.clone(),
                    ..reference.clone()
                };
                observe(&grader, variant, code, cancel)
            };
            let observed = observe(&variant.files)?;
            let mut evidence = evidence(&grader.suite, variant, &observed);
            for pair in &variant.beside {
                let other = observe(&pair.other)?;
                let is_telling = |(case, seen): &(String, Behaviour)| {
                    let is_new = seen.verdict != Verdict::Passed && other.get(case) != Some(seen);
                    is_new && evidence.witnesses.contains_key(case)
                };
                let both = observe(&pair.both)?.into_iter();
                evidence.beside_others.extend(both.filter(is_telling));
            }
            Ok(VariantRun {
                evidence,
                line: variant.line,
                observed,
            })
        },
    )
}

fn observe(
    grader: &Grader,
    variant: &Variant,
    code: Submission,
    cancel: &Cancel,
) -> Result<Behaviours> {
    let (exercise, what) = (
        &grader.suite.exercise,
        format!("mistake `{}`", variant.name),
    );
    let in_catalogue = |error| match error {
        Error::Message(cause) => Error::in_file(
            &mistakes::catalogue_path(exercise),
            Some(variant.line),
            cause,
        ),
        other => other,
    };
    let (program, _) =
        language::course_program(exercise, &code, &what, cancel).map_err(in_catalogue)?;
    let result = grader.grade(&Work::Built(program, Some(code)), &mut (), cancel)?;
    Ok(behaviours(&result.runs))
}

impl VariantRun {
    /// The names that this variant would get if a student handed it in.
    pub fn diagnosis(&self, catalogue: &[Evidence]) -> Vec<String> {
        let named = diagnose(catalogue, &self.observed).into_iter();
        named.map(|mistake| mistake.name).collect()
    }
}

fn evidence(suite: &TestSuite, variant: &Variant, observed: &Behaviours) -> Evidence {
    let failure = |case: &String| {
        observed
            .get(case)
            .filter(|seen| seen.verdict != Verdict::Passed)
    };
    let first_failed = suite
        .groups
        .iter()
        .position(|group| group.names.iter().any(|case| failure(case).is_some()));
    let (name, says) = (variant.name.clone(), variant.says.clone());
    let mut evidence = Evidence {
        name,
        says,
        witnesses: [].into(),
        beside_others: Vec::new(),
        controls: Vec::new(),
        also_breaks: Vec::new(),
    };
    for (index, group) in suite.groups.iter().enumerate() {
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
