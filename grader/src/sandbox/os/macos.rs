//! macOS, and any other Unix but Linux: resource limits and a process group, and no confinement.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::unix::{self, Group};
pub use super::unix::{is_nearly_full, lowered_limit, own_streams};
use super::{Exit, Usage};
use crate::model::{Limits, Protections};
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

/// Gives the owner of `folder` these `rights` to it, if it lacks any.
pub fn unlock(folder: &Path, about: &fs::Metadata, rights: u32, _: &[PathBuf]) {
    let mode = about.permissions().mode();
    if mode & rights != rights {
        let _ = fs::set_permissions(folder, fs::Permissions::from_mode(mode | rights));
    }
}

pub struct Process(Group);

impl Process {
    pub fn spawn(job: &Job, _: &[PathBuf], streams: &[File; 2]) -> io::Result<Self> {
        let mut command = job.command_with(streams)?;
        let before_exec = unix::limiter(job);
        #[expect(unsafe_code, reason = "std has no safe hook before exec")]
        // SAFETY: the hook makes system calls only; it neither allocates nor locks.
        unsafe {
            command.pre_exec(before_exec)
        };
        Ok(Self(Group::led_by(&command.spawn()?)))
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        while !self.0.has_ended() && Instant::now() < deadline {
            sleep(Duration::from_millis(1));
        }
        self.0.has_ended()
    }

    #[expect(clippy::unused_self, reason = "only Linux can tell")]
    pub fn usage(&self) -> Option<Usage> {
        None
    }

    pub fn finish(self, limits: Limits) -> io::Result<Exit> {
        self.0.finish(limits)
    }
}
