//! Tells an attempt at the exercise from other source, by the names that its starter makes public.

use std::collections::HashSet;
use std::fs;

use super::tree::{Entry, extension};
use crate::course::Exercise;
use crate::util::text;

const ITEMS: [&str; 5] = ["fn", "struct", "enum", "trait", "type"];

pub struct Likeness {
    /// The starter's main file in each language.
    starters: Vec<String>,
    required: HashSet<String>,
}

impl Likeness {
    pub fn to(exercise: &Exercise) -> Self {
        let languages = exercise.languages.iter();
        let paths = languages.map(|language| exercise.starter_folder().join(language.main_file()));
        let starters = paths.filter_map(|path| fs::read(path).ok());
        let starters: Vec<_> = starters.map(|s| text::decode_to_string(&s)).collect();
        let words: Vec<&str> = starters.iter().flat_map(|source| words(source)).collect();
        let public = words.windows(3);
        let public = public.filter(|three| three[0] == "pub" && ITEMS.contains(&three[1]));
        let required = public.map(|three| three[2].to_owned()).collect();
        Self { starters, required }
    }

    pub fn is_starter(&self, entry: &Entry) -> bool {
        source(entry).is_some_and(|source| self.starters.contains(&source))
    }

    /// Whether the file has most of the required names. Rust must declare them, not just use them.
    pub fn is_attempt(&self, name: &str, entry: &Entry) -> bool {
        let Some(source) = source(entry).filter(|source| !self.starters.contains(source)) else {
            return false;
        };
        let names: HashSet<&str> = match &*extension(name) {
            "rs" => declared(&source, &ITEMS).collect(),
            _ => words(&source).collect(),
        };
        let present = self.required.iter().filter(|name| names.contains(&***name));
        2 * present.count() > self.required.len()
    }
}

/// The word after each of `keywords` in `source`.
pub fn declared<'a>(source: &'a str, keywords: &[&str]) -> impl Iterator<Item = &'a str> {
    let pairs = words(source).zip(words(source).skip(1));
    pairs.filter_map(|(before, word)| keywords.contains(&before).then_some(word))
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    let parts = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.filter(|word| !word.is_empty())
}

fn source(entry: &Entry) -> Option<String> {
    match entry {
        Entry::Source(bytes) => Some(text::decode_to_string(bytes)),
        _ => None,
    }
}
