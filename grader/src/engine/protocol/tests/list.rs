//! Which tests a group has, and what their cases are called.

use std::fmt::Display;

use glob::Pattern;
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::layout::{EXERCISE_FILE, FIXTURES};
use crate::course::toml_file::{FORMAT_VERSION, unreadable_version};
use crate::engine::Reference;
use crate::language::testing::{ALL, TestFiles, Testee};
use crate::model::Limits;
use crate::sandbox::Trust;
use crate::store::Store;
use crate::submission::Submission;
use crate::submission::paths::stem;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub case: String,
    pub unit: String,
    /// As its framework knows it.
    pub test: String,
}

/// A workspace has no reference, so `init` writes the list there.
#[derive(Serialize, Deserialize)]
struct ListFile {
    version: u32,
    tests: Vec<Listed>,
}

/// The name and the contents of the file that lists the tests in a student's copy of the course.
pub fn list_file(exercise: &Exercise, group: &Group) -> Result<(String, String)> {
    let files = TestFiles::read(exercise, group)?;
    let tests = of(&Reference::new(exercise), group, &files)?;
    let version = FORMAT_VERSION;
    let json = serde_json::to_string_pretty(&ListFile { version, tests });
    let json = json.expect("the list is plain data") + "\n";
    Ok((file_name(exercise, group), json))
}

fn file_name(exercise: &Exercise, group: &Group) -> String {
    format!("{FIXTURES}/{}/{}.tests.json", exercise.name, group.name)
}

pub fn of(reference: &Reference, group: &Group, files: &TestFiles) -> Result<Vec<Listed>> {
    let exercise = &reference.exercise;
    let path = exercise.root.join(file_name(exercise, group));
    // A student's exercise.toml does not even say where hidden tests are.
    if group.hidden && group.files.0.is_empty() && group.command.is_none() {
        return Ok(Vec::new());
    } else if exercise.has_reference() || !path.is_file() {
        return chosen(exercise, group, ask(reference, group, files)?);
    }
    let damaged = |error: serde_json::Error| {
        let cause = "this file is damaged; `grader init . --update` writes it again";
        Error::in_file(&path, Some(error.line()), cause)
    };
    let json = text::decode(&files::read(&path)?);
    let file: ListFile = serde_json::from_slice(&json).map_err(damaged)?;
    match unreadable_version(file.version) {
        Some(cause) => Err(Error::in_file(&path, None, cause)),
        None => Ok(file.tests),
    }
}

/// The unit and the name of each test. A course that has no solutions lists the starter's, and a
/// unit that needs more than the starter has is one case.
fn ask(reference: &Reference, group: &Group, files: &TestFiles) -> Result<Vec<(String, String)>> {
    let (exercise, cancel) = (&reference.exercise, &Cancel::on_interrupt());
    let (whose, work) = if exercise.has_reference() {
        ("reference", &Submission::reference(exercise)?)
    } else {
        ("starter", &Submission::starter(exercise)?)
    };
    let builder = &**reference.builder(&work.language, cancel)?;
    let picks_tests = !group.only.is_empty() || !group.except.is_empty();
    let may_be_whole = !exercise.has_reference() && !picks_tests && group.command.is_none();
    let key = files.digest(builder.key().with_files(&work.files));
    let (store, key) = (
        Store::shared()?,
        key.with(format!("{:?} {may_be_whole}", group.command)),
    );
    if let Some(tests) = store.load("tests", key.clone()) {
        return Ok(tests);
    }
    let fault = |cause: &dyn Display| {
        let (group, exercise) = (&group.name, &exercise.name);
        Error::new(format!(
            "the tests of `{group}` cannot be listed on the {whose} of `{exercise}`: {cause}"
        ))
    };
    let (folder, confinement) = (files::scratch()?, &builder.confinement(Trust::Course));
    let built = folder.path();
    let rejection = builder.build(work, confinement, built, cancel)?.rejection;
    let (testee, mut tests) = (
        Testee {
            builder,
            work,
            built,
            confinement,
        },
        Vec::new(),
    );
    let listed = |name: &str| {
        if let Some(rejection) = &rejection {
            return Ok(Err(rejection.failure.to_string()));
        }
        match &testee.build(group, files, name, cancel)?.runner {
            Ok(runner) => runner.list(Limits::BUILD, cancel),
            Err(failure) => Ok(Err(failure.to_string())),
        }
    };
    for name in testee.units(group, files)? {
        match listed(&name)? {
            Ok(own) => tests.extend(own.into_iter().map(|test| (name.clone(), test))),
            Err(cause) if !may_be_whole => return Err(fault(&cause)),
            Err(_) if testee.may_have_tests(group, files, &name)? => tests.push((name, ALL.into())),
            Err(_) => {}
        }
    }
    store.save("tests", key, &tests);
    Ok(tests)
}

/// Those that `only` and `except` leave, each under the shortest end of its path that is unique.
fn chosen(exercise: &Exercise, group: &Group, all: Vec<(String, String)>) -> Result<Vec<Listed>> {
    let ends: Vec<Vec<String>> = all.iter().map(|(unit, test)| ends(unit, test)).collect();
    let matches = |patterns: &[String], ends: &[String]| {
        // Only `*` and `?` are wildcards, since a parameter stands in square brackets.
        let mut patterns = patterns
            .iter()
            .flat_map(|own| Pattern::new(&own.replace('[', "[[]")));
        patterns.any(|pattern| ends.iter().any(|end| pattern.matches(end)))
    };
    let (name, mut listed) = (&group.name, Vec::new());
    for ((unit, test), own) in all.into_iter().zip(&ends) {
        if (group.only.is_empty() || matches(&group.only, own)) && !matches(&group.except, own) {
            let is_unique =
                |end: &&String| ends.iter().filter(|one| one.contains(end)).count() == 1;
            let end = own.iter().find(is_unique).cloned();
            let case = format!("{name}/{}", end.unwrap_or(format!("{unit}::{test}")));
            listed.push(Listed { case, unit, test });
        }
    }
    if listed.is_empty() {
        let settings = exercise.fixtures_folder().join(EXERCISE_FILE);
        return Err(Error::in_file(
            &settings,
            None,
            format!("group `{name}` has no test"),
        ));
    }
    Ok(listed)
}

/// `c`, `b::c` and `file::b::c` for the test `b::c`. An example in the docs is known by its line.
fn ends(unit: &str, test: &str) -> Vec<String> {
    let (file, test) = match unit.split_once(':') {
        Some((file, line)) => (file, format!("doc-line-{line}")),
        None if test == ALL => return vec![stem(unit).to_owned()],
        None => (unit, test.to_owned()),
    };
    let path = format!("{}::{test}", stem(file));
    let head = path.split('[').next().unwrap_or(&path);
    let starts = head.rmatch_indices("::").map(|(at, _)| at + 2).chain([0]);
    starts.map(|start| path[start..].to_owned()).collect()
}
