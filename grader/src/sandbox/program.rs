//! Something that can be run on an input.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::blame::{self, Attempt};
use super::{Confinement, Job, Wiring, written};
use crate::model::{Collect, CommandLine, Ending, Feed, Input, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result, retry};
use crate::util::files::{self, Files};
use crate::util::invocation::quote;

/// The file in the working folder that holds the standard input.
const INPUT: &str = "input.txt";
/// Stands in a command for the case's file. Without it, that file is the standard input.
const INPUT_FILE: &str = "{input}";

/// For the second run of a program that was stopped. A wrong line is most often an early one.
const UNBUFFERED_CPU_SECONDS: f64 = 0.5;

#[derive(Clone)]
pub struct Program {
    command: CommandLine,
    kind: Kind,
    /// The first arguments of a runtime that must be told its limits.
    sizes: Option<fn(Limits) -> Vec<String>>,
    variables: Vec<(&'static str, &'static str)>,
    /// The work's own data files, which each working folder gets.
    data: Files,
    /// The same program, but that it holds back none of its output.
    unbuffered: Option<CommandLine>,
}

#[derive(Clone)]
enum Kind {
    /// Built by rustc.
    Native(Box<Confinement>),
    /// Perhaps under a runtime, which reserves more memory than it uses.
    Hosted(Box<Confinement>),
    /// The user's own: it keeps their folder, their environment and their rights.
    Unconfined,
    /// The same, as a line for the shell in the command's last argument.
    Shell,
}

impl Program {
    fn new(command: CommandLine, kind: Kind) -> Self {
        Self {
            command,
            kind,
            sizes: None,
            variables: Vec::new(),
            data: Files::new(),
            unbuffered: None,
        }
    }

    pub fn native(path: &Path, confinement: Confinement) -> Self {
        let command = CommandLine {
            program: path.display().to_string(),
            arguments: Vec::new(),
        };
        Self::new(command, Kind::Native(confinement.into()))
    }

    pub fn hosted(command: CommandLine, confinement: Confinement) -> Self {
        Self::new(command, Kind::Hosted(confinement.into()))
    }

    pub fn with_variable(mut self, name: &'static str, value: &'static str) -> Self {
        self.variables.push((name, value));
        self
    }

    pub fn with_data(self, data: Files) -> Self {
        Self { data, ..self }
    }

    pub fn unbuffered_as(self, unbuffered: Option<CommandLine>) -> Self {
        Self { unbuffered, ..self }
    }

    pub fn sized_by(self, sizes: fn(Limits) -> Vec<String>) -> Self {
        let sizes = Some(sizes);
        Self { sizes, ..self }
    }

    /// The same program, with its runtime told of `limits`.
    pub fn sized(&self, limits: Limits) -> Self {
        let mut program = self.clone();
        let sizes = program.sizes.take().map(|sizes| sizes(limits));
        program
            .command
            .arguments
            .splice(..0, sizes.unwrap_or_default());
        program
    }

    /// The command of `--exec`. Only one that needs a shell gets it, so that a typo is an error.
    pub fn from_command(line: &str) -> Result<Self> {
        let bad = |cause: &str| Error::new(format!("--exec {}: {cause}", quote(line)));
        let escaped = if cfg!(windows) {
            line.replace('\\', r"\\")
        } else {
            line.to_owned()
        };
        let words = shlex::split(&escaped).ok_or_else(|| bad("a quote is not closed"))?;
        let command = CommandLine::try_from(words).map_err(bad)?;
        if cfg!(unix)
            && (line.contains(['|', '&', ';', '<', '>', '$', '`', '~'])
                || command.program.contains('='))
        {
            let arguments = vec!["-c".to_owned(), line.to_owned()];
            let program = "sh".to_owned();
            return Ok(Self::new(CommandLine { program, arguments }, Kind::Shell));
        }
        if !Path::new(&command.program).is_file() && files::find_program(&command.program).is_none()
        {
            return Err(bad(&format!("there is no program {}", command.program)));
        }
        Ok(Self::new(command, Kind::Unconfined))
    }

    /// Each run has a fresh folder, so that no case can affect another.
    pub fn run(&self, input: &Input, limits: Limits, cancel: &Cancel) -> Result<Output> {
        let wiring = match input.feed {
            Feed::Terminal => Wiring::Terminal,
            Feed::File | Feed::Interactor => Wiring::Files,
        };
        let run = |program: &Self, limits| {
            retry(|| blame::settle(|| program.attempt(input, wiring, limits, cancel)))
        };
        let mut output = run(self, limits)?;
        // What was still in the program's buffer is lost, so a second run recovers it. To turn
        // buffering off for the first would slow right work, and change what a `fork` prints.
        let was_stopped = output.asked.is_none()
            && matches!(
                output.ending,
                Ending::Signalled(_) | Ending::OutOfTime | Ending::Idle
            );
        if let Some(command) = self.unbuffered.clone().filter(|_| was_stopped) {
            let (program, mut limits) = (
                Self {
                    command,
                    ..self.clone()
                },
                limits,
            );
            limits.cpu_seconds = limits.cpu_seconds.min(UNBUFFERED_CPU_SECONDS);
            // It only adds to the explanation, so its failure must not cost the score.
            let again = run(&program, limits).ok();
            cancel.check()?;
            if let Some(again) = again.filter(|again| again.stdout.starts_with(&output.stdout)) {
                output.stdout = again.stdout;
            }
        }
        Ok(output)
    }

    pub(super) fn attempt(
        &self,
        input: &Input,
        wiring: Wiring,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Attempt> {
        let scratch = files::scratch()?;
        let (command, stdin) = self.sized(limits).prepare(input, scratch.path())?;
        let job = self.job(command, stdin.as_deref(), limits, scratch.path());
        let mut run = Job { wiring, ..job }.attempt(cancel)?;
        run.output.written = written::collect(scratch.path(), input, stdin_name(input), limits)?;
        if input.collect == Collect::Changed {
            let written = &mut run.output.written;
            written.retain(|name, file| {
                file.as_ref()
                    .ok()
                    .is_none_or(|own| Some(own) != self.data.get(name))
            });
        }
        Ok(run)
    }

    /// Runs it confined, but with our standard output and error, and for as long as it likes.
    /// If its input `is_typed`, it has our standard input too.
    pub fn run_attached(
        &self,
        input: &Input,
        is_typed: bool,
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Ending> {
        let scratch = files::scratch()?;
        let (command, stdin) = self.sized(limits).prepare(input, scratch.path())?;
        let mut job = self.job(command, stdin.as_deref(), limits, scratch.path());
        if is_typed {
            job.wiring = Wiring::Keyboard;
        }
        job.run_attached(cancel)
    }

    fn job<'a>(
        &'a self,
        command: Command,
        input: Option<&'a Path>,
        limits: Limits,
        scratch: &'a Path,
    ) -> Job<'a> {
        let confinement = match &self.kind {
            Kind::Native(confinement) | Kind::Hosted(confinement) => Some(&**confinement),
            Kind::Unconfined | Kind::Shell => None,
        };
        Job {
            command,
            input,
            wiring: Wiring::Files,
            limits,
            cap_allocations: matches!(self.kind, Kind::Native(_)),
            is_build: confinement.is_none(),
            confinement: confinement.map(|confinement| (confinement, scratch)),
        }
    }

    /// Fills the working `folder`, and gives the command with the file for its standard input.
    pub fn prepare(&self, input: &Input, folder: &Path) -> Result<(Command, Option<PathBuf>)> {
        let path = folder.join(stdin_name(input));
        files::write_all(folder, &self.data)?;
        let is_secret = input.feed == Feed::Interactor;
        files::write(&path, if is_secret { &[][..] } else { &input.stdin })?;
        files::write_all(folder, &input.files)?;
        let word = match self.kind {
            Kind::Native(_) | Kind::Hosted(_) => stdin_name(input).to_owned(),
            Kind::Unconfined => path.display().to_string(),
            Kind::Shell => quote(&path.to_string_lossy()),
        };
        // The user's own program stays in their folder, unless the case is about files.
        let has_files = !input.files.is_empty() || input.collect != Collect::Nothing;
        let moved = |word: &String| match self.kind {
            Kind::Unconfined if has_files => absolute(word).unwrap_or(word.clone()),
            Kind::Shell if has_files => {
                let words = word
                    .split(' ')
                    .map(|one| absolute(one).map_or(one.to_owned(), |path| quote(&path)));
                words.collect::<Vec<_>>().join(" ")
            }
            _ => word.clone(),
        };
        let own = self.command.arguments.iter();
        let is_named = own.clone().any(|argument| argument.contains(INPUT_FILE));
        let mut arguments: Vec<String> = own
            .map(|one| moved(one).replace(INPUT_FILE, &word))
            .collect();
        if matches!(self.kind, Kind::Shell) && !input.args.is_empty() {
            arguments[1] += r#" "$@""#;
            arguments.push("sh".to_owned());
        }
        let mut command = Command::new(moved(&self.command.program));
        command.args(arguments).args(&input.args);
        command.envs(self.variables.iter().copied());
        if has_files {
            command.current_dir(folder);
        }
        Ok((command, (!is_named).then_some(path)))
    }
}

/// Beside a case's own files it keeps out of the way: one of them may well be an input.txt.
fn stdin_name(input: &Input) -> &'static str {
    if input.files.is_empty() {
        INPUT
    } else {
        ".stdin"
    }
}

/// The full path of `word`, if that names a file from here.
fn absolute(word: &str) -> Option<String> {
    let path = std::path::absolute(word).ok()?;
    let is_path = path.is_file() || (path.is_dir() && word.contains('/'));
    is_path.then(|| path.display().to_string())
}
