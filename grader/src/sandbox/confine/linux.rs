//! Isolates files with Landlock or, where root runs on a kernel without it, as another user.

#![expect(unsafe_code, reason = "std has no safe hook between fork and exec")]

use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, io};

use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr};
use landlock::{RulesetError, Scope, path_beneath_rules};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::syscalls;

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

static HAS_LANDLOCK: LazyLock<bool> = LazyLock::new(|| matches!(ruleset(&[], &[]), Ok(Some(_))));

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
    *HAS_LANDLOCK && !secrets.iter().any(is_open)
}

/// A user for one piece of work alone, if one is needed and it could use the `tools`.
pub fn other_user(tools: &[PathBuf]) -> Option<u32> {
    // Below 65,536, which is all that a container may have, and above where accounts begin.
    const FIRST: u32 = 61_184;
    static HANDED_OUT: AtomicU32 = AtomicU32::new(0);
    let is_needed = !*HAS_LANDLOCK && rustix::process::geteuid().is_root();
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

pub fn confine(
    command: &mut Command,
    readable: &[PathBuf],
    scratch: &Path,
    user: Option<u32>,
    may_fork: bool,
) -> io::Result<()> {
    if let Some(user) = user {
        hand_over(scratch, user)?;
        command.uid(user).gid(user);
    }
    let readable = SYSTEM
        .iter()
        .map(Path::new)
        .chain(readable.iter().map(PathBuf::as_path));
    let writable = [scratch, Path::new("/dev/null")];
    let rules = if *HAS_LANDLOCK {
        ruleset(&readable.collect::<Vec<_>>(), &writable).map_err(io::Error::other)?
    } else {
        None
    };
    let mut filter = syscalls::Filter::new(may_fork);
    let before_exec = move || {
        rustix::thread::set_no_new_privs(true)?;
        drop_capabilities()?;
        if let Some(rules) = &rules {
            // SAFETY: the call takes a descriptor, which `rules` keeps open, and no memory.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) } != 0
            {
                return Err(io::Error::last_os_error());
            }
        }
        filter.as_mut().map_or(Ok(()), syscalls::Filter::install)
    };
    // SAFETY: the hook makes system calls only; it neither allocates nor locks.
    unsafe { command.pre_exec(before_exec) };
    Ok(())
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
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

fn hand_over(path: &Path, user: u32) -> io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| hand_over(&entry?.path(), user))?;
    }
    lchown(path, Some(user), Some(user))
}
