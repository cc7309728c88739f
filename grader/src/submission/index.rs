//! Looks up the handed-in files that a source names, wherever they lie.

use std::collections::HashMap;

use super::imports::{imported, quoted_names};
use super::paths::{file_name, folder_of, nearest, stem};
use crate::course::language::Language;
use crate::course::profile::BuiltIn;

type Paths<'a> = HashMap<String, Vec<&'a str>>;

pub struct Index<'a, 'b> {
    language: &'b Language,
    /// Every file, by its name in lower case.
    files: Paths<'a>,
    /// The data files, by their folder's name in lower case.
    data: Paths<'a>,
    /// The sources and headers, by their folder's path.
    pub sources: Paths<'a>,
}

impl<'a, 'b> Index<'a, 'b> {
    pub fn of(paths: impl Iterator<Item = &'a str>, language: &'b Language) -> Self {
        let [mut files, mut data, mut sources] = [(); 3].map(|()| Paths::new());
        for path in paths {
            files
                .entry(file_name(path).to_lowercase())
                .or_default()
                .push(path);
            if language.takes_along(path) {
                sources
                    .entry(folder_of(path).to_owned())
                    .or_default()
                    .push(path);
            } else if let Some(folder) = path.rsplit('/').nth(1) {
                data.entry(folder.to_lowercase()).or_default().push(path);
            }
        }
        Self {
            language,
            files,
            data,
            sources,
        }
    }

    pub fn nearest(&self, tail: &str, from: &str) -> Option<&'a str> {
        let namesakes = self.files.get(&file_name(tail).to_lowercase())?;
        nearest(namesakes.iter().copied(), tail, from)
    }

    /// The files whose names the `source` at `path` has in quotes, and the data in such folders.
    pub fn quoted_by(&self, path: &str, source: &[u8]) -> Vec<&'a str> {
        let names = quoted_names(source);
        let in_folders = names
            .iter()
            .filter_map(|name| self.data.get(name))
            .flatten();
        let files = names.iter().filter_map(|name| self.files.get(name));
        let files = files.filter_map(|namesakes| self.nearest(file_name(namesakes[0]), path));
        files.chain(in_folders.copied()).collect()
    }

    /// The headers and modules that the `source` at `path` imports from outside `home`.
    pub fn imported_by(&self, path: &str, source: &[u8], home: &str) -> Vec<&'a str> {
        // Rust's modules and Java's classes have fixed places. The others are found by a search path.
        let is_fixed = |id| matches!(id, BuiltIn::Rust | BuiltIn::Java);
        let Some(profile) = self.language.profile.filter(|own| !is_fixed(own.id)) else {
            return Vec::new();
        };
        let tails = imported(profile, file_name(path), source);
        let files = tails.iter().filter_map(|tail| self.nearest(tail, path));
        let (at_home, mut outside): (Vec<_>, Vec<_>) =
            files.partition(|file| file.starts_with(home));
        // With a list.h at home, a list.c elsewhere is another program's.
        outside.retain(|file| at_home.iter().all(|own| stem(own) != stem(file)));
        outside
    }
}
