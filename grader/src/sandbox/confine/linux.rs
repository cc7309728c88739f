//! Isolates files with Landlock or, where root runs on a kernel without it, as another user.

use std::ffi::CStr;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, io};

use rustix::thread::{self, CapabilitySet, CapabilitySets, Gid, Uid};

use super::landlock::{self, Rules};
use super::renames;
use super::syscalls::{self, Filter};
use crate::util::error::{IoContext, Result};

/// A sanitizer finds its stack and its options here.
const ABOUT_ITSELF: [&CStr; 3] = [
    c"/proc/self/maps",
    c"/proc/self/environ",
    c"/proc/self/cmdline",
];

fn has_landlock() -> bool {
    landlock::version() > 0
}

/// Does `work` so that the processes which it starts can move files about in `scratch`.
pub fn with_renames<T: Send>(scratch: &Path, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if landlock::version() == 1 && syscalls::can_filter() {
        renames::serve(scratch, work).cannot("let code move its files in", scratch)?
    } else {
        work()
    }
}

pub fn landlock_hides(secrets: &[&Path], readable: &[PathBuf]) -> bool {
    let all = landlock::system()
        .map(Path::to_owned)
        .chain(readable.to_vec());
    let open: Vec<PathBuf> = all.filter_map(|path| path.canonicalize().ok()).collect();
    let is_open = |secret: &&Path| {
        let secret = secret.canonicalize().unwrap_or(secret.to_path_buf());
        open.iter().any(|path| secret.starts_with(path))
    };
    has_landlock() && !secrets.iter().any(is_open)
}

/// A user for one piece of work alone, if one is needed and it could use the `tools`.
pub fn other_user(tools: &[PathBuf]) -> Option<u32> {
    // Below 65,536, which is all that a container may have, and above where accounts begin.
    const FIRST: u32 = 61_184;
    static HANDED_OUT: AtomicU32 = AtomicU32::new(0);
    let is_needed = !has_landlock() && rustix::process::geteuid().is_root();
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

/// All that confines one process. Its methods run in the child, so they must not allocate.
pub struct Seal {
    user: Option<u32>,
    rules: Option<Rules>,
    filter: Option<Filter>,
    /// Whether it may read [`ABOUT_ITSELF`].
    sees_itself: bool,
}

impl Seal {
    /// Runs in the grader.
    pub fn new(
        readable: &[PathBuf],
        scratch: &Path,
        user: Option<u32>,
        filter: Option<Filter>,
        sees_itself: bool,
    ) -> io::Result<Self> {
        if let Some(user) = user {
            hand_over(scratch, user)?;
        }
        let rules = has_landlock().then(|| Rules::new(readable, scratch));
        Ok(Self {
            user,
            rules: rules.transpose()?,
            filter,
            sees_itself,
        })
    }

    /// By the raw calls: the C library's would try to change the grader's threads too.
    pub fn change_user(&self) -> io::Result<()> {
        if let Some(user) = self.user {
            // A user namespace may forbid this.
            let _ = thread::set_thread_groups(&[]);
            thread::set_thread_gid(Gid::from_raw(user))?;
            thread::set_thread_uid(Uid::from_raw(user))?;
        }
        Ok(())
    }

    pub fn close(&mut self) -> io::Result<()> {
        thread::set_no_new_privs(true)?;
        drop_capabilities()?;
        if let Some(rules) = &self.rules {
            for file in ABOUT_ITSELF.iter().filter(|_| self.sees_itself) {
                rules.allow_own(file);
            }
            rules.enforce()?;
        }
        self.filter.as_mut().map_or(Ok(()), Filter::install)
    }
}

/// Root keeps only its right to read, which Landlock bounds: the toolchain may be in another's home.
fn drop_capabilities() -> io::Result<()> {
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(thread::set_capabilities(None, sets)?)
}

fn hand_over(path: &Path, user: u32) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| hand_over(&entry?.path(), user))?;
    }
    lchown(path, Some(user), Some(user))
}
