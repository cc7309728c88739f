//! Windows, with what std alone offers: the wall clock stands in for CPU time, and nothing confines.

use std::fs::{self, File};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{Exit, Usage};
use crate::model::{Ending, Limits, Protections};
use crate::sandbox::doubt::Doubt;
use crate::sandbox::{Confinement, Job};

pub const CAN_SAMPLE: bool = false;

pub fn other_user(_: &[PathBuf]) -> Option<u32> {
    None
}

pub fn protections(_: &Confinement, _: &[&Path]) -> Protections {
    Protections::limits_only()
}

pub fn output_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// The grader's standard output and error.
pub fn own_streams() -> io::Result<[File; 2]> {
    let stdout = io::stdout().as_handle().try_clone_to_owned()?;
    let stderr = io::stderr().as_handle().try_clone_to_owned()?;
    Ok([stdout.into(), stderr.into()])
}

pub fn lowered_limit(_: &Job) -> Option<&'static str> {
    None
}

pub fn is_nearly_full(_: &Path) -> bool {
    false
}

pub fn unlock(_: &Path, _: &fs::Metadata, _: u32, _: &[PathBuf]) {}

pub struct Process {
    child: Child,
    started: Instant,
}

impl Process {
    pub fn spawn(job: &Job, _: &[PathBuf], streams: &[File; 2]) -> io::Result<Self> {
        Ok(Self {
            child: job.command_with(streams)?.spawn()?,
            started: Instant::now(),
        })
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        while matches!(self.child.try_wait(), Ok(None)) {
            if Instant::now() > deadline {
                return false;
            }
            sleep(Duration::from_millis(1));
        }
        true
    }

    #[expect(clippy::unused_self, reason = "only Linux can tell")]
    pub fn usage(&self) -> Option<Usage> {
        None
    }

    /// Counts a fifth of the time that has passed, so that only the generous wall clock decides.
    pub fn finish(mut self, _: Limits) -> io::Result<Exit> {
        let _ = self.child.kill();
        let code = self.child.wait()?.code().unwrap_or(-1);
        // Windows reports a crash as a status with the top bit set.
        let doubt = (code < 0).then_some(Doubt::Crashed);
        let cpu = self.started.elapsed() / 5;
        Ok(Exit::new(Ending::Exited(code), cpu, doubt))
    }
}
