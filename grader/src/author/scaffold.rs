//! The files of a new exercise: small, but with every part that an exercise can have.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use toml::Value;

use super::listing;
use super::starters::{self, Example};
use crate::course::Course;
use crate::course::cases::INPUT;
use crate::course::layout::{
    COURSE_FILE, EXERCISE_FILE, EXERCISES, FIXTURES, FOLDERS, SOLUTIONS, STARTER, STATE,
};
use crate::course::profile::Profile;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

macro_rules! templates {
    ($($path:literal => $template:literal,)*) => {
        [$(($path, include_str!(concat!("../../templates/new/", $template)))),*]
    };
}

const TEMPLATES: [(&str, &str); 12] = templates! {
    "exercises/{name}/Cargo.toml" => "exercise-manifest.in",
    "exercises/{name}/README.md" => "assignment.in",
    "exercises/{name}/src/lib.rs" => "starter.in",
    "exercises/{name}/.starter/src/lib.rs" => "starter.in",
    "exercises/{name}/src/main.rs" => "driver.in",
    "exercises/{name}/tests/graded.rs" => "graded.in",
    "solutions/{name}/Cargo.toml" => "solution-manifest.in",
    "solutions/{name}/src/lib.rs" => "reference.in",
    "solutions/{name}/src/main.rs" => "solution-main.in",
    "solutions/{name}/generator/main.rs" => "generator.in",
    "solutions/{name}/mistakes.toml" => "mistakes.in",
    "fixtures/{name}/exercise.toml" => "exercise.in",
};
const INPUTS: [(&str, &str); 2] = [
    ("1-one-word", "stressed\n"),
    ("2-several-lines", "one two\n\nthree\n"),
];
/// Names that Rust has taken.
const RESERVED: [&str; 7] = [
    "alloc",
    "core",
    "gen",
    "grader",
    "proc_macro",
    "std",
    "test",
];

/// A course with no exercise, to be copied to `folder` and named after it.
pub fn blank_course(folder: &Path) -> Result<TempDir> {
    let (scratch, full) = (
        files::scratch()?,
        std::path::absolute(folder).unwrap_or_default(),
    );
    let title = Value::from(
        &*full
            .file_name()
            .unwrap_or("Course".as_ref())
            .to_string_lossy(),
    );
    files::write(
        &scratch.path().join(COURSE_FILE),
        format!("version = 1\ntitle = {title}\nexercises = []\n"),
    )?;
    // Fixtures are compared byte for byte, so git must not change their line ends.
    files::write(
        &scratch.path().join(".gitattributes"),
        format!("{FIXTURES}/** -text\n"),
    )?;
    Ok(scratch)
}

/// Has `write` fill the folders of a new exercise, and then lists it last in course.toml.
///
/// After an error the folders are removed. After a kill, the next try removes them.
pub fn create<T>(course: &Course, name: &str, write: impl FnOnce() -> Result<T>) -> Result<T> {
    let is_plain = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || c == '-';
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
        return Err(unfit(name));
    }
    if name == "support" {
        return Err(taken(name));
    }
    let folders = FOLDERS.map(|top| course.root.join(top).join(name));
    let remove = || {
        let mut present = folders.iter().filter(|folder| folder.exists());
        present.try_for_each(|folder| fs::remove_dir_all(folder).cannot("remove", folder))
    };
    let marker = course.root.join(STATE).join(format!("creating-{name}"));
    if marker.exists() && course.exercise_names.iter().all(|listed| listed != name) {
        remove()?;
    }
    if let Some(used) = folders.iter().find(|folder| folder.exists()) {
        let cause = "this exists already; choose another name";
        return Err(Error::in_file(used, None, cause));
    }
    files::write(&marker, "")?;
    let written = write().and_then(|done| listing::add(course, name).map(|()| done));
    if written.is_err() {
        remove()?;
    }
    fs::remove_file(&marker).cannot("remove", &marker)?;
    written
}

/// Adds a small exercise in `language`, without its outputs.
pub fn add_exercise(course: &Course, name: &str, language: &Profile) -> Result<()> {
    // The name also goes into its code.
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.is_ascii() {
        return Err(unfit(name));
    }
    create(course, name, || {
        let mut new = match starters::example(language) {
            Some(example) => whole_program(name, language, example),
            None => rust_library(course, name)?,
        };
        for (case, text) in INPUTS {
            new.insert(
                format!("{FIXTURES}/{name}/basics/{case}/{INPUT}"),
                text.into(),
            );
        }
        files::write_all(&course.root, &new)
    })
}

fn whole_program(name: &str, language: &Profile, example: Example) -> Files {
    let file = language.usual_file;
    let filled = |text: &str| {
        text.replace("{name}", name)
            .replace("{file}", file)
            .replace("{language}", &starters::table(language))
    };
    let parts = [
        (
            format!("{EXERCISES}/{name}/README.md"),
            filled(include_str!("../../templates/new/program/assignment.in")),
        ),
        (
            format!("{EXERCISES}/{name}/{file}"),
            example.starter.clone(),
        ),
        (
            format!("{EXERCISES}/{name}/{STARTER}/{file}"),
            example.starter,
        ),
        (format!("{SOLUTIONS}/{name}/{file}"), example.reference),
        (
            format!("{FIXTURES}/{name}/{EXERCISE_FILE}"),
            filled(include_str!("../../templates/new/program/exercise.in")),
        ),
    ];
    parts.map(|(path, text)| (path, text.into_bytes())).into()
}

/// With the workspace and the crates that it needs, if it is the course's first in Rust.
fn rust_library(course: &Course, name: &str) -> Result<Files> {
    let crate_name = name.replace('-', "_");
    if RESERVED.contains(&crate_name.as_str()) || syn::parse_str::<syn::Ident>(&crate_name).is_err()
    {
        return Err(taken(name));
    }
    let fill = |text: &str| text.replace("{name}", name).replace("{crate}", &crate_name);
    let mut new: Files = TEMPLATES
        .map(|(path, text)| (fill(path), fill(text).into_bytes()))
        .into();
    for shared in ["exercises/support/", "solutions/support/"] {
        if !course.root.join(shared).is_dir() {
            let built_in = Course::built_in()?.files()?.into_iter();
            new.extend(built_in.filter(|(path, _)| path.starts_with(shared)));
        }
    }
    if !course.root.join("Cargo.toml").exists() {
        new.insert(
            "Cargo.toml".to_owned(),
            include_bytes!("../../templates/new/workspace.in").into(),
        );
    }
    Ok(new)
}

fn unfit(name: &str) -> Error {
    Error::new(format!(
        "`{name}` cannot name an exercise: use a-z, 0-9 and -, and start with a letter"
    ))
}

fn taken(name: &str) -> Error {
    Error::new(format!(
        "`{name}` cannot name an exercise: that word is taken"
    ))
}
