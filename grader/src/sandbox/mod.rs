//! Runs one program and all that it starts under limits, and leaves nothing of them behind.

mod blame;
mod confinement;
mod disk;
mod doubt;
mod exchange;
mod machine;
mod os;
mod program;
mod watch;
mod written;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use self::blame::Attempt;
pub use self::confinement::{Confinement, Trust};
use self::disk::Allowance;
use self::doubt::Doubt;
use self::exchange::End;
pub use self::exchange::{Exchange, exchange};
use self::os::{Exit, Process, Refusal};
pub use self::program::Program;
use self::watch::{TICK, Watch};
use crate::model::{Ending, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::{escape, files};

/// How many refusals are told of one run.
const REFUSALS_TOLD: usize = 5;

/// A program to run.
pub struct Job<'a> {
    pub command: Command,
    /// The file that is its standard input.
    pub input: Option<&'a Path>,
    pub wiring: Wiring<'a>,
    pub limits: Limits,
    /// Whether allocations past the limit should fail. A JVM or a sanitizer cannot start under that.
    pub cap_allocations: bool,
    /// Whether it is a compiler or another tool, rather than the work itself.
    pub is_build: bool,
    /// What it may read, and its working folder. None for the user's own program.
    pub confinement: Option<(&'a Confinement, &'a Path)>,
}

/// What a job's standard input and output are.
#[derive(Clone, Copy)]
pub enum Wiring<'a> {
    Files,
    /// A terminal on which its input is typed, if the system lets us see its reads. Else files.
    Terminal,
    /// Its input is the grader's own.
    Keyboard,
    Joined(&'a End<'a>),
}

impl<'a> Job<'a> {
    pub fn build(command: Command, confinement: Option<(&'a Confinement, &'a Path)>) -> Self {
        Self {
            command,
            input: None,
            wiring: Wiring::Files,
            limits: Limits::BUILD,
            cap_allocations: false,
            is_build: true,
            confinement,
        }
    }

    /// What the program did by itself. If the machine may have had a hand in that, the command is
    /// run again in the same folder, and if the machine keeps failing that is [`Error::Machine`].
    pub fn run(self, cancel: &Cancel) -> Result<Output> {
        blame::settle(|| self.attempt(cancel))
    }

    /// For a user who watches it, and can interrupt it: its time and output are not limited.
    fn run_attached(mut self, cancel: &Cancel) -> Result<Ending> {
        (self.limits.cpu_seconds, self.limits.output_mib) = (1e6, 1e6);
        let streams = os::own_streams().cannot("pass on the output of", self.program())?;
        self.with_folders(|folders| {
            let mut gauges = Gauges::new(streams, folders, self.limits);
            Ok(self.supervise(folders, &mut gauges, cancel)?.ending)
        })
    }

    fn attempt(&self, cancel: &Cancel) -> Result<Attempt> {
        cancel.check()?;
        log::debug!("running {:?} under {:?}", self.command, self.limits);
        self.with_folders(|folders| self.observe(folders, cancel))
    }

    /// Gives `work` the folders in which the job may write: its working folder first, and the one
    /// for temporary files last. For a build these are one.
    fn with_folders<T>(&self, work: impl FnOnce(&[PathBuf]) -> Result<T>) -> Result<T> {
        match self.confinement {
            None => work(&[]),
            Some((_, folder)) if self.is_build => work(&[folder.to_owned()]),
            Some((_, folder)) => {
                let temporary = files::scratch()?;
                work(&[folder, temporary.path()].map(Path::to_owned))
            }
        }
    }

    fn observe(&self, folders: &[PathBuf], cancel: &Cancel) -> Result<Attempt> {
        let (program, limits) = (self.program(), self.limits);
        // Files, not pipes: nobody has to drain them, so the writer's CPU time is its own.
        let stream = || os::output_file().cannot("keep the output of", program);
        let mut gauges = Gauges::new([stream()?, stream()?], folders, limits);
        let exit = self.supervise(folders, &mut gauges, cancel)?;
        // The benchmark adds these lines up.
        let (name, ending, millis) = (program.display(), exit.ending, exit.cpu.as_secs_f64() * 1e3);
        log::debug!(target: "grader::sandbox::ended", "{name} ended: {ending:?} after {millis:.2} ms");
        if gauges.watch.is_starved() {
            let cause = "got too little of the processor or of the disk to finish";
            return Err(Error::Machine(format!("{name} {cause}")));
        }
        let read = |file| contents(file, limits).cannot("read the output of", program);
        let [stdout, stderr] = &gauges.streams;
        let mut output = Output::new(ending, read(stdout)?, read(stderr)?);
        (output.cpu, output.refused) = (exit.cpu, worth_telling(exit.refusals, &output));
        output.asked = exit.asked;
        if let Some(asked) = &mut output.asked {
            // A flood has been cut off.
            asked.retain(|&length| length <= output.stdout.len());
        }
        let mut doubts = gauges.doubts(&output, self.is_build);
        doubts.extend(exit.doubt);
        Ok(Attempt {
            output,
            doubts,
            program: program.to_owned(),
            limits,
            place: folders
                .first()
                .and_then(|own| own.parent())
                .map(Path::to_owned),
            signalled_itself: exit.signalled_itself,
            lowered_limit: os::lowered_limit(self),
        })
    }

    /// Runs the job until it ends or passes a limit. Nothing of it is running afterwards.
    fn supervise(&self, folders: &[PathBuf], gauges: &mut Gauges, cancel: &Cancel) -> Result<Exit> {
        let process = Process::spawn(self, folders, &gauges.streams);
        let mut process = process.cannot("start", self.program())?;
        let stopped_for = gauges.wait(&mut process, self.wiring, cancel);
        let exit = process.finish(self.limits);
        let mut exit = exit.cannot("wait for", self.program())?;
        let wrote_too_much = gauges.disk.was_exceeded();
        let excess = stopped_for?
            .or_else(|| gauges.has_overflowed().then_some(Ending::TooMuchOutput))
            .or(wrote_too_much.then_some(Ending::TooManyFiles))
            .or((exit.cpu > self.limits.cpu()).then_some(Ending::OutOfTime));
        if let Some(ending) = excess {
            (exit.ending, exit.doubt) = (ending, None);
        }
        Ok(exit)
    }

    fn program(&self) -> &Path {
        self.command.get_program().as_ref()
    }

    /// A copy of the command for one attempt, which writes to `streams`.
    fn command_with(&self, [stdout, stderr]: &[File; 2]) -> io::Result<Command> {
        let mut command = Command::new(self.program());
        command.args(self.command.get_args());
        for (name, value) in self.command.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let own_folder = self.confinement.map(|(_, folder)| folder);
        if let Some(folder) = own_folder.or(self.command.get_current_dir()) {
            command.current_dir(folder);
        }
        let stdin = self.input.map(File::open).transpose()?;
        command
            .stdin(stdin.map_or(Stdio::null(), Stdio::from))
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?);
        if let Wiring::Joined(end) = self.wiring {
            let (stdin, stdout) = end.take_pipes();
            command.stdin(stdin).stdout(stdout);
        } else if let Wiring::Keyboard = self.wiring {
            command.stdin(Stdio::inherit());
        }
        Ok(command)
    }
}

/// All that is measured of one job.
struct Gauges<'a> {
    /// Standard output and standard error.
    streams: [File; 2],
    disk: Allowance<'a>,
    watch: Watch,
    limits: Limits,
}

impl<'a> Gauges<'a> {
    fn new(streams: [File; 2], folders: &'a [PathBuf], limits: Limits) -> Self {
        Self {
            streams,
            disk: Allowance::new(folders, limits),
            watch: Watch::new(limits),
            limits,
        }
    }

    /// Returns when the job has ended, or with the reason to end it.
    fn wait(
        &mut self,
        process: &mut Process,
        wiring: Wiring,
        cancel: &Cancel,
    ) -> Result<Option<Ending>> {
        loop {
            let has_ended = process.ends_within(TICK);
            self.watch.tick();
            cancel.check()?;
            if has_ended || self.watch.has_lingered() {
                return Ok(None);
            }
            let mut usage = process.usage();
            if let Wiring::Joined(end) = wiring {
                end.excuse_waiting(&mut usage, &mut self.watch);
            }
            if self.has_overflowed() {
                return Ok(Some(Ending::TooMuchOutput));
            } else if self.disk.is_exceeded(&usage.removed_files) {
                return Ok(Some(Ending::TooManyFiles));
            } else if let Some(ending) = self.watch.look(&usage) {
                return Ok(Some(ending));
            }
        }
    }

    fn has_overflowed(&self) -> bool {
        let most = self.limits.output_bytes();
        let is_over = |file: &File| file.metadata().is_ok_and(|about| about.len() > most);
        self.streams.iter().any(is_over)
    }

    fn doubts(&self, output: &Output, is_build: bool) -> Vec<Doubt> {
        use Ending::{TooManyFiles, TooManyProcesses, TooManyThreads};
        let mut doubts = Vec::from_iter(self.watch.doubt());
        // Work that went past its bounds has itself caused any shortage that it met.
        if matches!(
            output.ending,
            TooManyFiles | TooManyProcesses | TooManyThreads
        ) {
            return doubts;
        }
        doubts.extend(machine::complaints(output, is_build));
        // A compiler that succeeds had room enough, but a program may overlook a failed write.
        let may_lack_room = !output.succeeded() || (!is_build && self.disk.may_have_run_short());
        if may_lack_room && self.disk.is_full() {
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

/// The first `refusals` but for harmless probes, drawn: a path in one is the program's own text.
fn worth_telling(refusals: Vec<Refusal>, output: &Output) -> Vec<String> {
    let matters = |refusal: &Refusal| {
        let probed = refusal.probed.as_ref();
        probed.is_none_or(|path| machine::messages(output).contains(path))
    };
    let told = refusals.into_iter().filter(matters).take(REFUSALS_TOLD);
    told.map(|refusal| escape::text(refusal.attempt)).collect()
}
