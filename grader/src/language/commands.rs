//! Builds a language that is not built in, by the commands that exercise.toml gives.

use std::path::Path;
use std::process::Command;

use super::compiler::{BuildFolder, argument};
use super::setup::Setup;
use super::tool::Tool;
use super::{Builder, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Build, CommandLine};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;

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
        let mut setup = Setup::new(exercise, language)?;
        let mut resolve = |command: &CommandLine| -> Result<CommandLine> {
            if command.program.contains(BUILD_FOLDER) {
                return Ok(command.clone());
            }
            let tool = Tool::needed_by(language, &command.program)?;
            setup.add_tool(&tool)?;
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
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn launch(&self, _: &Submission, folder: &Path, confinement: Confinement) -> Program {
        Program::hosted(in_folder(&self.run, folder), confinement)
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        folder.write_all(&submission.files)?;
        folder.write_all(&self.setup.files)?;
        let command = |line: &CommandLine| {
            let line = in_folder(line, folder.path);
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
            let call = folder.compiler(command(build))?;
            if !call.outcome.succeeded() {
                return Ok(call.rejection(&named("build"), submission)?.into());
            }
        }
        let Some(api) = &self.api else {
            return Ok(Build::default());
        };
        let call = folder.runtime(command(api))?;
        if call.outcome.succeeded() {
            Ok(call.api_findings(submission))
        } else {
            Err(call.broken(&named("api")))
        }
    }
}

/// The required files, and those that they name. Others, such as tests, may need missing libraries.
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
