//! C and C++, with gcc's command line.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::compiler::{self, BuildFolder, argument};
use super::crash::{Crash, tail};
use super::recursion::recursive_calls;
use super::setup::Setup;
use super::tool::{About, Tool};
use super::{Builder, Printing, Support};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::profile::{Profile, found};
use crate::model::{Build, CommandLine, Verdict};
use crate::sandbox::{Confinement, Program};
use crate::submission::Submission;
use crate::submission::imports::reachable;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::escape;
use crate::util::files::Files;

#[derive(Clone, Copy)]
pub struct Dialect {
    compiler: &'static str,
    standard: &'static str,
    printing: Printing,
}

pub const C: Dialect = Dialect {
    compiler: "gcc",
    standard: "-std=gnu17",
    printing: Printing {
        to_stdout: "with `printf`",
        to_stderr: "with `fprintf(stderr, …)`",
        debug_prints: "`fprintf(stderr, …)`",
        is_unbuffered: false,
    },
};

pub const CPP: Dialect = Dialect {
    compiler: "g++",
    standard: "-std=gnu++20",
    printing: Printing {
        to_stdout: "with `std::cout`",
        to_stderr: "with `std::cerr`",
        debug_prints: "`std::cerr <<`",
        is_unbuffered: false,
    },
};

/// Finds the files that a source includes.
const INCLUDED: &str = r#"(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"\n/]+)""#;

/// What the C and C++ libraries and the sanitizers say as they end a program, and the usual cause.
const LAST_WORDS: [(&str, Option<&str>); 8] = [
    (
        r"^(?<place>\S+:\d+):\d+: runtime error: (?<message>.*)",
        None,
    ),
    (
        r"^==\d+==ERROR: (?<message>\w+Sanitizer: .*?)(?: on |$)",
        None,
    ),
    (
        r"^[^:]*: (?<place>[^:]+:\d+): .*: (?<message>Assertion .* failed)",
        None,
    ),
    (r"^(?<message>Assertion failed: .*), function ", None),
    (
        r"^\*\*\* (?<message>(?:stack smashing|buffer overflow) detected)",
        Some("Look for a write past the end of a local array, such as a string that does not fit."),
    ),
    (
        r"^(?<message>(?:free|malloc|realloc|munmap_chunk)\(\): .*|double free.*|corrupted .*)",
        Some(
            "Look for memory that is freed twice, or for a write past the end of what was allocated.",
        ),
    ),
    (
        r"^terminate called after throwing an instance of '(?<message>.*)'",
        None,
    ),
    (
        r"^(?<message>terminate called without an active exception)",
        Some("Look for a `std::thread` that is never joined."),
    ),
];

static PATTERNS: LazyLock<[Regex; 8]> = LazyLock::new(|| {
    LAST_WORDS.map(|(words, _)| Regex::new(&format!("(?m){words}")).expect("the pattern is valid"))
});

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

    fn crash(&self, stderr: &str, code: Option<&Submission>) -> Option<Crash> {
        let from = stderr.len() - tail(stderr).len();
        let mut patterns = PATTERNS.iter().zip(LAST_WORDS);
        let (found, advice) = patterns.find_map(|(pattern, (_, advice))| {
            Some((pattern.captures_at(stderr, from)?, advice))
        })?;
        let (all, words) = (found.get(0)?, &found["message"]);
        let mut crash = Crash::new(Verdict::Crashed, words, all.start());
        let after = &stderr[all.end()..];
        if all.as_str().starts_with("terminate called after") {
            let what = after.trim_start().strip_prefix("what():");
            let what = what.and_then(|what| what.lines().next());
            let what = what.map(|what| format!(": {what}")).unwrap_or_default();
            crash.message = format!("it threw {words}, and nothing caught it{what}");
            if words == "std::bad_alloc" {
                crash.verdict = Verdict::MemoryLimit;
            }
        }
        // A sanitizer's trace ends each line in its place.
        let frames = after.lines().filter_map(|line| line.rsplit(' ').next());
        let mut places = found
            .name("place")
            .map(|own| own.as_str())
            .into_iter()
            .chain(frames);
        crash.location = places.find_map(|place| {
            let mut parts = place.split(':');
            code?.locate(parts.next()?, parts.next()?.parse().ok()?)
        });
        crash.advice = advice.map(String::from);
        Some(crash)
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

    fn program(&self, folder: &Path, confinement: &Confinement) -> Program {
        let command = CommandLine {
            program: folder.join(program_name()).display().to_string(),
            arguments: Vec::new(),
        };
        let unbuffered = self.stdbuf.as_ref().map(|stdbuf| CommandLine {
            program: stdbuf.path.display().to_string(),
            arguments: vec!["-o0".to_owned(), command.program.clone()],
        });
        // Large static arrays and sanitizers reserve far more memory than they use.
        Program::hosted(command, confinement.reading(folder)).unbuffered_as(unbuffered)
    }

    fn compile(&self, submission: &Submission, folder: BuildFolder) -> Result<Build> {
        let profile = submission.language.profile.expect("it is built in");
        let mut all = submission.files.clone();
        all.extend(self.setup.files.clone());
        folder.write_all(&all)?;
        let compile = |sources: &[String]| {
            let command = self.command(&submission.language, sources);
            folder.compiler(command)
        };
        let (every, named) = sources(profile, &submission.language, &all);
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
    fn command(&self, language: &Language, sources: &[String]) -> Command {
        let flags = &language.settings.flags;
        let mut command = Command::new(&self.tool.path);
        command.envs(
            self.tool
                .search_path()
                .into_iter()
                .chain(self.about.library_path()),
        );
        // Optimising finds more to warn of, which students would not see with the course's flags.
        let is_strict = flags.iter().any(|flag| flag.starts_with("-Werror"));
        let level = if is_strict { "-O0" } else { "-O2" };
        command.args([level, self.dialect.standard, "-pipe", "-pthread"]);
        // A course that chooses its own warnings may also make them errors.
        if !flags
            .iter()
            .any(|flag| flag.starts_with("-W") && !flag.starts_with("-Wl,"))
        {
            command.args(["-Wall", "-Wno-sign-compare", "-Wno-unused-result"]);
        }
        if flags.iter().any(|flag| flag.starts_with("-fsanitize")) {
            command.args(["-g1", "-fno-sanitize-recover=all"]);
        }
        for file in language
            .driver_files()
            .into_iter()
            .chain([language.main_file()])
        {
            let folder = file.rsplit_once('/').map_or(".", |(folder, _)| folder);
            command.args(["-iquote", folder]);
        }
        command.args(sources.iter().map(|name| argument(name)));
        // The course's flags come last: they override ours, and libraries must follow the sources.
        command.args(["-o", &program_name()]).args(flags).arg("-lm");
        command
    }
}

/// The files to compile: all that could be part of the program, and those that it refers to.
fn sources(profile: &Profile, language: &Language, all: &Files) -> (Vec<String>, Vec<String>) {
    let mut roots = language.files().to_vec();
    roots.extend(language.driver_files().into_iter().map(String::from));
    let mut named = reachable(profile, &roots, |name| all.get(name).cloned());
    let mut included = Vec::new();
    for name in &named {
        let source = String::from_utf8_lossy(&all[name]);
        included.extend(found(INCLUDED, &source).into_iter().map(String::from));
    }
    let is_unit = |name: &String| {
        profile.is_source(name)
            && !included.iter().any(|own| Path::new(name).ends_with(own))
            && (roots.contains(name) || !profile.has_entry(&all[name]))
    };
    let others = all.keys().filter(|name| !named.contains(name));
    let every = named
        .iter()
        .chain(others)
        .filter(|name| is_unit(name))
        .cloned()
        .collect();
    named.retain(is_unit);
    (every, named)
}

fn program_name() -> String {
    format!("a.out{EXE_SUFFIX}")
}
