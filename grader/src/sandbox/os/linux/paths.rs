//! The system calls that name files: what each does, and which of its arguments are the names.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use libc::c_long;

use super::ptrace::{Call, Tracee};

/// The position of an argument.
type At = u8;

/// What a call does. An `Option` is the position of its flags.
#[derive(Clone, Copy)]
pub enum Action {
    /// Asks about a file without opening it, which Landlock always allows.
    Look(Option<At>),
    /// Without flags it is `creat`.
    Open(Option<At>),
    Execute,
    /// Makes or removes a name.
    Change,
    /// Makes a named pipe. A build may not, since the grader reads the files that it leaves.
    MakeNode,
    Rename(Option<At>),
    Link,
    /// Landlock does not cover this and the rest, which hold the position of the new value.
    SetOwner,
    SetMode(At),
    SetTimes(At),
    SetLength(At),
}

/// The arguments that name one file.
#[derive(Clone, Copy)]
pub struct Name {
    /// A descriptor from which a relative path starts, in place of the working folder.
    start: Option<At>,
    /// None if the descriptor itself is meant.
    pub path: Option<At>,
}

/// On Arm it is the C library's `rename`, but the libc crate lacks the name.
const RENAMEAT: c_long = if cfg!(target_arch = "x86_64") {
    264
} else {
    38
};

/// Each call that names a file.
pub fn all() -> impl Iterator<Item = (c_long, Action)> {
    (0..512).filter_map(|number| Some((number, describe(number)?.0)))
}

pub fn describe(number: c_long) -> Option<(Action, Vec<Name>)> {
    use Action::{Change, Execute, Link, Look, MakeNode, Open, Rename};
    use Action::{SetLength, SetMode, SetOwner, SetTimes};
    let name = |start, path| Name { start, path };
    let plain = |path| name(None, Some(path));
    let from = |start| name(Some(start), Some(start + 1));
    Some(match number {
        libc::SYS_openat => (Open(Some(2)), vec![from(0)]),
        libc::SYS_newfstatat => (Look(Some(3)), vec![from(0)]),
        libc::SYS_statx => (Look(Some(2)), vec![from(0)]),
        libc::SYS_faccessat | libc::SYS_faccessat2 | libc::SYS_readlinkat => {
            (Look(None), vec![from(0)])
        }
        libc::SYS_chdir | libc::SYS_statfs => (Look(None), vec![plain(0)]),
        libc::SYS_execve => (Execute, vec![plain(0)]),
        libc::SYS_execveat => (Execute, vec![from(0)]),
        libc::SYS_mkdirat | libc::SYS_unlinkat => (Change, vec![from(0)]),
        libc::SYS_symlinkat => (Change, vec![from(1)]),
        libc::SYS_mknodat => (MakeNode, vec![from(0)]),
        RENAMEAT => (Rename(None), vec![from(0), from(2)]),
        libc::SYS_renameat2 => (Rename(Some(4)), vec![from(0), from(2)]),
        libc::SYS_linkat => (Link, vec![from(0), from(2)]),
        libc::SYS_fchmod => (SetMode(1), vec![name(Some(0), None)]),
        libc::SYS_fchmodat => (SetMode(2), vec![from(0)]),
        libc::SYS_fchown => (SetOwner, vec![name(Some(0), None)]),
        libc::SYS_fchownat => (SetOwner, vec![from(0)]),
        libc::SYS_utimensat => (SetTimes(2), vec![from(0)]),
        libc::SYS_truncate => (SetLength(1), vec![plain(0)]),
        // Newer architectures do without these.
        #[cfg(target_arch = "x86_64")]
        older => match older {
            libc::SYS_open => (Open(Some(1)), vec![plain(0)]),
            libc::SYS_creat => (Open(None), vec![plain(0)]),
            libc::SYS_stat | libc::SYS_lstat | libc::SYS_access | libc::SYS_readlink => {
                (Look(None), vec![plain(0)])
            }
            libc::SYS_mkdir | libc::SYS_rmdir | libc::SYS_unlink => (Change, vec![plain(0)]),
            libc::SYS_symlink => (Change, vec![plain(1)]),
            libc::SYS_mknod => (MakeNode, vec![plain(0)]),
            libc::SYS_rename => (Rename(None), vec![plain(0), plain(1)]),
            libc::SYS_link => (Link, vec![plain(0), plain(1)]),
            libc::SYS_chmod => (SetMode(1), vec![plain(0)]),
            libc::SYS_chown | libc::SYS_lchown => (SetOwner, vec![plain(0)]),
            _ => return None,
        },
        #[cfg(not(target_arch = "x86_64"))]
        _ => return None,
    })
}

impl Name {
    /// The path as the program gave it. It is empty if there is none, or if it cannot be read.
    pub fn read(self, tracee: Tracee, call: &Call) -> PathBuf {
        let address = self.path.map_or(0, |at| call.arguments[usize::from(at)]);
        text(
            tracee
                .bytes(address)
                .take(libc::PATH_MAX.unsigned_abs() as usize),
        )
    }

    /// A path by which the grader reaches what `path` means to the tracee.
    pub fn seen_by(self, tracee: Tracee, call: &Call, path: &Path) -> PathBuf {
        seen_by(tracee, self.start.map(|at| call.int(at)), path)
    }
}

/// The path in `bytes`, up to the zero that ends it.
pub fn text(bytes: impl Iterator<Item = u8>) -> PathBuf {
    OsString::from_vec(bytes.take_while(|&byte| byte != 0).collect()).into()
}

/// A path by which the grader reaches what `path` means to `tracee`, from the descriptor `start`.
pub fn seen_by(tracee: Tracee, start: Option<i32>, path: &Path) -> PathBuf {
    let own = PathBuf::from(format!("/proc/{}", tracee.0));
    if let Ok(rest) = path.strip_prefix("/proc/self") {
        return own.join(rest);
    }
    let start = match start {
        None | Some(libc::AT_FDCWD) => own.join("cwd"),
        Some(descriptor) => own.join(format!("fd/{descriptor}")),
    };
    if path.as_os_str().is_empty() {
        start
    } else {
        start.join(path)
    }
}
