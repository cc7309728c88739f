//! Landlock's first version, in Linux 5.13 to 5.18, refuses to move a file to another folder, which
//! rustc does for each library. There the kernel hands each `rename` to the grader, which makes it
//! if both ends are in the job's own folder, and else leaves it to Landlock.

#![expect(unsafe_code, reason = "no library listens to a seccomp filter")]

use std::ffi::{CStr, OsStr, OsString};
use std::fs::File;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{io, mem, panic, thread};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, RenameFlags, ResolveFlags};

use super::bpf::{self, Rule};
use super::syscalls::RENAMEAT;

const CALLS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    libc::SYS_rename,
    RENAMEAT,
    libc::SYS_renameat2,
];

/// Does `work` on a thread of its own, and makes the renames of the processes that it starts.
pub fn serve<T: Send>(scratch: &Path, work: impl FnOnce() -> T + Send) -> io::Result<T> {
    let scratch = scratch.canonicalize()?;
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _ = sender.send(listen()?);
            Ok(work())
        })?;
        if let Ok(listener) = receiver.recv() {
            // The listener hangs up when the worker has ended, unless an orphan outlasts it.
            let patience = Timespec {
                tv_sec: 0,
                tv_nsec: 50_000_000,
            };
            while !worker.is_finished() {
                let mut waiting = [PollFd::new(&listener, PollFlags::IN)];
                let _ = poll(&mut waiting, Some(&patience));
                if waiting[0].revents().contains(PollFlags::IN) {
                    answer(&listener, &scratch);
                }
            }
        }
        worker
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

fn listen() -> io::Result<OwnedFd> {
    let hand_over = |&call| Rule::new(call, libc::SECCOMP_RET_USER_NOTIF);
    let rules: Vec<Rule> = CALLS.iter().map(hand_over).collect();
    let filter = bpf::compile(&rules, &[], bpf::ALLOW);
    let listener = bpf::install(&filter, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    let listener = listener.try_into().map_err(io::Error::other)?;
    // SAFETY: with that flag, the result is a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

/// Either `ioctl` fails only if the caller has died meanwhile.
fn answer(listener: &OwnedFd, scratch: &Path) {
    let listener = listener.as_raw_fd();
    // SAFETY: both are plain integers, for which zero is a value.
    let (mut call, mut reply): (seccomp_notif, seccomp_notif_resp) = unsafe { mem::zeroed() };
    // SAFETY: the request fills a `seccomp_notif`.
    if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) } != 0 {
        return;
    }
    reply.id = call.id;
    match rename(&call, scratch) {
        Some(result) => reply.error = result.err().map_or(0, |error| -error.raw_os_error()),
        None => {
            reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE
                .try_into()
                .unwrap_or(0);
        }
    }
    // SAFETY: the request reads a `seccomp_notif_resp`.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut reply) };
}

/// None unless both ends are in `scratch`.
#[expect(
    clippy::cast_possible_truncation,
    reason = "these arguments have 32 bits"
)]
fn rename(call: &seccomp_notif, scratch: &Path) -> Option<rustix::io::Result<()>> {
    let [a, b, c, d, flags, _] = call.data.args;
    let (ends, flags) = match c_long::from(call.data.nr) {
        libc::SYS_renameat2 => ([(a as i32, b), (c as i32, d)], flags as u32),
        RENAMEAT => ([(a as i32, b), (c as i32, d)], 0),
        _ => ([(libc::AT_FDCWD, a), (libc::AT_FDCWD, b)], 0),
    };
    let flags = RenameFlags::from_bits(flags).filter(|all| !all.contains(RenameFlags::WHITEOUT))?;
    let [from, to] = ends.map(|(start, name)| inside(scratch, &path(call.pid, start, name)?));
    let ((from, old), (to, new)) = from.zip(to)?;
    log::debug!(
        "renaming for the job: {} to {}",
        old.display(),
        new.display()
    );
    Some(rustix::fs::renameat_with(from, old, to, new, flags))
}

/// The path that `thread` means by the string at `address`, seen from the descriptor `start`.
fn path(thread: u32, start: i32, address: u64) -> Option<PathBuf> {
    let mut bytes = [0; 4096];
    let memory = File::open(format!("/proc/{thread}/mem")).ok()?;
    let length = memory.read_at(&mut bytes, address).ok()?;
    let name = CStr::from_bytes_until_nul(&bytes[..length]).ok()?;
    let start = match start {
        libc::AT_FDCWD => format!("/proc/{thread}/cwd"),
        folder => format!("/proc/{thread}/fd/{folder}"),
    };
    Some(Path::new(&start).join(OsStr::from_bytes(name.to_bytes())))
}

/// The folder of `path` and its name there. The kernel sees to it that the folder is in `scratch`,
/// whatever the job does to its links meanwhile.
fn inside(scratch: &Path, path: &Path) -> Option<(OwnedFd, OsString)> {
    let folder = path.parent()?.canonicalize().ok()?;
    let below = Path::new(".").join(folder.strip_prefix(scratch).ok()?);
    let (root, how) = (File::open(scratch).ok()?, OFlags::PATH | OFlags::CLOEXEC);
    let only = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
    let folder = rustix::fs::openat2(root, below, how, Mode::empty(), only).ok()?;
    Some((folder, path.file_name()?.to_owned()))
}
