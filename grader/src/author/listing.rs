//! Enters a new exercise in the course's lists. The text is edited, so the author's comments stay.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;

use crate::course::Course;
use crate::course::layout::{COURSE_FILE, EXERCISES, SOLUTIONS};
use crate::course::toml_file::TomlFile;
use crate::util::error::Result;
use crate::util::files;

type List = Spanned<Vec<Spanned<String>>>;

/// Lists `name` last in course.toml, and keeps cargo from looking for a package where none is.
pub fn add(course: &Course, name: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Settings {
        exercises: List,
    }
    if course.exercise_names.iter().all(|listed| listed != name) {
        let path = course.root.join(COURSE_FILE);
        let source = TomlFile::read(&path)?;
        let listed = source.parse::<Settings>()?.exercises;
        files::write_atomically(&path, appended(source.into_text(), &listed, name))?;
    }
    for own in course
        .exercise_names
        .iter()
        .map(String::as_str)
        .chain([name])
    {
        for folder in [EXERCISES, SOLUTIONS].map(|top| format!("{top}/{own}")) {
            let path = course.root.join(&folder);
            if path.is_dir() && !path.join("Cargo.toml").exists() {
                exclude(&course.root.join("Cargo.toml"), &folder)?;
            }
        }
    }
    Ok(())
}

fn exclude(manifest: &Path, folder: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Manifest {
        workspace: Option<Workspace>,
    }
    #[derive(Deserialize)]
    struct Workspace {
        members: Option<List>,
        exclude: Option<List>,
    }
    if !manifest.exists() {
        return Ok(());
    }
    let source = TomlFile::read(manifest)?;
    let (workspace, mut text) = (source.parse::<Manifest>()?.workspace, source.into_text());
    match workspace.map_or((None, None), |own| (own.members, own.exclude)) {
        (_, Some(list)) if list.get_ref().iter().any(|own| own.get_ref() == folder) => {
            return Ok(());
        }
        (_, Some(list)) => text = appended(text, &list, folder),
        (Some(members), None) => {
            text.insert_str(members.span().end, &format!("\nexclude = [\"{folder}\"]"));
        }
        (None, None) => return Ok(()),
    }
    files::write_atomically(manifest, text)
}

fn appended(mut text: String, list: &List, item: &str) -> String {
    match list.get_ref().last() {
        Some(entry) => text.insert_str(entry.span().end, &format!(", \"{item}\"")),
        None => text.insert_str(list.span().start + 1, &format!("\"{item}\"")),
    }
    text
}
