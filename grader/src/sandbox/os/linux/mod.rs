//! Linux. Landlock bounds a job's files, a seccomp filter its system calls, and a tracer follows
//! its processes and answers the calls that neither of those can judge.

mod filter;
mod landlock;
mod paths;
mod pinned;
mod policy;
mod ptrace;
mod terminal;
mod tracer;
mod usage;
mod user;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, Mode};
use rustix::process::{self as sys, Pid, PidfdFlags, Signal};

use self::filter::Filters;
use self::landlock::Rules;
use self::pinned::Pinned;
use self::policy::Policy;
use self::terminal::{Terminal, Typist};
use self::tracer::{Family, Tracer};
pub use self::user::other_user;
use super::unix::{self, Group};
pub use super::unix::{is_nearly_full, lowered_limit, own_streams};
use super::{Exit, Refusal, State, Usage};
use crate::model::{Ending, Isolation, Limits, Protections};
use crate::sandbox::{Confinement, Job, Wiring};

/// The variables of a confined job, unless its command sets them. It gets none of the grader's.
const VARIABLES: [(&str, &str); 4] = [
    ("PATH", "/usr/bin:/bin"),
    ("LANG", "C.UTF-8"),
    ("TZ", "UTC"),
    // A sanitizer's search for leaks stops the threads with `ptrace`, and fails without it.
    ("ASAN_OPTIONS", "detect_leaks=0"),
];

pub fn protections(confinement: &Confinement, secrets: &[&Path]) -> Protections {
    let files = match confinement.user {
        Some(_) if !secrets.iter().any(|path| user::anyone_reaches(path)) => Isolation::OtherUser,
        None if landlock::hides(secrets, &confinement.readable) => Isolation::Landlock,
        _ => Isolation::None,
    };
    Protections {
        files,
        syscalls: filter::is_available(),
        environment: true,
        memory: true,
    }
}

pub fn output_file() -> io::Result<File> {
    let memory = rustix::fs::memfd_create("output", MemfdFlags::CLOEXEC)?;
    // Only a file that was opened by name keeps two processes from writing at the same offset.
    let path = pinned::path_of(&memory);
    File::options().read(true).write(true).open(path)
}

/// Gives the owner of `folder` these `rights` to it, if it lacks any and is still in `own`.
pub fn unlock(folder: &Path, about: &fs::Metadata, rights: u32, own: &[PathBuf]) {
    if about.mode() & rights != rights
        && let Ok(Some(folder)) = Pinned::open(folder, false, own)
    {
        let mode = fs::Permissions::from_mode(about.mode() & 0o1777 | rights);
        let _ = fs::set_permissions(folder.path(), mode);
    }
}

pub struct Process {
    group: Group,
    /// Becomes readable when the first process of an untraced job ends.
    handle: Option<OwnedFd>,
    limits: Limits,
    confined: Option<Confined>,
    terminal: Option<Terminal>,
}

struct Confined {
    /// The device that its folders are on.
    disk: u64,
    /// Kept because they hold files open.
    _rules: Rules,
    /// None where the system does not let us trace.
    tracing: Option<Tracing>,
}

struct Tracing {
    family: Family,
    thread: JoinHandle<Option<Exit>>,
    /// Disconnects when the thread is done.
    done: Receiver<io::Result<(Rules, bool)>>,
}

impl Process {
    /// A confined job may write in `folders`, of which the last is for temporary files.
    pub fn spawn(job: &Job, folders: &[PathBuf], streams: &[File; 2]) -> io::Result<Self> {
        let command = job.command_with(streams)?;
        let is_typed = matches!(job.wiring, Wiring::Terminal)
            && job.confinement.is_some()
            && filter::is_available();
        let typed = job.input.filter(|_| is_typed);
        let terminal = typed.map(|input| terminal::open(input, &streams[0]));
        let (terminal, typist) = terminal.transpose()?.unzip();
        let (group, confined) = match job.confinement {
            Some((confinement, _)) => {
                let (group, confined) = start_confined(command, job, confinement, folders, typist)?;
                (group, Some(confined))
            }
            None => (start(command, job, || Ok(()))?, None),
        };
        let is_traced = confined.as_ref().is_some_and(|own| own.tracing.is_some());
        let handle = (!is_traced).then(|| sys::pidfd_open(group.leader, PidfdFlags::empty()).ok());
        Ok(Self {
            group,
            handle: handle.flatten(),
            limits: job.limits,
            confined,
            terminal,
        })
    }

    fn tracing(&self) -> Option<&Tracing> {
        self.confined.as_ref()?.tracing.as_ref()
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        if let Some(tracing) = self.tracing() {
            let heard = tracing.done.recv_timeout(patience);
            return matches!(heard, Err(RecvTimeoutError::Disconnected));
        }
        let handles = self
            .handle
            .iter()
            .map(|one| PollFd::new(one, PollFlags::IN));
        let patience = Timespec::try_from(patience).unwrap_or_default();
        let _ = poll(&mut handles.collect::<Vec<_>>(), Some(&patience));
        self.group.has_ended()
    }

    pub fn usage(&self) -> Usage {
        let disk = self.confined.as_ref().map(|confined| confined.disk);
        if let Some((tracing, disk)) = self.tracing().zip(disk) {
            let mut usage = tracing.family.usage(self.limits, disk);
            if self.terminal.as_ref().is_some_and(Terminal::is_behind) {
                usage.state = usage.state.max(State::Busy);
            }
            return usage;
        }
        let members: Vec<Pid> = usage::members(self.group.leader.as_raw_pid()).collect();
        let mut usage = usage::sample(&members, self.limits.memory_bytes());
        let removed = disk.map(|disk| usage::removed_files(&members, disk));
        usage.removed_files = removed.unwrap_or_default();
        usage
    }

    /// Kills whatever is left of the job.
    pub fn finish(self, limits: Limits) -> io::Result<Exit> {
        let Some(confined) = self.confined else {
            return self.group.finish(limits);
        };
        let Some(Tracing { family, thread, .. }) = confined.tracing else {
            let mut exit = self.group.finish(limits)?;
            if exit.ending == Ending::Signalled(libc::SIGSYS) {
                let attempt = "start a process, since this system forbids tracing it".to_owned();
                exit.refusals.push(Refusal {
                    attempt,
                    probed: None,
                });
            }
            return Ok(exit);
        };
        family.kill();
        match thread.join() {
            Ok(Some(exit)) => Ok(Exit {
                asked: self.terminal.map(Terminal::finish),
                ..exit
            }),
            Ok(None) => self.group.finish(limits),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

/// Starts `command` in a process group of its own. `confine` runs in the child, so it must make
/// system calls only, and neither allocate nor lock.
#[expect(unsafe_code, reason = "std has no safe hook before exec")]
fn start(
    mut command: Command,
    job: &Job,
    mut confine: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> io::Result<Group> {
    let set_limits = unix::limiter(job);
    // SAFETY: the hook makes system calls only, of which none takes a pointer.
    unsafe {
        command.pre_exec(move || {
            // A signal that the grader's own parent ignored would stay ignored.
            for signal in 1..32 {
                libc::signal(signal, libc::SIG_DFL);
            }
            // The same addresses in every run. Docker's default rules refuse this.
            libc::personality(libc::ADDR_NO_RANDOMIZE.unsigned_abs().into());
            set_limits()?;
            sys::set_parent_process_death_signal(Some(Signal::KILL))?;
            confine()
        })
    };
    Ok(Group::led_by(&command.spawn()?))
}

/// The child tells a new thread its number, and waits to hear whether that thread now traces it.
fn start_confined(
    mut command: Command,
    job: &Job,
    confinement: &Confinement,
    folders: &[PathBuf],
    typist: Option<Typist>,
) -> io::Result<(Group, Confined)> {
    set_variables(&mut command, job, folders);
    let (user, limits) = (confinement.user, job.limits);
    if let Some(user) = user {
        folders
            .iter()
            .chain(&confinement.work)
            .try_for_each(|own| user::hand_over(own, user))?;
    }
    let disk = fs::metadata(&folders[0])?.dev();
    let mut rules = Rules::new(&confinement.readable, folders)?;
    let device = typist.as_ref().map(Typist::device).transpose()?;
    let mut ruleset = Some(rules.share()?);
    let mut filters = Filters::new(job.is_build, typist.is_some());
    let (family, policy) = (
        Family::default(),
        Policy::new(confinement, folders, job.is_build, typist),
    );
    let ((mut to_child, mut to_tracer), (tell, done)) = (UnixStream::pair()?, mpsc::channel());

    let shared = family.clone();
    let thread = thread::Builder::new().spawn(move || {
        let mut number = [0; 4];
        to_child.read_exact(&mut number).ok()?;
        let first = Pid::from_raw(i32::from_ne_bytes(number))?;
        let allowed = rules.allow_itself(first);
        let tracer = Tracer::seize(first, shared, policy, limits).ok();
        tell.send(allowed.map(|()| (rules, tracer.is_some())))
            .ok()?;
        let _ = to_child.write_all(&[tracer.is_some().into()]);
        tracer?.run()
    })?;
    let line = to_tracer.try_clone()?;
    let started = start(command, job, move || {
        let mut is_traced = [0];
        to_tracer.write_all(&std::process::id().to_ne_bytes())?;
        to_tracer.read_exact(&mut is_traced)?;
        if let Some(device) = device.as_ref().filter(|_| is_traced == [1]) {
            rustix::stdio::dup2_stdin(device)?;
            rustix::stdio::dup2_stdout(device)?;
        }
        sys::umask(Mode::from_raw_mode(0o022));
        user::drop_privileges(user)?;
        // A change of user has cleared this.
        sys::set_parent_process_death_signal(Some(Signal::KILL))?;
        let restricted = ruleset
            .take()
            .map(::landlock::RulesetCreated::restrict_self);
        restricted
            .transpose()
            .map_err(|_| io::Error::last_os_error())?;
        let install = |filters: &mut Filters| filters.install(is_traced == [1]);
        filters.as_mut().map_or(Ok(()), install)
    });
    // If no child was made, the thread is still waiting for its number.
    let _ = line.shutdown(Shutdown::Both);
    let group = started?;
    // Nothing is heard if the child was killed at once.
    let heard = done.recv().map_err(|_| io::ErrorKind::WouldBlock.into());
    let (rules, is_traced) = heard
        .and_then(|heard| heard)
        .inspect_err(|_| family.kill())?;
    let tracing = is_traced.then_some(Tracing {
        family,
        thread,
        done,
    });
    Ok((
        group,
        Confined {
            disk,
            _rules: rules,
            tracing,
        },
    ))
}

fn set_variables(command: &mut Command, job: &Job, folders: &[PathBuf]) {
    let own = job.command.get_envs();
    command
        .env_clear()
        .envs(VARIABLES)
        .envs(folders.first().map(|folder| ("HOME", folder)))
        .envs(folders.last().map(|folder| ("TMPDIR", folder)))
        .envs(own.filter_map(|(name, value)| Some((name, value?))));
}
