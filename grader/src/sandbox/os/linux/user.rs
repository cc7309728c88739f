//! Where root runs on a kernel without Landlock, isolates files by running work as another user.

use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, io};

use rustix::thread::{self, CapabilitySet, CapabilitySets, Gid, Uid};
use walkdir::WalkDir;

use super::landlock;

/// A user for one piece of work alone, if one is needed and it could use the `tools`.
pub fn other_user(tools: &[PathBuf]) -> Option<u32> {
    // Below 65,536, which is all that a container may have, and above where accounts begin.
    const FIRST: u32 = 61_184;
    static HANDED_OUT: AtomicU32 = AtomicU32::new(0);
    let is_needed = !landlock::is_available() && rustix::process::geteuid().is_root();
    let would_work = || {
        tools
            .iter()
            .chain([&env::temp_dir()])
            .all(|path| anyone_reaches(path))
    };
    (is_needed && would_work()).then(|| {
        let turn = HANDED_OUT.fetch_add(1, Ordering::Relaxed);
        FIRST + std::process::id().wrapping_mul(64).wrapping_add(turn) % 4096
    })
}

/// Whether a user with no rights of their own can get to `path`, and into it if it is a folder.
pub fn anyone_reaches(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let mut steps = path.ancestors().filter_map(|step| step.metadata().ok());
    steps.all(|step| step.mode() & if step.is_dir() { 0o001 } else { 0o004 } != 0)
}

pub fn hand_over(folder: &Path, user: u32) -> io::Result<()> {
    let mut entries = WalkDir::new(folder).into_iter();
    entries.try_for_each(|entry| lchown(entry?.path(), Some(user), Some(user)))
}

/// Becomes `user`, if there is one, and gives up root's privileges. It does not allocate.
pub fn drop_privileges(user: Option<u32>) -> io::Result<()> {
    if let Some(user) = user {
        // A user namespace may forbid this.
        let _ = thread::set_thread_groups(&[]);
        thread::set_thread_gid(Gid::from_raw(user))?;
        thread::set_thread_uid(Uid::from_raw(user))?;
    }
    thread::set_no_new_privs(true)?;
    // Root keeps its right to read, which Landlock bounds: the toolchain may be in another's home.
    let held = thread::capabilities(None)?.permitted;
    let kept = held & CapabilitySet::DAC_READ_SEARCH;
    // If `exec` could give any of the rest back, the kernel would make addresses random again.
    let dropped = (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit));
    for one in dropped.filter(|&one| (held - kept).contains(one)) {
        let _ = thread::remove_capability_from_bounding_set(one);
    }
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(thread::set_capabilities(None, sets)?)
}
