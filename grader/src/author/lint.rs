//! Finds what lies among the fixtures but would never be graded.

use std::path::Path;

use crate::course::cases::{self, FILES, Listing, PARTS, WRITTEN, entries};
use crate::course::layout::{
    CARGO_LOCK, EVIDENCE_FILE, EXERCISE_FILE, FIXTURES, PIP_LOCK, PREPARED_FILE,
};
use crate::course::{Course, Exercise};
use crate::model::GroupKind;
use crate::util::error::{Error, Result};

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
    let checkers = cases::checkers(exercise, exercise.groups.iter())?;
    let is_known = |name: &str| {
        [
            EXERCISE_FILE,
            EVIDENCE_FILE,
            CARGO_LOCK,
            PIP_LOCK,
            PREPARED_FILE,
        ]
        .contains(&name)
            || checkers
                .iter()
                .any(|path| path.split('/').next() == Some(name))
    };
    let mut errors = Vec::new();
    for name in entries(&folder)?.iter().filter(|name| !is_known(name)) {
        let path = folder.join(name);
        let group = exercise
            .group(name)
            .filter(|group| group.kind == GroupKind::Cases);
        let cause = match group {
            _ if !path.is_dir() => "this file belongs to no case",
            None => "exercise.toml has no group of cases by this name",
            Some(group) => {
                let found = Listing::of_group(exercise, group)?;
                errors.extend(found.strays.iter().map(|path| stray(path)));
                errors.extend(
                    found
                        .cases
                        .iter()
                        .filter_map(|case| case.read(exercise, group).err()),
                );
                continue;
            }
        };
        errors.push(Error::in_file(&path, None, cause));
    }
    Ok(errors)
}

/// The cases whose input lacks its final newline, which is seldom meant and hard to see.
pub fn unended_inputs(exercise: &Exercise) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for group in &exercise.groups {
        for case in Listing::of_group(exercise, group)?.cases {
            let stdin = case.read(exercise, group)?.input.stdin;
            if stdin.last().is_some_and(|&last| last != b'\n') {
                names.push(case.name);
            }
        }
    }
    Ok(names)
}

fn stray(path: &Path) -> Error {
    let cause = if path.is_dir() {
        "this case has no input.txt".to_owned()
    } else {
        let parts = PARTS.join(", ");
        format!(
            "a case has only {parts}, {FILES}/ and {WRITTEN}/, or is a pair NAME.in and NAME.ans"
        )
    };
    Error::in_file(path, None, cause)
}
