//! Reads another course's folders, without what tools have left there.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::course::layout::{COURSE_FILE, is_litter};
use crate::course::profile::Profile;
use crate::submission::paths::stem;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;

const MAX_MIB: u64 = 64;
/// Build tools' own files, and their output.
const TOOLING: [&str; 8] = [
    "build",
    "gradle",
    "gradlew",
    "gradlew.bat",
    "mvnw",
    "mvnw.cmd",
    "node_modules",
    "Cargo.lock",
];
pub const SOLUTION_FOLDERS: [&str; 2] = ["solutions", "solution"];

/// The names of the files in `folder` and below. A link must not lead out of `root`, since students
/// get what it leads to.
pub fn names(folder: &Path, root: &Path) -> Result<Vec<String>> {
    let is_wanted = |entry: &DirEntry| {
        let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
        let is_source = || {
            files::name_in(folder, path)
                .split('/')
                .any(|own| own == "src")
        };
        let has = |file| entry.file_type().is_dir() && path.join(file).exists();
        let is_inside = || path.canonicalize().is_ok_and(|own| own.starts_with(root));
        !(name.starts_with('.') || is_litter(&name) || has("pyvenv.cfg") || has(COURSE_FILE))
            && (!TOOLING.contains(&&*name) || is_source())
            && (!entry.path_is_symlink() || is_inside())
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut names = Vec::new();
    for entry in walk.sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                names.push(files::name_in(folder, entry.path()));
            }
            // A link that leads nowhere, or in a circle, holds nothing.
            Err(error) if !error.path().is_some_and(Path::is_symlink) => {
                return Err(io::Error::from(error)).cannot("read", folder);
            }
            _ => {}
        }
    }
    Ok(names)
}

pub fn read(folder: &Path, root: &Path) -> Result<Files> {
    read_named(folder, names(folder, root)?)
}

pub fn read_named(folder: &Path, names: Vec<String>) -> Result<Files> {
    let size = |name| Some(folder.join(name).metadata().ok()?.len());
    if names.iter().filter_map(size).sum::<u64>() > MAX_MIB << 20 {
        let cause = format!("this is more than the {MAX_MIB} MiB that one exercise may have");
        return Err(Error::in_file(folder, None, cause));
    }
    let read = |name: String| Ok((name.clone(), files::read(&folder.join(name))?));
    names.into_iter().map(read).collect()
}

/// Whether the path tells that this is an answer. A `solution.py` is as often the file to fill in.
pub fn is_answer(name: &str) -> bool {
    let is_named = |word: &str| SOLUTION_FOLDERS.contains(&&*word.to_lowercase());
    let mut folders = name.split('/').rev().skip(1);
    let is_other = Profile::of_file(name).is_none() || name.contains("examples/");
    !name.split('/').any(|own| own == "src")
        && (folders.any(is_named) || (is_other && is_named(stem(name))))
}

/// The text of a file that need not be there.
pub fn text(path: &Path) -> Option<String> {
    Some(text::decode_to_string(&files::read(path).ok()?))
}

/// `folder` and those above it, as far as `root`.
pub fn upwards<'a>(folder: &'a Path, root: &'a Path) -> impl Iterator<Item = &'a Path> + Clone {
    folder
        .ancestors()
        .take_while(move |own| own.starts_with(root))
}

/// The full path of a folder that the user has named.
pub fn open(folder: &Path) -> Result<PathBuf> {
    let full = folder.canonicalize().cannot("open", folder)?;
    if !full.is_dir() {
        return Err(Error::in_file(folder, None, "this is not a folder"));
    }
    Ok(full)
}
