//! Gives a run a /tmp of its own, and does for a job what Landlock cannot judge.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use ::landlock::ABI;
use rustix::fs::{self as sys, AtFlags, CWD, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::{Errno, Result};

use super::super::landlock;
use super::super::paths::{Action, Name};
use super::super::pinned::Pinned;
use super::super::ptrace::{Call, Tracee};
use super::{Answer, Policy, substitute};

/// Programs use these whatever `TMPDIR` says: for `tmpfile`, semaphores and shared memory.
const TEMPORARY: [&str; 3] = ["/tmp", "/var/tmp", "/dev/shm"];
/// Runtimes read settings and facts about the machine from these, and do without.
const PROBED: [&str; 6] = ["/etc/", "/proc/", "/run/", "/sys/", "/usr/", "/var/"];
/// They look for these anywhere: the loader for libraries, and Python for a virtual environment.
const PROBED_NAMES: [&str; 2] = [".so", "/pyvenv.cfg"];
/// They also try to write to these: a shell, a JVM, and Python for its compiled modules.
const PROBED_FOR_WRITING: [&str; 4] = ["/dev/tty", "/proc/self/", "/hsperfdata_", "/__pycache__"];

/// What a call is about to do to a file.
pub struct Access {
    verb: &'static str,
    /// As the program gave it.
    path: PathBuf,
    /// As the grader reaches it.
    seen: PathBuf,
}

impl Access {
    pub(super) fn new(verb: &'static str, path: PathBuf, seen: PathBuf) -> Self {
        Self { verb, path, seen }
    }

    fn is_probe(&self) -> bool {
        let path = self.path.to_string_lossy();
        let is_read = matches!(self.verb, "read" | "connect to");
        // Of other processes, runtimes read only the `stat` of a child.
        let process = path
            .strip_prefix("/proc/")
            .filter(|rest| !rest.ends_with("/stat"));
        let is_numbered = process.is_some_and(|rest| rest.starts_with(char::is_numeric));
        let is_in_system = !is_numbered && PROBED.iter().any(|top| path.starts_with(top));
        let unversioned = path.trim_end_matches(|c: char| c == '.' || c.is_numeric());
        let is_sought = PROBED_NAMES.iter().any(|end| unversioned.ends_with(end));
        (is_read && (is_in_system || is_sought))
            || PROBED_FOR_WRITING.iter().any(|part| path.contains(part))
    }
}

impl Policy {
    pub(super) fn file_call(
        &mut self,
        tracee: Tracee,
        asked: &Call,
        action: Action,
        names: &[Name],
    ) -> Answer {
        let (mut call, verb) = (asked.clone(), verb(asked, action));
        let access = |name: &Name| {
            let path = name.read(tracee, asked);
            let own = self.in_own_temporary(&path);
            if let Some((own, argument)) = own.as_ref().zip(name.path) {
                substitute(tracee, &mut call, argument, own.as_os_str().as_bytes());
            }
            let seen = name.seen_by(tracee, asked, own.as_ref().unwrap_or(&path));
            Access::new(verb, path, seen)
        };
        let mut files: Vec<Access> = names.iter().map(access).collect();
        let done = |outcome: Result<()>| Answer::Return(outcome.map(|()| 0));
        match action {
            Action::Look(_) if call.arguments == asked.arguments => return Answer::Allow,
            Action::Open(flags) => {
                let flags = flags.map_or(libc::O_WRONLY, |at| call.int(at));
                if let Some(answer) = self.open(&call, flags, &files[0]) {
                    return answer;
                }
            }
            Action::MakeNode if self.is_build => return done(Err(Errno::NOSYS)),
            Action::Rename(_) | Action::Link if landlock::version() == ABI::V1 => {
                if let Some(outcome) = self.move_within(&call, action, &files) {
                    return done(outcome);
                }
            }
            // Another user can do these only to files of its own.
            Action::SetMode(_) | Action::SetOwner | Action::SetTimes(_) | Action::SetLength(_)
                if self.confinement.user.is_none() =>
            {
                return done(self.set(tracee, &call, action, &files[0]));
            }
            _ => {}
        }
        // Of two files, the one to name in a refusal is the one that is not the job's own.
        let is_first_own = files.len() == 2 && self.is_own(&files[0]);
        let watched = files.swap_remove(is_first_own.into());
        Answer::Make(Box::new(call), Some(watched))
    }

    /// Where `path` is in the run's own folder for temporary files, if it names such a file. The
    /// machine's folders there, such as the job's own or a toolchain, stay what they are.
    pub(super) fn in_own_temporary(&self, path: &Path) -> Option<PathBuf> {
        let within = |top| Some((Path::new(top), path.strip_prefix(top).ok()?));
        let (top, rest) = TEMPORARY.into_iter().find_map(within)?;
        let is_real = rest
            .iter()
            .next()
            .is_some_and(|name| top.join(name).is_dir());
        let own = self.folders.last().filter(|_| !self.is_build && !is_real)?;
        if rest.as_os_str().is_empty() {
            // `mkdir -p` enters /tmp and goes on from there, so the job's folders must be found.
            let below = self
                .folders
                .iter()
                .flat_map(|folder| folder.strip_prefix(top));
            for name in below.filter_map(|folder| folder.iter().next()) {
                let _ = symlink(top.join(name), own.join(name));
            }
        }
        Some(own.join(rest))
    }

    /// None if it is for Landlock to judge.
    fn open(&mut self, call: &Call, flags: i32, file: &Access) -> Option<Answer> {
        let is_for_writing = matches!(flags & 3, libc::O_WRONLY | libc::O_RDWR);
        if flags & libc::O_TRUNC != 0 && !is_for_writing {
            // Before Linux 6.2, Landlock would let this empty any file.
            let attempt = format!("empty {} by opening it for reading", file.path.display());
            return Some(self.refuse(attempt, Errno::ACCESS));
        }
        // The streams are files here. To open one anew would write over what it holds.
        let streams = [("/dev/stdout", 1), ("/dev/stderr", 2)];
        // Landlock would refuse to open the terminal.
        let terminal = self.typist.as_ref().map(|_| ("/dev/stdin", 0));
        let mut streams = streams.into_iter().chain(terminal);
        if let Some((_, stream)) = streams.find(|(name, _)| file.path == Path::new(name)) {
            let mut copy = call.clone();
            (copy.number, copy.arguments[0]) = (libc::SYS_dup, stream);
            return Some(Answer::Make(Box::new(copy), None));
        }
        // This saves stopping a second time for each library.
        let path = file.path.as_os_str().as_bytes();
        let is_in = |top: &Path| path.starts_with(top.as_os_str().as_bytes());
        let is_public = file.verb == "read"
            && !path.windows(2).any(|two| two == b"..")
            && landlock::public(&self.confinement.readable).any(is_in);
        is_public.then_some(Answer::Allow)
    }

    /// Landlock's first version (Linux 5.13 to 5.18) refuses to move or link a file to another
    /// folder, as rustc does for each library. None unless both ends are the job's own.
    fn move_within(&self, call: &Call, action: Action, files: &[Access]) -> Option<Result<()>> {
        let [from, to] = [&files[0].seen, &files[1].seen]
            .map(|path| Pinned::parent(path, &self.folders).zip(path.file_name()));
        let ((from, old), (to, new)) = from.zip(to)?;
        log::debug!("moving for the job: {}", old.display());
        Some(match action {
            Action::Rename(flags) => {
                let flags = flags.map_or(0, |at| call.int(at).cast_unsigned());
                let flags = RenameFlags::from_bits_truncate(flags) - RenameFlags::WHITEOUT;
                sys::renameat_with(from, old, to, new, flags)
            }
            _ => sys::linkat(from, old, to, new, AtFlags::empty()),
        })
    }

    /// Sets the mode, the owner, the times or the length of a file that is the job's own.
    fn set(&mut self, tracee: Tracee, call: &Call, action: Action, file: &Access) -> Result<()> {
        let follows = match action {
            Action::SetTimes(_) => {
                call.int(3) & libc::AT_SYMLINK_NOFOLLOW == 0 || file.path.as_os_str().is_empty()
            }
            Action::SetOwner => file.path.as_os_str().is_empty(),
            _ => true,
        };
        let Some(own) = Pinned::open(&file.seen, follows, &self.folders)? else {
            self.record_denial(file);
            return Err(Errno::PERM);
        };
        let argument = |at: u8| call.arguments[usize::from(at)];
        match action {
            // The mode of the job's folder is what keeps the machine's other users out.
            Action::SetMode(_) if own.is_top => Ok(()),
            Action::SetMode(at) => {
                let without_set_id = call.int(at).cast_unsigned() & 0o1777;
                sys::chmod(own.path(), Mode::from_raw_mode(without_set_id))
            }
            Action::SetTimes(at) => {
                let times = times(tracee, argument(at)).ok_or(Errno::FAULT)?;
                sys::utimensat(CWD, own.path(), &times, AtFlags::empty())
            }
            Action::SetLength(at) => {
                let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
                sys::ftruncate(sys::open(own.path(), flags, Mode::empty())?, argument(at))
            }
            // A copy that keeps a file's attributes asks for the owner that it has anyway.
            _ => Ok(()),
        }
    }

    /// Records that the kernel denied `access`, unless the job's own modes may be the reason.
    pub fn record_denial(&mut self, access: &Access) {
        if !self.is_own(access) {
            let path = match access.path.as_os_str() {
                given if given.is_empty() => access.seen.read_link().unwrap_or_default(),
                given => given.into(),
            };
            let path = path.display().to_string();
            let attempt = format!("{} {path}", access.verb);
            self.record(attempt, access.is_probe().then_some(path));
        }
    }

    /// Whether the file, or the nearest folder above it that can be reached, is the job's own.
    fn is_own(&self, access: &Access) -> bool {
        let open = |path| Pinned::open(path, true, &self.folders).ok();
        access.seen.ancestors().find_map(open).flatten().is_some()
    }
}

fn verb(call: &Call, action: Action) -> &'static str {
    let writing = libc::O_ACCMODE & !libc::O_PATH | libc::O_CREAT;
    match action {
        Action::Look(_) => "read",
        Action::Open(Some(flags)) if call.int(flags) & writing == 0 => "read",
        Action::Open(_) => "write",
        Action::Execute => "run",
        Action::Link => "link",
        _ => "change",
    }
}

/// The times at `address`, or the present if that is null.
fn times(tracee: Tracee, address: u64) -> Option<Timestamps> {
    let bytes: Vec<u8> = tracee.bytes(address).take(32).collect();
    let number = |index: usize| Some(i64::from_ne_bytes(*bytes.get(8 * index..)?.first_chunk()?));
    let time = |index| {
        Some(match address {
            0 => Timespec {
                tv_sec: 0,
                tv_nsec: sys::UTIME_NOW,
            },
            _ => Timespec {
                tv_sec: number(index)?,
                tv_nsec: number(index + 1)?,
            },
        })
    };
    Some(Timestamps {
        last_access: time(0)?,
        last_modification: time(2)?,
    })
}
