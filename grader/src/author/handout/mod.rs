//! What `init` and `export` give out of a course: only what it declares or is known to need.

mod answers;
mod censor;
mod needed;
mod prepared;

use std::collections::BTreeSet;

use self::answers::Answers;
pub use self::prepared::Prepared;
use self::prepared::Texts;
use crate::course::layout::{self, COURSE_FILE, PREPARED_FILE, SOLUTIONS, in_students_place};
use crate::course::{Course, Exercise};
use crate::language::libraries;
use crate::model::Audience;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::parallel;

/// A working copy of a course, with each starter in the student's place.
#[derive(Default)]
pub struct Handout {
    pub files: Files,
    /// Files and folders that the course neither declares nor needs.
    pub undeclared: BTreeSet<String>,
    /// Students get none of these.
    pub answers: Answers,
}

impl Handout {
    /// A student's has no references, seed or hidden cases.
    pub fn new(course: &Course, audience: Audience, cancel: &Cancel) -> Result<Self> {
        Self::of(course, &course.all_exercises()?, audience, cancel)
    }

    /// The part of it that these `exercises` need.
    pub fn of(
        course: &Course,
        exercises: &[Exercise],
        audience: Audience,
        cancel: &Cancel,
    ) -> Result<Self> {
        let root = &course.root;
        let mut all = layout::course_files(root).cannot("read", root)?;
        // A copy is made to be changed, and would only have one more file to keep fresh.
        all.retain(|name| !name.ends_with(PREPARED_FILE));
        let mut names = needed::files(course, exercises, &all, Audience::Instructor)?;
        let mut handout = Self {
            undeclared: outside(&names, &all),
            ..Self::default()
        };
        let mut censored = Files::new();
        if audience == Audience::Student {
            handout
                .undeclared
                .retain(|name| !name.starts_with(SOLUTIONS));
            names = needed::files(course, exercises, &all, audience)?;
            censored.insert(COURSE_FILE.to_owned(), course.settings(None).into_bytes());
            for exercise in exercises {
                censored.extend(censor::settings(exercise)?);
                // These stand in for the reference, and for manifests that a student may edit.
                censored.extend(libraries::locks(exercise, exercise.has_reference())?);
                let answers = &mut handout.answers;
                if let Some(stored) = Prepared::stored(course, exercise)? {
                    censored.extend(as_files(stored.test_lists));
                    answers.files.extend(stored.answers);
                    let untried = |name: &&String| !stored.sources.contains_key(*name);
                    answers.search(course, exercise, names.iter().filter(untried), cancel)?;
                } else {
                    censored.extend(as_files(prepared::test_lists(exercise)?));
                    answers.search(course, exercise, names.iter(), cancel)?;
                }
            }
            names.retain(|name| !handout.answers.files.contains(name));
        }
        for name in names {
            let bytes = files::read(&root.join(&name))?;
            let placed = in_students_place(&name).map(|place| (place, bytes.clone()));
            handout
                .files
                .extend(placed.into_iter().chain([(name, bytes)]));
        }
        handout.files.extend(censored);
        censor::workspace_manifest(root, &mut handout.files)?;
        Ok(handout)
    }
}

/// The practice trials of a student's workspace. Unless they are stored, this builds the references.
pub fn practice(course: &Course, cancel: &Cancel) -> Result<Files> {
    let make = |exercise, cancel: &Cancel| match Prepared::stored(course, exercise)? {
        Some(stored) => Ok(stored.practice),
        None => prepared::practice(exercise, cancel),
    };
    let exercises = course.all_exercises()?;
    let all = parallel::map(&exercises, parallel::all_cores(), cancel, make)?;
    Ok(all.into_iter().flat_map(as_files).collect())
}

fn as_files(texts: Texts) -> impl Iterator<Item = (String, Vec<u8>)> {
    texts.into_iter().map(|(name, text)| (name, text.into()))
}

/// Those of `all` that are not `kept`. A folder of which nothing is kept stands for its files.
fn outside(kept: &BTreeSet<String>, all: &[String]) -> BTreeSet<String> {
    let shortest = |name: &String| {
        let mut folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]);
        let is_unused = |folder: &&str| !kept.iter().any(|own| own.starts_with(folder));
        folders.find(is_unused).unwrap_or(name).to_owned()
    };
    let others = all.iter().filter(|name| !kept.contains(*name));
    others.map(shortest).collect()
}
