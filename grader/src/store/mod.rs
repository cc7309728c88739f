//! Keeps what is built from the course's own files. Nothing of a student's is ever kept here.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;
use crate::util::parallel::Lazy;

/// The folder named by `kind` and `key`. The first to ask for it fills it, while others wait.
pub fn entry(kind: &str, key: Digest, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let key = key.with(env!("CARGO_PKG_VERSION")).finish();
    let path = root()?.join(format!("{kind}-{key}"));
    if path.is_dir() {
        return Ok(path);
    }
    // The lock only saves work, so a file system without locks may do without.
    let lock_path = path.with_extension("lock");
    let _lock = fs::File::create(&lock_path).inspect(|file| drop(file.lock()));
    if !path.is_dir() {
        let draft = files::scratch_in(root()?)?;
        fill(draft.path())?;
        let moved = fs::rename(draft.path(), &path);
        if !path.is_dir() {
            moved.cannot("create", &path)?;
        }
    }
    let _ = fs::remove_file(lock_path);
    Ok(path)
}

/// The first of the usual places in which we can have a folder to ourselves.
pub fn root() -> Result<&'static Path> {
    static ROOT: Lazy<PathBuf> = Lazy::new();
    let variable = |name| {
        env::var_os(name)
            .filter(|v| !v.is_empty())
            .map(PathBuf::from)
    };
    let find = || {
        if let Some(chosen) = variable("GRADER_CACHE") {
            return claim(&chosen.join("sudoku-grader")).cannot("keep the cache in", &chosen);
        }
        let home = env::home_dir().map(|home| home.join(".cache"));
        let places = [variable("XDG_CACHE_HOME"), variable("LOCALAPPDATA"), home];
        let mut places = places.into_iter().flatten().chain([env::temp_dir()]);
        let found = places.find_map(|place| claim(&place.join("sudoku-grader")).ok());
        found.ok_or_else(|| Error::new("no folder for the cache; name one in GRADER_CACHE"))
    };
    ROOT.get(find).map(PathBuf::as_path)
}

/// Creates `folder` if need be, and closes it to others: it holds references and their answers.
fn claim(folder: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, PermissionsExt};
        if fs::symlink_metadata(folder)?.uid() != rustix::process::geteuid().as_raw() {
            return Err(std::io::Error::other("it belongs to another user"));
        }
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    std::path::absolute(folder)
}
