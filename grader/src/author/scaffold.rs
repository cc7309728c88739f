//! The files of a new exercise: small, but with every part that an exercise can have.

use std::path::Path;

use toml::Spanned;

use crate::course::Course;
use crate::course::layout::{COURSE_FILE, FOLDERS};
use crate::course::toml_file::TomlFile;
use crate::util::error::{Error, Result};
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
/// Names that Rust or the course's layout has taken.
const RESERVED: [&str; 8] = [
    "alloc",
    "core",
    "gen",
    "grader",
    "proc_macro",
    "std",
    "support",
    "test",
];

/// Writes the exercise `name`, without its outputs, and lists it last in course.toml.
pub fn add_exercise(course: &Course, name: &str) -> Result<()> {
    let crate_name = name.replace('-', "_");
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) || !name.chars().all(is_plain) {
        return Err(Error::new(format!(
            "`{name}` cannot name an exercise: use a-z, 0-9 and -, and start with a letter"
        )));
    }
    if RESERVED.contains(&crate_name.as_str()) || syn::parse_str::<syn::Ident>(&crate_name).is_err()
    {
        return Err(Error::new(format!(
            "`{name}` cannot name an exercise: that word is taken"
        )));
    }
    let mut folders = FOLDERS
        .map(|top| course.root.join(top).join(name))
        .into_iter();
    if let Some(taken) = folders.find(|folder| folder.exists()) {
        return Err(Error::in_file(
            &taken,
            None,
            "this exists already; choose another name",
        ));
    }

    let fill = |text: &str| text.replace("{name}", name).replace("{crate}", &crate_name);
    let mut new: Files = TEMPLATES
        .iter()
        .map(|(path, text)| (fill(path), fill(text).into_bytes()))
        .collect();
    new.extend(INPUTS.map(|(case, input)| {
        (
            format!("fixtures/{name}/basics/{case}/input.txt"),
            input.into(),
        )
    }));
    for shared in ["exercises/support/", "solutions/support/"] {
        if !course.root.join(shared).is_dir() {
            new.extend(
                Course::built_in()?
                    .files()?
                    .into_iter()
                    .filter(|(path, _)| path.starts_with(shared)),
            );
        }
    }
    files::write_all(&course.root, &new)?;
    if course.exercise_names.iter().any(|listed| listed == name) {
        return Ok(());
    }
    list(&course.root.join(COURSE_FILE), name)
}

/// Edits the text, so that the author's comments and layout stay.
fn list(path: &Path, name: &str) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Listing {
        exercises: Spanned<Vec<Spanned<String>>>,
    }
    let source = TomlFile::read(path)?;
    let listed = source.parse::<Listing>()?.exercises;
    let mut text = source.into_text();
    match listed.get_ref().last() {
        Some(last) => text.insert_str(last.span().end, &format!(", \"{name}\"")),
        None => text.insert_str(listed.span().start + 1, &format!("\"{name}\"")),
    }
    files::write_atomically(path, text)
}
