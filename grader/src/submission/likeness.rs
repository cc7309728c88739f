//! Tells an attempt at the exercise from other source, by the names that its starter makes public.

use std::collections::HashSet;
use std::fs;

use super::tree::Entry;
use crate::course::Exercise;
use crate::course::profile::Profile;
use crate::util::text;

pub struct Likeness {
    /// The starter's main file in each language.
    starters: Vec<String>,
    required: HashSet<String>,
}

impl Likeness {
    pub fn to(exercise: &Exercise) -> Self {
        let (mut starters, mut required) = (Vec::new(), HashSet::new());
        for language in &exercise.languages {
            let Ok(bytes) = fs::read(exercise.starter_folder().join(language.main_file())) else {
                continue;
            };
            let starter = text::decode_to_string(&bytes);
            if let Some(profile) = language.profile {
                let words: Vec<&str> = words(&starter).collect();
                let is_public = |three: &&[&str]| {
                    three[0] == profile.public && profile.declaring.contains(&three[1])
                };
                let public = words.windows(3).filter(is_public);
                required.extend(public.map(|three| three[2].to_owned()));
            }
            starters.push(starter);
        }
        Self { starters, required }
    }

    /// Whether the starter has names by which an attempt can be known.
    pub fn can_tell(&self) -> bool {
        !self.required.is_empty()
    }

    pub fn is_starter(&self, entry: &Entry) -> bool {
        source(entry).is_some_and(|source| self.starters.contains(&source))
    }

    /// Whether the file has most of the required names. Where that can be told, it must declare them.
    pub fn is_attempt(&self, name: &str, entry: &Entry) -> bool {
        let Some(source) = source(entry).filter(|source| !self.starters.contains(source)) else {
            return false;
        };
        let names: HashSet<&str> = match Profile::of_file(name).map(|own| own.declaring) {
            None | Some([]) => words(&source).collect(),
            Some(keywords) => declared(&source, keywords).collect(),
        };
        let present = self.required.iter().filter(|name| names.contains(&***name));
        2 * present.count() > self.required.len()
    }
}

/// The word after each of `keywords` in `source`.
fn declared<'a>(source: &'a str, keywords: &[&str]) -> impl Iterator<Item = &'a str> {
    let pairs = words(source).zip(words(source).skip(1));
    pairs.filter_map(|(before, word)| keywords.contains(&before).then_some(word))
}

fn words(source: &str) -> impl Iterator<Item = &str> {
    let parts = source.split(|c: char| !c.is_alphanumeric() && c != '_');
    parts.filter(|word| !word.is_empty())
}

fn source(entry: &Entry) -> Option<String> {
    entry.source().map(text::decode_to_string)
}
