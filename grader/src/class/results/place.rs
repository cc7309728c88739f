//! Where grades and students' code may be kept: in a folder that nobody else can read.

use std::path::{self, Component, Path, PathBuf};

use crate::course::layout::{COURSE_FILE, FOLDERS};
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

/// Creates `path` if need be, and closes it to other users.
pub fn create(path: &Path) -> Result<()> {
    let absolute = path::absolute(path).cannot("create", path)?;
    let existing = absolute.ancestors().find_map(|own| own.canonicalize().ok());
    let is_courses = |folder: &Path| {
        FOLDERS.iter().any(|name| folder.ends_with(name))
            && folder.with_file_name(COURSE_FILE).is_file()
    };
    if is_courses(&absolute) || existing.is_some_and(|own| own.ancestors().any(is_courses)) {
        let cause = "this is among the course's own files, which are copied and handed out; \
            give --out a folder elsewhere";
        return Err(Error::in_file(path, None, cause));
    }
    #[cfg(unix)]
    let is_new = !path.exists();
    files::create_folder(path)?;
    #[cfg(unix)]
    close(path, is_new)?;
    Ok(())
}

#[cfg(unix)]
fn close(path: &Path, is_new: bool) -> Result<()> {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};

    const STICKY: u32 = 0o1000;
    /// What `chmod g+ws` sets.
    const FOR_STAFF: u32 = 0o2020;

    let mode = fs::metadata(path).cannot("read", path)?.mode();
    if mode & STICKY != 0 {
        let cause = "this folder is shared with other users; give --out a folder of its own";
        return Err(Error::in_file(path, None, cause));
    }
    // A group may hold the students too, and a new folder only inherits these bits.
    let is_for_staff = !is_new && mode & FOR_STAFF == FOR_STAFF;
    let others = if is_for_staff { 0o007 } else { 0o077 };
    if mode & others == 0 {
        return Ok(());
    }
    let closed = Permissions::from_mode(mode & !others);
    fs::set_permissions(path, closed).cannot("keep other users out of", path)
}

/// The path from the folder `from` to `to`, which holds when the two are moved together.
pub fn relative(from: &Path, to: &Path) -> Option<PathBuf> {
    let (from, to) = (from.canonicalize().ok()?, to.canonicalize().ok()?);
    let both = from.components().zip(to.components());
    let shared = both.take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    Some(up.chain(to.components().skip(shared)).collect())
}
