//! Finds the files in an exercise's folder that would give its answer away.

use std::collections::BTreeSet;

use crate::course::language::Language;
use crate::course::layout::{EXERCISES, STARTER};
use crate::course::{Course, Exercise};
use crate::engine::{Grader, Options, TestSuite, Work};
use crate::model::{GroupKind, Verdict};
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

#[derive(Default)]
pub struct Answers {
    /// The files that pass their exercise, or are a copy of its reference.
    pub files: BTreeSet<String>,
    /// Why a starter could not be graded, for each that could not.
    pub untried: Vec<String>,
}

impl Answers {
    /// Tries those of `names`, which are files of the course, that lie in the exercise's folder.
    pub fn search<'a>(
        &mut self,
        course: &Course,
        exercise: &Exercise,
        names: impl Iterator<Item = &'a String>,
        cancel: &Cancel,
    ) -> Result<()> {
        let folder = format!("{EXERCISES}/{}/", exercise.name);
        // Where work is several files, its main one may well be given.
        let reference = Submission::reference(exercise).ok();
        let sources = |own: &Submission| {
            own.files
                .keys()
                .filter(|name| own.language.is_source(name))
                .count()
        };
        let has_modules = |own: &Submission| !exercise.runs_a_program() && sources(own) > 1;
        let reference =
            reference.filter(|own| own.language.files().len() == 1 && !has_modules(own));
        let reference = reference.and_then(|mut own| own.files.remove(own.language.main_file()));
        for file in names.filter_map(|name| name.strip_prefix(&folder)) {
            let path = exercise.folder().join(file);
            if reference == Some(text::decode_to_string(&files::read(&path)?).into_bytes()) {
                self.files.insert(format!("{folder}{file}"));
                continue;
            }
            let Some((work, own)) = as_work(exercise, file)? else {
                continue;
            };
            let doubt = |error| format!("cannot tell whether {folder}{file} passes: {error}");
            match passes(course, exercise, &Work::Source(work), cancel) {
                Ok(true) => self
                    .files
                    .extend(own.iter().map(|own| format!("{folder}{own}"))),
                Ok(false) => {}
                Err(error @ (Error::Cancelled | Error::Machine(_))) => return Err(error),
                // The author has declared it, and this machine may lack its language.
                Err(error) if file.starts_with(STARTER) => self.untried.push(doubt(error)),
                Err(error) => return Err(Error::new(doubt(error))),
            }
        }
        Ok(())
    }
}

/// The work whose main file is `file`, and its files, by their paths in the exercise's folder.
/// None if `file` could be no main file.
fn as_work(exercise: &Exercise, file: &str) -> Result<Option<(Found, Vec<String>)>> {
    let starter = format!("{STARTER}/");
    let place = if file.starts_with(&starter) {
        &starter
    } else {
        ""
    };
    let mut languages = exercise.languages.iter();
    if let Some(language) = languages.find(|own| own.main_file() == &file[place.len()..]) {
        let mut alone = exercise.clone();
        alone.languages = vec![language.clone()];
        let work = if place.is_empty() {
            Some(Submission::own(&alone, false)?)
        } else {
            Submission::starter(&alone).ok().map(Ok)
        };
        let files = language.files().iter().map(|own| format!("{place}{own}"));
        return Ok(work.map(|work| (work, files.collect())));
    }
    let path = exercise.folder().join(file);
    let mut drivers = exercise.languages.iter().flat_map(Language::driver_files);
    let mut folders = path.ancestors().take_while(|&own| own != exercise.folder());
    let mut of_tests = exercise.groups.iter().flat_map(|group| &group.files.0);
    let is_driver = drivers.any(|driver| driver == file)
        || of_tests.any(|own| path.starts_with(exercise.folder().join(own)))
        || file == "tests/graded.rs"
        || folders.any(|folder| folder.join("Cargo.toml").exists());
    if is_driver || exercise.language_of(file).is_none() {
        return Ok(None);
    }
    Ok(Some((
        Submission::handed_in(exercise, &path)?,
        vec![file.to_owned()],
    )))
}

fn passes(course: &Course, exercise: &Exercise, work: &Work, cancel: &Cancel) -> Result<bool> {
    let passes = |exercise: Exercise| -> Result<bool> {
        let grader = Grader::new(TestSuite::new(exercise, course.seed)?, Options::default());
        Ok(grader.score(work, cancel)?.report.verdict == Verdict::Passed)
    };
    // The stored cases alone come first, since they nearly always tell, and need no reference.
    let mut stored = exercise.clone();
    stored.groups.retain(|group| group.kind == GroupKind::Cases);
    if (1..exercise.groups.len()).contains(&stored.groups.len()) && !passes(stored)? {
        return Ok(false);
    }
    passes(exercise.clone())
}
