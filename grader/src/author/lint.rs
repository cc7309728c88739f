//! Finds what lies among the fixtures but would never be graded.

use std::path::Path;

use crate::course::cases::{INPUT, OUTPUT, SETTINGS};
use crate::course::layout::{EVIDENCE_FILE, EXERCISE_FILE, FIXTURES, is_litter};
use crate::course::{Course, Exercise};
use crate::model::GroupKind;
use crate::util::error::{Error, Result};
use crate::util::files;

/// Folders in fixtures/ that course.toml does not list.
pub fn in_course(course: &Course) -> Result<Vec<Error>> {
    let folder = course.root.join(FIXTURES);
    let is_stray =
        |name: &String| folder.join(name).is_dir() && !course.exercise_names.contains(name);
    let unlisted = |name| {
        Error::in_file(
            &folder.join(name),
            None,
            "course.toml does not list this exercise",
        )
    };
    Ok(entries(&folder)?
        .into_iter()
        .filter(is_stray)
        .map(unlisted)
        .collect())
}

/// Whatever is stray or incomplete among the exercise's fixtures.
pub fn in_exercise(exercise: &Exercise) -> Result<Vec<Error>> {
    let folder = exercise.fixtures_folder();
    let mut errors = Vec::new();
    for name in entries(&folder)? {
        let path = folder.join(&name);
        if path.is_dir()
            && exercise
                .group(&name)
                .is_some_and(|group| group.kind == GroupKind::Cases)
        {
            in_cases(&path, &mut errors)?;
        } else if path.is_dir() {
            errors.push(Error::in_file(
                &path,
                None,
                "exercise.toml has no group of cases by this name",
            ));
        } else if ![EXERCISE_FILE, EVIDENCE_FILE, "README.md"].contains(&name.as_str()) {
            errors.push(Error::in_file(&path, None, "this file belongs to no case"));
        }
    }
    Ok(errors)
}

fn in_cases(folder: &Path, errors: &mut Vec<Error>) -> Result<()> {
    let (folders, names): (Vec<String>, Vec<String>) = entries(folder)?
        .into_iter()
        .partition(|name| folder.join(name).is_dir());
    let is_part = |name: &String| [INPUT, OUTPUT, SETTINGS].contains(&name.as_str());
    for name in names
        .iter()
        .filter(|name| !is_part(name) && *name != "README.md")
    {
        let cause = format!("a case has only {INPUT}, {OUTPUT} and {SETTINGS}");
        errors.push(Error::in_file(&folder.join(name), None, cause));
    }
    if folders.is_empty() || names.iter().any(is_part) {
        let missing = [INPUT, OUTPUT]
            .into_iter()
            .filter(|part| names.iter().all(|name| name != part));
        errors.extend(
            missing
                .take(1)
                .map(|part| Error::in_file(folder, None, format!("this case has no {part}"))),
        );
    }
    folders
        .iter()
        .try_for_each(|name| in_cases(&folder.join(name), errors))
}

fn entries(folder: &Path) -> Result<Vec<String>> {
    let mut names = files::list(folder)?;
    names.retain(|name| name == "target" || !is_litter(name));
    Ok(names)
}
