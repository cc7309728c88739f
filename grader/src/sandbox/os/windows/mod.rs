//! Windows: a Job Object holds a job's processes and accounts for them, and nothing confines.

mod job_object;

use std::fs::{self, File};
use std::io;
use std::os::windows::io::AsHandle;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use self::job_object::{Bounds, JobObject};
use super::unconfined::{self, Meter};
pub use super::unconfined::{other_user, output_file, protections};
use super::{Exit, Usage};
use crate::model::{Ending, Limits};
use crate::sandbox::Job;
use crate::sandbox::doubt::Doubt;
use crate::sandbox::watch::GROWTH_PERIODS;

/// How long killed processes get to close their files, without which no folder can be removed.
const TO_DIE: Duration = Duration::from_secs(5);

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
    first: Child,
    all: JobObject,
    meter: Meter,
    /// Microsoft's linker leaves helpers running, for which a build must not wait.
    ends_with_first: bool,
}

impl Process {
    pub fn spawn(job: &Job, folders: &[PathBuf], streams: &[File; 2]) -> io::Result<Self> {
        let limits = job.limits;
        // The grader stops a job at its limits. These are for what it would see too late.
        let all = JobObject::new(&Bounds {
            cpu: limits.cpu() * (GROWTH_PERIODS + 1),
            committed_bytes: job.cap_allocations.then(|| limits.memory_bytes()),
            processes: limits.processes + 1,
        })?;
        Ok(Self {
            first: all.start(unconfined::command(job, folders, streams)?)?,
            all,
            meter: Meter::default(),
            ends_with_first: job.is_build,
        })
    }

    pub fn ends_within(&mut self, patience: Duration) -> bool {
        job_object::ends_within(&self.first, patience)
            && (self.ends_with_first || self.empties_within(patience))
    }

    fn empties_within(&self, patience: Duration) -> bool {
        let deadline = Instant::now() + patience;
        while !self.all.members().is_empty() {
            if Instant::now() > deadline {
                return false;
            }
            sleep(Duration::from_millis(1));
        }
        true
    }

    pub fn usage(&mut self) -> Usage {
        let members = self.all.members().into_iter();
        let sizes: Vec<u64> = members.filter_map(job_object::resident_bytes).collect();
        Usage {
            has_first_ended: job_object::ends_within(&self.first, Duration::ZERO),
            ..self.meter.usage(self.all.cpu(), &sizes)
        }
    }

    /// Kills whatever is left of the job.
    pub fn finish(mut self, _: Limits) -> io::Result<Exit> {
        self.all.kill()?;
        let status = self.first.wait()?.code().unwrap_or(-1);
        self.empties_within(TO_DIE);
        let ending = Ending::on_windows(status);
        let doubt = matches!(ending, Ending::Signalled(_)).then_some(Doubt::Crashed);
        Ok(Exit::new(ending, self.all.cpu(), doubt))
    }
}
