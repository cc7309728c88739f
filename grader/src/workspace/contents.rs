//! What `init` writes: the course's files, and those that make a folder a place to work in.

use super::install::Record;
use super::{cargo, editor, solution};
use crate::course::layout::{COURSE_FILE, EXERCISES};
use crate::course::profile::BuiltIn;
use crate::course::{Course, Exercise};
use crate::model::Audience;
use crate::util::error::Result;
use crate::util::files::Files;

const STUDENT_README: &str = include_str!("../../templates/init/student.md");
const CARGO_SECTION: &str = include_str!("../../templates/init/cargo.md");
const INSTRUCTOR_README: &str = include_str!("../../templates/init/instructor.md");

/// `files` are those that the course hands out to this edition.
pub fn contents(course: &Course, mut files: Files, record: &Record) -> Result<Files> {
    let exercises = course.all_exercises()?;
    cargo::adapt(&mut files, record.edition);
    let mut readme = INSTRUCTOR_README.to_owned();
    if record.edition == Audience::Student {
        files.extend(editor::files(&exercises)?);
        if course.publishes_solutions {
            let settings = files.entry(COURSE_FILE.to_owned()).or_default();
            settings.extend(b"publish_solutions = true\n");
            // The built-in course's are in the grader already.
            for exercise in exercises.iter().filter(|_| !record.built_in) {
                files.extend([solution::packed(course, exercise)?]);
            }
        }
        STUDENT_README.clone_into(&mut readme);
        if exercises.iter().any(cargo::is_package) {
            readme += CARGO_SECTION;
        }
    }
    let list: String = exercises.iter().map(listed).collect();
    let readme = readme
        .replace("{exercises}\n", &list)
        .replace("{title}", &course.title);
    files.insert("README.md".to_owned(), readme.into_bytes());
    files.insert(
        ".gitignore".to_owned(),
        ignored(&exercises, record.edition).into_bytes(),
    );
    Ok(files)
}

/// An exercise's line in the README, with the file to write in each of its languages.
fn listed(exercise: &Exercise) -> String {
    let Exercise { name, title, .. } = exercise;
    let languages = exercise.languages.iter();
    let files =
        languages.map(|own| format!("`{}` in {}", own.files().join("` and `"), own.title()));
    let files = files.collect::<Vec<_>>().join(", or ");
    format!("1. [{name}]({EXERCISES}/{name}/README.md): {title}  \n   Write {files}.\n")
}

fn ignored(exercises: &[Exercise], edition: Audience) -> String {
    let languages = exercises.iter().flat_map(|exercise| &exercise.languages);
    let used: Vec<_> = languages.filter_map(|own| Some(own.profile?.id)).collect();
    let litter = [
        (BuiltIn::Rust, "target/\n"),
        (BuiltIn::Python, "__pycache__/\n"),
        (BuiltIn::Java, "*.class\n"),
    ];
    // An instructor may yet add an exercise in any language.
    let is_needed = |id: &BuiltIn| edition == Audience::Instructor || used.contains(id);
    let lines = litter.into_iter().filter(|(id, _)| is_needed(id));
    lines.map(|(_, line)| line).chain([".grader/\n"]).collect()
}
