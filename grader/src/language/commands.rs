//! Builds a language that is not built in, by the commands that exercise.toml gives.

use std::path::Path;
use std::process::Command;

use super::compiler::{Call, JAVA_PACKAGE, Setup, argument};
use super::tool::Tool;
use super::{Builder, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Build, CommandLine};
use crate::sandbox::{Confinement, Program, Trust};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files;

/// Stands in a command for the folder of the build.
const BUILD_FOLDER: &str = "{build}";
/// Stands in the build command for the student's sources, each an argument.
const SOURCES: &str = "{files}";

pub struct Commands;

/// The commands have the full paths of their programs.
struct Recipe {
    build: Option<CommandLine>,
    api: Option<CommandLine>,
    run: CommandLine,
    setup: Setup,
}

impl Support for Commands {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let settings = &language.settings;
        // A missing tool is told before a missing driver.
        for line in [&settings.build, &settings.api, &settings.run]
            .into_iter()
            .flatten()
        {
            if !line.program.contains(BUILD_FOLDER) {
                Tool::needed_by(language, &line.program)?;
            }
        }
        let mut setup = Setup::new(exercise, language)?;
        let mut resolve = |command: &CommandLine| -> Result<CommandLine> {
            let key = setup.key.clone().with(&command.program);
            setup.key = key.with(command.arguments.join("\0"));
            if command.program.contains(BUILD_FOLDER) {
                return Ok(command.clone());
            }
            let tool = Tool::needed_by(language, &command.program)?;
            setup.readable.extend(tool.folders());
            setup.key = setup.key.clone().with(tool.fingerprint()?);
            Ok(CommandLine {
                program: tool.path.display().to_string(),
                ..command.clone()
            })
        };
        let run = settings
            .run
            .as_ref()
            .expect("a language that is not built in has one");
        Ok(Box::new(Recipe {
            build: settings.build.as_ref().map(&mut resolve).transpose()?,
            api: settings.api.as_ref().map(&mut resolve).transpose()?,
            run: resolve(run)?,
            setup,
        }))
    }
}

impl Builder for Recipe {
    fn version(&self) -> Option<String> {
        None
    }

    fn key(&self) -> Digest {
        self.setup.key.clone()
    }

    fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.setup.readable.clone(), trust)
    }

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        Program::hosted(in_folder(&self.run, folder), confinement.reading(folder))
    }

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        files::write_all(folder, &submission.files)?;
        files::write_all(folder, &self.setup.files)?;
        let command = |line: &CommandLine| {
            let line = in_folder(line, folder);
            let mut command = Command::new(line.program);
            for argument in line.arguments {
                command.args(if argument == SOURCES {
                    sources(submission)
                } else {
                    vec![argument]
                });
            }
            command
        };
        let named = |key: &str| format!("the `{key}` command of {}", submission.language.name());
        if let Some(build) = &self.build {
            let call = Call::compiler(command(build), confinement, folder, cancel)?;
            if !call.outcome.succeeded() {
                return Ok(call.rejection(&named("build"), submission)?.into());
            }
        }
        let Some(api) = &self.api else {
            return Ok(Build::default());
        };
        let call = Call::runtime(command(api), confinement, folder, cancel)?;
        if call.outcome.succeeded() {
            Ok(call.api_findings(submission))
        } else if call.said.contains(JAVA_PACKAGE) {
            Ok(call.rejection(&named("api"), submission)?.into())
        } else {
            Err(call.broken(&named("api")))
        }
    }
}

/// The required files, and those that they name: a student's tests may lie beside them, and need more.
fn sources(submission: &Submission) -> Vec<String> {
    let mut needed = submission.language.files().to_vec();
    let mut index = 0;
    while let Some(name) = needed.get(index) {
        let text = String::from_utf8_lossy(&submission.files[name]);
        let is_named = |other: &&String| {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            submission.language.is_source(other)
                && words.any(|word| Path::new(other).file_stem() == Some(word.as_ref()))
        };
        let others = submission.files.keys();
        let others = others.filter(|other| !needed.contains(other));
        let new: Vec<String> = others.filter(is_named).cloned().collect();
        needed.extend(new);
        index += 1;
    }
    needed.iter().map(|name| argument(name)).collect()
}

fn in_folder(command: &CommandLine, folder: &Path) -> CommandLine {
    let fill = |word: &String| word.replace(BUILD_FOLDER, &folder.to_string_lossy());
    CommandLine {
        program: fill(&command.program),
        arguments: command.arguments.iter().map(fill).collect(),
    }
}
