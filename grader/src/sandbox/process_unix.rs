//! A child in a process group of its own, under resource limits.

#![expect(unsafe_code, reason = "std has no wait4, and no safe hook before exec")]

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::watch::GROWTH_PERIODS;
use super::{Doubt, Ending, Job, Limits, OwnSignals, usage};

/// The signals that no defect raises: somebody sends them, or a scheduler does.
pub const SENT_SIGNALS: [i32; 12] = [
    libc::SIGHUP,
    libc::SIGINT,
    libc::SIGQUIT,
    libc::SIGKILL,
    libc::SIGTERM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
    libc::SIGSTOP,
    libc::SIGTSTP,
    libc::SIGTTIN,
    libc::SIGTTOU,
];

pub fn output_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(memory) = rustix::fs::memfd_create("output", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(memory.into());
    }
    tempfile::tempfile()
}

/// The grader's standard output and error.
pub fn own_streams() -> io::Result<[File; 2]> {
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    let stderr = io::stderr().as_fd().try_clone_to_owned()?;
    Ok([stdout.into(), stderr.into()])
}

/// Each resource limit, with the command that sets it in a shell.
fn bounds(job: &Job) -> Vec<(Resource, u64, &'static str)> {
    let limits = job.limits;
    let cpu = limits.cpu().as_secs() + u64::from(limits.cpu().subsec_nanos() > 0);
    // Where the grader samples CPU time, the kernel's limit is only for when the grader is stopped.
    let periods = if usage::IS_AVAILABLE {
        GROWTH_PERIODS + 1
    } else {
        1
    };
    let mut bounds = vec![
        (Resource::Core, 0, "ulimit -c"),
        (Resource::Fsize, limits.output_bytes() + 1, "ulimit -f"),
        // The same depth of recursion must fit on every machine.
        (Resource::Stack, limits.stack_bytes(), "ulimit -s"),
        (Resource::Cpu, cpu * u64::from(periods), "ulimit -t"),
    ];
    if job.cap_allocations && cfg!(target_os = "linux") {
        // Not the address space: each thread reserves far more of that than it uses.
        bounds.push((Resource::Data, limits.memory_bytes(), "ulimit -d"));
    }
    bounds
}

fn ceiling(resource: Resource) -> u64 {
    sys::getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// The grader's own limit that is below what `job` should have, and would make it crash.
pub fn lowered_limit(job: &Job) -> Option<&'static str> {
    #[cfg(target_os = "linux")]
    if (sys::getrlimit(Resource::As).current).is_some_and(|most| most < job.limits.memory_bytes()) {
        return Some("ulimit -v");
    }
    let mut bounds = bounds(job).into_iter();
    let lowered = bounds
        .find(|&(resource, wanted, _)| resource != Resource::Cpu && ceiling(resource) < wanted);
    lowered.map(|(.., command)| command)
}

/// What sets the limits in the child. It makes system calls only.
fn limiter(job: &Job) -> impl Fn() + Send + Sync + use<> {
    let rlimit = |(resource, wanted, _): (Resource, u64, _)| {
        // SIGXCPU at the first figure, and SIGKILL at the second if that is ignored.
        let hard = (wanted + u64::from(resource == Resource::Cpu)).min(ceiling(resource));
        let (current, maximum) = (Some(wanted.min(hard)), Some(hard));
        (resource, Rlimit { current, maximum })
    };
    let rlimits: Vec<_> = bounds(job).into_iter().map(rlimit).collect();
    move || {
        for &(resource, rlimit) in &rlimits {
            // macOS refuses some sizes of stack, and then keeps its own.
            let _ = sys::setrlimit(resource, rlimit);
        }
    }
}

#[cfg(target_os = "linux")]
fn start(job: &mut Job, streams: [&File; 3], own_signals: OwnSignals) -> io::Result<Pid> {
    use super::confine::Seal;
    let seal = job
        .confinement
        .map(|(rules, scratch)| rules.seal(job, scratch, own_signals));
    let (mut seal, limit) = (seal.transpose()?, limiter(job));
    let inherits = seal.is_none();
    let mut before_exec = || {
        limit();
        seal.as_ref().map_or(Ok(()), Seal::change_user)?;
        // Covers the one way out that we cannot tidy up after: SIGKILL. A change of user clears it.
        sys::set_parent_process_death_signal(Some(Signal::KILL))?;
        seal.as_mut().map_or(Ok(()), Seal::close)
    };
    // SAFETY: the hook makes system calls only; it neither allocates nor locks.
    unsafe { super::spawn::spawn(&job.command, inherits, streams, &mut before_exec) }
}

#[cfg(not(target_os = "linux"))]
fn start(job: &mut Job, [stdin, stdout, stderr]: [&File; 3], _: OwnSignals) -> io::Result<Pid> {
    use std::os::unix::process::CommandExt;
    let limit = limiter(job);
    let before_exec = move || {
        limit();
        Ok(())
    };
    job.command
        .stdin(stdin.try_clone()?)
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .process_group(0);
    // SAFETY: the hook makes system calls only; it neither allocates nor locks.
    unsafe { job.command.pre_exec(before_exec) };
    Ok(Pid::from_child(&job.command.spawn()?))
}

pub struct Process {
    pid: Pid,
    /// Becomes readable when the process ends.
    handle: Option<OwnedFd>,
}

impl Process {
    pub fn spawn(
        job: &mut Job,
        [stdout, stderr]: &[File; 2],
        own_signals: OwnSignals,
    ) -> io::Result<Self> {
        let stdin = File::open(job.input.unwrap_or("/dev/null".as_ref()))?;
        let pid = start(job, [&stdin, stdout, stderr], own_signals)?;
        #[cfg(target_os = "linux")]
        let handle = sys::pidfd_open(pid, sys::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let handle = None;
        Ok(Self { pid, handle })
    }

    pub fn id(&self) -> u32 {
        self.pid.as_raw_nonzero().get().unsigned_abs()
    }

    /// Leaves the process unreaped, so that its number cannot be reused before `finish`.
    pub fn ends_within(&mut self, patience: Duration) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            if let Some((handle, wait)) =
                self.handle.as_ref().zip(Timespec::try_from(patience).ok())
            {
                let _ = poll(&mut [PollFd::new(handle, PollFlags::IN)], Some(&wait));
            } else {
                std::thread::sleep(Duration::from_millis(1));
            }
            if self.has_ended() != Ok(false) {
                return true;
            }
        }
        false
    }

    /// An error unless the process is a child of ours that has not been reaped.
    fn has_ended(&self) -> rustix::io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(sys::waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    /// Kills whatever is left of the group, and tells how the process ended and its CPU time.
    pub fn finish(self, limits: Limits) -> io::Result<(Ending, Duration, Option<Doubt>)> {
        // These are the only signals that the grader sends. The number of an unreaped child is
        // neither 1, whose group would mean every process, nor free for a stranger to have.
        self.has_ended()?;
        let _ = sys::kill_process_group(self.pid, Signal::KILL);
        let _ = sys::kill_process(self.pid, Signal::KILL);
        let mut status = 0;
        // SAFETY: rusage is plain integers, for which zero is a value.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        let pid = self.pid.as_raw_nonzero().get();
        // SAFETY: both pointers are to live locals, and the child is ours and not yet reaped.
        while unsafe { libc::wait4(pid, &raw mut status, 0, &raw mut usage) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        let status = ExitStatus::from_raw(status);
        let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
        let (ending, doubt) = match (status.signal(), status.code().unwrap_or(-1)) {
            // The kernel's two counts of CPU time differ a little.
            (Some(libc::SIGXCPU), _) if cpu > limits.cpu() * 9 / 10 => (Ending::OutOfTime, None),
            (Some(libc::SIGXFSZ), _) => (Ending::TooMuchOutput, Some(Doubt::Crashed)),
            (Some(signal), _) if SENT_SIGNALS.contains(&signal) => {
                (Ending::Signalled(signal), Some(Doubt::Killed))
            }
            (Some(signal), _) => (Ending::Signalled(signal), Some(Doubt::Crashed)),
            // A JVM and a shell report a signal as 128 more than its number.
            (None, code @ 129..=159) => (Ending::Exited(code), Some(Doubt::Crashed)),
            (None, code) => (Ending::Exited(code), None),
        };
        Ok((ending, cpu, doubt))
    }
}

fn duration(time: libc::timeval) -> Duration {
    let micros = u64::try_from(time.tv_usec).unwrap_or(0);
    Duration::from_secs(time.tv_sec.unsigned_abs()) + Duration::from_micros(micros)
}
