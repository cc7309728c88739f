//! A child in a process group of its own, under resource limits.

#![expect(
    unsafe_code,
    reason = "std has no safe hook between fork and exec, and no wait4"
)]

use std::fs::File;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{self as sys, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::{Ending, Limits};

pub fn output_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(memory) = rustix::fs::memfd_create("output", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(memory.into());
    }
    tempfile::tempfile()
}

pub fn limit(command: &mut Command, limits: Limits, cap_allocations: bool) {
    let cpu = limits.cpu().as_secs() + u64::from(limits.cpu().subsec_nanos() > 0);
    let file_size = limits.output_bytes() + 1;
    let mut bounds = vec![
        // SIGXCPU at the first figure, and SIGKILL at the second if that is ignored.
        (Resource::Cpu, cpu, cpu + 1),
        (Resource::Fsize, file_size, file_size),
        (Resource::Core, 0, 0),
        // The same depth of recursion must fit on every machine.
        (Resource::Stack, limits.stack_bytes(), limits.stack_bytes()),
    ];
    if cap_allocations && cfg!(target_os = "linux") {
        // Not the address space: each thread reserves far more of that than it uses.
        bounds.push((Resource::Data, limits.memory_bytes(), limits.memory_bytes()));
    }
    let before_exec = move || {
        for &(resource, soft, hard) in &bounds {
            // This fails only where the limit in force is lower still.
            let _ = sys::setrlimit(
                resource,
                Rlimit {
                    current: Some(soft),
                    maximum: Some(hard),
                },
            );
        }
        // Covers the one way out that we cannot tidy up after: SIGKILL.
        #[cfg(target_os = "linux")]
        sys::set_parent_process_death_signal(Some(Signal::KILL))?;
        Ok(())
    };
    command.process_group(0);
    // SAFETY: the hook makes system calls only; it neither allocates nor locks.
    unsafe { command.pre_exec(before_exec) };
}

pub struct Process {
    pid: Pid,
    /// Becomes readable when the process ends.
    handle: Option<std::os::fd::OwnedFd>,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let pid = Pid::from_child(&command.spawn()?);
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
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            if let Some((handle, wait)) =
                self.handle.as_ref().zip(Timespec::try_from(patience).ok())
            {
                let _ = poll(&mut [PollFd::new(handle, PollFlags::IN)], Some(&wait));
            } else {
                std::thread::sleep(Duration::from_millis(1));
            }
            if !matches!(sys::waitid(WaitId::Pid(self.pid), options), Ok(None)) {
                return true;
            }
        }
        false
    }

    /// Kills whatever is left of the group, and tells how the process ended and its CPU time.
    pub fn finish(self) -> io::Result<(Ending, Duration)> {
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
        let ending = match status.signal() {
            Some(libc::SIGXCPU) => Ending::OutOfTime,
            Some(libc::SIGXFSZ) => Ending::TooMuchOutput,
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(status.code().unwrap_or(-1)),
        };
        Ok((ending, duration(usage.ru_utime) + duration(usage.ru_stime)))
    }
}

fn duration(time: libc::timeval) -> Duration {
    let micros = u64::try_from(time.tv_usec).unwrap_or(0);
    Duration::from_secs(time.tv_sec.unsigned_abs()) + Duration::from_micros(micros)
}
