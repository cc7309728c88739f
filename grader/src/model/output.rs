//! What a program did when it was run.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Output<Bytes = Vec<u8>> {
    pub ending: Ending,
    pub stdout: Bytes,
    pub stderr: Bytes,
    pub cpu: Duration,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    /// It slept, or waited for something that never came.
    Idle,
    OutOfMemory,
    TooMuchOutput,
}

impl<Bytes> Output<Bytes> {
    /// The same run with each stream in another form, if all can be converted.
    pub fn try_map<T>(self, convert: impl Fn(Bytes) -> Option<T>) -> Option<Output<T>> {
        Some(Output {
            ending: self.ending,
            stdout: convert(self.stdout)?,
            stderr: convert(self.stderr)?,
            cpu: self.cpu,
        })
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}
