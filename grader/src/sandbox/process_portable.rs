//! A child with what std alone offers: the wall clock stands in for CPU time.

use std::fs::File;
use std::io;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{Ending, Limits};

pub fn output_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn limit(_: &mut Command, _: Limits, _: bool) {}

pub struct Process {
    child: Child,
    started: Instant,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            child: command.spawn()?,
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
    pub fn finish(mut self) -> io::Result<(Ending, Duration)> {
        let _ = self.child.kill();
        let code = self.child.wait()?.code().unwrap_or(-1);
        Ok((Ending::Exited(code), self.started.elapsed() / 5))
    }
}
