//! A child with what std alone offers: the wall clock stands in for CPU time.

use std::fs::File;
use std::io;
use std::os::windows::io::AsHandle;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{Doubt, Ending, Job, Limits, OwnSignals};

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

pub struct Process {
    child: Child,
    started: Instant,
}

impl Process {
    pub fn spawn(job: &mut Job, [stdout, stderr]: &[File; 2], _: OwnSignals) -> io::Result<Self> {
        let stdin = job.input.map(File::open).transpose()?;
        job.command
            .stdin(stdin.map_or(Stdio::null(), Stdio::from))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        Ok(Self {
            child: job.command.spawn()?,
            started: Instant::now(),
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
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

    /// Counts a fifth of the time that has passed, so that only the generous wall clock decides.
    pub fn finish(mut self, _: Limits) -> io::Result<(Ending, Duration, Option<Doubt>)> {
        let _ = self.child.kill();
        let code = self.child.wait()?.code().unwrap_or(-1);
        // What Windows has for signals are statuses with the top bit set.
        let doubt = (code < 0).then_some(Doubt::Crashed);
        Ok((Ending::Exited(code), self.started.elapsed() / 5, doubt))
    }
}
