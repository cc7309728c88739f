//! Enters a new exercise in the course's lists, and keeps the author's comments in them.

use std::path::Path;

use toml_edit::{Array, DocumentMut, Item, TableLike, value};

use crate::course::Course;
use crate::course::layout::{COURSE_FILE, EXERCISES, SOLUTIONS};
use crate::course::toml_file::TomlFile;
use crate::util::error::Result;
use crate::util::files;

/// Lists `name` last in course.toml, and keeps cargo from looking for a member where none is.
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
        let is_no_member = |folder: &String| {
            let path = course.root.join(folder);
            let own = TomlFile::read(&path.join("Cargo.toml")).and_then(TomlFile::into_document);
            path.is_dir() && own.ok().is_none_or(|own| own.contains_key("workspace"))
        };
        edit(&manifest, |document| {
            if let Some(workspace) = document
                .get_mut("workspace")
                .and_then(Item::as_table_like_mut)
            {
                for folder in folders.filter(is_no_member) {
                    append(workspace, "exclude", &folder);
                }
            }
        })?;
    }
    edit(&course.root.join(COURSE_FILE), |document| {
        append(document.as_table_mut(), "exercises", name);
    })
}

/// Moves `name`, which is listed last, to before the first of the `later` ones, if any is listed.
pub fn move_before(course: &Course, name: &str, later: &[String]) -> Result<()> {
    let Some(place) = course
        .exercise_names
        .iter()
        .position(|own| later.contains(own))
    else {
        return Ok(());
    };
    edit(&course.root.join(COURSE_FILE), |document| {
        if let Some(list) = document["exercises"].as_array_mut() {
            list.retain(|own| own.as_str() != Some(name));
            list.insert(place, name);
        }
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
