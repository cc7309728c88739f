//! Does what `cargo test` and `cargo clippy` do. Tests are in tests/, in the crate and in its docs.

use std::env::consts::EXE_SUFFIX;
use std::process::Command;

use super::{Recipe, graft, messages, program_name};
use crate::course::profile::{RUST, found};
use crate::language::compiler::{self, argument};
use crate::language::testing::{Format, Framework, Runner, TestBuild, TestFiles};
use crate::model::{CommandLine, Failure, Problem};
use crate::sandbox::Program;
use crate::submission::imports::imported;
use crate::util::error::{Error, Result};
use crate::util::files::Files;

/// For compiling one example from the docs.
const RUSTDOC_SECONDS: f64 = 10.0;
/// An attribute such as `#[tokio::test]`, or a call of a macro that may expand to one.
const MAKES_A_TEST: &str = r"(?m)(#\[[\w:]*test|^[\w:]+! *[({])";
/// rustdoc takes exit status 0 for a pass, so `exit` is linked to data, and crashes.
const NO_EXIT: &str = "-Clink-arg=-Wl,--wrap=exit,--defsym=__wrap_exit=__dso_handle";

impl Framework for Recipe {
    /// All the tests inside the crate are one unit, under the name of the first of their files.
    fn units(&self, files: &TestFiles) -> Vec<String> {
        let (inside, outside): (Vec<_>, Vec<_>) =
            (files.tests.iter().cloned()).partition(|name| !files.files.contains_key(name));
        let mut units: Vec<String> = inside.iter().take(1).cloned().chain(outside).collect();
        for name in inside
            .iter()
            .filter(|_| self.is_library && !files.own_tests)
        {
            let examples = graft::examples(&String::from_utf8_lossy(files.source(name)));
            units.extend(examples.keys().map(|line| format!("{name}:{line}")));
        }
        units
    }

    fn may_have_tests(&self, unit: &str, files: &TestFiles) -> bool {
        let is_inside = |name: &str| !files.files.contains_key(name);
        let mut sources = files
            .tests
            .iter()
            .filter(|name| *name == unit || is_inside(name) && is_inside(unit));
        unit.contains(':')
            || sources.any(|name| {
                !found(MAKES_A_TEST, &String::from_utf8_lossy(files.source(name))).is_empty()
            })
    }

    fn build(&self, unit: &str, build: TestBuild) -> Result<Result<Runner, Box<Failure>>> {
        let TestBuild {
            work,
            files,
            folder,
            ..
        } = build;
        let mut arguments = vec![format!("--edition={}", self.edition)];
        arguments.extend(self.crates.for_tests.copy_to(folder.path)?);
        let is_inside = !files.files.contains_key(unit) && !unit.contains(':');
        let library = build.built.join("libwork.rlib");
        if library.is_file() && !(is_inside && self.is_library) {
            arguments.push(format!(
                "--extern={}={}",
                self.crate_name,
                library.display()
            ));
        }
        if let Some((file, line)) = unit.split_once(':') {
            return self.example(file, line, arguments, build).map(Ok);
        }

        folder.write("README.md", "")?;
        folder.write_all(&work.files)?;
        folder.write_all(&files.files)?;
        if is_inside && !files.own_tests {
            let shadowing = r"\bmacro_rules!\s*((?:debug_)?assert(?:_eq|_ne)?|panic)\b";
            let mut lines = work.source_lines();
            if let Some((file, number, _)) = lines.find(|(.., line)| {
                line.contains("macro_rules") && !found(shadowing, line).is_empty()
            }) {
                return Ok(Err(Box::new(Failure {
                    location: work.locate(file, number),
                    ..Failure::new("the tests need the standard library's macro of this name")
                })));
            }
            folder.write_all(&grafted(build))?;
        }
        let root = if is_inside {
            work.language.main_file()
        } else {
            unit
        };
        let program = format!("grader-tests{EXE_SUFFIX}");
        arguments.extend([argument(root), format!("-o{program}")]);
        let name = if is_inside { &self.crate_name } else { "tests" };
        arguments.extend(["--test", "--cap-lints=allow", "--crate-name", name].map(String::from));
        arguments.extend(self.flags.clone());
        let mut rustc = Command::new(&self.toolchain.rustc);
        rustc
            .env("CARGO_MANIFEST_DIR", folder.path)
            .env("CARGO_PKG_NAME", &self.package);
        rustc.env(
            format!("CARGO_BIN_EXE_{}", self.package),
            build.built.join(program_name()),
        );
        let done = self.toolchain.call(rustc, &arguments, folder)?;
        if done.outcome.succeeded() {
            let program = Program::native(&folder.path.join(program), build.confinement());
            return Ok(Ok(Runner::new(
                program.with_data(build.data()),
                Format::Libtest,
                0.0,
            )));
        }
        match compiler::for_limit(&done.outcome) {
            Some(rejection) => Ok(Err(rejection.failure.into())),
            None if messages::is_machine_trouble(&done) => {
                Err(compiler::broken("rustc", &done.complaint()))
            }
            None => Ok(Err(messages::of_tests(&done, work, files).into())),
        }
    }
}

impl Recipe {
    pub(super) fn clippy(&self, more: &[String], build: TestBuild) -> Result<Vec<Problem>> {
        let (TestBuild { work, folder, .. }, rustc) = (build, &self.toolchain.rustc);
        let clippy = rustc.with_file_name(format!("clippy-driver{EXE_SUFFIX}"));
        if !clippy.is_file() {
            return Err(Error::new(
                "a group needs clippy: rustup component add clippy",
            ));
        }
        // A student's own clippy.toml is not obeyed.
        let mut sources = work.files.clone();
        sources.retain(|name, _| !name.ends_with("clippy.toml"));
        folder.write("README.md", "")?;
        folder.write_all(&sources)?;
        folder.write_all(&build.files.files)?;
        let mut arguments = self.own_arguments(work, &self.edition);
        arguments.extend(self.crates.for_work.copy_to(folder.path)?);
        if let Some((name, _)) = self.own_library(work) {
            let library = build.built.join("libwork.rlib");
            arguments.push(format!("--extern={name}={}", library.display()));
        }
        arguments.extend(
            ["--emit=metadata".to_owned()]
                .into_iter()
                .chain(more.to_vec()),
        );
        let done = self
            .toolchain
            .call(Command::new(clippy), &arguments, folder)?;
        let problems = messages::warnings(&done, work);
        if problems.is_empty() && !done.outcome.succeeded() {
            return Err(compiler::broken("clippy", &done.complaint()));
        }
        Ok(problems)
    }

    fn example(
        &self,
        file: &str,
        line: &str,
        mut arguments: Vec<String>,
        build: TestBuild,
    ) -> Result<Runner> {
        let examples = graft::examples(&String::from_utf8_lossy(build.files.source(file)));
        let example = line.parse().ok().and_then(|line| examples.get(&line));
        let name = format!("example{}.md", graft::MARK);
        build
            .folder
            .write(&name, example.map_or("", String::as_str))?;
        // rustdoc runs in the test's working folder, and not in this one.
        let deps = format!("={}", build.folder.path.join("deps").display());
        for argument in &mut arguments {
            *argument = argument.replace("=deps", &deps);
        }
        arguments.extend([
            "--test".to_owned(),
            build.folder.path.join(name).display().to_string(),
        ]);
        arguments.extend(cfg!(target_os = "linux").then(|| NO_EXIT.to_owned()));
        let rustdoc = self
            .toolchain
            .rustc
            .with_file_name(format!("rustdoc{EXE_SUFFIX}"));
        let program = rustdoc.display().to_string();
        let program = Program::hosted(CommandLine { program, arguments }, build.confinement());
        Ok(Runner::new(
            program.with_data(build.data()),
            Format::Rustdoc,
            RUSTDOC_SECONDS,
        ))
    }
}

/// The work's files that hold tests, with the course's tests in place of their own.
fn grafted(TestBuild { work, files, .. }: TestBuild) -> Files {
    let (mut all, mut whole) = (Files::new(), Files::new());
    for name in files
        .tests
        .iter()
        .filter(|name| !files.files.contains_key(*name))
    {
        let own = work.files.get(name).map_or(&[][..], Vec::as_slice);
        let [own, starter] = [own, files.source(name)].map(String::from_utf8_lossy);
        let grafted = graft::graft(name, &own, &starter);
        // A module that only the tests declare is all the course's.
        for (_, tests) in grafted.iter().filter(|(file, _)| *file != name) {
            let modules = imported(&RUST, name, tests).into_iter();
            whole.extend(
                modules.filter_map(|file| Some((file.clone(), files.starter.get(&file)?.clone()))),
            );
        }
        all.extend(grafted);
    }
    all.extend(whole);
    all
}
