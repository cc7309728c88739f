//! Finds the stored files that are not what the reference and its variants give today.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::catalogue::try_catalogue;
use crate::compare::{self, Masks, diff};
use crate::course::Exercise;
use crate::course::cases::{Listing, STDERR, StoredCase, WRITTEN};
use crate::course::mistakes::Evidence;
use crate::engine::{Checkers, Reference};
use crate::model::{Case, Collect, Difference, Exit, GroupKind};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::parallel;

/// A file that is missing or out of date.
pub struct Stale {
    pub path: PathBuf,
    pub contents: Vec<u8>,
    pub change: Change,
}

pub enum Change {
    New,
    Differs(Difference),
    /// The evidence for these mistakes.
    Evidence(Vec<String>),
}

/// How many cases the exercise has, and their stale files.
pub fn stale_outputs(exercise: &Exercise, cancel: &Cancel) -> Result<(usize, Vec<Stale>)> {
    let blesser = Blesser {
        exercise,
        reference: Reference::build(exercise, cancel)?,
        checkers: Checkers::default(),
        masks: Masks::new(&exercise.masks, &[]),
    };
    let mut cases = Vec::new();
    for group in exercise
        .groups
        .iter()
        .filter(|group| group.kind == GroupKind::Cases)
    {
        let found = Listing::of_group(exercise, group)?.cases;
        cases.extend(found.into_iter().map(|case| (case, group)));
    }
    let stale = parallel::map(
        &cases,
        parallel::all_cores(),
        cancel,
        |(stored, group), cancel| {
            blesser.stale_files(stored, stored.read_unblessed(exercise, group)?, cancel)
        },
    )?;
    Ok((cases.len(), stale.into_iter().flatten().collect()))
}

struct Blesser<'a> {
    exercise: &'a Exercise,
    reference: Reference,
    checkers: Checkers,
    masks: Masks,
}

impl Blesser<'_> {
    /// A file that the reference passes is left alone: it may hold a more exact answer.
    fn stale_files(
        &self,
        stored: &StoredCase,
        mut case: Case,
        cancel: &Cancel,
    ) -> Result<Vec<Stale>> {
        let expected = case.expected.clone();
        // An empty stderr.txt or written file only asks for its contents.
        let mut others = expected.stderr.iter().chain(expected.written.values());
        let is_new = expected.stdout.is_none() && others.all(Vec::is_empty);
        let wants_files = stored.path.is_dir() && (is_new || stored.path.join(WRITTEN).is_dir());
        if wants_files && expected.written.is_empty() {
            case.input.collect = Collect::Changed;
        }
        let output = self.reference.run(&case, cancel)?;

        let mut stale = Vec::new();
        let mut add = |path, old: Option<&Vec<u8>>, contents: Vec<u8>| {
            let failure = old.map(|old| diff::first_difference(old, &contents));
            let change = match failure.map(|failure| failure?.difference) {
                None => Change::New,
                Some(Some(difference)) => Change::Differs(difference),
                Some(None) => return,
            };
            stale.push(Stale {
                path,
                contents,
                change,
            });
        };
        let is_stdout_stale = match self.checkers.of(self.exercise, &case, cancel)? {
            _ if expected.stdout.is_none() => {
                is_new && (expected.exit == Exit::Zero || !output.stdout.is_empty())
            }
            Some(checker) => {
                compare::program::ask(&checker, &case, &output.stdout, cancel)?.is_some()
            }
            None => compare::stdout(&case, &output.stdout, &self.masks).is_some(),
        };
        if is_stdout_stale {
            add(
                stored.output_file()?,
                expected.stdout.as_ref(),
                self.masks.apply(&output.stdout),
            );
        }
        let is_stderr_stale = match &expected.stderr {
            Some(old) => self
                .masks
                .compare(old, &output.stderr, &case.compare)
                .is_some(),
            None => is_new && expected.exit != Exit::Zero && !output.stderr.is_empty(),
        };
        if is_stderr_stale {
            add(
                stored.path.join(STDERR),
                expected.stderr.as_ref(),
                self.masks.apply(&output.stderr),
            );
        }
        let names: BTreeSet<&String> = expected
            .written
            .keys()
            .chain(output.written.keys())
            .collect();
        for name in names {
            let (path, old) = (
                stored.path.join(WRITTEN).join(name),
                expected.written.get(name),
            );
            let Some(Ok(new)) = output.written.get(name) else {
                return Err(Error::in_file(
                    &path,
                    None,
                    "the reference leaves no such file",
                ));
            };
            if old.is_none_or(|old| {
                compare::compare_file(old, new, &self.masks, &case.compare).is_some()
            }) {
                add(
                    path,
                    old,
                    if compare::is_text(new) {
                        self.masks.apply(new)
                    } else {
                        new.clone()
                    },
                );
            }
        }
        Ok(stale)
    }
}

/// mistakes.json, if it is stale. The outputs must be up to date, or the evidence means nothing.
pub fn stale_evidence(exercise: &Exercise, cancel: &Cancel) -> Result<Option<Stale>> {
    let runs = try_catalogue(exercise, cancel)?.into_iter();
    let fresh: Vec<Evidence> = runs.map(|run| run.evidence).collect();
    let stored = match Evidence::load(exercise) {
        Ok(stored) if stored == fresh => return Ok(None),
        other => other.unwrap_or_default(),
    };
    let changed = fresh.iter().filter(|new| !stored.contains(new));
    let gone = stored
        .iter()
        .filter(|old| fresh.iter().all(|new| new.name != old.name));
    let names = changed.chain(gone).map(|own| own.name.clone()).collect();
    Ok(Some(Stale {
        path: Evidence::path(exercise),
        contents: Evidence::to_json(fresh).into_bytes(),
        change: Change::Evidence(names),
    }))
}
