//! Answers the system calls that the filter hands to the tracer, and records what is refused.
//!
//! Another thread of the job can change its memory at any time, but not its registers. So a call
//! is let through only for its plain arguments, or because Landlock will judge its paths. What
//! else depends on a path, the grader does itself.

mod files;
mod signals;
mod sockets;

use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;

pub use self::files::Access;
use super::filter::HASH_KEY_BYTES;
use super::paths;
use super::ptrace::{Call, Tracee};
use super::terminal::{READS, Typist};
use crate::sandbox::Confinement;
use crate::sandbox::os::Refusal;

/// How many refusals are kept of one job, of probes and of others each.
const MOST_REFUSALS: usize = 64;
/// Calls from this number on came with Linux 5.1 or later, so whatever tries one can do without.
const FIRST_NEW_CALL: c_long = 424;

pub enum Answer {
    /// The call is made as it is.
    Allow,
    /// This call is made in its place. If the kernel then denies the access, that is recorded.
    Make(Box<Call>, Option<Access>),
    /// It is not made, and has this result.
    Return(Result<i64, Errno>),
}

/// The rules for one job, and what it has tried.
pub struct Policy {
    confinement: Confinement,
    /// Where it may write. The last is for temporary files.
    folders: Vec<PathBuf>,
    is_build: bool,
    /// Set if the job is on a terminal.
    typist: Option<Typist>,
    pub refusals: Vec<Refusal>,
    /// Whether it may have sent itself a signal that no defect raises.
    pub signalled_itself: bool,
}

impl Policy {
    pub fn new(
        confinement: &Confinement,
        folders: &[PathBuf],
        is_build: bool,
        typist: Option<Typist>,
    ) -> Self {
        Self {
            confinement: confinement.clone(),
            folders: folders.to_vec(),
            is_build,
            typist,
            refusals: Vec::new(),
            signalled_itself: false,
        }
    }

    pub fn is_out_of_input(&self) -> bool {
        self.typist.as_ref().is_some_and(Typist::has_given_up)
    }

    pub fn answer(&mut self, tracee: Tracee, call: &Call) -> Answer {
        if let Some(typist) = &mut self.typist
            && READS.contains(&call.number)
        {
            return typist
                .before_read(tracee, call)
                .map_or(Answer::Allow, Answer::Return);
        } else if let Some((action, names)) = paths::describe(call.number) {
            return self.file_call(tracee, call, action, &names);
        }
        let known = self.signal_call(call);
        let known = known.or_else(|| self.socket_call(tracee, call));
        known.unwrap_or_else(|| self.other_call(tracee, call))
    }

    fn other_call(&mut self, tracee: Tracee, call: &Call) -> Answer {
        let fail = |error| Answer::Return(Err(error));
        let attempt = match call.number {
            libc::SYS_getrandom => return hash_key(tracee, call),
            // Runtimes and tools try these, and do without. Each gets the error that it expects.
            libc::SYS_ioctl => return fail(Errno::NOTTY),
            libc::SYS_prctl | libc::SYS_mmap | libc::SYS_personality => return fail(Errno::INVAL),
            // Among them are all those for extended attributes.
            libc::SYS_fallocate | libc::SYS_setxattr..=libc::SYS_fremovexattr => {
                return fail(Errno::OPNOTSUPP);
            }
            libc::SYS_get_mempolicy
            | libc::SYS_set_mempolicy
            | libc::SYS_mbind
            | libc::SYS_capget
            | libc::SYS_readahead
            | libc::SYS_sched_setaffinity
            | libc::SYS_sched_getattr
            | libc::SYS_sync
            | FIRST_NEW_CALL.. => return fail(Errno::NOSYS),
            libc::SYS_shmget | libc::SYS_semget | libc::SYS_msgget | libc::SYS_mq_open => {
                "use System V IPC or a message queue, which would outlive it".to_owned()
            }
            libc::SYS_ptrace | libc::SYS_process_vm_readv | libc::SYS_process_vm_writev => {
                "inspect another process".to_owned()
            }
            libc::SYS_clone | libc::SYS_unshare => {
                "make a namespace or an unusual kind of process".to_owned()
            }
            libc::SYS_setpriority | libc::SYS_sched_setscheduler | libc::SYS_sched_setparam => {
                "change its priority".to_owned()
            }
            libc::SYS_inotify_init1 => "watch files for changes".to_owned(),
            number => format!("make system call number {number}"),
        };
        self.refuse(attempt, Errno::NOSYS)
    }

    fn refuse(&mut self, attempt: impl Into<String>, error: Errno) -> Answer {
        self.record(attempt.into(), None);
        Answer::Return(Err(error))
    }

    fn record(&mut self, attempt: String, probed: Option<String>) {
        let refusal = Refusal { attempt, probed };
        let is_alike = |other: &&Refusal| other.probed.is_some() == refusal.probed.is_some();
        let has_room = self.refusals.iter().filter(is_alike).count() < MOST_REFUSALS;
        if has_room && !self.refusals.contains(&refusal) {
            log::debug!("not allowed to {:?}", refusal.attempt);
            self.refusals.push(refusal);
        }
    }
}

/// Gives Rust's `HashMap` the same key in every run. It alone asks for so many bytes and accepts
/// weak ones, so a program that wants random numbers still gets them.
fn hash_key(tracee: Tracee, call: &Call) -> Answer {
    let key = [1; HASH_KEY_BYTES as usize];
    let is_weak = call.int(2).cast_unsigned() == libc::GRND_INSECURE;
    if is_weak && tracee.write(call.arguments[0], &key).is_ok() {
        Answer::Return(Ok(HASH_KEY_BYTES.into()))
    } else {
        Answer::Allow
    }
}

/// Puts `bytes` and a zero on the free part of the stack, and points `argument` of `call` at them.
fn substitute(tracee: Tracee, call: &mut Call, argument: u8, bytes: &[u8]) {
    let address = call.stack.wrapping_sub(bytes.len() as u64 + 1) & !7;
    if tracee.write(address, &[bytes, &[0]].concat()).is_ok() {
        (call.stack, call.arguments[usize::from(argument)]) = (address, address);
    }
}
