//! What Linux and macOS share: resource limits, process groups and exit statuses.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ExitStatus};
use std::time::Duration;

use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::Exit;
use crate::model::{Ending, Limits};
use crate::sandbox::doubt::Doubt;
use crate::sandbox::watch::GROWTH_PERIODS;
use crate::sandbox::{Job, Wiring};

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

pub fn is_nearly_full(folder: &Path) -> bool {
    rustix::fs::statvfs(folder)
        .is_ok_and(|disk| disk.f_bavail < 256 || (disk.f_files > 0 && disk.f_favail < 16))
}

/// The grader's standard output and error.
pub fn own_streams() -> io::Result<[File; 2]> {
    let stdout = io::stdout().as_fd().try_clone_to_owned()?;
    let stderr = io::stderr().as_fd().try_clone_to_owned()?;
    Ok([stdout.into(), stderr.into()])
}

/// A resource limit, with the command that sets it in a shell.
type Bound = (Resource, u64, &'static str);

fn bounds(job: &Job) -> Vec<Bound> {
    let limits = job.limits;
    let cpu = limits.cpu().as_secs() + u64::from(limits.cpu().subsec_nanos() > 0);
    // The grader samples CPU time, so the kernel's limit is only for when the grader is stopped.
    let periods = GROWTH_PERIODS + 1;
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
    first_lowered(bounds(job), ceiling, std::env::consts::OS)
}

fn first_lowered(
    bounds: Vec<Bound>,
    ceiling: impl Fn(Resource) -> u64,
    system: &str,
) -> Option<&'static str> {
    let causes_crashes = |resource| match resource {
        Resource::Cpu => false,
        // No user can raise a Mac's 64 MiB. Programs there ask for their stack by themselves.
        Resource::Stack => system != "macos",
        _ => true,
    };
    let mut bounds = bounds.into_iter();
    let lowered = bounds
        .find(|&(resource, wanted, _)| causes_crashes(resource) && ceiling(resource) < wanted);
    lowered.map(|(.., command)| command)
}

/// What sets the limits in the child, and gives it a process group. It makes system calls only.
pub fn limiter(job: &Job) -> impl Fn() -> io::Result<()> + Send + Sync + use<> {
    let rlimit = |(resource, wanted, _): Bound| {
        // SIGXCPU at the first figure, and SIGKILL at the second if that is ignored.
        let hard = (wanted + u64::from(resource == Resource::Cpu)).min(ceiling(resource));
        let (current, maximum) = (Some(wanted.min(hard)), Some(hard));
        (resource, Rlimit { current, maximum })
    };
    let rlimits: Vec<_> = bounds(job).into_iter().map(rlimit).collect();
    let reads_keyboard = matches!(job.wiring, Wiring::Keyboard);
    move || {
        for &(resource, rlimit) in &rlimits {
            // macOS refuses some sizes of stack, and then keeps its own.
            let _ = sys::setrlimit(resource, rlimit);
        }
        // A background group of our session would be stopped when it reads our terminal.
        if reads_keyboard {
            sys::setsid()?;
        } else {
            sys::setpgid(None, None)?;
        }
        Ok(())
    }
}

/// A child of ours, and the process group that it leads.
pub struct Group {
    pub leader: Pid,
}

impl Group {
    pub fn led_by(child: &Child) -> Self {
        let leader = Pid::from_child(child);
        Self { leader }
    }

    pub fn has_ended(&self) -> bool {
        self.peek() != Ok(false)
    }

    /// Whether the leader has ended. It is left unreaped, so that its number is not reused.
    fn peek(&self) -> rustix::io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(sys::waitid(WaitId::Pid(self.leader), options)?.is_some())
    }

    /// Kills whatever is left of the group.
    #[expect(unsafe_code, reason = "std has no wait4")]
    pub fn finish(self, limits: Limits) -> io::Result<Exit> {
        // This fails unless the leader is still our child, so no stranger can have its number.
        self.peek()?;
        let _ = sys::kill_process_group(self.leader, Signal::KILL);
        let _ = sys::kill_process(self.leader, Signal::KILL);
        let (pid, mut status) = (self.leader.as_raw_nonzero().get(), 0);
        // SAFETY: rusage is plain integers, for which zero is a value, and both pointers are to
        // live locals.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            while libc::wait4(pid, &raw mut status, 0, &raw mut usage) < 0 {
                let error = io::Error::last_os_error();
                if error.kind() != io::ErrorKind::Interrupted {
                    return Err(error);
                }
            }
            usage
        };
        let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
        Ok(exit(ExitStatus::from_raw(status), cpu, limits))
    }
}

/// What the `status` of a job's first process means.
pub fn exit(status: ExitStatus, cpu: Duration, limits: Limits) -> Exit {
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
    Exit::new(ending, cpu, doubt)
}

fn duration(time: libc::timeval) -> Duration {
    let micros = u64::try_from(time.tv_usec).unwrap_or(0);
    Duration::from_secs(time.tv_sec.unsigned_abs()) + Duration::from_micros(micros)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_on_a_mac_is_not_put_down_to_its_limit_on_the_stack() {
        let lowered = |system| {
            let bounds = vec![(Resource::Stack, 256 << 20, "ulimit -s")];
            first_lowered(bounds, |_| 65_520 << 10, system)
        };
        assert_eq!(lowered("linux"), Some("ulimit -s"));
        assert_eq!(lowered("macos"), None);
    }
}
