//! The libraries that an exercise offers, as files that go with the course.

use walkdir::WalkDir;

use super::{python, rust};
use crate::course::Exercise;
use crate::course::layout::{CARGO_LOCK, PIP_LOCK, VENDORED};
use crate::course::profile::BuiltIn;
use crate::util::error::Result;
use crate::util::files::{self, Files};

/// The files that lock the libraries' versions, by their names in the course. Unless the exercise's
/// manifests `are_trusted`, no library is added to those that are locked already.
pub fn locks(exercise: &Exercise, are_trusted: bool) -> Result<Files> {
    let mut all = Files::new();
    for language in &exercise.languages {
        let (name, lock) = match language.profile.map(|own| own.id) {
            Some(BuiltIn::Rust) => (
                CARGO_LOCK,
                rust::Wanted::new(exercise, are_trusted)?.lock()?,
            ),
            Some(BuiltIn::Python) => (PIP_LOCK, python::Wanted::new(exercise, are_trusted).lock()?),
            _ => continue,
        };
        all.extend(lock.map(|lock| (in_fixtures(exercise, name), lock)));
    }
    Ok(all)
}

/// The libraries themselves and their locks, for a machine that has no network.
pub fn vendored(exercise: &Exercise) -> Result<Files> {
    let (folder, are_trusted) = (files::scratch()?, exercise.has_reference());
    for language in &exercise.languages {
        let own = folder.path().join(language.name());
        match language.profile.map(|own| own.id) {
            Some(BuiltIn::Rust) => rust::Wanted::new(exercise, are_trusted)?.vendor(&own)?,
            Some(BuiltIn::Python) => python::Wanted::new(exercise, are_trusted).vendor(&own)?,
            _ => {}
        }
    }
    let mut all = locks(exercise, are_trusted)?;
    let entries = WalkDir::new(&folder).into_iter().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let name = format!("{VENDORED}/{}", files::name_in(folder.path(), entry.path()));
        all.insert(in_fixtures(exercise, &name), files::read(entry.path())?);
    }
    Ok(all)
}

fn in_fixtures(exercise: &Exercise, name: &str) -> String {
    files::name_in(&exercise.root, &exercise.fixtures_folder().join(name))
}
