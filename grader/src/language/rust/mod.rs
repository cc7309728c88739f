//! Rust: the student's files as a library, and then the course's driver against it.
//!
//! One crate for both would break `crate::` paths, and let the driver reach `pub(crate)` items.

pub mod api;
mod crates;
mod graft;
pub(super) mod libraries;
pub(super) mod libtest;
mod messages;
mod panic;
mod rustc;
mod tests;
mod toolchain;

use std::env::consts::EXE_SUFFIX;
use std::path::Path;

use self::crates::Crates;
pub(super) use self::crates::Wanted;
use self::libraries::Libraries;
use self::rustc::Compilation;
pub use self::toolchain::Toolchain;
use super::compiler::{self, BuildFolder, argument};
use super::crash::Crash;
use super::setup::{Setup, short_version};
use super::system::System;
use super::testing::{Framework, TestBuild};
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::{Language, RUST_DRIVER};
use crate::course::manifest::{MANIFEST, Manifest, library_name};
use crate::model::{Build, Ending, GroupKind, Problem, Rejection, Verdict};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::submission::paths::{file_name, folder_of};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files;

/// What the build calls the driver.
const DRIVER: &str = "driver/main.rs";
/// Starts a line of a driver that compiles only for the exact signature.
const SIGNATURE_CHECK: &str = "const _: fn";

pub struct Rust;

struct Recipe {
    /// None for a tool of the course's.
    exercise: Option<Exercise>,
    toolchain: &'static Toolchain,
    package: String,
    crate_name: String,
    edition: String,
    flags: Vec<String>,
    is_lenient: bool,
    is_library: bool,
    crates: Crates,
    driver: Option<(String, Libraries)>,
    setup: Setup,
}

/// What compiling came to.
enum Outcome {
    /// With the compilation of the student's own files.
    Built(Compilation),
    WorkFailed(Compilation),
    DriverFailed(Compilation),
}

impl Support for Rust {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        cancel: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let root = exercise.map_or(Path::new("."), |own| &own.root);
        let (toolchain, settings) = (Toolchain::find(root)?, &language.settings);
        let manifest = exercise.map_or(Ok(Manifest::plain("tool")), Manifest::of)?;
        let crates = match exercise {
            Some(own) => Wanted::new(own, own.has_reference())?.build()?,
            None => Crates::default(),
        };
        let mut setup = Setup::new(exercise, language)?;
        setup.readable.extend(toolchain.folders.clone());
        // Where no group runs the driver, these are among the work's own crates.
        let of_driver = if setup.is_program {
            &manifest.dependencies[..]
        } else {
            &[]
        };
        let driver = match setup.files.get(RUST_DRIVER) {
            Some(source) => Some((
                String::from_utf8_lossy(source).into_owned(),
                Libraries::build(of_driver, root, cancel)?,
            )),
            None => None,
        };
        setup.version = Some(short_version(&toolchain.version));
        setup.add_to_key(format!(
            "{} {} {}",
            toolchain.version, manifest.crate_name, manifest.edition
        ));
        setup.add_to_key(crates.for_tests.key().finish());
        if let Some((_, libraries)) = &driver {
            setup.add_to_key(libraries.key().finish());
        }
        let usual_level = if exercise.is_some() { 0 } else { 3 };
        let level = settings.opt_level.map_or(usual_level, |level| level.0);
        let checks = settings.overflow_checks.unwrap_or(true);
        let mut flags = vec![
            format!("-Copt-level={level}"),
            format!("-Coverflow-checks={checks}"),
        ];
        let stack = System::THIS.stack_flag(toolchain.is_msvc, setup.stack_bytes);
        flags.extend(stack.map(|flag| format!("-Clink-arg={flag}")));
        let features = manifest.features.iter();
        flags.extend(features.map(|name| format!("--cfg=feature=\"{name}\"")));
        flags.extend(settings.flags.clone());
        setup.add_to_key(flags.join(" "));
        Ok(Box::new(Recipe {
            exercise: exercise.cloned(),
            toolchain,
            package: manifest.package,
            crate_name: manifest.crate_name,
            is_library: driver.is_some()
                || (!setup.is_program && file_name(language.main_file()) == "lib.rs"),
            crates,
            edition: settings.edition.clone().unwrap_or(manifest.edition),
            flags,
            is_lenient: settings.lenient,
            driver,
            setup,
        }))
    }

    fn crash(&self, stderr: &str, _: Ending, code: Option<&Submission>) -> Option<Crash> {
        panic::crash(stderr, code)
    }

    fn segfault(&self, code: Option<&Submission>) -> Crash {
        panic::overflow(code)
    }

    fn printing(&self) -> Printing {
        Printing {
            to_stdout: "with `println!`",
            to_stderr: "with `eprintln!`",
            debug_prints: "`dbg!` and `eprintln!`",
            is_unbuffered: true,
        }
    }
}

impl Builder for Recipe {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn launch(&self, _: &Submission, folder: &Path, confinement: Confinement) -> Program {
        Program::native(&folder.join(program_name()), confinement)
    }

    fn framework(&self) -> Option<&dyn Framework> {
        Some(self)
    }

    fn lint(&self, arguments: &[String], build: TestBuild) -> Result<Option<Vec<Problem>>> {
        self.clippy(arguments, build).map(Some)
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        let (mut outcome, cancel) = (self.link(submission, false, folder)?, folder.cancel);
        if let Some(rejection) = compiler::for_limit(&outcome.compilation().outcome) {
            return Ok(rejection.into());
        }
        let (mut mended, mut mismatch) = (None, None);
        if let Some(exercise) = self.exercise.as_ref().filter(|_| self.driver.is_some()) {
            let has_driver_failed = matches!(outcome, Outcome::DriverFailed(_));
            if has_driver_failed || (self.is_lenient && !matches!(outcome, Outcome::Built(_))) {
                let declared = api::Declared::by(submission, exercise, cancel)?;
                mismatch = declared.mismatch();
                mended = declared.mended().filter(|_| self.is_lenient);
                if mended.is_some() || (self.is_lenient && has_driver_failed) {
                    outcome = self.link(mended.as_ref().unwrap_or(submission), true, folder)?;
                }
            }
        }
        let work = mended.as_ref().unwrap_or(submission);
        let rejection = match (outcome, mismatch) {
            (Outcome::Built(own), mismatch) => {
                let extra_public = match self.exercise.as_ref() {
                    Some(exercise) => api::extra_public(exercise, submission, &own, cancel)?,
                    None => Vec::new(),
                };
                return Ok(Build {
                    extra_public,
                    wrong_signatures: mismatch.map(|own| own.problems).unwrap_or_default(),
                    warnings: messages::warnings(&own, submission),
                    ..Build::default()
                });
            }
            (Outcome::DriverFailed(_), Some(failure)) => {
                let verdict = Verdict::ApiMismatch;
                Rejection { verdict, failure }
            }
            (outcome, _) => self.refusal(&outcome, submission, work, folder)?,
        };
        Ok(rejection.into())
    }
}

impl Outcome {
    fn compilation(&self) -> &Compilation {
        let (Self::Built(own) | Self::WorkFailed(own) | Self::DriverFailed(own)) = self;
        own
    }
}

impl Recipe {
    /// Compiles `work`, and links it with the driver. With `any_signature`, the driver takes
    /// whatever it can call.
    fn link(&self, work: &Submission, any_signature: bool, folder: BuildFolder) -> Result<Outcome> {
        let crates = self.crates.for_work.copy_to(folder.path)?;
        let rustc = |own: &[String]| self.toolchain.compile(&[own, &crates].concat(), folder);
        // For `#![doc = include_str!("../README.md")]` in work that is handed in without it.
        folder.write("README.md", "")?;
        folder.write_all(&work.files)?;
        let mut arguments = self.own_arguments(work, &self.edition);
        let mut library_messages = Vec::new();
        if let Some((name, file)) = self.own_library(work) {
            let own = [
                argument(&file),
                format!("--edition={}", self.edition),
                format!("--crate-name={name}"),
                "--crate-type=rlib".to_owned(),
                "-olibwork.rlib".to_owned(),
            ];
            let library = rustc(&[&own[..], &self.flags].concat())?;
            if !library.outcome.succeeded() {
                return Ok(Outcome::WorkFailed(library));
            }
            library_messages = library.messages;
            arguments.push(format!("--extern={name}=libwork.rlib"));
        }
        let output = format!("-o{}", program_name());
        if self.is_library {
            arguments.push("-olibwork.rlib".to_owned());
        } else {
            arguments.push(output.clone());
        }
        if self
            .exercise
            .as_ref()
            .is_some_and(|own| own.has_group(GroupKind::Api))
        {
            arguments.extend(api::LINTS.map(|lint| format!("--force-warn={lint}")));
        }
        let mut own = rustc(&arguments)?;
        own.messages.extend(library_messages);
        if !own.outcome.succeeded() {
            return Ok(Outcome::WorkFailed(own));
        }
        let Some((source, libraries)) = &self.driver else {
            return Ok(Outcome::Built(own));
        };
        let is_off = |line: &str| any_signature && line.starts_with(SIGNATURE_CHECK);
        let lines = source
            .lines()
            .map(|line| if is_off(line) { "" } else { line });
        let source = lines.collect::<Vec<_>>().join("\n");
        folder.write(DRIVER, source)?;
        let arguments = vec![
            DRIVER.to_owned(),
            "-Awarnings".to_owned(),
            format!("--edition={}", self.edition),
            format!("--extern={}=libwork.rlib", self.crate_name),
            output,
        ];
        let libraries = libraries.copy_to(folder.path)?;
        let driver = rustc(&[arguments, libraries, self.flags.clone()].concat())?;
        Ok(if driver.outcome.succeeded() {
            Outcome::Built(own)
        } else {
            Outcome::DriverFailed(driver)
        })
    }

    /// The name and the file of a whole program's own library, if it has one and uses it.
    fn own_library(&self, work: &Submission) -> Option<(String, String)> {
        let file = format!("{}lib.rs", folder_of(work.language.main_file()));
        work.files.get(&file).filter(|_| !self.is_library)?;
        let manifest = work
            .files
            .iter()
            .find(|(name, _)| file_name(name) == MANIFEST);
        let name = manifest.and_then(|(_, bytes)| library_name(&toml::from_slice(bytes).ok()?));
        let name = name.filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let name = name.unwrap_or(self.crate_name.clone());
        let has = |words: String| work.source_lines().any(|(.., line)| line.contains(&words));
        let is_used = has(format!("{name}::")) || has(format!("use {name} as "));
        (is_used && !has(format!("mod {name};")) && !has("mod lib;".to_owned()))
            .then_some((name, file))
    }

    fn own_arguments(&self, work: &Submission, edition: &str) -> Vec<String> {
        let mut arguments = vec![
            argument(work.language.main_file()),
            format!("--edition={edition}"),
            format!("--crate-name={}", self.crate_name),
        ];
        arguments.extend(self.is_library.then(|| "--crate-type=rlib".to_owned()));
        [arguments, self.flags.clone()].concat()
    }

    /// Why `work`, which is the `submission` as it was compiled, is refused. It is an error if
    /// nothing shows that the fault is the work's.
    fn refusal(
        &self,
        outcome: &Outcome,
        submission: &Submission,
        work: &Submission,
        folder: BuildFolder,
    ) -> Result<Rejection> {
        let (failed, is_own) = (
            outcome.compilation(),
            matches!(outcome, Outcome::WorkFailed(_)),
        );
        if let Some(rejection) = compiler::for_limit(&failed.outcome) {
            return Ok(rejection);
        } else if !(is_own && messages::points_at(failed, submission)) {
            if messages::is_machine_trouble(failed) {
                return Err(compiler::broken("rustc", &failed.complaint()));
            }
            self.check_starter(folder)?;
        }
        let mut rejection = messages::rejection(failed, is_own, submission);
        if is_own && self.edition == "2024" && !failed.errors().is_empty() {
            let mut older = self.own_arguments(work, "2021");
            older.extend(["--emit=metadata", "-Awarnings"].map(String::from));
            let is_link_error = compiler::is_link_error(&failed.complaint());
            if !is_link_error && self.toolchain.compile(&older, folder)?.outcome.succeeded() {
                rejection.failure.advice = Some(messages::OLDER_EDITION.to_owned());
            }
        }
        Ok(rejection)
    }

    /// If even the starter fails, the fault is the course's or the machine's: never a student's zero.
    fn check_starter(&self, folder: BuildFolder) -> Result<()> {
        // Unless a group runs a driver, a starter need not compile.
        let must_build = self.driver.is_some() && self.setup.is_program;
        let Some(exercise) = self.exercise.as_ref().filter(|_| must_build) else {
            return Ok(());
        };
        let is_rust = |code: &Submission| code.language.name() == "rust";
        let Some(starter) = Submission::starter(exercise).ok().filter(is_rust) else {
            return Ok(());
        };
        let scratch = files::scratch()?;
        let outcome = self.link(
            &starter,
            false,
            BuildFolder {
                path: scratch.path(),
                ..folder
            },
        )?;
        if matches!(outcome, Outcome::Built(_)) {
            return Ok(());
        }
        let driver = files::shown(&exercise.folder().join(RUST_DRIVER));
        Err(Error::new(format!(
            "even the starter of `{}` does not build, so the course or the toolchain is broken:\n{}",
            exercise.name,
            outcome
                .compilation()
                .complaint()
                .replace(DRIVER, &driver)
                .trim_end()
        )))
    }
}

pub fn program_name() -> String {
    format!("program{EXE_SUFFIX}")
}
