//! pytest, which also runs the classes of unittest, and ruff.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use super::{Recipe, options};
use crate::course::profile::PYTHON;
use crate::language::compiler::argument;
use crate::language::testing::{Format, Framework, Runner, TestBuild};
use crate::model::{CommandLine, Failure, Problem};
use crate::sandbox::Program;
use crate::submission::paths::file_name;
use crate::util::error::Result;
use crate::util::escape;

pub const PLUGIN: &str = include_str!("run_tests.py");
const PLUGIN_PATH: &str = "grader.d/run_tests.py";
const START_SECONDS: f64 = 1.0;

impl Framework for Recipe {
    fn build(&self, unit: &str, build: TestBuild) -> Result<Result<Runner, Box<Failure>>> {
        let TestBuild { work, folder, .. } = build;
        let mut own = work.files.clone();
        own.retain(|name, _| file_name(name) != "conftest.py");
        for all in [&own, &self.setup.files, &build.files.files] {
            folder.write_all(all)?;
        }
        folder.write(PLUGIN_PATH, PLUGIN)?;
        let paths = [
            folder.path.join(PLUGIN_PATH),
            self.packages_for(build.built, folder.confinement),
            folder.path.join(work.language.main_file()),
            folder.path.join(unit),
        ];
        let mut arguments = options(&work.language);
        arguments.extend(paths.map(|path| path.display().to_string()));
        let program = self.tool.path.display().to_string();
        let confinement = self.with_packages(&build.confinement());
        let program = Program::hosted(CommandLine { program, arguments }, confinement)
            .with_variable("PYTHONHASHSEED", "0")
            .with_data(build.data());
        Ok(Ok(Runner::new(program, Format::Lines, START_SECONDS)))
    }
}

impl Recipe {
    pub(super) fn ruff(&self, arguments: &[String], build: TestBuild) -> Result<Vec<Problem>> {
        let TestBuild {
            work, mut folder, ..
        } = build;
        let confinement = self.with_packages(&build.confinement());
        folder.confinement = &confinement;
        folder.write_all(&work.files)?;
        let packages = self.packages_for(build.built, build.folder.confinement);
        let mut ruff = Command::new(packages.join(format!("bin/ruff{EXE_SUFFIX}")));
        ruff.args([
            "check",
            "--isolated",
            "--no-cache",
            "--quiet",
            "--output-format=concise",
        ]);
        let sources = work.files.keys().filter(|name| PYTHON.is_source(name));
        ruff.args(arguments)
            .args(sources.map(|name| argument(name)));
        let call = folder.compiler(ruff)?;
        let finding = |line: &str| {
            let [file, line, _column, message] = line.splitn(4, ':').collect::<Vec<_>>()[..] else {
                return None;
            };
            Some(Problem {
                message: escape::text(message.replace("[*] ", "").trim()),
                location: Some(work.locate(file, line.parse().ok()?)?),
            })
        };
        let findings: Vec<Problem> = call.said.lines().filter_map(finding).collect();
        if findings.is_empty() && !call.outcome.succeeded() {
            return Err(call.broken("ruff"));
        }
        Ok(findings)
    }
}
