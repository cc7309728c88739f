//! Enters a new exercise in the course's lists, and keeps the author's comments in them.

use std::path::Path;

use toml_edit::{Array, DocumentMut, Item, TableLike, value};

use crate::course::Course;
use crate::course::layout::{COURSE_FILE, EXERCISES, SOLUTIONS};
use crate::course::toml_file::TomlFile;
use crate::util::error::Result;
use crate::util::files;

/// Lists `name` last in course.toml, and keeps cargo from looking for a package where none is.
pub fn add(course: &Course, name: &str) -> Result<()> {
    let manifest = course.root.join("Cargo.toml");
    if manifest.exists() {
        let names = course
            .exercise_names
            .iter()
            .map(String::as_str)
            .chain([name]);
        let folders =
            names.flat_map(|own| [EXERCISES, SOLUTIONS].map(|top| format!("{top}/{own}")));
        let is_no_package = |folder: &String| {
            let path = course.root.join(folder);
            path.is_dir() && !path.join("Cargo.toml").exists()
        };
        edit(&manifest, |document| {
            if let Some(workspace) = document
                .get_mut("workspace")
                .and_then(Item::as_table_like_mut)
            {
                for folder in folders.filter(is_no_package) {
                    append(workspace, "exclude", &folder);
                }
            }
        })?;
    }
    edit(&course.root.join(COURSE_FILE), |document| {
        append(document.as_table_mut(), "exercises", name);
    })
}

fn edit(path: &Path, change: impl FnOnce(&mut DocumentMut)) -> Result<()> {
    let mut document = TomlFile::read(path)?.into_document()?;
    change(&mut document);
    files::write_atomically(path, document.to_string())
}

/// Adds `item` to the list under `key`, unless it is there.
fn append(table: &mut dyn TableLike, key: &str, item: &str) {
    let list = table
        .entry(key)
        .or_insert(value(Array::new()))
        .as_array_mut();
    if let Some(list) = list.filter(|list| list.iter().all(|own| own.as_str() != Some(item))) {
        list.push(item);
    }
}
