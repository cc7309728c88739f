//! C and C++, with gcc's command line.

mod abort;
mod sources;

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

use self::sources::Units;
use super::compiler::{self, BuildFolder, argument};
use super::crash::Crash;
use super::recursion::recursive_calls;
use super::setup::Setup;
use super::tool::{About, Tool};
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Build, CommandLine, Ending};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::submission::paths::folder_of;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::escape;

/// These keep an optimised program from passing by luck where one from plain `gcc` fails, and
/// make an unset variable give the same result every time. Each has the first gcc that takes it.
const AS_UNOPTIMISED: [(u32, &str); 2] = [
    (0, "-fno-strict-aliasing"),
    (12, "-ftrivial-auto-var-init=pattern"),
];

#[derive(Clone, Copy)]
pub struct Dialect {
    compiler: &'static str,
    /// Its own arguments, each with the first gcc that is given it.
    flags: &'static [(u32, &'static str)],
    printing: Printing,
}

pub const C: Dialect = Dialect {
    compiler: "gcc",
    // gcc 14 made errors of what were warnings, such as a call without a declaration.
    flags: &[(14, "-fpermissive")],
    printing: Printing {
        to_stdout: "with `printf`",
        to_stderr: "with `fprintf(stderr, …)`",
        debug_prints: "`fprintf(stderr, …)`",
        is_unbuffered: false,
    },
};

pub const CPP: Dialect = Dialect {
    compiler: "g++",
    flags: &[(0, "-std=gnu++20")],
    printing: Printing {
        to_stdout: "with `std::cout`",
        to_stderr: "with `std::cerr`",
        debug_prints: "`std::cerr <<`",
        is_unbuffered: false,
    },
};

struct Recipe {
    dialect: Dialect,
    tool: Tool,
    about: About,
    /// GNU coreutils has it. It turns off the buffering of a program's output.
    stdbuf: Option<Tool>,
    setup: Setup,
}

impl Support for Dialect {
    fn builder(
        &self,
        exercise: Option<&Exercise>,
        language: &Language,
        _: &Cancel,
    ) -> Result<Box<dyn Builder>> {
        let tool = Tool::needed_by(language, self.compiler)?;
        let mut setup = Setup::new(exercise, language)?;
        let about = setup.add_toolchain(&tool)?;
        let stdbuf = Tool::find("stdbuf");
        setup.readable.extend(stdbuf.iter().flat_map(Tool::folders));
        Ok(Box::new(Recipe {
            dialect: *self,
            tool,
            about,
            stdbuf,
            setup,
        }))
    }

    fn crash(&self, stderr: &str, ending: Ending, code: Option<&Submission>) -> Option<Crash> {
        abort::crash(stderr, ending, code)
    }

    fn segfault(&self, code: Option<&Submission>) -> Crash {
        let suspects = code.and_then(recursive_calls).map(escape::text);
        let suspects = suspects.map_or(String::new(), |told| format!(" ({told})"));
        Crash::segfault("it touched memory that is not its own").advise(format!(
            "Look for an index out of bounds, a null or freed pointer, a huge local array, or a \
            recursion without end{suspects}."
        ))
    }

    fn printing(&self) -> Printing {
        self.printing
    }
}

impl Builder for Recipe {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn launch(&self, _: &Submission, folder: &Path, confinement: Confinement) -> Program {
        let command = CommandLine {
            program: folder.join(program_name()).display().to_string(),
            arguments: Vec::new(),
        };
        let unbuffered = self.stdbuf.as_ref().map(|stdbuf| CommandLine {
            program: stdbuf.path.display().to_string(),
            arguments: vec!["-o0".to_owned(), command.program.clone()],
        });
        // Large static arrays and sanitizers reserve far more memory than they use.
        Program::hosted(command, confinement).unbuffered_as(unbuffered)
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        let profile = submission.language.profile.expect("it is built in");
        let mut all = submission.files.clone();
        all.extend(self.setup.files.clone());
        folder.write_all(&all)?;
        all.extend(sources::forwarding_headers(
            &all,
            &submission.language,
            folder.path,
        ));
        let Units { every, named } = sources::units(profile, &submission.language, &mut all);
        folder.write_all(&all)?;
        let compile = |sources: &[String]| folder.compiler(self.command(submission, sources));
        let mut call = compile(&every)?;
        // A file that nothing refers to may be a draft or a test, which must not fail the work.
        if !call.outcome.succeeded() && named != every {
            let fewer = compile(&named)?;
            if fewer.outcome.succeeded() || !compiler::is_link_error(&fewer.said) {
                call = fewer;
            }
        }
        if call.outcome.succeeded() {
            let warnings = call.warnings(submission);
            return Ok(Build {
                warnings,
                ..Build::default()
            });
        }
        let rejection = call.rejection(self.dialect.compiler, submission)?;
        let lacks_main = [
            "reference to `main'",
            "symbol: main\n",
            "\"_main\", referenced",
        ];
        if lacks_main.iter().any(|words| call.said.contains(words)) {
            return Ok(compiler::no_main(submission, "int main()").into());
        }
        Ok(rejection.into())
    }
}

impl Recipe {
    /// As in "gcc 12.2.0". It is 0 for clang, which macOS calls gcc.
    fn major_version(&self) -> u32 {
        let number = self
            .setup
            .version
            .as_ref()
            .and_then(|own| own.split([' ', '.']).nth(1));
        number.and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    fn command(&self, work: &Submission, sources: &[String]) -> Command {
        let (language, flags) = (&work.language, &work.language.settings.flags);
        let mut command = Command::new(&self.tool.path);
        command.envs(
            self.tool
                .search_path()
                .into_iter()
                .chain(self.about.library_path()),
        );
        // An optimising gcc has more warnings, and so would refuse what the student's takes.
        let is_strict = flags.iter().any(|flag| flag.starts_with("-Werror"));
        let level = if is_strict { "-O0" } else { "-O2" };
        command.args([level, "-pipe", "-pthread"]);
        let usual = self.dialect.flags.iter().chain(&AS_UNOPTIMISED);
        let usual = usual.filter(|(since, _)| *since <= self.major_version());
        command.args(usual.map(|(_, flag)| flag));
        // A course that chooses its own warnings may also make them errors.
        if !flags
            .iter()
            .any(|flag| flag.starts_with("-W") && !flag.starts_with("-Wl,"))
        {
            command.args(["-Wall", "-Wno-sign-compare", "-Wno-unused-result"]);
        }
        if flags.iter().any(|flag| flag.starts_with("-fsanitize")) {
            command.args(["-g1", "-fno-sanitize-recover=all"]);
        } else {
            // An `int` overflows as it does unoptimised. A sanitizer would then not report that.
            command.arg("-fwrapv");
        }
        for folder in sources::include_folders(language) {
            command.args(["-iquote", &argument(folder)]);
        }
        // For `#include <…>` of the work's own headers.
        let headers = work.files.keys().filter(|name| !language.is_source(name));
        for folder in headers.map(|name| folder_of(name)).collect::<BTreeSet<_>>() {
            command.args(["-idirafter", &argument(folder)]);
        }
        command.args(sources.iter().map(|name| argument(name)));
        command.args((!self.setup.is_program).then_some("-fsyntax-only"));
        // The course's flags come last: they override ours, and libraries must follow the sources.
        command.args(["-o", &program_name()]).args(flags).arg("-lm");
        command
    }
}

fn program_name() -> String {
    format!("a.out{EXE_SUFFIX}")
}
