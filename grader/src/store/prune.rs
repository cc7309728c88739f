//! Keeps a store from growing without end.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_DAYS_UNUSED: u32 = 30;
const MAX_BYTES: u64 = 1 << 30;
/// Its time tells when the store was last pruned.
const STAMP: &str = "pruned";

/// An entry counts as used when its newest file was last changed.
pub fn mark_used(file: &Path) {
    if age(file).is_some_and(|age| age > DAY) {
        let file = fs::File::options().write(true).open(file);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }
}

pub fn daily(root: &Path) {
    let stamp = root.join(STAMP);
    if age(&stamp).is_none_or(|age| age > DAY) && fs::write(stamp, "").is_ok() {
        prune(root, MAX_BYTES);
    }
}

/// Removes what has long been unused and then, while the store is too large, the oldest entries.
fn prune(root: &Path, max_bytes: u64) {
    let mut entries = Vec::new();
    for entry in fs::read_dir(root).into_iter().flatten().flatten() {
        let (mut unused, mut bytes) = (Duration::MAX, 0);
        for part in WalkDir::new(entry.path()).into_iter().flatten() {
            unused = unused.min(age(part.path()).unwrap_or_default());
            bytes += part.metadata().map_or(0, |about| about.len());
        }
        entries.push((Reverse(unused), bytes, entry.path()));
    }
    entries.sort();
    let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
    for (Reverse(unused), bytes, path) in entries {
        // Use is marked once a day, so another grader may be running what is younger than two.
        if unused > DAY * MAX_DAYS_UNUSED || (total > max_bytes && unused > DAY * 2) {
            log::debug!("pruning {}", path.display());
            let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            total -= bytes;
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::files;

    #[test]
    fn old_entries_go_first_and_those_in_use_stay() {
        let root = files::scratch().unwrap();
        for days in [0, 3, 5, 31, 40] {
            let file = fs::File::create(root.path().join(days.to_string())).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::now() - DAY * days).unwrap();
        }
        mark_used(&root.path().join("40"));
        for (max_bytes, left) in [(999, "0 3 40 5"), (300, "0 3 40"), (0, "0 40")] {
            prune(root.path(), max_bytes);
            assert_eq!(files::list(root.path()).unwrap().join(" "), left);
        }
    }
}
