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
use super::system::System;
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

/// An argument, with the first gcc and the first clang that are given it.
type Flag = (u32, u32, &'static str);
const NEVER: u32 = u32::MAX;

/// These keep an optimised program from passing by luck where one from plain `gcc` fails, and
/// make an unset variable give the same result every time.
const AS_UNOPTIMISED: [Flag; 2] = [
    (0, 0, "-fno-strict-aliasing"),
    (12, 12, "-ftrivial-auto-var-init=pattern"),
];

#[derive(Clone, Copy)]
pub struct Dialect {
    compiler: &'static str,
    flags: &'static [Flag],
    printing: Printing,
}

pub const C: Dialect = Dialect {
    compiler: "gcc",
    // Both have made errors of what were warnings, such as a call without a declaration.
    flags: &[
        (14, NEVER, "-fpermissive"),
        (NEVER, 0, "-Wno-error=implicit-function-declaration"),
        (NEVER, 0, "-Wno-error=implicit-int"),
        (NEVER, 0, "-Wno-error=int-conversion"),
        (NEVER, 0, "-Wno-error=incompatible-pointer-types"),
    ],
    printing: Printing {
        to_stdout: "with `printf`",
        to_stderr: "with `fprintf(stderr, …)`",
        debug_prints: "`fprintf(stderr, …)`",
        is_unbuffered: false,
    },
};

pub const CPP: Dialect = Dialect {
    compiler: "g++",
    flags: &[(0, 0, "-std=gnu++20")],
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
    stack_flag: Option<String>,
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
        let stack_flag = System::THIS.stack_flag(false, setup.stack_bytes);
        setup.add_to_key(stack_flag.as_deref().unwrap_or_default());
        Ok(Box::new(Recipe {
            stack_flag,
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
            "reference to `WinMain",
            "symbol: main\n",
            "\"_main\", referenced",
        ];
        if lacks_main.iter().any(|words| call.said.contains(words)) {
            return Ok(compiler::no_main(submission, "int main()").into());
        }
        Ok(rejection.into())
    }
}

impl Dialect {
    /// `version` is as in "gcc 12.2.0" or, since macOS calls clang gcc, "Apple clang version 17.0.0".
    fn flags_for(self, version: &str) -> impl Iterator<Item = &'static str> {
        let number = |word: &str| word.split_once('.')?.0.parse().ok();
        let major: u32 = version.split(' ').find_map(number).unwrap_or(0);
        let is_clang = version.contains("clang");
        let all = self.flags.iter().chain(&AS_UNOPTIMISED);
        all.filter(move |&&(gcc, clang, _)| major >= if is_clang { clang } else { gcc })
            .map(|&(.., flag)| flag)
    }
}

impl Recipe {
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
        let usual = self
            .dialect
            .flags_for(self.setup.version.as_deref().unwrap_or_default());
        // These would outweigh the course's `-Werror`.
        command.args(usual.filter(|flag| !(is_strict && flag.starts_with("-Wno-error"))));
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
        if self.setup.is_program {
            command.args(&self.stack_flag);
        } else {
            command.arg("-fsyntax-only");
        }
        // The course's flags come last: they override ours, and libraries must follow the sources.
        command.args(["-o", &program_name()]).args(flags).arg("-lm");
        command
    }
}

fn program_name() -> String {
    format!("a.out{EXE_SUFFIX}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_gets_the_flags_that_it_knows() {
        for (version, expected) in [
            ("gcc 11.4.0", [false, false, false]),
            ("gcc.exe 14.2.0", [true, true, false]),
            ("Apple clang version 17.0.0", [true, false, true]),
        ] {
            let flags: Vec<&str> = C.flags_for(version).collect();
            let has = |start| flags.iter().any(|flag| flag.starts_with(start));
            let given = ["-ftrivial", "-fpermissive", "-Wno-error"].map(has);
            assert_eq!(given, expected, "{version}");
        }
    }
}
