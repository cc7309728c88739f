//! Python 3. Its build only checks the syntax, so that an error there is told once.

mod packages;
mod pytest;
mod traceback;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use once_cell::sync::OnceCell;

pub use self::packages::Wanted;
use super::compiler::{BuildFolder, argument};
use super::crash::Crash;
use super::setup::Setup;
use super::system::System;
use super::testing::{Framework, TestBuild};
use super::tool::{Tool, ask, missing};
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::PYTHON;
use crate::model::{Build, CommandLine, Ending, Isolation, Problem};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::submission::imports::reachable;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};
use crate::util::{escape, files};

/// The names to look for, in order. python.org's installer puts only `py` on the PATH.
const NAMES: &[&str] = if cfg!(windows) {
    &["python", "py", "python3"]
} else {
    &["python3"]
};
/// Modules that work only on the main thread.
const OF_THE_MAIN_THREAD: [&str; 4] = ["asyncio", "signal", "tkinter", "turtle"];
/// Ignore the user's own packages, write no bytecode, and use UTF-8.
const OPTIONS: [&str; 4] = ["-s", "-B", "-X", "utf8"];
const LAUNCHER: &str = include_str!("launcher.py");
/// It cannot clash with the work's files, since its folders never have a dot in their names.
const LAUNCHER_PATH: &str = "grader.d/launcher.py";
/// Names the folder of the packages, for the launcher.
const PACKAGES_FILE: &str = "grader.d/packages.pth";

pub struct Python;

struct Recipe {
    tool: Tool,
    setup: Setup,
    /// The folder in the store that holds the exercise's packages.
    packages: Option<PathBuf>,
}

impl Support for Python {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let tool = interpreter()?;
        let mut setup = Setup::new(exercise, language)?;
        setup.add_toolchain(&tool)?;
        let wanted = exercise.map(|own| Wanted::new(own, own.has_reference()));
        let packages = wanted.map_or(Ok(None), |wanted| wanted.install())?;
        let stored = packages.as_ref().and_then(|folder| folder.file_name());
        setup.add_to_key(format!("{LAUNCHER}{}{stored:?}", pytest::PLUGIN));
        Ok(Box::new(Recipe {
            tool,
            setup,
            packages,
        }))
    }

    fn crash(&self, stderr: &str, _: Ending, code: Option<&Submission>) -> Option<Crash> {
        traceback::crash(stderr, code)
    }

    fn segfault(&self, _: Option<&Submission>) -> Crash {
        Crash::segfault("Python itself crashed")
            .advise("The usual causes are a very deep recursion, and a wrong address in `ctypes`.")
    }

    fn printing(&self) -> Printing {
        Printing {
            to_stdout: "with a plain `print`",
            to_stderr: "with `print(…, file=sys.stderr)`",
            debug_prints: "`print(…, file=sys.stderr)`",
            is_unbuffered: false,
        }
    }
}

impl Builder for Recipe {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn launch(&self, work: &Submission, folder: &Path, confinement: Confinement) -> Program {
        let shown = |path: &Path| path.display().to_string();
        let mut arguments = options(&work.language);
        arguments.extend([shown(&folder.join(LAUNCHER_PATH)), "run".to_owned()]);
        arguments.extend(main_and_entry(&work.language).map(|name| shown(&folder.join(name))));
        let program = shown(&self.tool.path);
        let command = CommandLine { program, arguments };
        let mut unbuffered = command.clone();
        unbuffered.arguments.insert(0, "-u".to_owned());
        let program = Program::hosted(command, self.with_packages(&confinement))
            .unbuffered_as(Some(unbuffered))
            .with_variable("PYTHONHASHSEED", "0");
        if System::THIS == System::Linux || needs_the_main_thread(work) {
            return program;
        }
        // Python's own linker has set the size of its stack, so the launcher starts a thread.
        program.sized_by(|limits| vec![format!("-Xstack={}", limits.stack_bytes())])
    }

    fn framework(&self) -> Option<&dyn Framework> {
        Some(self)
    }

    fn lint(&self, arguments: &[String], build: TestBuild) -> Result<Option<Vec<Problem>>> {
        self.ruff(arguments, build).map(Some)
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        folder.write_all(&submission.files)?;
        folder.write_all(&self.setup.files)?;
        folder.write(LAUNCHER_PATH, LAUNCHER)?;
        if let Some(stored) = &self.packages {
            let own = self.packages_for(folder.path, folder.confinement);
            if own != *stored {
                for (name, _) in files::read_all(stored, "")? {
                    files::create_folder(own.join(&name).parent().unwrap_or(&own))?;
                    fs::copy(stored.join(&name), own.join(&name)).cannot("copy", &name)?;
                }
            }
            folder.write(PACKAGES_FILE, own.as_os_str().as_encoded_bytes())?;
        }
        let read = |name: &str| submission.files.get(name).cloned();
        let mut sources = reachable(&PYTHON, submission.language.files(), read);
        sources.retain(|name| PYTHON.is_source(name));
        let mut command = Command::new(&self.tool.path);
        command
            .args(options(&submission.language))
            .args([LAUNCHER_PATH, "check"]);
        command.args(main_and_entry(&submission.language));
        command.args(sources.iter().map(|name| argument(name)));
        let call = folder.runtime(command)?;
        if !call.outcome.succeeded() {
            let mut rejection = call.rejection(NAMES[0], submission)?;
            if let Some((_, error)) = call.said.split_once(": error: ") {
                let error = error.lines().next().unwrap_or_default();
                (rejection.failure.summary, rejection.failure.log) =
                    (escape::text(error), Vec::new());
            }
            return Ok(rejection.into());
        }
        Ok(Build {
            warnings: call.warnings(submission),
            ..Build::default()
        })
    }
}

impl Recipe {
    /// Where work that was `built` there finds the packages. Another user cannot enter the store.
    fn packages_for(&self, built: &Path, confinement: &Confinement) -> PathBuf {
        let is_other_user = confinement.protections(&[]).files == Isolation::OtherUser;
        let stored = self.packages.clone().filter(|_| !is_other_user);
        stored.unwrap_or(built.join("grader.d/packages"))
    }

    fn with_packages(&self, confinement: &Confinement) -> Confinement {
        let folders = self.packages.iter();
        folders.fold(confinement.clone(), |wider, folder| wider.reading(folder))
    }
}

fn options(language: &Language) -> Vec<String> {
    let flags = language.settings.flags.iter().cloned();
    OPTIONS.map(String::from).into_iter().chain(flags).collect()
}

/// The student's main file, and the file that runs: the driver's first, if there is one.
fn main_and_entry(language: &Language) -> [&str; 2] {
    let main = language.main_file();
    [main, language.driver_files().first().unwrap_or(&main)]
}

fn needs_the_main_thread(work: &Submission) -> bool {
    let mut imports = work
        .source_lines()
        .filter(|(.., line)| line.contains("import"));
    imports.any(|(.., line)| OF_THE_MAIN_THREAD.iter().any(|name| line.contains(name)))
}

fn interpreter() -> Result<Tool> {
    static FOUND: OnceCell<PathBuf> = OnceCell::new();
    let path = FOUND.get_or_try_init(|| {
        let missing = || missing(&Language::plain(&PYTHON, PYTHON.usual_file), NAMES[0]);
        if cfg!(windows) {
            // Until the Store has installed Python, its `python` and `python3` only say so.
            let mut all = NAMES.iter().flat_map(|name| files::find_programs(name));
            return all
                .find_map(|path| started_by(&path).ok())
                .ok_or_else(missing);
        }
        let tool = Tool::find(NAMES[0]).ok_or_else(missing)?;
        let path = if tool.is_shim() {
            started_by(&tool.path)?
        } else {
            tool.path
        };
        // A virtual environment's link would look for files that confined code may not read.
        fs::canonicalize(&path).cannot("read", &path)
    })?;
    Ok(Tool { path: path.clone() })
}

/// The Python 3 that `launcher` starts, outside any virtual environment.
fn started_by(launcher: &Path) -> Result<PathBuf> {
    let question = "import sys; print(getattr(sys, '_base_executable', sys.executable))";
    Ok(ask(Command::new(launcher).args(["-I", "-X", "utf8", "-c", question]))?.into())
}
