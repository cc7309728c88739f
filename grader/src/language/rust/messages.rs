//! What a student is told of rustc's errors and warnings.

use super::rustc::{Compilation, Message, Span};
use super::{api, graft};
use crate::language::compiler;
use crate::language::testing::TestFiles;
use crate::model::{Ending, Failure, Location, Problem, Rejection, Verdict};
use crate::submission::Submission;
use crate::util::{escape, text};

/// rustc's codes for a name that cannot be resolved, as those of other crates cannot.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];
const NO_MAIN: &str = "E0601";
const LINKING: &str = "linking with";

pub const OLDER_EDITION: &str = "This is valid in edition 2021 of Rust, but the course uses \
    edition 2024, which rejects it. Make the change that rustc suggests.";

/// Whether an error lies in the student's files.
pub fn points_at(failed: &Compilation, submission: &Submission) -> bool {
    let mut errors = failed.messages.iter().filter(|message| message.is_error());
    errors.any(|error| location(error, submission).is_some())
}

/// Whether rustc or the linker failed for a reason that no source code gives.
pub fn is_machine_trouble(failed: &Compilation) -> bool {
    let said = failed.complaint();
    compiler::is_machine_trouble(&said)
        || (said.contains(LINKING) && !compiler::is_link_error(&said))
        || (failed.errors().is_empty() && !has_overflowed(failed))
}

fn has_overflowed(failed: &Compilation) -> bool {
    const SIGSEGV: i32 = 11;
    failed.outcome.ending == Ending::Signalled(SIGSEGV)
        || ["overflowed its stack", "interrupted by SIGSEGV"]
            .iter()
            .any(|words| failed.complaint().contains(words))
}

/// Shows the first error alone: the later ones so often follow from it.
/// `is_own` tells the compilation of the student's files from the driver's.
pub fn rejection(failed: &Compilation, is_own: bool, submission: &Submission) -> Rejection {
    let errors: Vec<&Message> = failed.messages.iter().filter(|m| m.is_error()).collect();
    let Some(first) = errors.first() else {
        return compiler::too_deep();
    };
    if first.has_code(&[NO_MAIN]) && is_own {
        return compiler::no_main(submission, "fn main()");
    }
    let (said, path) = (
        first.rendered.as_deref().unwrap_or_default(),
        submission.main_path(),
    );
    let (verdict, summary) = if first.text.contains(LINKING) {
        (Verdict::CompileError, format!("{path} cannot be linked"))
    } else if is_own {
        let count = text::count(errors.len(), "error");
        (Verdict::CompileError, format!("rustc found {count}"))
    } else {
        let summary = format!("the driver cannot call {path} as the assignment says it can");
        (Verdict::ApiMismatch, summary)
    };
    let mut advice = Vec::new();
    if first.has_code(&UNRESOLVED) && said.contains("crate `") {
        advice.push(
            "That crate is not offered here: you may use the standard library, and the crates \
            that the course put in the exercise's Cargo.toml.",
        );
    }
    let is_missing = ["couldn't read", "environment variable"];
    if is_missing.iter().any(|words| first.text.contains(words)) {
        advice.push(
            "Your code is built without cargo, from its .rs files and the files that they name.",
        );
    }
    if errors.len() > 1 {
        advice.push("This is the first. Fix it and try again: the others may follow from it.");
    }
    let log = compiler::log(said.lines(), 40, submission);
    let failure = Failure {
        advice: (!advice.is_empty()).then(|| advice.join(" ")),
        location: location(first, submission),
        log,
        ..Failure::new(summary)
    };
    Rejection { verdict, failure }
}

/// Why the tests among `files` do not compile against the `work`.
pub fn of_tests(failed: &Compilation, work: &Submission, files: &TestFiles) -> Failure {
    let problem = |error: &Message| {
        let span = error.spans.iter().find(|span| span.is_primary);
        let label = span.and_then(|span| span.label.as_ref());
        let label =
            label.filter(|label| label.starts_with("expected") || label.starts_with("no `"));
        let origin = span
            .map(Span::origin)
            .filter(|span| graft::is_test(&span.file_name));
        let in_tests = origin
            .and_then(|span| files.locate(&graft::source_of(&span.file_name), span.line_start));
        let words: Vec<&str> = [&error.text]
            .into_iter()
            .chain(label)
            .map(|own| &**own)
            .collect();
        Problem {
            message: escape::text(words.join(": ")),
            location: in_tests.or_else(|| location(error, work)),
        }
    };
    let errors = failed.messages.iter().filter(|message| message.is_error());
    compiler::tests_do_not_compile(errors.map(problem).collect())
}

/// The warnings about the student's files, but for those that only the grader's way to build causes.
pub fn warnings(own: &Compilation, submission: &Submission) -> Vec<Problem> {
    let is_ours = |message: &Message| {
        message.has_code(&api::LINTS) || message.text == "function `main` is never used"
    };
    let warning = |message: &Message| {
        Some(Problem {
            message: escape::text(&message.text),
            location: Some(location(message, submission)?),
        })
    };
    let messages = own
        .messages
        .iter()
        .filter(|m| (m.level == "warning" || m.is_error()) && !is_ours(m));
    messages.filter_map(warning).collect()
}

fn location(message: &Message, submission: &Submission) -> Option<Location> {
    let mut spans: Vec<_> = message.spans.iter().collect();
    spans.sort_by_key(|span| !span.is_primary);
    let mut spans = spans.into_iter().flat_map(|span| [span, span.origin()]);
    spans.find_map(|span| submission.locate(&span.file_name, span.line_start))
}
