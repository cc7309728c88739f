//! Bounds the files of one job, so that it cannot fill the disk under another.

use std::fs;
use std::path::{Path, PathBuf};

use super::{machine, os};
use crate::model::Limits;

/// Folders that are nested deeper count as too many files: no path could name much deeper ones.
const MAX_DEPTH: usize = 64;
/// The rights that we need to a folder, to count what is in it and to remove that.
const TO_COUNT: u32 = 0o500;
const TO_REMOVE: u32 = 0o700;

/// What a job may add to its folders.
pub struct Allowance<'a> {
    folders: &'a [PathBuf],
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
    pub fn new(folders: &'a [PathBuf], limits: Limits) -> Self {
        let at_start = contents(folders, TO_COUNT, u64::MAX);
        let most = Contents {
            files: at_start.files.saturating_add(Limits::FILES),
            bytes: at_start.bytes.saturating_add(limits.disk_bytes()),
        };
        Self {
            folders,
            at_start,
            most,
            has_changed: false,
        }
    }

    /// `removed` are the sizes of the files that the running job has removed and holds open.
    pub fn is_exceeded(&mut self, removed: &[u64]) -> bool {
        let mut now = contents(self.folders, TO_COUNT, self.most.files);
        for &size in removed {
            now.add(size);
        }
        self.is_over(now)
    }

    /// The same for a job that has ended. Its folders can be removed afterwards.
    pub fn was_exceeded(&mut self) -> bool {
        self.is_over(contents(self.folders, TO_REMOVE, u64::MAX))
    }

    fn is_over(&mut self, now: Contents) -> bool {
        self.has_changed |= now != self.at_start;
        now.files > self.most.files || now.bytes > self.most.bytes
    }

    /// Whether the job was seen to write, or the disk is close to full.
    pub fn may_have_run_short(&self) -> bool {
        self.has_changed || self.folders.iter().any(|own| os::is_nearly_full(own))
    }

    pub fn is_full(&self) -> bool {
        let first = self.folders.first();
        first.is_some_and(|folder| !machine::can_write(folder, 1, 16 << 10))
    }
}

impl Contents {
    fn add(&mut self, size: u64) {
        self.files = self.files.saturating_add(1);
        self.bytes = self.bytes.saturating_add(size);
    }
}

/// Takes back the `rights` to each folder that the job has locked, and stops counting once there
/// are more than `most_files`.
fn contents(folders: &[PathBuf], rights: u32, most_files: u64) -> Contents {
    let mut all = Contents::default();
    let mut waiting: Vec<_> = folders.iter().map(|top| (top.clone(), 0)).collect();
    while let Some((folder, depth)) = waiting.pop() {
        for (path, about) in entries(&folder) {
            all.add(if about.is_file() { about.len() } else { 0 });
            if all.files > most_files {
                return all;
            } else if depth == MAX_DEPTH {
                all.files = u64::MAX;
            } else if about.is_dir() {
                os::unlock(&path, &about, rights, folders);
                waiting.push((path, depth + 1));
            }
        }
    }
    all
}

/// Links are not followed.
fn entries(folder: &Path) -> impl Iterator<Item = (PathBuf, fs::Metadata)> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
}
