//! A folder, an archive or a source file for each student, named by their id.

use std::collections::BTreeMap;

use super::{HandIn, Item, Person};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::EXERCISES;
use crate::submission::tree::{extension, is_archive, is_passed_over, may_be_source};

pub fn fits(item: &Item, exercise: &Exercise) -> bool {
    item.file().is_none()
        || may_be_source(exercise, item.name)
        || is_archive(item.name)
        || ["rar", "7z"].contains(&&*extension(item.name))
}

/// Which of `items` is a folder around the class, rather than the class's only student.
pub fn wrapper(items: &[Item], exercise: &Exercise, is_zipped: bool) -> Option<usize> {
    let mut work = (0..items.len()).filter(|&index| fits(&items[index], exercise));
    let index = work.next().filter(|_| work.next().is_none())?;
    let paths = items[index].parts.iter().map(|(path, _)| *path);
    let paths = paths.filter(|path| !path.is_empty() && !is_passed_over(path));
    let mut inside: Vec<&str> = paths.filter_map(|path| path.split('/').next()).collect();
    inside.dedup();
    let is_work = inside.iter().any(|name| starts_a_project(name, exercise));
    (!is_work && inside.len() > usize::from(!is_zipped)).then_some(index)
}

pub fn is_one_submission(items: &[Item], exercise: &Exercise) -> bool {
    let mut work = items.iter().filter(|item| fits(item, exercise));
    work.clone().count() <= 5 && work.any(|item| starts_a_project(item.name, exercise))
}

/// Whether `name` is one that stands at the top of a piece of work, such as src or lib.rs.
fn starts_a_project(name: &str, exercise: &Exercise) -> bool {
    let main_files = exercise.languages.iter().map(Language::main_file);
    let mut parts = main_files.flat_map(|file| file.split('/'));
    parts.any(|part| part == name) || ["src", EXERCISES, "Cargo.toml"].contains(&name)
}

/// ann/ and ann.zip are both Ann's.
pub fn read<'a>(items: &[Item<'a>]) -> Vec<HandIn<'a>> {
    let mut by_id: BTreeMap<&str, HandIn> = BTreeMap::new();
    for item in items {
        let id = match item.name.rsplit_once('.') {
            Some((stem, _)) if item.file().is_some() => stem.strip_suffix(".tar").unwrap_or(stem),
            _ => item.name,
        };
        let hand_in = by_id.entry(id).or_insert_with(|| HandIn {
            label: id.to_owned(),
            people: vec![Person::new(id, "")],
            ..HandIn::default()
        });
        hand_in.files.extend(item.files(item.name));
    }
    by_id.into_values().collect()
}
