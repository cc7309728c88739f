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

pub use self::generator::generate;
pub use self::toolchain::Toolchain;
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Build, Ending, Failure, Limits, Output, Rejection, Verdict};
use crate::sandbox::{Confinement, Program, Trust};
use crate::store::Store;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};

/// Builds and runs work in one language, for one exercise, with this machine's tools.
pub trait Builder: Send + Sync {
    /// Changes when the driver, the flags or the toolchain do.
    fn key(&self) -> Digest;

    /// The toolchain's version, which is recorded with the grades.
    fn version(&self) -> Option<String>;

    fn confinement(&self, trust: Trust) -> Confinement;

    /// Builds `submission` in `folder`, which is empty.
    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build>;

    /// What [`Self::build`] left in `folder`, ready to run.
    fn program(&self, folder: &Path, confinement: &Confinement) -> Program;
}

/// Finds the language's tools. It is an error if they are not installed.
pub fn builder(
    exercise: &Exercise,
    language: &Language,
    cancel: &Cancel,
) -> Result<Box<dyn Builder>> {
    let has_driver = !language.driver_files().is_empty();
    Ok(match language {
        Language::Rust(rust) => Box::new(rust::Recipe::new(exercise, rust, has_driver, cancel)?),
        Language::Commands(_, own) => Box::new(commands::Recipe::new(exercise, language, own)?),
    })
}

/// Builds the reference or a variant of it, unless the store has it. `what` names it in an error.
pub fn course_program(
    exercise: &Exercise,
    code: &Submission,
    what: &str,
    cancel: &Cancel,
) -> Result<(Program, Digest)> {
    let builder = builder(exercise, &code.language, cancel)?;
    let confinement = builder.confinement(Trust::Course);
    let key = builder.key().with_files(&code.files);
    let folder = Store::shared()?.folder("program", key.clone(), |folder| {
        match builder.build(code, &confinement, folder, cancel)?.rejection {
            None => Ok(()),
            Some(Rejection { failure, .. }) => Err(Error::new(format!(
                "{what} of `{}` does not build: {failure}",
                exercise.name
            ))),
        }
    })?;
    Ok((builder.program(&folder, &confinement), key))
}

impl Rejection {
    /// For a compiler that was stopped by a limit.
    fn for_limit(outcome: &Output) -> Option<Self> {
        let Limits {
            cpu_seconds,
            memory_mib,
            output_mib,
            ..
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
            Ending::TooManyFiles => (Verdict::OutputLimit, "wrote too many files".to_owned()),
            Ending::TooManyThreads => (Verdict::MemoryLimit, "took too many threads".to_owned()),
            Ending::Exited(_) | Ending::Signalled(_) => return None,
        };
        let advice = "Look for a huge array, or for a constant or a macro that never ends.";
        Some(Self {
            verdict,
            failure: Failure::new(format!("compiling it {excess}")).advise(advice),
        })
    }
}
