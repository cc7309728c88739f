//! File operations whose errors name the path.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;
use walkdir::{DirEntry, WalkDir};

pub use super::error::shown;
use crate::util::error::{IoContext, Result};

/// Files in memory, by relative path with `/`.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).cannot("read", path)
}

/// Writes a file, and the folders above it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    create_folder(folder_of(path))?;
    fs::write(path, contents).cannot("write", path)
}

/// Like [`write`], but a reader sees the old contents or the new, even if we are killed.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let folder = folder_of(path);
    create_folder(folder)?;
    // Opened as any other file is: a temporary file's own mode would hide it from other users.
    let mut file = tempfile::Builder::new()
        .make_in(folder, |path| fs::File::create_new(path))
        .cannot("write", path)?;
    file.write_all(contents.as_ref()).cannot("write", path)?;
    let mut draft = file.into_temp_path();
    rename(&draft, path).cannot("write", path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Windows refuses a rename while a virus scanner or an indexer has either file open, so there it
/// is tried for some seconds.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && matches!(
                error.raw_os_error(),
                Some(ACCESS_DENIED | SHARING_VIOLATION)
            )
    };
    for tries in 0..9 {
        match fs::rename(from, to) {
            Err(error) if is_held(&error) => thread::sleep(Duration::from_millis(10 << tries)),
            other => return other,
        }
    }
    fs::rename(from, to)
}

pub fn write_all(folder: &Path, files: &Files) -> Result<()> {
    files
        .iter()
        .try_for_each(|(name, bytes)| write(&folder.join(name), bytes))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).cannot("create", path)
}

/// The names in a folder, sorted, without those that start with a dot.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).cannot("read", folder)? {
        let name = entry.cannot("read", folder)?.file_name();
        names.push(name.to_string_lossy().into_owned());
    }
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}

/// A folder that only we can enter, removed when it is dropped.
pub fn scratch() -> Result<TempDir> {
    scratch_in(&env::temp_dir())
}

pub fn scratch_in(parent: &Path) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("grader-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
        .tempdir_in(parent)
        .cannot("make a folder in", parent)
}

/// The file that the shell would run for `program`.
pub fn find_program(program: &str) -> Option<PathBuf> {
    which::which(program).ok()
}

/// Every `program` on the PATH, in order.
pub fn find_programs(program: &str) -> Vec<PathBuf> {
    which::which_all(program).into_iter().flatten().collect()
}

/// Every file in `folder` and below, each name starting with `prefix`. Dot-files are left out.
pub fn read_all(folder: &Path, prefix: &str) -> Result<Files> {
    let is_plain = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut all = Files::new();
    for entry in walk.into_iter().filter_entry(is_plain) {
        let entry = entry.map_err(io::Error::from).cannot("read", folder)?;
        if !entry.file_type().is_dir() {
            let name = name_in(folder, entry.path());
            all.insert(format!("{prefix}{name}"), read(entry.path())?);
        }
    }
    Ok(all)
}

/// The path from `folder` to `path`, with `/` on every system.
pub fn name_in(folder: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn folder_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}
