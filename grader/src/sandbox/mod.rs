//! Runs one process under limits, and leaves nothing of it behind.

mod confine;
#[cfg_attr(unix, path = "process_unix.rs")]
#[cfg_attr(not(unix), path = "process_portable.rs")]
mod process;
mod program;
mod usage;
mod written;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub use self::confine::{Confinement, Trust};
use self::process::Process;
pub use self::program::Program;
use crate::model::{Ending, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};

/// How often a running process is looked at.
const TICK: Duration = Duration::from_millis(20);
/// How often its memory and state are sampled, which costs more.
const SAMPLE_EVERY: Duration = Duration::from_millis(100);

/// A process to run.
pub struct Job<'a> {
    pub command: Command,
    /// The file that is its standard input.
    pub input: Option<&'a Path>,
    pub limits: Limits,
    /// Whether allocations past the limit should fail. A JVM cannot start under that.
    pub cap_allocations: bool,
    /// Whether it may start processes of its own.
    pub may_fork: bool,
    /// What it may read, and the one folder in which it may write. None for the user's own program.
    pub confinement: Option<(&'a Confinement, &'a Path)>,
}

impl<'a> Job<'a> {
    /// A compiler, or another tool that may start programs.
    pub fn build(command: Command, confinement: Option<(&'a Confinement, &'a Path)>) -> Self {
        Self {
            command,
            input: None,
            limits: Limits::BUILD,
            cap_allocations: false,
            may_fork: true,
            confinement,
        }
    }

    pub fn run(mut self, cancel: &Cancel) -> Result<Output> {
        cancel.check()?;
        let program = PathBuf::from(self.command.get_program());
        log::debug!("running {:?} under {:?}", self.command, self.limits);
        // Files, not pipes: nobody has to drain them, so the writer's CPU time is its own.
        let outputs = [process::output_file(), process::output_file()];
        let [stdout, stderr] = outputs.map(|file| file.cannot("keep the output of", &program));
        let (stdout, stderr) = (stdout?, stderr?);
        let mut process = self.spawn(&stdout, &stderr).cannot("start", &program)?;

        let most = self.limits.output_bytes();
        let overflows = || {
            [&stdout, &stderr]
                .iter()
                .any(|f| f.metadata().is_ok_and(|m| m.len() > most))
        };
        let stopped_for = self.supervise(&mut process, overflows, cancel);
        let (own_ending, cpu) = process.finish().cannot("wait for", &program)?;
        let ending = match stopped_for? {
            _ if overflows() => Ending::TooMuchOutput,
            Some(ending) => ending,
            None if cpu > self.limits.cpu() => Ending::OutOfTime,
            None => own_ending,
        };
        log::debug!("{} ended: {ending:?} after {cpu:?}", program.display());
        let read = |file| contents(file, most).cannot("read the output of", &program);
        Ok(Output {
            ending,
            stdout: read(stdout)?,
            stderr: read(stderr)?,
            written: [].into(),
            cpu,
        })
    }

    fn spawn(&mut self, stdout: &File, stderr: &File) -> io::Result<Process> {
        let stdin = self
            .input
            .map(File::open)
            .transpose()?
            .map_or(Stdio::null(), Stdio::from);
        self.command
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        process::limit(&mut self.command, self.limits, self.cap_allocations);
        if let Some((confinement, scratch)) = self.confinement {
            confinement.apply(&mut self.command, scratch, self.may_fork)?;
        }
        Process::spawn(&mut self.command)
    }

    /// Returns when the process has ended, or with the reason to end it.
    fn supervise(
        &self,
        process: &mut Process,
        overflows: impl Fn() -> bool,
        cancel: &Cancel,
    ) -> Result<Option<Ending>> {
        let started = Instant::now();
        let (mut sampled, mut idle) = (started, Duration::ZERO);
        while !process.ends_within(TICK) {
            cancel.check()?;
            if overflows() {
                return Ok(Some(Ending::TooMuchOutput));
            }
            if started.elapsed() > wall_limit(self.limits) {
                return Ok(Some(Ending::OutOfTime));
            }
            if sampled.elapsed() < SAMPLE_EVERY {
                continue;
            }
            sampled = Instant::now();
            let Some(usage) = usage::sample(process.id(), self.may_fork) else {
                continue;
            };
            if !usage.is_busy {
                idle += SAMPLE_EVERY;
            }
            if usage.resident_bytes > self.limits.memory_bytes() {
                return Ok(Some(Ending::OutOfMemory));
            } else if usage.cpu > self.limits.cpu() {
                return Ok(Some(Ending::OutOfTime));
            } else if idle >= self.limits.idle() {
                return Ok(Some(Ending::Idle));
            }
        }
        Ok(None)
    }
}

/// The last resort: so long that a busy machine never meets it.
fn wall_limit(limits: Limits) -> Duration {
    let factor = if usage::IS_AVAILABLE { 100 } else { 5 };
    limits.cpu().max(Duration::from_secs(1)) * factor
}

fn contents(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
