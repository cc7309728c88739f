//! Practice trials, which let a workspace with no reference run its generated groups.

use crate::course::trials::Practice;
use crate::course::{Course, Exercise};
use crate::engine::{PRACTICE_SEED, Reference};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::parallel;

/// The files that a student's copy of `course` needs. Making them builds the references.
pub fn files(course: &Course, cancel: &Cancel) -> Result<Files> {
    let exercises = course.all_exercises()?;
    let all = parallel::map(&exercises, parallel::all_cores(), cancel, of_exercise)?;
    Ok(all.into_iter().flatten().collect())
}

fn of_exercise(exercise: &Exercise, cancel: &Cancel) -> Result<Files> {
    let mut all = Files::new();
    let groups = exercise.groups.iter();
    for group in groups.filter(|group| !group.topics.is_empty() && !group.hidden) {
        let name = Practice::file_name(&exercise.name, &group.name);
        let stored = exercise.root.join(&name);
        if exercise.has_reference() {
            let reference = Reference::build(exercise, cancel)?;
            let make = |seed| reference.trials(group, seed, parallel::all_cores(), cancel);
            let (trials, spare) = (make(PRACTICE_SEED)?, make(PRACTICE_SEED + 1)?);
            let practice = Practice { trials, spare };
            all.insert(name, practice.to_json().into_bytes());
        } else if stored.is_file() {
            all.insert(name, files::read(&stored)?);
        }
    }
    Ok(all)
}
