//! Runs one process under limits, and leaves nothing of it behind.

mod blame;
mod confine;
mod disk;
mod doubt;
mod machine;
#[cfg_attr(unix, path = "process_unix.rs")]
#[cfg_attr(not(unix), path = "process_portable.rs")]
mod process;
mod program;
#[cfg(target_os = "linux")]
mod spawn;
mod usage;
mod watch;
mod written;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;

use self::blame::Attempt;
pub use self::confine::{Confinement, Trust};
use self::disk::Allowance;
use self::doubt::{Doubt, OwnSignals};
use self::process::Process;
pub use self::program::Program;
use self::watch::{TICK, Watch};
use crate::model::{Ending, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};

/// A process to run.
pub struct Job<'a> {
    pub command: Command,
    /// The file that is its standard input.
    pub input: Option<&'a Path>,
    pub limits: Limits,
    /// Whether allocations past the limit should fail. A JVM or a sanitizer cannot start under that.
    #[cfg_attr(not(unix), expect(dead_code, reason = "only Unix has such a limit"))]
    pub cap_allocations: bool,
    /// Whether it may start processes of its own.
    pub is_build: bool,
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
            is_build: true,
            confinement,
        }
    }

    /// What the process did by itself. If the machine may have had a hand in that, the command is
    /// run again in the same folder, and if the machine keeps failing that is [`Error::Machine`].
    pub fn run(mut self, cancel: &Cancel) -> Result<Output> {
        blame::settle(|own_signals| self.attempt(own_signals, cancel))
    }

    fn attempt(&mut self, own_signals: OwnSignals, cancel: &Cancel) -> Result<Attempt> {
        cancel.check()?;
        log::debug!("running {:?} under {:?}", self.command, self.limits);
        self.in_place(|job| job.observe(own_signals, cancel))
    }

    /// For a user who watches it, and can interrupt it: only its memory and threads are limited.
    fn run_attached(mut self, cancel: &Cancel) -> Result<Ending> {
        (self.limits.cpu_seconds, self.limits.output_mib) = (1e6, 1e6);
        self.in_place(|job| {
            let (program, limits) = (PathBuf::from(job.command.get_program()), job.limits);
            let mut gauges = Gauges {
                streams: process::own_streams().cannot("pass on the output of", &program)?,
                disk: None,
                watch: Watch::new(limits, job.is_build),
                limits,
            };
            let process = Process::spawn(job, &gauges.streams, OwnSignals::Allowed);
            let mut process = process.cannot("start", &program)?;
            let stopped_for = gauges.supervise(&mut process, cancel);
            let (ending, ..) = process.finish(limits).cannot("wait for", &program)?;
            Ok(stopped_for?.unwrap_or(ending))
        })
    }

    /// Does `work` with all in place that the job's confinement needs.
    fn in_place<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        let Some((_, scratch)) = self.confinement else {
            return work(self);
        };
        Confinement::prepare(&mut self.command, scratch);
        confine::with_renames(scratch, || work(self))
    }

    fn observe(&mut self, own_signals: OwnSignals, cancel: &Cancel) -> Result<Attempt> {
        let (program, limits) = (PathBuf::from(self.command.get_program()), self.limits);
        let scratch = self.confinement.map(|(_, scratch)| scratch);
        // Files, not pipes: nobody has to drain them, so the writer's CPU time is its own.
        let stream = || process::output_file().cannot("keep the output of", &program);
        let mut gauges = Gauges {
            streams: [stream()?, stream()?],
            disk: scratch.map(|folder| Allowance::new(folder, limits)),
            watch: Watch::new(limits, self.is_build),
            limits,
        };
        let process = Process::spawn(self, &gauges.streams, own_signals);
        let mut process = process.cannot("start", &program)?;
        let stopped_for = gauges.supervise(&mut process, cancel);
        let (own_ending, cpu, own_doubt) = process.finish(limits).cannot("wait for", &program)?;
        let (ending, doubt) = match stopped_for?.or_else(|| gauges.excess(None)) {
            Some(ending) => (ending, None),
            None if cpu > limits.cpu() => (Ending::OutOfTime, None),
            None => (own_ending, own_doubt),
        };
        // The benchmark adds these lines up.
        let (name, millis) = (program.display(), cpu.as_secs_f64() * 1e3);
        log::debug!(target: "grader::sandbox::ended", "{name} ended: {ending:?} after {millis:.2} ms");
        if gauges.watch.is_starved() {
            let cause = "got too little of the processor or of the disk to finish";
            return Err(Error::Machine(format!("{} {cause}", program.display())));
        }
        let read = |file| contents(file, limits).cannot("read the output of", &program);
        let output = Output {
            ending,
            stdout: read(&gauges.streams[0])?,
            stderr: read(&gauges.streams[1])?,
            written: [].into(),
            cpu,
            refused: Vec::new(),
        };
        let mut doubts = gauges.doubts(&output, self.is_build);
        doubts.extend(doubt);
        Ok(Attempt {
            output,
            doubts,
            program,
            limits,
            place: scratch.and_then(Path::parent).map(Path::to_owned),
            is_filtered: scratch.is_some() && confine::can_filter(),
            lowered_limit: process::lowered_limit(self),
        })
    }
}

/// All that is measured of one process.
struct Gauges<'a> {
    /// Standard output and standard error.
    streams: [File; 2],
    disk: Option<Allowance<'a>>,
    watch: Watch,
    limits: Limits,
}

impl Gauges<'_> {
    /// Returns when the process has ended, or with the reason to end it.
    fn supervise(&mut self, process: &mut Process, cancel: &Cancel) -> Result<Option<Ending>> {
        loop {
            let has_ended = process.ends_within(TICK);
            self.watch.tick();
            cancel.check()?;
            if has_ended {
                return Ok(None);
            }
            let id = process.id();
            if let Some(ending) = self.excess(Some(id)).or_else(|| self.watch.look(id)) {
                return Ok(Some(ending));
            }
        }
    }

    /// Whether it has written too much. It may still be `running`.
    fn excess(&mut self, running: Option<u32>) -> Option<Ending> {
        let most = self.limits.output_bytes();
        let is_over = |file: &File| file.metadata().is_ok_and(|about| about.len() > most);
        if self.streams.iter().any(is_over) {
            return Some(Ending::TooMuchOutput);
        }
        let is_exceeded = self.disk.as_mut()?.is_exceeded(running);
        is_exceeded.then_some(Ending::TooManyFiles)
    }

    fn doubts(&self, output: &Output, is_build: bool) -> Vec<Doubt> {
        let mut doubts = Vec::from_iter(self.watch.doubt());
        // Work that went past its bounds has itself caused any shortage that it met.
        if matches!(output.ending, Ending::TooManyFiles | Ending::TooManyThreads) {
            return doubts;
        }
        doubts.extend(machine::complaints(output, is_build));
        // A compiler that succeeds had room enough, but a program may overlook a failed write.
        if let Some(disk) = &self.disk
            && (!output.succeeded() || (!is_build && disk.may_have_run_short()))
            && disk.is_full()
        {
            doubts.push(Doubt::DiskFull);
        }
        doubts
    }
}

fn contents(mut file: &File, limits: Limits) -> io::Result<Vec<u8>> {
    let most = limits.output_bytes();
    let length = file.metadata()?.len().min(most);
    let mut bytes = Vec::with_capacity(length.try_into().unwrap_or(0));
    file.rewind()?;
    file.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
