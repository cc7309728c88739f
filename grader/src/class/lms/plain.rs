//! A folder, an archive or a source file for each student, named by their id.

use std::collections::{BTreeMap, HashSet};

use super::{Contents, HandIn, Item, Layout, Person, Request, Stray};
use crate::class::people::matching::loosely;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::EXERCISES;
use crate::submission::tree::{is_archive, is_other_archive, is_passed_over, may_be_source};

pub fn fits(item: &Item, exercise: &Exercise) -> bool {
    item.file().is_none()
        || may_be_source(exercise, item.name)
        || is_archive(item.name)
        || is_other_archive(item.name)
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

pub fn read<'a>(items: &[Item<'a>], request: &Request) -> Result<Contents<'a>, String> {
    let (prefix, other_prefixes) = clone_prefix(items, request)?;
    let (mut by_name, mut strays) = (BTreeMap::<&str, HandIn>::new(), Vec::<Stray>::new());
    for item in items {
        let name = id(item);
        let is_longer = |other: &&str| other.len() > prefix.len() || !name.starts_with(prefix);
        if other_prefixes
            .iter()
            .any(|other| name.starts_with(other) && is_longer(other))
        {
            strays.push(item.stray("its name is that of another assignment"));
            continue;
        }
        let user = name.strip_prefix(prefix).filter(|user| !user.is_empty());
        let hand_in = by_name.entry(name).or_insert_with(|| HandIn {
            label: name.to_owned(),
            people: vec![Person::new(user.unwrap_or(name), "")],
            ..HandIn::default()
        });
        hand_in.files.extend(item.files(item.name));
    }
    Ok(Contents {
        strays,
        ..Contents::new(Layout::Plain, by_name.into_values().collect())
    })
}

/// Clones are named `CLASSROOM-ASSIGNMENT-USER`, and each part may have hyphens of its own. So the
/// roster tells where the user's name starts. Gives the assignment's prefix, and those of others.
fn clone_prefix<'a>(
    items: &[Item<'a>],
    request: &Request,
) -> Result<(&'a str, Vec<&'a str>), String> {
    let is_listed = |id: &str| request.listed.contains(&loosely(id));
    let names: HashSet<&str> = items.iter().map(id).collect();
    let mut uses: BTreeMap<&str, usize> = BTreeMap::new();
    for name in names.iter().filter(|name| !is_listed(name)) {
        let mut ends = name.match_indices('-').map(|(at, _)| at + 1);
        if let Some(end) = ends.find(|&end| is_listed(&name[end..])) {
            *uses.entry(&name[..end]).or_default() += 1;
        }
    }
    let is_extension = |own: &str| {
        uses.keys()
            .any(|other| *other != own && own.starts_with(other))
    };
    let most = uses.values().copied().max().unwrap_or(0);
    let is_real = |own: &str, count: usize| {
        let mut rests = names.iter().filter_map(|name| name.strip_prefix(own));
        // One name proves little: an unlisted mary-ann is not the listed ann. Nor is team-1 student 1.
        (count > 1 || own.matches('-').count() > 1)
            && (!is_extension(own) || 2 * count > most)
            && rests.any(|rest| rest.parse::<u8>().is_err())
    };
    let is_usual = 2 * uses.values().sum::<usize>() > names.len();
    let are_clones = is_usual || !names.iter().any(|name| is_listed(name));
    let prefixes = uses
        .iter()
        .filter(|&(own, &count)| are_clones && is_real(own, count));
    let mut prefixes: Vec<&str> = prefixes.map(|(own, _)| *own).collect();
    let is_chosen = |own: &&str| {
        request
            .assignment
            .is_some_and(|name| format!("-{own}").ends_with(&format!("-{name}-")))
    };
    let asked_for: Vec<&str> = prefixes.iter().copied().filter(is_chosen).collect();
    match (&asked_for[..], &prefixes[..]) {
        (_, []) => Ok(("", Vec::new())),
        (&[chosen], _) | (_, &[chosen]) => {
            prefixes.retain(|other| *other != chosen);
            Ok((chosen, prefixes))
        }
        _ => {
            let names: Vec<&str> = prefixes
                .iter()
                .map(|own| own.trim_end_matches('-'))
                .collect();
            Err(format!(
                "this holds clones of several assignments; choose one with --assignment: {}",
                names.join(", ")
            ))
        }
    }
}
