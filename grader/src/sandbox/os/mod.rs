//! All that differs between operating systems. Each has one module, which offers the names below.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(all(unix, not(target_os = "linux")), path = "macos.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod system;
#[cfg(any(test, not(target_os = "linux")))]
#[cfg_attr(target_os = "linux", expect(dead_code, reason = "only its tests run"))]
mod unconfined;
#[cfg(unix)]
mod unix;

use std::time::Duration;

pub use self::system::{
    Process, is_nearly_full, lowered_limit, other_user, output_file, own_streams, protections,
    unlock,
};
use super::doubt::Doubt;
use crate::model::Ending;

/// What all the processes of a running job are using.
#[derive(Default)]
pub struct Usage {
    pub state: State,
    pub resident_bytes: u64,
    pub cpu: Duration,
    /// 0 where they are not counted.
    pub threads: u64,
    /// 0 on Linux, whose tracer counts each as it starts.
    pub processes: usize,
    /// The sizes of the files that they have removed and still hold open.
    pub removed_files: Vec<u64>,
    /// Whether the first process has ended, and left others running.
    pub has_first_ended: bool,
}

/// A job's state is the greatest of its threads' states.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only Linux can tell")
)]
pub enum State {
    #[default]
    Idle,
    /// Running, or it would be if a core or the disk were free.
    Busy,
    /// By a signal or a debugger.
    Stopped,
}

/// How a job ended.
pub struct Exit {
    pub ending: Ending,
    pub cpu: Duration,
    pub doubt: Option<Doubt>,
    /// Whether it may have sent itself one of the signals of [`Doubt::Killed`], if that is known.
    pub signalled_itself: Option<bool>,
    pub refusals: Vec<Refusal>,
    /// As in `Output`.
    pub asked: Option<Vec<usize>>,
}

/// Something that a job tried, and was not allowed.
#[derive(PartialEq)]
pub struct Refusal {
    /// Completes "it was not allowed to".
    pub attempt: String,
    /// Set for a file that runtimes look at and do without. The refusal then matters only if the
    /// program's output has this path in it, as an error message would.
    pub probed: Option<String>,
}

impl Exit {
    fn new(ending: Ending, cpu: Duration, doubt: Option<Doubt>) -> Self {
        Self {
            ending,
            cpu,
            doubt,
            signalled_itself: None,
            refusals: Vec::new(),
            asked: None,
        }
    }
}
