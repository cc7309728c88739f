//! What a student is told of rustc's errors and warnings.

use super::api;
use super::rustc::{Compilation, Message};
use crate::language::compiler;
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
            "You may use the standard library only: no other crate is there when you are graded.",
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
        .filter(|m| m.level == "warning" && !is_ours(m));
    messages.filter_map(warning).collect()
}

fn location(message: &Message, submission: &Submission) -> Option<Location> {
    let mut spans: Vec<_> = message.spans.iter().collect();
    spans.sort_by_key(|span| !span.is_primary);
    let mut spans = spans.into_iter().flat_map(|span| [span, span.origin()]);
    spans.find_map(|span| submission.locate(&span.file_name, span.line_start))
}
