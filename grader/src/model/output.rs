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
    /// By a signal or, on Windows, with the status code of a crash.
    Signalled(i32),
    OutOfTime,
    /// It slept, or waited for something that never came. Where that cannot be seen, it outlasted
    /// its time on the clock.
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

impl Ending {
    /// What the exit `status` of a process on Windows means.
    #[cfg(any(test, windows))]
    pub fn on_windows(status: i32) -> Self {
        /// A C++ exception that nothing caught, from Microsoft's compiler and from gcc.
        const THROWN: [u32; 2] = [0xE06D_7363, 0x2047_4343];
        match status.cast_unsigned() {
            // The system's own errors, and its warnings, such as that of a breakpoint.
            0xC000_0000..=0xC000_FFFF | 0x8000_0001..=0x8000_FFFF => Self::Signalled(status),
            code if THROWN.contains(&code) => Self::Signalled(status),
            // `exit(-1)` gives 255 elsewhere, and a case can ask for no other.
            0xFFFF_FF01.. => Self::Exited(status & 0xFF),
            _ => Self::Exited(status),
        }
    }
}

/// What ended a run that was [`Ending::Signalled`], as in "signal 11".
pub fn signal_name(signal: i32) -> String {
    match signal.cast_unsigned() {
        0..=0xFF => format!("signal {signal}"),
        status => format!("Windows, with status {status:#010X}"),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_a_crash_is_told_from_an_exit_with_a_negative_status() {
        let violation = 0xC000_0005_u32.cast_signed();
        assert_eq!(Ending::on_windows(violation), Ending::Signalled(violation));
        assert_eq!(signal_name(violation), "Windows, with status 0xC0000005");
        for (status, told) in [(0, 0), (3, 3), (1120, 1120), (-1, 255), (-256, -256)] {
            assert_eq!(Ending::on_windows(status), Ending::Exited(told));
        }
    }
}
