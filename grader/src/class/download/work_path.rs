//! `--path`: where in each student's folder the work lies.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use glob::{MatchOptions, Pattern};
use itertools::Itertools;

use crate::submission::archive::leads_out;
use crate::submission::tree::is_archive;

/// Students who work on Windows or macOS do not see that Round3 and round3 differ.
const OPTIONS: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// How many archives and lone folders around the work are looked through.
const MAX_WRAPPERS: usize = 6;

#[derive(Debug, Clone)]
pub struct WorkPath(Pattern);

/// What a [`WorkPath`] picks out of one student's files.
#[derive(Debug, PartialEq, Eq)]
pub struct Picked {
    pub files: BTreeSet<String>,
    /// The file that it names, if it names just one. The files beside it come along.
    pub main: Option<String>,
}

impl WorkPath {
    /// None if nothing among the files called `names` is at this path.
    pub fn pick(&self, names: &[&str]) -> Option<Picked> {
        let mut roots = vec![""];
        for _ in 0..=MAX_WRAPPERS {
            let is_match = |path: &str| {
                let mut inside = roots.iter().filter_map(|root| path.strip_prefix(root));
                inside.any(|rest| self.0.matches_with(rest, OPTIONS))
            };
            let is_inside =
                |name: &&&str| name.match_indices('/').any(|(at, _)| is_match(&name[..at]));
            let direct: Vec<&&str> = names.iter().filter(|name| is_match(name)).collect();
            let inside: Vec<&&str> = names.iter().filter(is_inside).collect();
            let owned = |name: &&str| (*name).to_owned();
            match (&direct[..], &inside[..]) {
                ([], []) => {
                    let deeper = roots.iter().flat_map(|root| wrappers(names, root));
                    roots = deeper.collect();
                }
                ([main], []) if !is_archive(main) => {
                    let folder = &main[..main.rfind('/').map_or(0, |at| at + 1)];
                    let beside = names.iter().filter(|name| name.starts_with(folder));
                    let (files, main) = (beside.map(owned).collect(), Some(owned(main)));
                    return Some(Picked { files, main });
                }
                _ => {
                    let files = direct.into_iter().chain(inside).map(owned).collect();
                    return Some(Picked { files, main: None });
                }
            }
        }
        None
    }
}

/// The folders in `root` that only wrap the student's own: an archive, or one that stands alone.
fn wrappers<'a>(names: &[&'a str], root: &str) -> Vec<&'a str> {
    let top = |name: &&'a str| {
        let slash = name.strip_prefix(root)?.find('/');
        Some(slash.map_or(*name, |at| &name[..=root.len() + at]))
    };
    let tops: BTreeSet<&str> = names.iter().filter_map(top).collect();
    let wraps = |top: &&str| {
        top.strip_suffix('/')
            .is_some_and(|own| tops.len() == 1 || is_archive(own))
    };
    tops.iter().copied().filter(wraps).collect()
}

impl FromStr for WorkPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.replace('\\', "/");
        let parts = text.split('/');
        let path = parts.filter(|part| !matches!(*part, "" | ".")).join("/");
        if path.is_empty() || leads_out(&text) {
            return Err("give a path inside a student's folder, such as round3/sudoku".to_owned());
        }
        let pattern = Pattern::new(&path);
        pattern.map(Self).map_err(|error| error.msg.to_owned())
    }
}

impl fmt::Display for WorkPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

stored_as_text!(WorkPath);

#[cfg(test)]
mod tests {
    use super::*;

    /// The files that were picked, with the main one in brackets.
    fn pick(path: &str, names: &str) -> String {
        let names: Vec<&str> = names.split(' ').collect();
        let picked = path.parse::<WorkPath>().unwrap().pick(&names);
        picked.map_or_else(String::new, |picked| {
            let main = picked.main.map(|main| format!(" [{main}]"));
            Vec::from_iter(picked.files).join(" ") + &main.unwrap_or_default()
        })
    }

    #[test]
    fn a_path_names_folders_or_files_from_the_top_in_any_letter_case() {
        let names = "R3/a/x.rs R3/a/y.rs r7/a/x.rs r30/x.rs old/r3/x.rs";
        for (path, picked) in [
            ("r3", "R3/a/x.rs R3/a/y.rs"),
            (r".\r3\a\", "R3/a/x.rs R3/a/y.rs"),
            ("r?/a/x.rs", "R3/a/x.rs r7/a/x.rs"),
            ("**/r3", "R3/a/x.rs R3/a/y.rs old/r3/x.rs"),
            ("r3/a/x.rs", "R3/a/x.rs R3/a/y.rs [R3/a/x.rs]"),
            ("a", ""),
        ] {
            assert_eq!(pick(path, names), picked, "{path}");
        }
    }

    #[test]
    fn an_archive_or_a_lone_folder_around_the_work_is_looked_through() {
        let names = "notes.md w.zip/repo-main/r3/x.rs w.zip/repo-main/r7/x.rs";
        assert_eq!(pick("r3", names), "w.zip/repo-main/r3/x.rs");
        assert_eq!(pick("r3", "notes.md old/r3/x.rs"), "");
    }

    #[test]
    fn a_path_that_cannot_be_inside_a_folder_is_refused() {
        for path in ["", ".", "/home/ann", "../r3", "C:\\r3", "r[3"] {
            assert!(path.parse::<WorkPath>().is_err(), "{path}");
        }
    }
}
