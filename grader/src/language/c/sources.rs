//! Which C and C++ files are compiled, and what is added so that they build as the student's did.

use std::path::Path;

use regex_lite::Regex;

use crate::course::language::Language;
use crate::course::profile::{Profile, found};
use crate::submission::imports::reachable;
use crate::submission::paths::{can_be_written, file_name, folder_of, nearest, normalised};
use crate::util::files::Files;

const INCLUDED: &str = r#"(?m)^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)""#;

/// The files to compile.
pub struct Units {
    /// All that could be part of the program.
    pub every: Vec<String>,
    /// Those of them that it refers to.
    pub named: Vec<String>,
}

/// The folders in which `#include "…"` looks, after the including file's own.
pub fn include_folders(language: &Language) -> Vec<&str> {
    let files = language
        .driver_files()
        .into_iter()
        .chain([language.main_file()]);
    files.map(folder_of).collect()
}

/// A header that leads on to the real one, for each `#include` that would else find none of `all`,
/// which lie in `folder`. The student's system ignored letter case, or their project had an `-I`.
pub fn forwarding_headers(all: &Files, language: &Language, folder: &Path) -> Files {
    let mut headers = Files::new();
    for (name, source) in all.iter().filter(|(name, _)| language.takes_along(name)) {
        let forward = |included: &str| {
            let mut searched = include_folders(language)
                .into_iter()
                .chain([folder_of(name)]);
            if searched.any(|own| folder.join(own).join(included).exists()) {
                return None;
            }
            let place = normalised(&format!("{}{included}", folder_of(name)))?;
            let tail = included.replace('\\', "/");
            let paths = all.keys().map(String::as_str);
            let real = nearest(paths, tail.trim_start_matches(['.', '/']), name)?;
            let up = "../".repeat(place.matches('/').count());
            let header = format!("#include \"{up}{real}\"\n").into_bytes();
            (can_be_written(&place) && !folder.join(&place).exists()).then_some((place, header))
        };
        let source = String::from_utf8_lossy(source);
        headers.extend(found(INCLUDED, &source).into_iter().filter_map(forward));
    }
    headers
}

/// Finds the units in `all`, and sets aside each `main` but the program's: students test their
/// functions with one of their own.
pub fn units(profile: &Profile, language: &Language, all: &mut Files) -> Units {
    let drivers = language.driver_files().into_iter().map(String::from);
    let roots: Vec<String> = drivers.chain(language.files().iter().cloned()).collect();
    let mut named = reachable(profile, &roots, |name| all.get(name).cloned());
    let mut included = Vec::new();
    for name in &named {
        let source = String::from_utf8_lossy(&all[name]);
        included.extend(
            found(INCLUDED, &source)
                .into_iter()
                .map(|path| file_name(path).to_owned()),
        );
    }
    let is_unit = |name: &String| {
        profile.is_source(name) && !included.iter().any(|own| own == file_name(name))
    };

    // The driver's comes first, and then the main file's.
    let with_main = named.iter().filter(|name| profile.has_entry(&all[*name]));
    let spare_mains: Vec<String> = with_main.skip(1).cloned().collect();
    for name in spare_mains {
        let source = String::from_utf8_lossy(&all[&name]);
        let source = if is_unit(&name) {
            // Under another name it would need a `return`, which matters with -Werror.
            format!("{source}\n#pragma weak main\n")
        } else {
            let head = Regex::new(r"\b(int|void|auto)(\s+)main\b").expect("the pattern is valid");
            head.replace_all(&source, "$1${2}own_main").into_owned()
        };
        all.insert(name, source.into_bytes());
    }

    let is_helper =
        |name: &&String| is_unit(name) && !named.contains(name) && !profile.has_entry(&all[*name]);
    let helpers: Vec<String> = all.keys().filter(is_helper).cloned().collect();
    named.retain(is_unit);
    let every = [named.clone(), helpers].concat();
    Units { every, named }
}
