//! What macOS and Windows share. Neither confines a job, nor tells what a process waits for.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::{State, Usage};
use crate::model::Protections;
use crate::sandbox::{Confinement, Job};

pub fn other_user(_: &[PathBuf]) -> Option<u32> {
    None
}

pub fn protections(_: &Confinement, _: &[&Path]) -> Protections {
    Protections::limits_only()
}

pub fn output_file() -> io::Result<File> {
    tempfile::tempfile()
}

/// The command of `job`, whose temporary files go to the last of `folders` and are removed with it.
pub fn command(job: &Job, folders: &[PathBuf], streams: &[File; 2]) -> io::Result<Command> {
    let mut command = job.command_with(streams)?;
    if let Some(folder) = folders.last() {
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, folder)));
    }
    Ok(command)
}

/// Takes a job for busy while its CPU time grows.
#[derive(Default)]
pub struct Meter {
    cpu: Duration,
}

impl Meter {
    /// `sizes` has the memory of each process, and `cpu` is their time together.
    pub fn usage(&mut self, cpu: Duration, sizes: &[u64]) -> Usage {
        let has_run = std::mem::replace(&mut self.cpu, cpu) != cpu;
        Usage {
            state: if has_run { State::Busy } else { State::Idle },
            resident_bytes: sizes.iter().sum(),
            processes: sizes.len(),
            cpu,
            ..Usage::default()
        }
    }
}

/// The time of so many `ticks` of a Mac's clock, each of which is a fraction of a nanosecond.
#[cfg(any(test, target_os = "macos"))]
pub fn time_of(ticks: u64, [numerator, denominator]: [u32; 2]) -> Duration {
    let time = Duration::from_nanos(ticks) * numerator;
    time.checked_div(denominator).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_the_sum_of_its_processes_and_busy_while_its_time_grows() {
        let (mut meter, second) = (Meter::default(), Duration::from_secs(1));
        let usage = meter.usage(second, &[3, 4]);
        assert_eq!((usage.resident_bytes, usage.processes), (7, 2));
        assert!(usage.state == State::Busy);
        assert!(meter.usage(second, &[3, 4]).state == State::Idle);
    }

    #[test]
    fn a_second_is_one_on_either_kind_of_mac() {
        let (intel, apple) = ([1, 1], [125, 3]);
        assert_eq!(time_of(1_000_000_000, intel), Duration::from_secs(1));
        assert_eq!(time_of(24_000_000, apple), Duration::from_secs(1));
    }
}
