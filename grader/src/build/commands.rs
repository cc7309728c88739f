//! Builds any language but Rust, by the commands that exercise.toml gives.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::program::Program;
use super::toolchain::{Tool, fingerprint};
use super::{Build, Rejection};
use crate::cancel::Cancel;
use crate::course::Exercise;
use crate::course::config::CommandLine;
use crate::course::language::{Commands, Language};
use crate::digest::Digest;
use crate::draw;
use crate::error::{Error, Result};
use crate::files::{self, Files};
use crate::report::{Failure, Verdict};
use crate::run::{Confinement, Job, Limits, Trust};
use crate::submission::Submission;

/// Stands in a command for the folder of the build.
const BUILD_FOLDER: &str = "{build}";

/// All that building a submission needs from the course and the machine.
pub struct Recipe {
    /// With the full paths of their programs.
    build: Option<CommandLine>,
    run: CommandLine,
    driver: Files,
    readable: Vec<PathBuf>,
    key: Digest,
}

impl Recipe {
    pub fn new(exercise: &Exercise, language: &Language, commands: &Commands) -> Result<Self> {
        let mut readable = commands.reads.clone();
        let mut key = Digest::default();
        let mut resolve = |command: &CommandLine| -> Result<CommandLine> {
            key = key
                .clone()
                .with(&command.program)
                .with(command.arguments.join("\0"));
            if command.program.contains(BUILD_FOLDER) {
                return Ok(command.clone());
            }
            let tool = Tool::find(&command.program).map_err(|error| {
                Error::new(format!("{error}, and work in {} needs it", language.name()))
            })?;
            readable.extend(tool.folders());
            key = key.clone().with(fingerprint(&tool.path)?);
            Ok(CommandLine {
                program: tool.path.display().to_string(),
                ..command.clone()
            })
        };
        let build = commands.build.as_ref().map(&mut resolve).transpose()?;
        let run = resolve(&commands.run)?;
        let read = |name: &str| Ok((name.to_owned(), files::read(&exercise.folder().join(name))?));
        let driver: Files = language
            .driver_files()
            .into_iter()
            .map(read)
            .collect::<Result<_>>()?;
        Ok(Self {
            build,
            run,
            key: key.with_files(&driver),
            driver,
            readable,
        })
    }

    pub fn key(&self) -> Digest {
        self.key.clone()
    }

    pub fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.readable.clone(), trust)
    }

    pub fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        Program::hosted(in_folder(&self.run, folder), confinement.reading(folder))
    }

    pub fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        files::write_all(folder, &submission.files)?;
        files::write_all(folder, &self.driver)?;
        let Some(build) = self.build.as_ref().map(|build| in_folder(build, folder)) else {
            return Ok(Build::default());
        };
        let mut command = Command::new(build.program);
        command.args(build.arguments);
        let job = Job {
            command,
            input: None,
            limits: Limits::BUILD,
            cap_allocations: false,
            may_fork: true,
            confinement: Some((confinement, folder)),
        };
        let outcome = job.run(cancel)?;
        if outcome.succeeded() {
            return Ok(Build::default());
        }
        let rejection = Rejection::for_limit(&outcome).unwrap_or_else(|| {
            let said = [outcome.stdout, outcome.stderr].concat();
            let said =
                String::from_utf8_lossy(&said).replace(&format!("{}/", folder.display()), "");
            let mut log = draw::log(&submission.with_own_paths(&said));
            log.truncate(20);
            let failure = Failure {
                log,
                ..Failure::new("the compiler refused it")
            };
            Rejection {
                verdict: Verdict::CompileError,
                failure,
            }
        });
        Ok(rejection.into())
    }
}

fn in_folder(command: &CommandLine, folder: &Path) -> CommandLine {
    let fill = |word: &String| word.replace(BUILD_FOLDER, &folder.to_string_lossy());
    CommandLine {
        program: fill(&command.program),
        arguments: command.arguments.iter().map(fill).collect(),
    }
}
