//! Follows all the processes of one job, whatever they do with sessions and groups.
//!
//! The kernel tells the tracer of each process that starts or ends, and kills them all if the
//! tracer dies. Neither privileges nor namespaces are needed for that.

use std::collections::{HashMap, HashSet};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use procfs::process::Process;
use rustix::io::Errno;
use rustix::process::{self as sys, Pid, Signal, WaitStatus};

use super::policy::{Access, Answer, Policy};
use super::ptrace::{self, Tracee};
use super::usage;
use crate::model::{Ending, Limits};
use crate::sandbox::doubt::Doubt;
use crate::sandbox::os::{Exit, Refusal, State, Usage, unix};

/// The signal with which a tracee stops after a system call.
const AFTER_A_CALL: i32 = libc::SIGTRAP | 0x80;

/// The processes of one job, as the tracer and the thread that watches its limits share them.
#[derive(Clone, Default)]
pub struct Family(Arc<Mutex<Members>>);

/// A number stays in here only while its process is traced, so it never names a stranger.
#[derive(Default)]
struct Members {
    processes: HashSet<Pid>,
    /// Threads that a signal has stopped.
    stopped: HashSet<Pid>,
    /// Threads that wait in `vfork`. Their child is using their memory.
    lending: HashSet<Pid>,
    /// The CPU time of the processes that have ended.
    spent: Duration,
    first: Option<Pid>,
    has_first_ended: bool,
    signalled_itself: bool,
    is_killed: bool,
}

impl Family {
    fn members(&self) -> MutexGuard<'_, Members> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Kills each process, and any that one of them is just starting.
    pub fn kill(&self) {
        let mut members = self.members();
        members.is_killed = true;
        for &process in &members.processes {
            let _ = sys::kill_process(process, Signal::KILL);
        }
    }

    /// What they are using. Their files are on `disk`.
    pub fn usage(&self, limits: Limits, disk: u64) -> Usage {
        let members = self.members();
        let running = members
            .processes
            .iter()
            .filter_map(|&id| ptrace::cpu_time(id));
        let cpu = members.spent + running.sum::<Duration>();
        let all: Vec<Pid> = members.processes.iter().copied().collect();
        let (lending, stopped) = (
            owners(&all, &members.lending),
            owners(&all, &members.stopped),
        );
        // A shell may stop its own children for as long as it likes.
        let is_unexplained = |id: &Pid| !members.signalled_itself || members.first == Some(*id);
        let is_stopped = stopped.iter().any(is_unexplained);
        let has_first_ended = members.has_first_ended;
        drop(members);

        let mut counted = all.clone();
        counted.retain(|process| !lending.contains(process));
        let mut usage = usage::sample(&counted, limits.memory_bytes());
        if is_stopped {
            usage.state = State::Stopped;
        } else if !stopped.is_empty() {
            // In /proc they look as if they were waiting for the tracer.
            counted.retain(|process| !stopped.contains(process));
            usage.state = usage::sample(&counted, u64::MAX).state;
        }
        Usage {
            cpu,
            removed_files: usage::removed_files(&all, disk),
            has_first_ended,
            ..usage
        }
    }
}

/// Those of `processes` to which one of `threads` belongs.
fn owners(processes: &[Pid], threads: &HashSet<Pid>) -> Vec<Pid> {
    let has = |process, thread| Path::new(&format!("/proc/{process}/task/{thread}")).exists();
    let has_any = |&process: &Pid| threads.iter().any(|thread| has(process, thread));
    processes.iter().copied().filter(has_any).collect()
}

pub struct Tracer {
    family: Family,
    policy: Policy,
    limits: Limits,
    first: Pid,
    /// Whether the first process has reached its program.
    has_started: bool,
    status: Option<ExitStatus>,
    /// Each thread, with the call that it is to stop after.
    threads: HashMap<Pid, Option<Pending>>,
    /// Processes that have ended. Until a parent waits for one, it still takes up a number.
    ended: Vec<Pid>,
    has_too_many: bool,
    /// Whether a process died of a `SIGKILL` that was not ours.
    has_lost_one: bool,
}

struct Pending {
    /// As the program gave them.
    arguments: [u64; 6],
    access: Option<Access>,
}

impl Tracer {
    /// Traces `first`, which waits to start its program. It fails where the system forbids that.
    pub fn seize(first: Pid, family: Family, policy: Policy, limits: Limits) -> io::Result<Self> {
        Tracee::seize(first)?;
        family.members().first = Some(first);
        let mut tracer = Self {
            family,
            policy,
            limits,
            first,
            has_started: false,
            status: None,
            threads: HashMap::new(),
            ended: Vec::new(),
            has_too_many: false,
            has_lost_one: false,
        };
        tracer.admit(first);
        Ok(tracer)
    }

    /// Returns when all the processes have ended. None if the program never started: the first
    /// process is then left for the thread that made it to wait for.
    pub fn run(mut self) -> Option<Exit> {
        while let Some((tracee, has_ended)) = ptrace::next() {
            if has_ended && !self.has_started {
                break;
            }
            // Its clock is gone once its status is taken, and its number may be reused.
            let mut members = self.family.members();
            let is_process = members.processes.contains(&tracee.0);
            let cpu = is_process.then(|| ptrace::cpu_time(tracee.0)).flatten();
            let Some(status) = tracee.status() else {
                continue;
            };
            members.stopped.remove(&tracee.0);
            members.lending.remove(&tracee.0);
            members.signalled_itself = self.policy.signalled_itself;
            if let Some(signal) = status.stopping_signal() {
                drop(members);
                self.admit(tracee.0);
                // This fails only if it was killed meanwhile, which is the next thing we hear.
                let _ = self.stopped(tracee, status, signal);
                continue;
            }
            self.threads.remove(&tracee.0);
            if members.processes.remove(&tracee.0) {
                members.spent += cpu.unwrap_or_default();
                let was_killed = status.terminating_signal() == Some(libc::SIGKILL);
                self.has_lost_one |= was_killed && !members.is_killed;
                self.ended.push(tracee.0);
                if tracee.0 == self.first && !members.has_first_ended {
                    members.has_first_ended = true;
                    self.status = Some(ExitStatus::from_raw(status.as_raw()));
                }
            }
        }
        self.exit()
    }

    /// Takes note of a thread, if it is new.
    fn admit(&mut self, thread: Pid) {
        if self.threads.contains_key(&thread) {
            return;
        }
        self.threads.insert(thread, None);
        if ptrace::cpu_time(thread).is_none() {
            return;
        }
        let mut members = self.family.members();
        members.processes.insert(thread);
        let (running, is_killed) = (members.processes.len(), members.is_killed);
        drop(members);
        if running + self.ended.len() > self.limits.processes {
            self.ended.retain(|&process| is_zombie(process));
            self.has_too_many |= !is_killed && running + self.ended.len() > self.limits.processes;
        }
        if is_killed || self.has_too_many {
            self.family.kill();
        }
    }

    fn stopped(&mut self, tracee: Tracee, status: WaitStatus, signal: i32) -> io::Result<()> {
        match status.as_raw() >> 16 {
            0 if signal == AFTER_A_CALL => self.after_call(tracee)?,
            0 => return tracee.resume(signal),
            libc::PTRACE_EVENT_SECCOMP => return self.before_call(tracee),
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => {
                self.family.members().stopped.insert(tracee.0);
                return tracee.stay_stopped();
            }
            event @ (libc::PTRACE_EVENT_CLONE
            | libc::PTRACE_EVENT_FORK
            | libc::PTRACE_EVENT_VFORK) => {
                // It is counted before its parent can end, so that the count is the same in each run.
                if let Some(child) = tracee.other_id().filter(|&id| ptrace::is_tracee(id)) {
                    self.admit(child);
                }
                if event == libc::PTRACE_EVENT_VFORK {
                    self.family.members().lending.insert(tracee.0);
                }
            }
            libc::PTRACE_EVENT_EXEC => {
                self.has_started = true;
                // Any thread that calls `exec` takes over the number of its process.
                if let Some(former) = tracee.other_id() {
                    self.threads.remove(&former);
                }
                self.threads.insert(tracee.0, None);
                fix_canaries(tracee);
            }
            _ => {}
        }
        tracee.resume(0)
    }

    /// If anything fails here the tracee stays stopped, so that no call is made unanswered.
    fn before_call(&mut self, tracee: Tracee) -> io::Result<()> {
        let call = tracee.call()?;
        match self.policy.answer(tracee, &call) {
            _ if self.policy.is_out_of_input() => {
                self.family.kill();
                return Ok(());
            }
            Answer::Allow => {}
            Answer::Return(result) => tracee.skip(call, result.unwrap_or_else(negated))?,
            Answer::Make(other, access) => {
                if (other.number, other.arguments) != (call.number, call.arguments) {
                    tracee.replace(&other)?;
                }
                let arguments = call.arguments;
                self.threads
                    .insert(tracee.0, Some(Pending { arguments, access }));
                return tracee.finish_call();
            }
        }
        tracee.resume(0)
    }

    fn after_call(&mut self, tracee: Tracee) -> io::Result<()> {
        let Some(Pending { arguments, access }) = self.threads.insert(tracee.0, None).flatten()
        else {
            return Ok(());
        };
        let call = tracee.call()?;
        let is_denied = [Errno::ACCESS, Errno::XDEV]
            .map(negated)
            .contains(&call.result);
        if let Some(access) = access.filter(|_| is_denied) {
            self.policy.record_denial(&access);
        }
        if call.arguments == arguments {
            return Ok(());
        }
        tracee.restore(call, arguments)
    }

    fn exit(self) -> Option<Exit> {
        let mut members = self.family.members();
        members.processes.clear();
        let mut exit = unix::exit(self.status?, members.spent, self.limits);
        exit.signalled_itself = Some(self.policy.signalled_itself);
        if self.policy.is_out_of_input() {
            (exit.ending, exit.doubt) = (Ending::OutOfInput, None);
        }
        exit.refusals = self.policy.refusals;
        if self.has_too_many {
            (exit.ending, exit.doubt) = (Ending::TooManyProcesses, None);
            let attempt = match self.limits.processes {
                1 => "start a process".to_owned(),
                most => format!("have more than {most} processes"),
            };
            exit.refusals.insert(
                0,
                Refusal {
                    attempt,
                    probed: None,
                },
            );
        } else if self.has_lost_one && !self.policy.signalled_itself {
            exit.doubt = Some(Doubt::Killed);
        }
        Some(exit)
    }
}

/// An error as a system call returns it.
fn negated(error: Errno) -> i64 {
    (-error.raw_os_error()).into()
}

fn is_zombie(process: Pid) -> bool {
    let stat = Process::new(process.as_raw_pid()).and_then(|process| process.stat());
    stat.is_ok_and(|stat| stat.state == 'Z')
}

/// The kernel gives each program random bytes, from which the C library makes the values that
/// guard its stack. An unset variable may hold one, and must hold the same in every run.
fn fix_canaries(tracee: Tracee) {
    let values = Process::new(tracee.0.as_raw_pid()).and_then(|process| process.auxv());
    if let Some(&address) = values
        .ok()
        .as_ref()
        .and_then(|all| all.get(&libc::AT_RANDOM))
    {
        let _ = tracee.write(address, &[0xA5; 16]);
    }
}
