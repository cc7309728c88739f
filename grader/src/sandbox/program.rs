//! Something that can be run on an input.

use std::path::Path;
use std::process::Command;

use super::{Confinement, Job};
use crate::model::{CommandLine, Input, Limits, Output};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result, retry};
use crate::util::files;
use crate::util::invocation::quote;

/// The file in the working folder that holds the standard input.
const INPUT: &str = "input.txt";
/// Stands in a command for the case's file. Without it, that file is the standard input.
const INPUT_FILE: &str = "{input}";

#[derive(Clone)]
pub struct Program {
    command: CommandLine,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    /// Built by rustc.
    Native(Confinement),
    /// Perhaps under a runtime, which reserves more memory than it uses.
    Hosted(Confinement),
    /// The user's own: it keeps their folder, their environment and their rights.
    Unconfined,
    /// The same, as a line for the shell in the command's last argument.
    Shell,
}

impl Program {
    pub fn native(path: &Path, confinement: Confinement) -> Self {
        let command = CommandLine {
            program: path.display().to_string(),
            arguments: Vec::new(),
        };
        Self {
            command,
            kind: Kind::Native(confinement),
        }
    }

    pub fn hosted(command: CommandLine, confinement: Confinement) -> Self {
        Self {
            command,
            kind: Kind::Hosted(confinement),
        }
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
            return Ok(Self {
                command: CommandLine {
                    program: "sh".to_owned(),
                    arguments,
                },
                kind: Kind::Shell,
            });
        }
        if !Path::new(&command.program).is_file() && files::find_program(&command.program).is_none()
        {
            return Err(bad(&format!("there is no program {}", command.program)));
        }
        Ok(Self {
            command,
            kind: Kind::Unconfined,
        })
    }

    /// Each run has a fresh folder, so that no case can affect another.
    pub fn run(&self, input: &Input, limits: Limits, cancel: &Cancel) -> Result<Output> {
        retry(|| self.run_once(input, limits, cancel))
    }

    fn run_once(&self, input: &Input, limits: Limits, cancel: &Cancel) -> Result<Output> {
        let scratch = files::scratch()?;
        let path = scratch.path().join(INPUT);
        files::write(&path, &input.stdin)?;
        let (word, confinement) = match &self.kind {
            Kind::Native(confinement) | Kind::Hosted(confinement) => {
                (INPUT.to_owned(), Some(confinement))
            }
            Kind::Unconfined => (path.display().to_string(), None),
            Kind::Shell => (quote(&path.to_string_lossy()), None),
        };
        let arguments = &self.command.arguments;
        let mut command = Command::new(&self.command.program);
        command.args(
            arguments
                .iter()
                .map(|argument| argument.replace(INPUT_FILE, &word)),
        );
        let is_named = arguments
            .iter()
            .any(|argument| argument.contains(INPUT_FILE));
        let job = Job {
            command,
            input: (!is_named).then_some(&path),
            limits,
            cap_allocations: matches!(self.kind, Kind::Native(_)),
            may_fork: confinement.is_none(),
            confinement: confinement.map(|confinement| (confinement, scratch.path())),
        };
        job.run(cancel)
    }
}
