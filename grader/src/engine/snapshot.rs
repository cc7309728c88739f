//! Holds the stored outputs against what the reference prints today.

use std::path::PathBuf;

use super::reference::Reference;
use crate::check::diff::{Mismatch, compare};
use crate::course::Exercise;
use crate::course::cases::{CaseFolder, OUTPUT};
use crate::course::config::masked;
use crate::model::GroupKind;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{files, parallel, text};

/// An output.txt that is missing, or is not the reference's.
pub struct Stale {
    pub path: PathBuf,
    pub output: Vec<u8>,
    /// None if the file is missing.
    pub change: Option<Mismatch>,
}

/// How many cases the exercise has, and those of them that are stale.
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
    let stale = parallel::map(&folders, cancel, |folder, cancel| {
        let output = reference.answer(exercise, &folder.read_without_output()?, cancel)?;
        let path = folder.path.join(OUTPUT);
        if !path.exists() {
            return Ok(Some(Stale {
                path,
                output,
                change: None,
            }));
        }
        let stored = masked(&text::decode(&files::read(&path)?), &exercise.masks);
        Ok(compare(&stored, &output).map(|change| Stale {
            path,
            output,
            change: Some(change),
        }))
    })?;
    Ok((folders.len(), stale.into_iter().flatten().collect()))
}
