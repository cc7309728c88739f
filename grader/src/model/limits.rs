//! What one run may use, in all of its processes together.

use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu_seconds: f64,
    pub memory_mib: f64,
    pub output_mib: f64,
    /// None leaves it to the language.
    pub stack_mib: Option<f64>,
    /// At one time, with the first one and without threads.
    pub processes: usize,
}

impl Limits {
    pub const CASE: Self = Self {
        cpu_seconds: 1.0,
        memory_mib: 512.0,
        output_mib: 8.0,
        stack_mib: None,
        processes: 64,
    };
    /// The output limit holds for each file that is written, so it leaves room for a program.
    pub const BUILD: Self = Self {
        cpu_seconds: 30.0,
        memory_mib: 2048.0,
        output_mib: 128.0,
        stack_mib: None,
        processes: 256,
    };
    /// The stack where neither the exercise nor the language sets one.
    pub const STACK_MIB: f64 = 8.0;
    /// Threads at one time, in all of its processes.
    pub const THREADS: u64 = 512;
    /// Files and folders that it may add to its own folder.
    pub const FILES: u64 = 4096;
    /// Whether this system tells a process that sleeps from one that waits for a core or a disk.
    pub const SEES_WAITING: bool = cfg!(target_os = "linux");

    pub fn cpu(self) -> Duration {
        Duration::from_secs_f64(self.cpu_seconds)
    }

    /// How long a process may do nothing. Time spent waiting for a free core is not counted.
    pub fn idle(self) -> Duration {
        self.cpu() + Duration::from_secs(1)
    }

    /// How long a run may last by the clock, where waiting cannot be seen.
    pub fn clock(self) -> Duration {
        self.cpu().max(Duration::from_secs(1)) * 5
    }

    pub fn memory_bytes(self) -> u64 {
        bytes(self.memory_mib)
    }

    pub fn output_bytes(self) -> u64 {
        bytes(self.output_mib)
    }

    /// What all the files that it writes may hold together.
    pub fn disk_mib(self) -> f64 {
        4.0 * self.output_mib
    }

    pub fn disk_bytes(self) -> u64 {
        bytes(self.disk_mib())
    }

    pub fn stack_bytes(self) -> u64 {
        bytes(self.stack_mib.unwrap_or(Self::STACK_MIB))
    }
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "limits are checked"
)]
fn bytes(mib: f64) -> u64 {
    (mib * 1024.0 * 1024.0) as u64
}
