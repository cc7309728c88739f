//! Keeps a job's signals and process groups among its own processes.

use procfs::process::Process;
use rustix::io::Errno;
use rustix::process::Pid;

use super::super::filter::F_SETSIG;
use super::super::ptrace::{self, Call};
use super::super::usage;
use super::{Answer, Policy};
use crate::sandbox::os::unix::SENT_SIGNALS;

impl Policy {
    /// None for a call that is about something else.
    pub(super) fn signal_call(&mut self, call: &Call) -> Option<Answer> {
        let (first, second) = (call.int(0), call.int(1));
        Some(match call.number {
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_rt_sigqueueinfo => {
                self.send(second, first)
            }
            libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo => self.send(call.int(2), first),
            // The owner of a descriptor gets its signals.
            libc::SYS_fcntl if second == libc::F_SETOWN => self.send(libc::SIGIO, call.int(2)),
            // A timer or a descriptor can be made to bring any signal, and so can a low limit.
            libc::SYS_timer_create => self.send(libc::SIGKILL, 0),
            libc::SYS_fcntl if second == F_SETSIG => self.send(libc::SIGKILL, 0),
            libc::SYS_prctl if first == libc::PR_SET_PDEATHSIG => self.send(second, 0),
            libc::SYS_prctl if first == libc::PR_SET_CHILD_SUBREAPER => Answer::Allow,
            libc::SYS_prlimit64 if call.arguments[2] == 0 => self.send(0, first),
            libc::SYS_prlimit64 => self.send(libc::SIGKILL, first),
            // In the grader's group, a signal to its own group would reach the grader.
            libc::SYS_setpgid if second <= 0 || is_own_group(second) => Answer::Allow,
            libc::SYS_setpgid => Answer::Return(Err(Errno::PERM)),
            _ => return None,
        })
    }

    /// `target` is as for `kill`: a process, the caller's group if 0, or a group if negative.
    fn send(&mut self, signal: i32, target: i32) -> Answer {
        let is_within = match target {
            0 => true,
            -1 | i32::MIN => false,
            ..0 => is_own_group(-target),
            _ => is_own(target),
        };
        if is_within {
            self.signalled_itself |= SENT_SIGNALS.contains(&signal);
            Answer::Allow
        } else if target == -1 || Process::new(target.saturating_abs()).is_ok() {
            self.refuse("signal a process that it did not start", Errno::PERM)
        } else {
            // Not left to the kernel: a stranger could be given that number meanwhile.
            Answer::Return(Err(Errno::SRCH))
        }
    }
}

/// A process that has ended is no longer traced, but is there until its parent waits for it.
fn is_own(process: i32) -> bool {
    let is_traced = |number| Pid::from_raw(number).is_some_and(ptrace::is_tracee);
    let stat = || Process::new(process)?.stat();
    is_traced(process) || stat().is_ok_and(|stat| is_traced(stat.ppid))
}

/// A group outlives the process after which it is numbered. None holds both the job's processes
/// and others, since the job starts in a new one and may join only its own.
fn is_own_group(group: i32) -> bool {
    is_own(group) || usage::members(group).any(ptrace::is_tracee)
}
