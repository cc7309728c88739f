//! Finds the projects in a tree of files, and gives them an order and names.

use std::collections::BTreeSet;
use std::path::Path;

use regex_lite::{Captures, Regex};

use super::parts::{TEST_FOLDERS, is_named_as_test};
use super::{cargo, slug, tree};
use crate::course::manifest::MANIFEST;
use crate::course::profile::{JAVA, PYTHON, Profile, RUST};
use crate::submission::paths::{file_name, folder_of};

/// These tell what a folder is for, and not which exercise it holds.
const STARTER_FOLDERS: [&str; 3] = ["starter", "skeleton", "template"];
/// Where a build tool lists the projects of a tree.
const LISTS: [&str; 4] = [
    MANIFEST,
    "pom.xml",
    "settings.gradle",
    "settings.gradle.kts",
];

/// Each project's language and folder, which is empty or ends in `/`, in the course's order.
pub fn projects(root: &Path, names: &[String]) -> Vec<(String, &'static Profile)> {
    let has = |folder: &str, file: &str| names.contains(&format!("{folder}{file}"));
    let mut all: Vec<(String, &'static Profile)> = Vec::new();
    for name in names {
        let (mut folder, language) = match Profile::of_file(name) {
            Some(own) if [JAVA.id, PYTHON.id].contains(&own.id) && is_named_as_test(name) => {
                (above_sources(name), own)
            }
            _ if file_name(name) == MANIFEST && cargo::is_package(&root.join(name)) => {
                (above_sources(name), &RUST)
            }
            _ => continue,
        };
        // Tests may lie inside the Python package that they test.
        let is_built = |own: &&str| has(own, "pyproject.toml") || has(own, "setup.py");
        let above = folder_of(folder.trim_end_matches('/'));
        if has(folder, "__init__.py") && is_built(&above) && is_only_package(above, names) {
            folder = above;
        }
        let is_whole = language.id != RUST.id || has(folder, MANIFEST);
        if is_whole && all.iter().all(|(own, _)| own != folder) {
            all.push((folder.to_owned(), language));
        }
    }
    // Above other projects, Python's tests are those of the course's own tools.
    let folders: Vec<String> = all.iter().map(|(folder, _)| folder.clone()).collect();
    let is_above = |own: &String| folders.iter().any(|one| one != own && one.starts_with(own));
    all.retain(|(folder, language)| language.id != PYTHON.id || !is_above(folder));

    let lists: String = LISTS
        .iter()
        .filter_map(|own| tree::text(&root.join(own)))
        .collect();
    let words: Vec<&str> = lists.split(['"', '\'', '<', '>']).collect();
    all.sort_by_cached_key(|(folder, _)| {
        let is_it = |word: &&str| word.trim_start_matches(':').replace(':', "/") + "/" == *folder;
        (
            words.iter().position(is_it).unwrap_or(usize::MAX),
            by_number(folder),
        )
    });
    all
}

/// The folder of the file, or the one above its src/, test/ or tests/.
fn above_sources(name: &str) -> &str {
    let (folder, mut end) = (folder_of(name), 0);
    for part in folder.split_terminator('/') {
        if part == "src" || TEST_FOLDERS.contains(&part) {
            break;
        }
        end += part.len() + 1;
    }
    &folder[..end]
}

fn is_only_package(folder: &str, names: &[String]) -> bool {
    let inner = names
        .iter()
        .filter_map(|name| name.strip_prefix(folder)?.strip_suffix("/__init__.py"));
    inner
        .filter(|own| !own.contains('/') && !TEST_FOLDERS.contains(own))
        .count()
        == 1
}

/// A key by which `week2` comes before `week10`.
fn by_number(text: &str) -> String {
    let number = Regex::new(r"\d+").expect("the pattern is valid");
    let padded = |found: &Captures| format!("{:0>12}", &found[0]);
    number.replace_all(text, padded).into_owned()
}

/// The folders' own names, with as many of the folders above as it takes to tell them all apart.
pub fn names_for(folders: &[&Path]) -> Vec<String> {
    let tails = |depth: usize| -> Vec<String> {
        let tail = |folder: &&Path| {
            let mut parts: Vec<_> = folder.iter().map(|part| part.to_string_lossy()).collect();
            parts.pop_if(|last| STARTER_FOLDERS.contains(&&**last));
            slug(&parts[parts.len().saturating_sub(depth)..].join("/"))
        };
        folders.iter().map(tail).collect()
    };
    let deepest = folders.iter().map(|folder| folder.iter().count()).max();
    let mut all = (1..=deepest.unwrap_or(0)).map(tails);
    let distinct = all.find(|names| BTreeSet::from_iter(names).len() == names.len());
    distinct.unwrap_or_else(|| tails(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(names: &str) -> Vec<String> {
        let names: Vec<String> = names.split_whitespace().map(String::from).collect();
        let all = projects(Path::new("nowhere"), &names).into_iter();
        all.map(|(folder, _)| folder).collect()
    }

    #[test]
    fn a_project_is_the_folder_above_its_tests() {
        let course = "w10/a.py w10/a_test.py w2/src/b.py w2/test/unit/test_b.py helpers/c.py \
            tests/test_tools.py j/src/main/java/A.java j/src/test/java/p/ATest.java";
        assert_eq!(folders(course), ["j/", "w2/", "w10/"]);
        let package = "pyproject.toml p/__init__.py p/a.py p/tests/test_a.py";
        assert_eq!(folders(package), [""]);
    }

    #[test]
    fn names_are_as_short_as_they_can_all_be() {
        let names = |folders: [&str; 2]| names_for(&folders.map(Path::new));
        assert_eq!(names(["a/starter", "b/starter"]), ["a", "b"]);
        assert_eq!(names(["c/1/Two_Sum", "c/2/b"]), ["two-sum", "b"]);
        assert_eq!(names(["c/1/intro", "c/2/intro"]), ["1-intro", "2-intro"]);
    }
}
