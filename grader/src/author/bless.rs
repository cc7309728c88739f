//! Finds the stored files that are not what the reference and its variants give today.

use std::path::PathBuf;

use super::catalogue::try_catalogue;
use crate::check::Checker;
use crate::course::Exercise;
use crate::course::cases::{CaseFolder, OUTPUT};
use crate::course::mistakes::Evidence;
use crate::engine::Reference;
use crate::model::{Difference, GroupKind};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{files, parallel, text};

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
    let reference = Reference::build(exercise, cancel)?;
    let mut folders = Vec::new();
    for group in exercise
        .groups
        .iter()
        .filter(|group| group.kind == GroupKind::Cases)
    {
        folders.extend(CaseFolder::in_group(exercise, group)?);
    }
    let stale = parallel::map(&folders, parallel::all_cores(), cancel, |folder, cancel| {
        let printed = reference
            .run(&folder.read_without_output()?, cancel)?
            .stdout;
        let path = folder.path.join(OUTPUT);
        let change = if path.exists() {
            let stored = text::decode(&files::read(&path)?);
            let failure = Checker::new(&exercise.masks, &[]).check(&stored, &printed);
            failure
                .and_then(|failure| failure.difference)
                .map(Change::Differs)
        } else {
            Some(Change::New)
        };
        let contents = reference.expected(&printed).stdout;
        Ok(change.map(|change| Stale {
            path,
            contents,
            change,
        }))
    })?;
    Ok((folders.len(), stale.into_iter().flatten().collect()))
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
