//! A folder, an archive or a source file for each student, named by their id.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Request;
use super::classroom50::download::clone_prefix;
use crate::class::download::hand_in::{HandIn, Person, Stray};
use crate::class::download::item::Item;
use crate::class::people::matching::loosely;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::EXERCISES;
use crate::submission::tree::{is_archive, is_other_archive, is_passed_over, may_be_source};
use crate::util::text::regex;

/// What a browser, a file manager or a student adds to the name of a second copy.
static COPY: LazyLock<Regex> = LazyLock::new(|| {
    let words = "copy|new|old|final|fixed|resubmit|resubmission";
    let numbered = r"(?:v|version|try|attempt) ?\d\d?";
    regex(&format!(
        r"(?i)(?: ?\(\d\d?\)|[-_. ]+(?:(?:{words})(?: ?\d+)?|{numbered}))+$"
    ))
});

/// What platforms put in a name beside the id: a date, an attempt's number, or more fields.
static MORE_THAN_AN_ID: LazyLock<Regex> = LazyLock::new(|| {
    let signs = [
        r"20\d\d[-_.][01]\d[-_.][0-3]\d(?:\D|$)",
        r"20\d{6}[-_ t]\d{4}|[-_ ]20\d\d[01]\d[0-3]\d$",
        r"\d[-_. ]\d\d?[-_., ]+20\d\d(?:\D|$)",
        // Seconds or milliseconds since 1970.
        r"[-_ ]1[6-9]\d{8}(?:\d{3})?(?:\D|$)",
        r"[-_. ](?:attempt|submission|version|try)[-_ ]?\d",
        r" - |[(\[]|(?:_.*){3}",
    ];
    regex(&format!("(?i){}", signs.join("|")))
});

pub fn fits(item: &Item, exercise: &Exercise) -> bool {
    is_bundle(item) || may_be_source(exercise, item.name) || is_other_archive(item.name)
}

pub fn is_bundle(item: &Item) -> bool {
    item.file().is_none() || is_archive(item.name)
}

/// Whether it is source or an archive, or a folder with either.
pub fn holds_work(item: &Item, exercise: &Exercise) -> bool {
    let mut names = item.files(item.name);
    names.any(|(name, _)| may_be_source(exercise, &name) || is_archive(&name))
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
pub fn starts_a_project(name: &str, exercise: &Exercise) -> bool {
    let main_files = exercise.languages.iter().map(Language::main_file);
    let mut parts = main_files.flat_map(|file| file.split('/'));
    parts.any(|part| part == name) || ["src", EXERCISES, "Cargo.toml"].contains(&name)
}

/// ann/ and ann.zip are both Ann's.
pub fn id<'a>(item: &Item<'a>) -> &'a str {
    match item.name.rsplit_once('.') {
        Some((stem, _)) if item.file().is_some() => stem.strip_suffix(".tar").unwrap_or(stem),
        _ => item.name,
    }
}

pub fn read<'a>(
    items: &[Item<'a>],
    exercise: &Exercise,
    request: &Request,
    strays: &mut Vec<Stray>,
) -> Result<Vec<HandIn<'a>>, String> {
    let names: HashSet<&str> = items.iter().map(id).collect();
    let (prefix, other_prefixes) = clone_prefix(&names, request)?;
    let is_listed = |id: &str| request.listed.contains(&loosely(id));
    // A roster shows which names are ids, and `--layout plain` says that all are.
    let is_guessed = request.layout.is_none() && request.listed.is_empty();
    let bundled: HashSet<&str> = items
        .iter()
        .filter(|item| is_bundle(item))
        .map(id)
        .collect();
    let mut by_name: BTreeMap<&str, HandIn> = BTreeMap::new();
    for item in items {
        let name = id(item);
        let is_longer = |other: &str| other.len() > prefix.len() || !name.starts_with(prefix);
        let is_its_prefix = |other: &&str| name.starts_with(other) && is_longer(other);
        if other_prefixes.iter().any(is_its_prefix) {
            strays.push(item.stray("its name is that of another assignment"));
            continue;
        }
        let user = name.strip_prefix(prefix).filter(|user| !user.is_empty());
        let user = user.unwrap_or(name);
        let original = COPY.replace(user, "");
        let is_copy = (names.contains(&*original) || is_listed(&original)) && !is_listed(user);
        let user = if is_copy { &original } else { user };
        let is_odd = is_guessed && is_more_than_an_id(user, exercise);
        // ann.py beside ann/ is a second hand-in, and no part of the first.
        let is_apart = !is_bundle(item) && bundled.contains(name);
        let label = if is_apart { item.name } else { name };
        let hand_in = by_name.entry(label).or_insert_with(|| HandIn {
            label: label.to_owned(),
            people: vec![Person::new(user, "")],
            doubt: is_odd.then(|| "this name seems to be more than an id".to_owned()),
            ..HandIn::default()
        });
        hand_in.files.extend(item.files(item.name));
    }
    let odd: Vec<_> = by_name.values().filter(|own| own.doubt.is_some()).collect();
    if let Some(example) = odd.first().filter(|_| 2 * odd.len() >= by_name.len()) {
        return Err(format!(
            "names such as `{}` are in no layout that the grader knows; put each student's work \
            in a folder named by their id, or add `--layout plain` if these names are the ids",
            example.label
        ));
    }
    Ok(by_name.into_values().collect())
}

/// A platform that keeps all files in one folder also ends each name with the file's own.
fn is_more_than_an_id(name: &str, exercise: &Exercise) -> bool {
    let last_word = name.rsplit_once(['_', '-', ' ']).map(|(_, last)| last);
    let mut files = exercise.languages.iter().flat_map(Language::files);
    MORE_THAN_AN_ID.is_match(name)
        || last_word.is_some_and(|word| {
            let is_called = |stem: &OsStr| stem.eq_ignore_ascii_case(word);
            files.any(|file| Path::new(file).file_stem().is_some_and(is_called))
        })
}
