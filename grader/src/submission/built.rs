//! Tells the folders that a build tool or a package manager made, by what they hold.

use std::collections::BTreeSet;

use super::paths::folder_of;
use super::tree::Tree;

/// A folder that holds one of these was made by Python, conda, cmake, Ninja, cargo, Gradle or Maven.
const MARKERS: [&str; 9] = [
    "pyvenv.cfg",
    "bin/activate",
    "Scripts/activate",
    "conda-meta/",
    "CMakeCache.txt",
    "build.ninja",
    "CACHEDIR.TAG",
    "classes/java/main/",
    "maven-status/",
];

pub struct BuiltFolders<'a>(Vec<&'a str>);

impl<'a> BuiltFolders<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let marked = tree.files.keys().filter_map(|path| {
            let mut folders = MARKERS
                .iter()
                .filter_map(|marker| Some(&path[..path.find(marker)?]));
            folders.find(|folder| folder_of(folder) == *folder)
        });
        // `cmake .` builds in the project's own folder.
        let is_project = |folder: &str| tree.files.contains_key(&format!("{folder}CMakeLists.txt"));
        let marked: BTreeSet<&str> = marked.collect();
        Self(
            marked
                .into_iter()
                .filter(|folder| !is_project(folder))
                .collect(),
        )
    }

    /// Without those around `main`, which the student has evidently worked in.
    pub fn apart_from(mut self, main: &str) -> Self {
        self.0.retain(|folder| !main.starts_with(folder));
        self
    }

    /// The tools put no program at the top of such a folder, but students do.
    pub fn hold(&self, path: &str) -> bool {
        let is_below = |folder: &&str| path.starts_with(folder) && folder_of(path) != *folder;
        self.0.iter().any(is_below)
    }
}
