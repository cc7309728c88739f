//! Tells the folders that a build tool or a package manager made, by what they hold.

use super::paths::{ends_in, folder_of};
use super::tree::Tree;

/// A folder that holds one of these was made by Python, conda, cmake, Ninja, cargo or Gradle.
const MARKERS: [&str; 8] = [
    "pyvenv.cfg",
    "bin/activate",
    "Scripts/activate",
    "conda-meta/history",
    "CMakeCache.txt",
    "build.ninja",
    "CACHEDIR.TAG",
    "tmp/compileJava/previous-compilation-data.bin",
];
/// The parts of such folders whose names are fixed.
const INSTALLED: [&str; 4] = [
    "site-packages",
    "CMakeFiles",
    "meson-private",
    "node_modules",
];

/// Whether the path alone shows that a tool made it. Such files are many, and are never read.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| INSTALLED.contains(&part)) || path.contains("/lib/python3.")
}

pub struct BuiltFolders<'a>(Vec<&'a str>);

impl<'a> BuiltFolders<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let marked = tree.files.keys().filter_map(|path| {
            path.strip_suffix(MARKERS.iter().find(|marker| ends_in(path, marker))?)
        });
        // `cmake .` builds in the project's own folder.
        let is_project = |folder: &str| tree.files.contains_key(&format!("{folder}CMakeLists.txt"));
        Self(marked.filter(|folder| !is_project(folder)).collect())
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
