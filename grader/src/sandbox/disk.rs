//! Bounds the files of one job, so that it cannot fill the disk under another.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::machine;
use crate::model::Limits;

/// No program nests folders so deep by design, and much deeper no path can name them.
const MAX_DEPTH: usize = 64;

/// What a job may add to its folder.
pub struct Allowance<'a> {
    folder: &'a Path,
    at_start: Contents,
    most: Contents,
    has_changed: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Contents {
    files: u64,
    bytes: u64,
}

impl<'a> Allowance<'a> {
    pub fn new(folder: &'a Path, limits: Limits) -> Self {
        let at_start = contents(folder, u64::MAX);
        let most = Contents {
            files: at_start.files.saturating_add(Limits::FILES),
            bytes: at_start.bytes.saturating_add(limits.disk_bytes()),
        };
        Self {
            folder,
            at_start,
            most,
            has_changed: false,
        }
    }

    /// Files that a `running` process has removed and keeps open count too.
    pub fn is_exceeded(&mut self, running: Option<u32>) -> bool {
        let mut now = contents(self.folder, self.most.files);
        let removed = running.map(|process| removed_files(process, self.folder));
        removed.into_iter().flatten().for_each(|size| now.add(size));
        self.has_changed |= now != self.at_start;
        now.files > self.most.files || now.bytes > self.most.bytes
    }

    /// Whether the job was seen to write, or the disk is close to full.
    pub fn may_have_run_short(&self) -> bool {
        #[cfg(unix)]
        if rustix::fs::statvfs(self.folder)
            .is_ok_and(|disk| disk.f_bavail < 256 || (disk.f_files > 0 && disk.f_favail < 16))
        {
            return true;
        }
        self.has_changed
    }

    pub fn is_full(&self) -> bool {
        !machine::can_write(self.folder, 1, 16 << 10)
    }
}

impl Contents {
    fn add(&mut self, size: u64) {
        self.files = self.files.saturating_add(1);
        self.bytes = self.bytes.saturating_add(size);
    }
}

/// Stops counting once there are more than `most_files`.
fn contents(folder: &Path, most_files: u64) -> Contents {
    let mut all = Contents::default();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        let Ok(about) = fs::symlink_metadata(entry.path()) else {
            continue;
        };
        all.add(if about.is_file() { about.len() } else { 0 });
        // A folder that we cannot list could be neither counted nor removed.
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            if about.is_dir() && about.permissions().mode() & 0o700 != 0o700 {
                let _ = fs::set_permissions(entry.path(), fs::Permissions::from_mode(0o700));
            }
        }
        if entry.depth() > MAX_DEPTH {
            all.files = u64::MAX;
        }
        if all.files > most_files {
            break;
        }
    }
    all
}

/// The sizes of the files on the disk of `folder` that only `process` keeps from being freed.
#[cfg(target_os = "linux")]
fn removed_files(process: u32, folder: &Path) -> Vec<u64> {
    use std::os::unix::fs::MetadataExt;
    let disk = fs::metadata(folder).map(|about| about.dev()).ok();
    let open = fs::read_dir(format!("/proc/{process}/fd")).into_iter();
    let files = open
        .flatten()
        .filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
    let removed = files.filter(|file| file.nlink() == 0 && Some(file.dev()) == disk);
    removed.map(|file| file.len()).collect()
}

#[cfg(not(target_os = "linux"))]
fn removed_files(_: u32, _: &Path) -> Vec<u64> {
    Vec::new()
}
