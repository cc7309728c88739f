//! A group's own `command`: any test framework that writes JUnit XML, or any linter.

use super::runner::{Format, REPORT, Runner};
use super::{Framework, TestBuild, TestFiles};
use crate::language::tool::Tool;
use crate::model::{CommandLine, Failure};
use crate::sandbox::Program;
use crate::util::error::{Error, Result};

/// A command may have to compile the tests first.
const START_SECONDS: f64 = 20.0;

impl Framework for CommandLine {
    fn units(&self, _: &TestFiles) -> Vec<String> {
        vec![String::new()]
    }

    fn build(&self, _: &str, build: TestBuild) -> Result<Result<Runner, Box<Failure>>> {
        let runner = Runner::new(program(self, build)?, Format::JunitXml, START_SECONDS);
        Ok(Ok(runner))
    }
}

/// The command, in a working folder that holds the work and the group's files.
pub fn program(command: &CommandLine, build: TestBuild) -> Result<Program> {
    let filled = |word: &String| {
        let word = word.replace("{report}", REPORT);
        word.replace("{build}", &build.built.to_string_lossy())
    };
    let (mut program, mut confinement) = (filled(&command.program), build.confinement());
    if !command.program.contains("{build}") {
        let missing = || Error::new(format!("{program} is not on the PATH, and a group runs it"));
        let tool = Tool::find(&program).ok_or_else(missing)?;
        for folder in tool.folders() {
            confinement = confinement.reading(&folder);
        }
        program = tool.path.display().to_string();
    }
    let arguments = command.arguments.iter().map(filled).collect();
    let mut data = build.work.files.clone();
    data.extend(build.files.files.clone());
    Ok(Program::hosted(CommandLine { program, arguments }, confinement).with_data(data))
}
