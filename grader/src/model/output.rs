//! What a program did when it was run.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Output<Bytes = Vec<u8>> {
    pub ending: Ending,
    pub stdout: Bytes,
    pub stderr: Bytes,
    /// The files that were asked for and are there, or why one was not read.
    pub written: BTreeMap<String, Result<Bytes, String>>,
    pub cpu: Duration,
    /// What the sandbox did not let it do, such as "use the network". The harmless probes that
    /// runtimes make are left out.
    pub refused: Vec<String>,
    /// If it ran on a terminal, the length of `stdout` when it asked for each line, and once more
    /// if it asked for one that the input lacks.
    pub asked: Option<Vec<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfTime,
    /// It slept, or waited for something that never came.
    Idle,
    /// It kept reading at the end of its input.
    OutOfInput,
    OutOfMemory,
    TooMuchOutput,
    /// Its files were too many, or too large together.
    TooManyFiles,
    TooManyThreads,
    TooManyProcesses,
}

impl Output {
    /// A run of which no more is known than how it ended and what it printed.
    pub fn new(ending: Ending, stdout: Vec<u8>, stderr: Vec<u8>) -> Self {
        Self {
            ending,
            stdout,
            stderr,
            written: BTreeMap::new(),
            cpu: Duration::ZERO,
            refused: Vec::new(),
            asked: None,
        }
    }

    /// The standard output, without the prompts if it ran on a terminal.
    pub fn answers(&self) -> Vec<u8> {
        super::without_prompts(&self.stdout, self.asked.as_deref().unwrap_or_default())
    }

    /// A run that printed `stdout` and ended well.
    pub fn printing(stdout: &[u8]) -> Self {
        Self::new(Ending::Exited(0), stdout.into(), Vec::new())
    }
}

impl<Bytes> Output<Bytes> {
    /// The same run with each stream in another form, if all can be converted.
    pub fn try_map<T>(self, convert: impl Fn(Bytes) -> Option<T>) -> Option<Output<T>> {
        let file = |(name, file)| match file {
            Ok(bytes) => Some((name, Ok(convert(bytes)?))),
            Err(reason) => Some((name, Err(reason))),
        };
        Some(Output {
            written: self.written.into_iter().map(file).collect::<Option<_>>()?,
            ending: self.ending,
            stdout: convert(self.stdout)?,
            stderr: convert(self.stderr)?,
            cpu: self.cpu,
            refused: self.refused,
            asked: self.asked,
        })
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }
}
