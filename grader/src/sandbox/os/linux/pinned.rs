//! Lets the grader act on a file for a job, without being led outside the job's folders.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Result;

/// A file in a job's folders. It is held open, so it stays the same file whatever the job does to
/// its names and links meanwhile.
pub struct Pinned {
    file: OwnedFd,
    /// Whether it is one of those folders itself.
    pub is_top: bool,
}

impl Pinned {
    /// None if `path` leads outside `folders`. A link at its end is followed if it `follows`.
    pub fn open(path: &Path, follows: bool, folders: &[PathBuf]) -> Result<Option<Self>> {
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        flags.set(OFlags::NOFOLLOW, !follows);
        let file = rustix::fs::open(path, flags, Mode::empty())?;
        let real = path_of(&file).read_link().unwrap_or_default();
        let mut folders = folders.iter().filter_map(|own| own.canonicalize().ok());
        let top = folders.find(|own| real.starts_with(own));
        Ok(top.map(|top| Self {
            file,
            is_top: top == real,
        }))
    }

    /// The folder that has `path` in it, if that is in `folders`.
    pub fn parent(path: &Path, folders: &[PathBuf]) -> Option<Self> {
        Self::open(path.parent()?, true, folders).ok()?
    }

    /// A path that leads to this very file, for as long as `self` lives.
    pub fn path(&self) -> PathBuf {
        path_of(&self.file)
    }
}

impl AsFd for Pinned {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

pub fn path_of(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
