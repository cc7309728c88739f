//! Turns a submission into a program or into the reason why it is none, and explains its crashes.
//!
//! A language is a `Profile` in course/profile.rs, and a [`Support`] here.

mod c;
mod commands;
mod compiler;
mod crash;
pub mod ending;
mod generator;
mod java;
pub mod libraries;
mod locale;
mod printing;
mod python;
mod recursion;
mod rust;
mod setup;
mod system;
pub mod testing;
pub mod together;
mod tool;

use std::path::Path;

use self::compiler::BuildFolder;
use self::crash::Crash;
pub use self::generator::{generate, generate_trials};
pub use self::printing::Printing;
pub use self::recursion::recursive_calls;
pub use self::rust::{Toolchain, api};
use self::setup::Setup;
use self::testing::{Framework, TestBuild};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::BuiltIn;
use crate::model::{Build, Ending, Problem, Rejection};
use crate::sandbox::{Confinement, Program, Trust};
use crate::store::Store;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};

const MAX_WARNINGS: usize = 20;

/// All that the grader does differently for one language.
trait Support: Sync {
    /// `exercise` is None for a tool of the course's, such as a checker.
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        cancel: &Cancel,
    ) -> Result<Box<dyn Builder>>;

    /// Finds the runtime's own account of a crash in `stderr`.
    fn crash(&self, _stderr: &str, _ending: Ending, _code: Option<&Submission>) -> Option<Crash> {
        None
    }

    /// What an invalid memory access means in this language, and what to look for.
    fn segfault(&self, _code: Option<&Submission>) -> Crash {
        Crash::segfault("it touched memory that is not its own, or overflowed its stack").advise(
            "Look for an index out of bounds, or for a function that calls itself without end.",
        )
    }

    fn printing(&self) -> Printing {
        Printing::UNKNOWN
    }
}

fn support(language: Option<&Language>) -> &'static dyn Support {
    match language
        .and_then(|language| language.profile)
        .map(|own| own.id)
    {
        Some(BuiltIn::Rust) => &rust::Rust,
        Some(BuiltIn::C) => &c::C,
        Some(BuiltIn::Cpp) => &c::CPP,
        Some(BuiltIn::Python) => &python::Python,
        Some(BuiltIn::Java) => &java::Java,
        None => &commands::Commands,
    }
}

/// Builds and runs work in one language, for one exercise, with this machine's tools.
pub trait Builder: Send + Sync {
    fn setup(&self) -> &Setup;

    /// Builds `submission` in `folder`, which is empty. Callers use [`Self::build`].
    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build>;

    /// How to start what was built in `folder`. Callers use [`Self::program`].
    fn launch(&self, submission: &Submission, folder: &Path, confinement: Confinement) -> Program;

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        path: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        let mut build = self.compile(
            submission,
            BuildFolder {
                path,
                confinement,
                cancel,
            },
        )?;
        let warnings = &mut build.warnings;
        warnings.extend(locale::warnings(submission));
        warnings.sort_by_key(|one| one.location.as_ref().map(|at| (at.file.clone(), at.line)));
        warnings.dedup();
        warnings.truncate(MAX_WARNINGS);
        Ok(build)
    }

    /// What [`Self::build`] left in `folder`, ready to run.
    fn program(
        &self,
        submission: &Submission,
        folder: &Path,
        confinement: &Confinement,
    ) -> Program {
        let program = self.launch(submission, folder, confinement.reading(folder));
        program.with_data(self.setup().without_fixtures(submission.data()))
    }

    /// Changes when the driver, the flags or the toolchain do.
    fn key(&self) -> Digest {
        self.setup().key.clone()
    }

    /// The toolchain's version, which is recorded with the grades.
    fn version(&self) -> Option<String> {
        self.setup().version.clone()
    }

    fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.setup().readable.clone(), trust)
    }

    /// What runs unit tests in this language, if anything is built in.
    fn framework(&self) -> Option<&dyn Framework> {
        None
    }

    /// What the language's linter finds, given these `arguments`. None if it has only its compiler.
    fn lint(&self, _arguments: &[String], _build: TestBuild) -> Result<Option<Vec<Problem>>> {
        Ok(None)
    }

    /// The same as a program that [`together::run`] can use, if the build says that it `may_share`.
    fn shared_program(&self, _folder: &Path, _confinement: &Confinement) -> Option<Program> {
        None
    }
}

/// Finds the language's tools. It is an error if they are not installed.
pub fn builder(
    exercise: &Exercise,
    language: &Language,
    cancel: &Cancel,
) -> Result<Box<dyn Builder>> {
    support(Some(language)).builder(Some(exercise), language, cancel)
}

pub fn printing(language: Option<&Language>) -> Printing {
    support(language).printing()
}

/// Builds the reference or a variant of it, unless the store has it. `what` names it in an error.
pub fn course_program(
    exercise: &Exercise,
    code: &Submission,
    what: &str,
    cancel: &Cancel,
) -> Result<(Program, Digest)> {
    let builder = builder(exercise, &code.language, cancel)?;
    let what = format!("{what} of `{}`", exercise.name);
    stored(&*builder, code, &what, cancel)
}

/// Builds a checker or the like from a source file or a folder, in any built-in language.
/// It is optimised and confined, and kept in the store. `what` names it in an error.
pub fn course_tool(path: &Path, what: &str, cancel: &Cancel) -> Result<Program> {
    let code = Submission::tool(path)?;
    let builder = support(Some(&code.language)).builder(None, &code.language, cancel)?;
    Ok(stored(&*builder, &code, what, cancel)?.0)
}

fn stored(
    builder: &dyn Builder,
    code: &Submission,
    what: &str,
    cancel: &Cancel,
) -> Result<(Program, Digest)> {
    let confinement = builder.confinement(Trust::Course);
    let key = builder.key().with(code.language.main_file());
    let key = key.with_files(&code.files);
    let folder = Store::shared()?.folder("program", key.clone(), |folder| {
        match builder.build(code, &confinement, folder, cancel)?.rejection {
            None => Ok(()),
            Some(Rejection { failure, .. }) => {
                Err(Error::new(format!("{what} does not build: {failure}")))
            }
        }
    })?;
    Ok((builder.program(code, &folder, &confinement), key))
}
