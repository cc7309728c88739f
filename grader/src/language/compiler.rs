//! Calls a compiler, and reads its messages.
//!
//! A failed build is the work's fault only on evidence that points at the work.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};
use std::process::Command;

use crate::model::{Build, Ending, Failure, Limits, Output, Problem, Rejection, Verdict};
use crate::sandbox::{Confinement, Job};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::escape;
use crate::util::files::{self, Files};

const LOG_LINES: usize = 16;

/// What tools say when the machine fails under them, whichever file they were working on.
const MACHINE_TROUBLE: [&str; 10] = [
    ": No space left on device",
    ": Disk quota exceeded",
    ": Input/output error",
    ": Too many open files",
    ": Resource temporarily unavailable",
    ": Cannot allocate memory",
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9",
    "terminated with signal 15",
];
/// What linkers say of code that compiles but is no program. They need not name a source file.
const LINK_ERRORS: [&str; 8] = [
    "undefined reference to",
    "undefined symbol",
    "Undefined symbols",
    "unresolved external symbol",
    "multiple definition of",
    "duplicate symbol",
    "relocation truncated to fit",
    "out of range: ",
];
/// What tools say when the work is too large or too deeply nested for them.
const FILE_TOO_LARGE: &str = "File size limit exceeded";
const GCC_OVERFLOW: &str = "Segmentation fault signal terminated program cc1";
const JAVA_OVERFLOW: &str = "java.lang.StackOverflowError";

/// The folder of one build, in which its tools run.
#[derive(Clone, Copy)]
pub struct BuildFolder<'a> {
    pub path: &'a Path,
    pub confinement: &'a Confinement,
    pub cancel: &'a Cancel,
}

impl BuildFolder<'_> {
    pub fn compiler(&self, command: Command) -> Result<Call> {
        self.call(Job::build(command, Some((self.confinement, self.path))))
    }

    /// Confined as a case is, so that a runtime that cannot start is found before it costs points.
    pub fn runtime(&self, command: Command) -> Result<Call> {
        let mut job = Job::build(command, Some((self.confinement, self.path)));
        job.is_build = false;
        self.call(job)
    }

    fn call(&self, job: Job) -> Result<Call> {
        let outcome = job.run(self.cancel)?;
        let said = [&outcome.stdout[..], &outcome.stderr].concat();
        let folder = format!("{}{MAIN_SEPARATOR}", self.path.display());
        let said = String::from_utf8_lossy(&said).replace(&folder, "");
        Ok(Call { outcome, said })
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.path.join(name), contents)
    }

    pub fn write_all(&self, all: &Files) -> Result<()> {
        files::write_all(self.path, all)
    }
}

/// A source file as an argument, so that no student's file name can pass for an option.
pub fn argument(name: &str) -> String {
    if name.starts_with(char::is_alphanumeric) {
        name.to_owned()
    } else {
        format!("./{name}")
    }
}

/// One confined call of a tool, in the folder of the build.
pub struct Call {
    pub outcome: Output,
    /// Both of its streams, without the folder's path.
    pub said: String,
}

impl Call {
    /// Why the work is refused, given that the call failed. An error if nothing shows that it is
    /// the work's fault. `tool` names the tool in that error.
    pub fn rejection(&self, tool: &str, submission: &Submission) -> Result<Rejection> {
        match for_limit(&self.outcome) {
            Some(rejection) => Ok(rejection),
            None => refusal(&self.said, submission).ok_or_else(|| self.broken(tool)),
        }
    }

    pub fn broken(&self, tool: &str) -> Error {
        broken(tool, &self.said)
    }

    /// The lines of the form `FILE:LINE: warning: …` that are about the student's files.
    pub fn warnings(&self, submission: &Submission) -> Vec<Problem> {
        let warning = |line: &str| {
            let (place, message) = line.split_once(": warning: ")?;
            Some(Problem {
                message: escape::text(message),
                location: Some(problem(&format!("{place}:"), submission).location?),
            })
        };
        self.said.lines().filter_map(warning).collect()
    }

    /// Reads what a check of the API printed: lines of the form `KIND [FILE:LINE: ]MESSAGE`.
    pub fn api_findings(&self, submission: &Submission) -> Build {
        let problems = |kind: &str| -> Vec<Problem> {
            let lines = self.said.lines().filter_map(|line| line.strip_prefix(kind));
            lines.map(|line| problem(line, submission)).collect()
        };
        let mismatches = problems("api_mismatch ");
        if mismatches.is_empty() {
            return Build {
                extra_public: problems("extra_public "),
                wrong_signatures: problems("wrong_signature "),
                ..Build::default()
            };
        }
        let failure = Failure {
            problems: mismatches,
            ..undeclared(submission)
        };
        let verdict = Verdict::ApiMismatch;
        Rejection { verdict, failure }.into()
    }
}

/// For a tool that failed through no fault of the work's. The build is tried again.
pub fn broken(tool: &str, said: &str) -> Error {
    let said: Vec<String> = escape::log(said).into_iter().take(LOG_LINES).collect();
    Error::Machine(format!("{tool} does not work:\n{}", said.join("\n")))
}

pub fn is_machine_trouble(said: &str) -> bool {
    // Quoted source lines and `#error` are written by the student, who could imitate these.
    let mut own = said
        .lines()
        .filter(|line| !line.contains(" | ") && !line.contains('#'));
    own.any(|line| MACHINE_TROUBLE.iter().any(|words| line.contains(words)))
}

pub fn is_link_error(said: &str) -> bool {
    LINK_ERRORS.iter().any(|words| said.contains(words))
}

/// For a compiler that was stopped by a limit.
pub fn for_limit(outcome: &Output) -> Option<Rejection> {
    for_ending(outcome.ending)
}

fn for_ending(ending: Ending) -> Option<Rejection> {
    let limits = Limits::BUILD;
    let (verdict, excess) = match ending {
        Ending::OutOfTime | Ending::Idle | Ending::OutOfInput => (
            Verdict::TimedOut,
            format!("took more than {} s", limits.cpu_seconds),
        ),
        Ending::OutOfMemory => (
            Verdict::MemoryLimit,
            format!("needed more than {} MiB", limits.memory_mib),
        ),
        Ending::TooMuchOutput => (
            Verdict::OutputLimit,
            format!("wrote more than {} MiB", limits.output_mib),
        ),
        Ending::TooManyFiles => (Verdict::OutputLimit, "wrote too many files".to_owned()),
        Ending::TooManyThreads => (Verdict::MemoryLimit, "took too many threads".to_owned()),
        Ending::TooManyProcesses => (Verdict::MemoryLimit, "took too many processes".to_owned()),
        Ending::Exited(_) | Ending::Signalled(_) => return None,
    };
    let advice = "Look for a huge array, or for a constant or a macro that never ends.";
    let failure = Failure::new(format!("compiling it {excess}")).advise(advice);
    Some(Rejection { verdict, failure })
}

pub fn compile_error(failure: Failure) -> Rejection {
    let verdict = Verdict::CompileError;
    Rejection { verdict, failure }
}

/// The `problems` are the errors in a file of tests. The same error often stands in every test.
pub fn tests_do_not_compile(mut problems: Vec<Problem>) -> Failure {
    let mut seen = BTreeSet::new();
    problems.retain(|problem| seen.insert(problem.message.clone()));
    problems.truncate(4);
    let first = problems.first().map_or("", |first| &first.message);
    let advice =
        "The tests do not compile against your code. Declare what they use, as they use it.";
    let failure = Failure::new(first).advise(advice);
    Failure {
        problems,
        ..failure
    }
}

pub fn too_deep() -> Rejection {
    let advice = "Split the longest expression, or the most deeply nested code, into parts.";
    compile_error(
        Failure::new("it is nested so deeply that the compiler ran out of stack").advise(advice),
    )
}

pub fn no_main(submission: &Submission, expected: &str) -> Rejection {
    let summary = format!("{} has no `main`", submission.main_path());
    compile_error(Failure::new(summary).advise(format!("A program starts at `{expected}`.")))
}

pub fn undeclared(submission: &Submission) -> Failure {
    let path = submission.main_path();
    Failure::new(format!("{path} does not declare what the driver calls"))
}

/// The compiler's complaint, if it is about the work.
fn refusal(said: &str, submission: &Submission) -> Option<Rejection> {
    if is_machine_trouble(said) {
        return None;
    } else if said.lines().any(|line| line == JAVA_OVERFLOW) || said.contains(GCC_OVERFLOW) {
        return Some(too_deep());
    } else if said.contains(FILE_TOO_LARGE) {
        return for_ending(Ending::TooMuchOutput);
    }
    let language = &submission.language;
    let names = |line: &str, name: &str| line.contains(name.rsplit('/').next().unwrap_or(name));
    let names_work = |line: &str| submission.files.keys().any(|name| names(line, name));
    let names_driver = |line: &str| language.driver_files().iter().any(|name| names(line, name));
    let is_error = |line: &str| line.contains(": error: ") || line.contains(": fatal error: ");
    let lines: Vec<&str> = said.lines().collect();
    let first_error = lines.iter().position(|line| is_error(line));
    // How another language's compiler marks an error is unknown, so naming a file must do.
    let has_error = language.profile.is_none() || first_error.is_some();
    let is_named = lines.iter().any(|line| {
        (names_work(line) || names_driver(line))
            && (language.profile.is_none() || is_error(line) || line.contains(" from "))
    });
    if !((has_error && is_named) || is_link_error(said)) {
        return None;
    }

    // Warnings that come before the first error would crowd it out.
    let start = match lines.iter().position(|line| is_link_error(line)) {
        _ if language.profile.is_none() => 0,
        Some(link_error) if first_error.is_none_or(|error| error > link_error) => link_error,
        _ => first_error.unwrap_or(0),
    };
    let log = log(lines[start..].iter().copied(), LOG_LINES, submission);
    // An error inside a template follows the line that led to it.
    let lead = lines[..start].iter().rev();
    let lead = lead.filter(|line| line.contains("required from"));
    let mut places = lines[start..]
        .iter()
        .take(1)
        .chain(lead)
        .chain(&lines[start..]);
    let location = places.find_map(|line| problem(line, submission).location);
    let file = lines.get(start).and_then(|line| line.split(':').next());
    let is_in_driver = file.is_some_and(|file| language.driver_files().contains(&file));
    let (verdict, failure) = match language.profile {
        Some(_) if is_in_driver => (Verdict::ApiMismatch, undeclared(submission)),
        _ => (
            Verdict::CompileError,
            Failure::new("the compiler refused it"),
        ),
    };
    let failure = Failure {
        location,
        log,
        ..failure
    };
    Some(Rejection { verdict, failure })
}

/// The first `most` of a compiler's `lines`, escaped and with the student's own paths.
pub fn log<'a>(
    mut lines: impl Iterator<Item = &'a str>,
    most: usize,
    submission: &Submission,
) -> Vec<String> {
    let shown: Vec<&str> = lines.by_ref().take(most).collect();
    let mut log = escape::log(&submission.with_own_paths(&shown.join("\n")));
    if lines.any(|line| !line.is_empty()) {
        log.push("⟨more follows⟩".to_owned());
    }
    log
}

/// Reads a line of the form `[FILE:LINE:]MESSAGE`.
fn problem(line: &str, submission: &Submission) -> Problem {
    let located = || {
        let (file, rest) = line.split_once(':')?;
        let (number, message) = rest.split_once(':')?;
        Some((
            submission.locate(file, number.parse().ok()?)?,
            message.trim(),
        ))
    };
    let (location, message) = located().map_or((None, line), |(at, message)| (Some(at), message));
    Problem {
        message: escape::text(message),
        location,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(said: &str) -> Option<Verdict> {
        let work = Submission::of_text("main.c", "int x;\n");
        refusal(said, &work).map(|rejection| rejection.verdict)
    }

    #[test]
    fn work_is_blamed_only_on_evidence_that_points_at_it() {
        let warning = "main.c:1:5: warning: unused variable 'x'\n";
        for machine in [
            "gcc: fatal error: Killed signal terminated program cc1",
            "collect2: fatal error: ld terminated with signal 9 [Killed]",
            "main.c:1:1: fatal error: error writing to a.s: No space left on device",
            "gcc: fatal error: cannot execute 'cc1': vfork: Resource temporarily unavailable",
            "gcc: error: unrecognized command-line option '-fnonsense'",
            "/usr/bin/ld: cannot find -lnonsense\ncollect2: error: ld returned 1 exit status",
            "",
        ] {
            assert_eq!(verdict(&format!("{warning}{machine}")), None, "{machine}");
        }
        for own in [
            "main.c:1:5: error: expected ';'",
            "main.c:1:2: error: #error a: No space left on device",
            "In file included from main.c:1:\n/usr/include/stdio.h:3:1: error: expected ';'",
            "x.o: undefined reference to `f'\ncollect2: error: ld returned 1 exit status",
        ] {
            assert_eq!(verdict(own), Some(Verdict::CompileError), "{own}");
        }
    }
}
