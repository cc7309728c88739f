//! Runs the course's unit tests on the work, under each language's real framework.

mod command;
mod files;
mod reported;
mod runner;

use std::path::Path;

pub use self::files::TestFiles;
pub use self::reported::{Outcome, Reported};
pub use self::runner::{ALL, Format, Ran, Runner};
use super::Builder;
use super::compiler::BuildFolder;
use crate::course::config::Group;
use crate::model::{Failure, Input, Limits, Problem};
use crate::sandbox::Confinement;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::escape;
use crate::util::files::{Files, scratch};

pub trait Framework: Sync {
    /// The parts that are built and run apart, so that one that does not compile costs no other.
    fn units(&self, files: &TestFiles) -> Vec<String> {
        files.tests.clone()
    }

    /// False if the unit is plainly just a helper of other tests.
    fn may_have_tests(&self, _unit: &str, _files: &TestFiles) -> bool {
        true
    }

    /// The failure is that of a unit that does not compile against the work.
    fn build(&self, unit: &str, build: TestBuild) -> Result<Result<Runner, Box<Failure>>>;
}

#[derive(Clone, Copy)]
pub struct TestBuild<'a> {
    pub work: &'a Submission,
    /// The folder in which the work was built.
    pub built: &'a Path,
    pub files: &'a TestFiles,
    /// An empty folder. No other group's tests come into it, since they may be hidden.
    pub folder: BuildFolder<'a>,
}

/// Work that has been built, and is ready to be tested.
#[derive(Clone, Copy)]
pub struct Testee<'a> {
    pub builder: &'a dyn Builder,
    pub work: &'a Submission,
    pub built: &'a Path,
    pub confinement: &'a Confinement,
}

/// One unit of tests, built against one piece of work.
pub struct Unit {
    pub runner: Result<Runner, Box<Failure>>,
    _folder: tempfile::TempDir,
}

impl<'a> Testee<'a> {
    pub fn units(self, group: &Group, files: &TestFiles) -> Result<Vec<String>> {
        Ok(self.framework(group)?.units(files))
    }

    pub fn may_have_tests(self, group: &Group, files: &TestFiles, unit: &str) -> Result<bool> {
        Ok(self.framework(group)?.may_have_tests(unit, files))
    }

    pub fn build(
        self,
        group: &Group,
        files: &TestFiles,
        unit: &str,
        cancel: &Cancel,
    ) -> Result<Unit> {
        let folder = scratch()?;
        let build = |build: TestBuild| self.framework(group)?.build(unit, build);
        Ok(Unit {
            runner: self.in_folder(folder.path(), files, cancel, build)?,
            _folder: folder,
        })
    }

    /// What the group's linter finds. None if that is the compiler, which has spoken already.
    pub fn lint(
        self,
        group: &Group,
        files: &TestFiles,
        cancel: &Cancel,
    ) -> Result<Option<Vec<Problem>>> {
        self.in_folder(scratch()?.path(), files, cancel, |build| {
            let Some(command) = &group.command else {
                return self.builder.lint(&group.args, build);
            };
            let input = Input {
                args: group.args.clone(),
                ..Input::default()
            };
            let output = command::program(command, build)?.run(&input, Limits::BUILD, cancel)?;
            if output.succeeded() {
                return Ok(Some(Vec::new()));
            }
            let said = [output.stdout, output.stderr].concat();
            let mut lines = escape::log(&self.work.with_own_paths(&String::from_utf8_lossy(&said)));
            lines.retain(|line| !line.is_empty());
            lines.extend(
                lines
                    .is_empty()
                    .then(|| format!("`{}` refuses it", command.program)),
            );
            let problem = |message| Problem {
                message,
                location: None,
            };
            Ok(Some(lines.into_iter().map(problem).collect()))
        })
    }

    fn in_folder<T>(
        self,
        path: &Path,
        files: &TestFiles,
        cancel: &Cancel,
        work: impl FnOnce(TestBuild) -> T,
    ) -> T {
        let confinement = &self.confinement.reading(self.built);
        work(TestBuild {
            work: self.work,
            built: self.built,
            files,
            folder: BuildFolder {
                path,
                confinement,
                cancel,
            },
        })
    }

    fn framework<'b>(self, group: &'b Group) -> Result<&'b dyn Framework>
    where
        'a: 'b,
    {
        let command = group.command.as_ref().map(|own| own as &dyn Framework);
        command.or(self.builder.framework()).ok_or_else(|| {
            let (name, language) = (&group.name, self.work.language.title());
            Error::new(format!(
                "group `{name}` needs a `command` that writes JUnit XML to {{report}}, since no \
                framework for {language} is built in"
            ))
        })
    }
}

impl TestBuild<'_> {
    /// What the tests may read when they run.
    pub fn confinement(&self) -> Confinement {
        self.folder.confinement.reading(self.folder.path)
    }

    /// What their working folder starts with.
    pub fn data(&self) -> Files {
        let mut data = self.work.data();
        data.extend(self.files.files.clone());
        data
    }
}
