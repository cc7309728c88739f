//! Explains a run that did not end well, in words for a beginner.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::course::language::Language;
use crate::model::{Ending, Failure, Limits, Output, Verdict};
use crate::submission::Submission;
use crate::util::escape;

/// How much of the end of standard error is looked at, and how many lines of it are shown.
const STDERR_BYTES: usize = 32 << 10;
const STDERR_LINES: usize = 8;
/// A program that ran out of time this far past the expected output was printing without end.
const RUNAWAY_BYTES: usize = 32 << 10;

static RUST_PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let head = r"(?m)^thread '.*'(?: \(\d+\))? panicked at (?<file>.+):(?<line>\d+):\d+:\n";
    Regex::new(&format!(r"{head}(?<message>.*(?:\n +(?:left|right): .*)*)"))
        .expect("the pattern is valid")
});

/// The verdict and its explanation, or None if the program ended as it should.
pub fn explain(
    outcome: &Output,
    expected_bytes: usize,
    limits: Limits,
    submission: Option<&Submission>,
) -> Option<(Verdict, Failure)> {
    if outcome.succeeded() {
        return None;
    }
    let stderr = stderr_tail(outcome);
    let is_runaway =
        outcome.stdout.len().max(outcome.stderr.len()) > 2 * expected_bytes + RUNAWAY_BYTES;
    let is_out_of_memory = stderr
        .lines()
        .rev()
        .take(3)
        .any(|line| line.starts_with("memory allocation of "));
    let (verdict, failure) = match outcome.ending {
        _ if is_out_of_memory => (Verdict::MemoryLimit, out_of_memory(limits)),
        Ending::OutOfMemory => (Verdict::MemoryLimit, out_of_memory(limits)),
        // Which of the two limits a print loop meets first depends on the machine.
        Ending::TooMuchOutput | Ending::OutOfTime
            if is_runaway && outcome.stdout.len() >= outcome.stderr.len() =>
        {
            let advice = "Look for a loop that prints and never ends.";
            (
                Verdict::OutputLimit,
                Failure::new("it kept printing, far past the expected output").advise(advice),
            )
        }
        Ending::TooMuchOutput => {
            let summary = format!("it wrote more than {} MiB", limits.output_mib);
            let advice =
                "Standard error and files count too: look for `dbg!` or `eprintln!` in a loop.";
            (Verdict::OutputLimit, Failure::new(summary).advise(advice))
        }
        Ending::OutOfTime => {
            let summary = format!(
                "it was still running after {} s of CPU time",
                limits.cpu_seconds
            );
            let advice = if outcome.stderr.len() > RUNAWAY_BYTES {
                "It wrote a great deal to standard error, which takes time: take out each `dbg!` \
                and `eprintln!`. Then look for a loop that never ends."
            } else {
                "Look for a loop that never ends, or for work that is done far too often."
            };
            (Verdict::TimedOut, Failure::new(summary).advise(advice))
        }
        Ending::TooManyFiles => {
            let (files, mib) = (Limits::FILES, limits.disk_mib());
            let summary = format!("it wrote more than {files} files, or {mib} MiB of files");
            let advice = "Look for a loop that makes files and never ends.";
            (Verdict::OutputLimit, Failure::new(summary).advise(advice))
        }
        Ending::TooManyThreads => {
            let summary = format!("it had more than {} threads at once", Limits::THREADS);
            let advice = "Look for a loop that starts threads and never ends.";
            (Verdict::MemoryLimit, Failure::new(summary).advise(advice))
        }
        Ending::Idle => {
            let summary = format!(
                "it did nothing but wait for {} s",
                limits.idle().as_secs_f64()
            );
            let advice = "Look for a `sleep`, or for a lock or a thread that it waits for in vain.";
            (Verdict::TimedOut, Failure::new(summary).advise(advice))
        }
        Ending::Exited(_) | Ending::Signalled(_) => {
            if let Some((verdict, found)) = recognise(&stderr, submission) {
                return Some((
                    verdict,
                    raised(verdict, &found, &stderr, limits, submission),
                ));
            }
            (Verdict::Crashed, crash(outcome.ending, &stderr))
        }
    };
    let log = if is_out_of_memory {
        Vec::new()
    } else {
        log(&stderr, submission)
    };
    Some((verdict, Failure { log, ..failure }))
}

pub fn stderr_tail(outcome: &Output) -> String {
    let tail = &outcome.stderr[outcome.stderr.len().saturating_sub(STDERR_BYTES)..];
    String::from_utf8_lossy(tail).replace("\r\n", "\n")
}

/// The last lines of `stderr`, drawn.
pub fn log(stderr: &str, submission: Option<&Submission>) -> Vec<String> {
    let mut lines: Vec<&str> = stderr.trim().lines().rev().take(STDERR_LINES).collect();
    lines.reverse();
    let text = lines.join("\n");
    escape::log(
        &submission
            .map(|submission| submission.with_own_paths(&text))
            .unwrap_or(text),
    )
}

/// Finds a panic or an exception in `stderr`.
fn recognise<'a>(
    stderr: &'a str,
    submission: Option<&Submission>,
) -> Option<(Verdict, Captures<'a>)> {
    if let Some(Language::Commands(_, commands)) = submission.map(|submission| &submission.language)
    {
        return commands
            .verdicts
            .iter()
            .find_map(|rule| Some((rule.verdict, rule.stderr.0.captures(stderr)?)));
    }
    // A driver that joins a thread panics in turn, and the student's panic is the one to show.
    let is_own =
        |panic: &Captures| submission.is_some_and(|own| own.locate(&panic["file"], 1).is_some());
    let panic = RUST_PANIC.captures_iter(stderr).max_by_key(is_own)?;
    let is_todo = ["not yet implemented", "not implemented"]
        .iter()
        .any(|words| panic["message"].starts_with(words));
    Some((
        if is_todo {
            Verdict::NotImplemented
        } else {
            Verdict::Panicked
        },
        panic,
    ))
}

fn raised(
    verdict: Verdict,
    found: &Captures,
    stderr: &str,
    limits: Limits,
    submission: Option<&Submission>,
) -> Failure {
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    let location = submission
        .zip(part("line").parse().ok())
        .and_then(|(own, line)| own.locate(part("file"), line));
    let message = escape::text(
        part("message")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
    );
    let failure = match verdict {
        Verdict::MemoryLimit => out_of_memory(limits),
        Verdict::NotImplemented => Failure::new(
            message
                .split_once(": ")
                .map_or("this `todo!()`", |(_, task)| task),
        ),
        _ if message.is_empty() => Failure::new(verdict.in_words()),
        _ => Failure::new(message),
    };
    // Without a line of the student's, the runtime's own words are the best lead.
    let before = if location.is_some() {
        &stderr[..found.get(0).map_or(0, |all| all.start())]
    } else {
        stderr
    };
    Failure {
        location,
        log: log(before, submission),
        ..failure
    }
}

fn out_of_memory(limits: Limits) -> Failure {
    let advice = "Look for a collection that grows without end, or for one made far too large.";
    Failure::new(format!(
        "it needed more than {} MiB of memory",
        limits.memory_mib
    ))
    .advise(advice)
}

fn crash(ending: Ending, stderr: &str) -> Failure {
    const SIGABRT: i32 = 6;
    const SIGSEGV: i32 = 11;
    // Confined code cannot see its own stack's bounds, so Rust cannot name the overflow itself.
    let is_overflow =
        ending == Ending::Signalled(SIGSEGV) || stderr.contains("has overflowed its stack");
    match ending {
        _ if is_overflow => {
            Failure::new("it overflowed its stack, or `unsafe` code touched a wrong address")
                .advise(
                    "Look for a function that calls itself without end, or for a huge local array.",
                )
        }
        Ending::Signalled(SIGABRT) => Failure::new("it aborted"),
        Ending::Signalled(signal) => Failure::new(format!("it was ended by signal {signal}")),
        Ending::Exited(status) => {
            Failure::new(format!("it ended with exit status {status}, not 0"))
        }
        _ => Failure::new("it was stopped"),
    }
}
