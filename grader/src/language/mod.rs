//! Turns a submission into a program, or into the reason why it is none.

pub mod api;
mod commands;
pub mod ending;
mod generator;
mod libraries;
mod rust;
mod rustc;
mod toolchain;

use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

pub use self::generator::generate;
pub use self::toolchain::Toolchain;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Ending, Failure, Limits, Output, Problem, Protections, Verdict};
use crate::sandbox::Program;
use crate::sandbox::{Confinement, Trust};
use crate::store;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::files;
use crate::util::parallel::Lazy;

/// What the judge needs of a piece of work.
pub trait Subject: Sync {
    /// None for a bare program, and for work whose files were not found.
    fn submission(&self) -> Option<&Submission>;

    /// Whether the rule about public items can be tested.
    fn has_api(&self) -> bool;

    /// Builds it, the first time that this is called.
    fn build(&self, cancel: &Cancel) -> Result<&Build>;

    /// Runs it. Its build must not have been rejected.
    fn run(&self, input: &[u8], limits: Limits, cancel: &Cancel) -> Result<Output>;
}

/// What building found out.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Build {
    pub rejection: Option<Rejection>,
    /// What is public, and should not be.
    pub extra_public: Vec<Problem>,
    pub protections: Option<Protections>,
}

/// Why there is no program to run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rejection {
    pub verdict: Verdict,
    pub failure: Failure,
}

impl From<Rejection> for Build {
    fn from(rejection: Rejection) -> Self {
        Self {
            rejection: Some(rejection),
            ..Self::default()
        }
    }
}

impl Rejection {
    /// For a compiler that was stopped by a limit.
    fn for_limit(outcome: &Output) -> Option<Self> {
        let Limits {
            cpu_seconds,
            memory_mib,
            output_mib,
        } = Limits::BUILD;
        let (verdict, excess) = match outcome.ending {
            Ending::OutOfTime | Ending::Idle => {
                (Verdict::TimedOut, format!("took more than {cpu_seconds} s"))
            }
            Ending::OutOfMemory => (
                Verdict::MemoryLimit,
                format!("needed more than {memory_mib} MiB"),
            ),
            Ending::TooMuchOutput => (
                Verdict::OutputLimit,
                format!("wrote more than {output_mib} MiB"),
            ),
            Ending::Exited(_) | Ending::Signalled(_) => return None,
        };
        let advice = "Look for a huge array, or for a constant or a macro that never ends.";
        Some(Self {
            verdict,
            failure: Failure::new(format!("compiling it {excess}")).advise(advice),
        })
    }
}

/// How one language of one exercise is built and run.
pub enum Recipe<'a> {
    Rust(rust::Recipe<'a>),
    Commands(commands::Recipe),
}

impl<'a> Recipe<'a> {
    pub fn new(exercise: &'a Exercise, language: &Language, cancel: &Cancel) -> Result<Self> {
        let has_driver = !language.driver_files().is_empty();
        Ok(match language {
            Language::Rust(rust) => {
                Self::Rust(rust::Recipe::new(exercise, rust, has_driver, cancel)?)
            }
            Language::Commands(_, own) => {
                Self::Commands(commands::Recipe::new(exercise, language, own)?)
            }
        })
    }

    /// Changes when the driver, the flags or the toolchain do.
    pub fn key(&self) -> Digest {
        match self {
            Self::Rust(recipe) => recipe.key(),
            Self::Commands(recipe) => recipe.key(),
        }
    }

    pub fn confinement(&self, trust: Trust) -> Confinement {
        match self {
            Self::Rust(recipe) => recipe.confinement(trust),
            Self::Commands(recipe) => recipe.confinement(trust),
        }
    }

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        match self {
            Self::Rust(recipe) => recipe.build(submission, confinement, folder, cancel),
            Self::Commands(recipe) => recipe.build(submission, confinement, folder, cancel),
        }
    }

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        match self {
            Self::Rust(_) => rust::Recipe::program(folder, confinement),
            Self::Commands(recipe) => recipe.program(folder, confinement),
        }
    }
}

/// Builds the reference or a variant of it, unless the cache has it. `what` names it in an error.
pub fn course_program(
    exercise: &Exercise,
    code: &Submission,
    what: &str,
    cancel: &Cancel,
) -> Result<(Program, Digest)> {
    let recipe = Recipe::new(exercise, &code.language, cancel)?;
    let confinement = recipe.confinement(Trust::Course);
    let key = recipe.key().with_files(&code.files);
    let folder = store::entry("program", key.clone(), |folder| {
        let Some(Rejection { failure, .. }) =
            recipe.build(code, &confinement, folder, cancel)?.rejection
        else {
            return Ok(());
        };
        Err(Error::new(format!(
            "{what} of `{}` does not build: {failure}",
            exercise.name
        )))
    })?;
    Ok((recipe.program(&folder, &confinement), key))
}

/// A student's work, built in a scratch folder of its own when it is first needed.
pub struct Work<'a> {
    exercise: &'a Exercise,
    found: Found,
    built: Lazy<(Build, Option<(Program, TempDir)>)>,
}

impl<'a> Work<'a> {
    pub fn new(exercise: &'a Exercise, found: Found) -> Self {
        Self {
            exercise,
            found,
            built: Lazy::new(),
        }
    }

    fn built(&self, cancel: &Cancel) -> Result<&(Build, Option<(Program, TempDir)>)> {
        self.built.get(|| {
            let submission = match &self.found {
                Ok(submission) => submission,
                Err(failure) => {
                    let failure = Failure::clone(failure);
                    return Ok((
                        Rejection {
                            verdict: Verdict::MissingFile,
                            failure,
                        }
                        .into(),
                        None,
                    ));
                }
            };
            let recipe = Recipe::new(self.exercise, &submission.language, cancel)?;
            let (confinement, scratch) = (recipe.confinement(Trust::Student), files::scratch()?);
            let mut build = recipe.build(submission, &confinement, scratch.path(), cancel)?;
            let secrets = [&self.exercise.fixtures_folder(), store::root()?];
            build.protections = Some(confinement.protections(&secrets));
            let program = recipe.program(scratch.path(), &confinement);
            let product = build.rejection.is_none().then_some((program, scratch));
            Ok((build, product))
        })
    }
}

impl Subject for Work<'_> {
    fn submission(&self) -> Option<&Submission> {
        self.found.as_ref().ok()
    }

    fn has_api(&self) -> bool {
        self.submission()
            .is_none_or(|submission| submission.language.has_api())
    }

    fn build(&self, cancel: &Cancel) -> Result<&Build> {
        Ok(&self.built(cancel)?.0)
    }

    fn run(&self, input: &[u8], limits: Limits, cancel: &Cancel) -> Result<Output> {
        let (program, _) = self
            .built(cancel)?
            .1
            .as_ref()
            .ok_or_else(|| Error::new("nothing was built to run"))?;
        program.run(input, limits, cancel)
    }
}

/// A program that is ready to run, such as that of `--exec`.
pub struct Prebuilt {
    program: Program,
    code: Option<Submission>,
    build: Build,
}

impl Prebuilt {
    pub fn new(program: Program) -> Self {
        let build = Build {
            protections: Some(Protections::limits_only()),
            ..Build::default()
        };
        Self {
            program,
            code: None,
            build,
        }
    }

    /// What [`course_program`] made of `code`.
    pub fn of_course(program: Program, code: Submission) -> Self {
        Self {
            program,
            code: Some(code),
            build: Build::default(),
        }
    }
}

impl Subject for Prebuilt {
    fn submission(&self) -> Option<&Submission> {
        self.code.as_ref()
    }

    fn has_api(&self) -> bool {
        false
    }

    fn build(&self, _: &Cancel) -> Result<&Build> {
        Ok(&self.build)
    }

    fn run(&self, input: &[u8], limits: Limits, cancel: &Cancel) -> Result<Output> {
        self.program.run(input, limits, cancel)
    }
}
