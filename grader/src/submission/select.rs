//! Picks the files to grade out of all that was handed in, and never guesses between two.

use super::Found;
use super::absent::{LISTED, not_found, unclear};
use super::gather::gather;
use super::likeness::Likeness;
use super::paths::prefer;
use super::search::{Search, is_named_for};
use super::tree::Tree;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::title_of_file;
use crate::model::Failure;
use crate::util::escape;

/// Finds the exercise's files in `tree`, at any depth.
pub fn select(exercise: &Exercise, tree: &Tree) -> Found {
    if let Some(name) = &tree.chosen {
        if let Some(cause) = foreign(exercise, tree, name) {
            return Err(Box::new(Failure::new(cause)));
        }
        return gather(tree, language_of(exercise, name), name);
    }
    let search = Search::new(exercise, tree);
    let candidates = distinct(exercise, tree, &search.candidates());
    if candidates.len() == 1 || (candidates.len() > 1 && search.may_include_work(&candidates)) {
        let mut submission = among(exercise, tree, &candidates)?;
        let others = search.passed_over(&submission).take(LISTED);
        submission.passed_over = others.map(|name| escape::text(tree.shown(name))).collect();
        return Ok(submission);
    }
    let wanted: Vec<&str> = exercise.languages.iter().map(Language::main_file).collect();
    let is_namesake = |name: &&str| is_named_for(language_of(exercise, name), name);
    let cause = if candidates.iter().any(is_namesake) {
        Some("The files with that name lack what this exercise asks for, so they seem to be other work".to_owned())
    } else {
        let mut names = tree.files.keys().filter(|_| candidates.is_empty());
        names.find_map(|name| foreign(exercise, tree, name))
    };
    Err(not_found(tree, &wanted, cause))
}

/// Says so, if the file is in a language that the exercise does not take.
fn foreign(exercise: &Exercise, tree: &Tree, name: &str) -> Option<String> {
    let own = title_of_file(name).filter(|_| exercise.language_of(name).is_none())?;
    let taken: Vec<&str> = exercise.languages.iter().map(Language::title).collect();
    Some(format!(
        "{} is {own}, but this exercise takes {}",
        escape::text(tree.shown(name)),
        taken.join(" or ")
    ))
}

/// Takes the one of `candidates` that is the student's work. There must be at least one.
pub fn among(exercise: &Exercise, tree: &Tree, candidates: &[&str]) -> Found {
    let candidates = distinct(exercise, tree, candidates);
    let language = language_of(exercise, candidates[0]);
    match candidates[..] {
        [main] => gather(tree, language, main),
        _ => Err(unclear(tree, &candidates, language.main_file())),
    }
}

/// Those of `candidates` that have been worked on, or just one if they are all the same.
fn distinct<'a>(exercise: &Exercise, tree: &Tree, candidates: &[&'a str]) -> Vec<&'a str> {
    let likeness = Likeness::to(exercise);
    let is_starter = |name: &str| likeness.is_starter(&tree.files[name]);
    let mut candidates = prefer(candidates.to_vec(), |name| !is_starter(name));
    if candidates.first().is_some_and(|name| is_starter(name)) {
        // Nothing has been touched, so the first language's starter stands for them all.
        candidates.truncate(1);
    }
    candidates.sort_by_key(|name| name.len());
    let is_same = |name: &&str| tree.files[*name] == tree.files[candidates[0]];
    if candidates.iter().all(is_same) {
        candidates.truncate(1);
    }
    candidates
}

/// The language that `name` is written in, going by its extension, or else the first.
fn language_of<'a>(exercise: &'a Exercise, name: &str) -> &'a Language {
    exercise.language_of(name).unwrap_or(&exercise.languages[0])
}
