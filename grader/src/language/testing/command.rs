//! A group's own `command`: any test framework that writes JUnit XML, or any linter.

use roxmltree::{Document, Node};

use super::runner::{Format, Outcome, REPORT, Reported, Runner};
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

pub(super) fn read(xml: &str) -> Vec<Reported> {
    let Ok(document) = Document::parse(xml) else {
        return Vec::new();
    };
    let cases = document.descendants();
    let cases = cases.filter(|node| node.has_tag_name("testcase"));
    cases.map(reported).collect()
}

fn reported(case: Node) -> Reported {
    let child = |name| case.children().find(|node| node.has_tag_name(name));
    let text = |name| child(name).and_then(|node| node.text()).unwrap_or_default();
    let names = ["classname", "name"].map(|key| case.attribute(key));
    let names = names.into_iter().flatten().filter(|name| !name.is_empty());
    let mut reported = Reported {
        test: names.collect::<Vec<_>>().join("::"),
        outcome: child("skipped").map_or(Outcome::Passed, |_| Outcome::Skipped),
        ..Reported::default()
    };
    if let Some(fault) = child("failure").or(child("error")) {
        let details = fault.text().unwrap_or_default().trim();
        let message = fault.attribute("message").filter(|own| !own.is_empty());
        let line = case.attribute("line").and_then(|line| line.parse().ok());
        reported.outcome = Outcome::Failed;
        message.unwrap_or(details).clone_into(&mut reported.message);
        reported.at = case.attribute("file").map(String::from).zip(line);
        reported.printed = [text("system-out"), text("system-err")].concat();
    }
    reported
}
