//! Python 3. Its build only checks the syntax, so that an error there is told once.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::compiler::{BuildFolder, argument};
use super::crash::{Crash, ENDLESS_RECURSION};
use super::setup::Setup;
use super::tool::{Tool, ask};
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::PYTHON;
use crate::model::{Build, CommandLine, Verdict};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::submission::imports::reachable;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};
use crate::util::escape;

const INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };
/// Ignore the user's own packages, write no bytecode, and use UTF-8.
const OPTIONS: [&str; 4] = ["-s", "-B", "-X", "utf8"];
const LAUNCHER: &str = include_str!("launcher.py");
/// No folder of a student's has a dot in its name.
const LAUNCHER_PATH: &str = "grader.d/launcher.py";
const TRACEBACK: &str = "Traceback (most recent call last):\n";

pub struct Python;

struct Recipe {
    tool: Tool,
    language: Language,
    setup: Setup,
}

impl Support for Python {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let mut tool = Tool::needed_by(language, INTERPRETER)?;
        if tool.is_shim() {
            let question = ["-I", "-c", "import sys; print(sys.executable)"];
            tool.path = ask(Command::new(&tool.path).args(question))?.into();
        }
        // A virtual environment's link would look for files that confined code may not read.
        if cfg!(unix) {
            tool.path = fs::canonicalize(&tool.path).cannot("read", &tool.path)?;
        }
        let mut setup = Setup::new(exercise, language)?;
        setup.add_toolchain(&tool)?;
        setup.add_to_key(LAUNCHER);
        Ok(Box::new(Recipe {
            tool,
            language: language.clone(),
            setup,
        }))
    }

    fn crash(&self, stderr: &str, code: Option<&Submission>) -> Option<Crash> {
        let trace = &stderr[stderr.rfind(TRACEBACK)? + TRACEBACK.len()..];
        let exception = trace.lines().find(|line| !line.starts_with(' '))?;
        let frame = |line: &'_ str| {
            let (file, rest) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
            let (number, function) = rest.split_once(", in ")?;
            Some((
                code?.locate(file, number.parse().ok()?)?,
                function.to_owned(),
            ))
        };
        let frames: Vec<_> = trace.lines().rev().filter_map(frame).take(40).collect();
        // Of exceptions raised while handling another, the last is told and all are left out.
        let start = stderr.find(TRACEBACK)?;
        let mut crash = Crash::new(Verdict::Panicked, exception, start);
        match exception.split(':').next()? {
            "RecursionError" => {
                let functions: Vec<&str> = frames.iter().map(|(_, name)| &**name).collect();
                crash = Crash::overflow("RecursionError", &functions, start);
            }
            "MemoryError" => crash.verdict = Verdict::MemoryLimit,
            "NotImplementedError" => crash.verdict = Verdict::NotImplemented,
            "EOFError" => crash = crash.advise("It asks for more lines than the input has."),
            "ModuleNotFoundError" => {
                crash = crash
                    .advise("Only the standard library and your own files are sure to be there.");
            }
            _ => {}
        }
        crash.location = frames.into_iter().next().map(|(at, _)| at);
        Some(crash)
    }

    fn segfault(&self, _: Option<&Submission>) -> Crash {
        Crash::segfault("Python itself overflowed its stack").advise(ENDLESS_RECURSION)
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

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        let main = folder.join(self.language.main_file());
        let driver = self
            .language
            .driver_files()
            .first()
            .map(|own| folder.join(own));
        let shown = |path: &Path| path.display().to_string();
        let mut arguments = self.options();
        arguments.extend([
            shown(&folder.join(LAUNCHER_PATH)),
            "run".to_owned(),
            shown(main.parent().unwrap_or(folder)),
            shown(driver.as_ref().unwrap_or(&main)),
        ]);
        let program = shown(&self.tool.path);
        let command = CommandLine { program, arguments };
        let mut unbuffered = command.clone();
        unbuffered.arguments.insert(0, "-u".to_owned());
        Program::hosted(command, confinement.reading(folder))
            .unbuffered_as(Some(unbuffered))
            .with_variable("PYTHONHASHSEED", "0")
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        folder.write_all(&submission.files)?;
        folder.write_all(&self.setup.files)?;
        folder.write(LAUNCHER_PATH, LAUNCHER)?;
        let read = |name: &str| submission.files.get(name).cloned();
        let mut sources = reachable(&PYTHON, submission.language.files(), read);
        sources.retain(|name| PYTHON.is_source(name));
        let mut command = Command::new(&self.tool.path);
        command.args(self.options()).args([LAUNCHER_PATH, "check"]);
        command.args(sources.iter().map(|name| argument(name)));
        let call = folder.runtime(command)?;
        if !call.outcome.succeeded() {
            let mut rejection = call.rejection(INTERPRETER, submission)?;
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
    fn options(&self) -> Vec<String> {
        let flags = self.language.settings.flags.iter().cloned();
        OPTIONS.map(String::from).into_iter().chain(flags).collect()
    }
}
