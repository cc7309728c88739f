//! Isolates files with Landlock or, where root runs on a kernel without it, as another user.

#![expect(
    unsafe_code,
    reason = "the landlock crate allocates, as a child must not"
)]

use std::ffi::CStr;
use std::os::fd::{AsRawFd, IntoRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, io, ptr};

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr};
use landlock::{RulesetError, Scope, path_beneath_rules};
use rustix::fs::{Mode, OFlags};
use rustix::thread::{self, CapabilitySet, CapabilitySets, Gid, Uid};

use super::renames;
use super::syscalls::{self, Filter};
use crate::util::error::{IoContext, Result};

/// Programs and libraries. Not all of /usr: containers keep projects in /usr/src.
const SYSTEM: [&str; 17] = [
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
];

/// A sanitizer finds its stack and its options here.
const ABOUT_ITSELF: [&CStr; 3] = [
    c"/proc/self/maps",
    c"/proc/self/environ",
    c"/proc/self/cmdline",
];

/// Below 1 where the kernel lacks Landlock.
static LANDLOCK_VERSION: LazyLock<libc::c_long> = LazyLock::new(|| {
    const ASK_VERSION: usize = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<u8>(),
            0_usize,
            ASK_VERSION,
        )
    }
});

fn has_landlock() -> bool {
    *LANDLOCK_VERSION > 0
}

/// Does `work` so that the processes which it starts can move files about in `scratch`.
pub fn with_renames<T: Send>(scratch: &Path, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if *LANDLOCK_VERSION == 1 && syscalls::can_filter() {
        renames::serve(scratch, work).cannot("let code move its files in", scratch)?
    } else {
        work()
    }
}

pub fn landlock_hides(secrets: &[&Path], readable: &[PathBuf]) -> bool {
    let open = SYSTEM
        .iter()
        .map(Path::new)
        .chain(readable.iter().map(PathBuf::as_path));
    let open: Vec<PathBuf> = open.filter_map(|path| path.canonicalize().ok()).collect();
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
    rules: Option<OwnedFd>,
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
        let mut rules = None;
        if has_landlock() {
            let own = readable.iter().map(PathBuf::as_path);
            let readable: Vec<_> = SYSTEM.iter().map(Path::new).chain(own).collect();
            let made = ruleset(&readable, &[scratch, Path::new("/dev/null")]);
            rules = Some(
                made.map_err(io::Error::other)?
                    .ok_or(io::ErrorKind::Unsupported)?,
            );
        }
        Ok(Self {
            user,
            rules,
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
            if self.sees_itself {
                for file in ABOUT_ITSELF {
                    allow_own(rules, file);
                }
            }
            // SAFETY: the call takes a descriptor, which `rules` keeps open, and no memory.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } != 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        self.filter.as_mut().map_or(Ok(()), Filter::install)
    }
}

/// Lets the child read a `file` of its own in /proc, which is not there until the child is.
fn allow_own(rules: &OwnedFd, file: &CStr) {
    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathBeneath(u64, i32);
    const PATH_BENEATH: usize = 1;
    if let Ok(file) = rustix::fs::open(file, OFlags::PATH, Mode::empty()) {
        // Left open: /proc makes a file anew once nobody holds it, and the rule would miss that one.
        let rule = PathBeneath(AccessFs::ReadFile as u64, file.into_raw_fd());
        let add = libc::SYS_landlock_add_rule;
        // SAFETY: the kernel only reads the rule, which outlives the call.
        unsafe { libc::syscall(add, rules.as_raw_fd(), PATH_BENEATH, &raw const rule, 0) };
    }
}

/// None where the kernel lacks Landlock. Older kernels enforce as much of it as they know.
fn ruleset(readable: &[&Path], writable: &[&Path]) -> Result<Option<OwnedFd>, RulesetError> {
    let abi = ABI::V6;
    let rules = Ruleset::default()
        .handle_access(AccessFs::from_all(abi))?
        .handle_access(AccessNet::from_all(abi))?
        .scope(Scope::from_all(abi))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(abi)))?;
    Ok(rules.into())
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
