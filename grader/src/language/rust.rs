//! Builds Rust: the student's files as a library, and then the course's driver against it.
//!
//! One crate for both would break `crate::` paths, and let the driver reach `pub(crate)` items.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use super::libraries::Libraries;
use super::rustc::{Compilation, Rustc};
use super::toolchain::Toolchain;
use super::{Builder, api};
use crate::course::Exercise;
use crate::course::language::{RUST_DRIVER, Rust};
use crate::course::manifest::Manifest;
use crate::model::{Build, Failure, Rejection, Verdict};
use crate::sandbox::{Confinement, Program, Trust};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::{escape, files, text};

/// rustc's codes for a name that cannot be resolved, as those of other crates cannot.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];

/// All that building a submission needs from the course.
pub struct Recipe {
    exercise: Exercise,
    toolchain: &'static Toolchain,
    crate_name: String,
    flags: Vec<String>,
    /// None if the student writes the whole program.
    driver: Option<(Vec<u8>, Libraries)>,
}

enum Stage {
    Library,
    Driver,
}

impl Recipe {
    pub fn new(
        exercise: &Exercise,
        rust: &Rust,
        has_driver: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        let toolchain = Toolchain::find(&exercise.root)?;
        let manifest = Manifest::read(&exercise.folder(), &exercise.root)?;
        let driver = || -> Result<_> {
            let source = files::read(&exercise.folder().join(RUST_DRIVER))?;
            Ok((
                source,
                Libraries::build(&manifest.dependencies, &exercise.root, cancel)?,
            ))
        };
        Ok(Self {
            exercise: exercise.clone(),
            toolchain,
            driver: has_driver.then(driver).transpose()?,
            flags: vec![
                format!("--edition={}", manifest.edition),
                format!("-Copt-level={}", rust.opt_level.0),
                format!("-Coverflow-checks={}", rust.overflow_checks),
            ],
            crate_name: manifest.crate_name,
        })
    }
}

impl Builder for Recipe {
    fn version(&self) -> Option<String> {
        // Every report has it already, as `rustc`.
        None
    }

    fn key(&self) -> Digest {
        let key = self
            .driver
            .as_ref()
            .map(|(source, libraries)| libraries.key().with(source));
        key.unwrap_or_default()
            .with(&self.toolchain.version)
            .with(&self.crate_name)
            .with(self.flags.join(" "))
    }

    fn confinement(&self, trust: Trust) -> Confinement {
        Confinement::new(self.toolchain.folders.clone(), trust)
    }

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        Program::native(&folder.join(program_name()), confinement.reading(folder))
    }

    fn build(
        &self,
        submission: &Submission,
        confinement: &Confinement,
        folder: &Path,
        cancel: &Cancel,
    ) -> Result<Build> {
        let rustc = Rustc {
            toolchain: self.toolchain,
            confinement,
            folder,
            cancel,
        };
        let (stage, compilation) = match self.compile(submission, &rustc)? {
            Ok(library) => {
                let extra_public = api::extra_public(&self.exercise, submission, &library, cancel)?;
                return Ok(Build {
                    extra_public,
                    ..Build::default()
                });
            }
            Err(failed) => failed,
        };
        if let Some(rejection) = Rejection::for_limit(&compilation.outcome) {
            return Ok(rejection.into());
        }
        if matches!(stage, Stage::Driver)
            && let Some(failure) = api::mismatch(&self.exercise, submission, cancel)?
        {
            return Ok(Rejection {
                verdict: Verdict::ApiMismatch,
                failure,
            }
            .into());
        }
        let mut errors = compilation
            .messages
            .iter()
            .filter(|message| message.is_error())
            .flat_map(|message| &message.spans);
        let is_students = errors.any(|span| submission.locate(&span.file_name, 1).is_some());
        if !is_students || matches!(stage, Stage::Driver) {
            self.build_starter(cancel)?;
        }
        Ok(rejection(&stage, &compilation, submission).into())
    }
}

impl Recipe {
    /// The student's own compilation, or the stage that failed with its compilation.
    fn compile(
        &self,
        submission: &Submission,
        rustc: &Rustc,
    ) -> Result<Result<Compilation, (Stage, Compilation)>> {
        let compile = |own: &[&str], more: &[String]| {
            let own = own.iter().map(|&argument| argument.to_owned());
            rustc.compile(&[&self.flags, &own.collect::<Vec<_>>(), more].concat())
        };
        let (name, program) = (&self.crate_name, program_name());
        let main_file = submission.language.main_file();
        // Only documentation is lost where code has `#![doc = include_str!("../README.md")]`.
        files::write(&rustc.folder.join("README.md"), "")?;
        files::write_all(rustc.folder, &submission.files)?;
        let own = match self.driver {
            Some(_) => compile(
                &[
                    main_file,
                    "--crate-type=rlib",
                    "--crate-name",
                    name,
                    "-olibwork.rlib",
                ],
                &api::LINTS.map(|lint| format!("--force-warn={lint}")),
            )?,
            None => compile(&[main_file, "--crate-name", name, "-o", &program], &[])?,
        };
        if !own.outcome.succeeded() {
            return Ok(Err((Stage::Library, own)));
        }
        if let Some((source, libraries)) = &self.driver {
            files::write(&rustc.folder.join("driver/main.rs"), source)?;
            let work = format!("--extern={name}=libwork.rlib");
            let driver = compile(
                &["driver/main.rs", &work, "-o", &program],
                &libraries.copy_to(rustc.folder)?,
            )?;
            if !driver.outcome.succeeded() {
                return Ok(Err((Stage::Driver, driver)));
            }
        }
        Ok(Ok(own))
    }

    /// If even the starter fails, the fault is the course's or the machine's: never a student's zero.
    fn build_starter(&self, cancel: &Cancel) -> Result<()> {
        let (scratch, confinement) = (files::scratch()?, &self.confinement(Trust::Student));
        let rustc = Rustc {
            toolchain: self.toolchain,
            confinement,
            folder: scratch.path(),
            cancel,
        };
        self.compile(&Submission::starter(&self.exercise)?, &rustc)?.map(drop).map_err(|(_, failed)| {
            let driver = files::shown(&self.exercise.folder().join(RUST_DRIVER));
            let complaint = failed.complaint().replace("driver/main.rs", &driver);
            Error::new(format!(
                "even the starter of `{}` does not build, so the course or the toolchain is broken:\n{}",
                self.exercise.name,
                complaint.trim_end()
            ))
        })
    }
}

pub fn program_name() -> String {
    format!("program{EXE_SUFFIX}")
}

/// Shows the first error alone: the later ones so often follow from it.
fn rejection(stage: &Stage, compilation: &Compilation, submission: &Submission) -> Rejection {
    let errors = compilation.errors();
    let first = errors
        .first()
        .map_or_else(|| compilation.complaint(), |&error| error.to_owned());
    let path = submission.main_path();
    let (verdict, summary) = match stage {
        Stage::Library => (
            Verdict::CompileError,
            format!("rustc found {}", text::count(errors.len().max(1), "error")),
        ),
        Stage::Driver if first.contains("linking with") => {
            (Verdict::CompileError, format!("{path} cannot be linked"))
        }
        Stage::Driver => (
            Verdict::ApiMismatch,
            format!("the driver cannot call {path} as the assignment says it can"),
        ),
    };
    let mut advice = Vec::new();
    let mut unresolved = compilation
        .with_code(&UNRESOLVED)
        .filter_map(|message| message.rendered.as_deref());
    if unresolved.any(|error| error.contains("crate `") && error == first) {
        advice.push(
            "You may use the standard library only: no other crate is there when you are graded.",
        );
    }
    let is_missing = ["couldn't read", "environment variable"];
    let headline = first.lines().next().unwrap_or_default();
    if is_missing.iter().any(|words| headline.contains(words)) {
        advice.push("Your code is built without cargo, from the .rs and .txt files in src/ alone.");
    }
    if errors.len() > 1 {
        advice.push("This is the first. Fix it and try again: the others may follow from it.");
    }
    let mut log = escape::log(&submission.with_own_paths(&first));
    log.truncate(40);
    let mut spans = compilation
        .messages
        .iter()
        .filter(|m| m.rendered.as_ref() == Some(&first))
        .flat_map(|m| &m.spans);
    let failure = Failure {
        advice: (!advice.is_empty()).then(|| advice.join(" ")),
        location: spans.find_map(|span| submission.locate(&span.file_name, span.line_start)),
        log,
        ..Failure::new(summary)
    };
    Rejection { verdict, failure }
}
