//! Explains a run that did not end well, in words for a beginner.

use super::crash::{Crash, tail};
use super::{Support, rust, support};
use crate::model::{Ending, Exit, Failure, Limits, Output, Verdict, signal_name};
use crate::submission::Submission;
use crate::util::escape;

/// How much of the end of standard error is looked at, and how many lines of it are shown.
const STDERR_BYTES: usize = 32 << 10;
const STDERR_LINES: usize = 8;
/// A program that ran out of time this far past the expected output was printing without end.
const RUNAWAY_BYTES: usize = 32 << 10;

/// The verdict and its explanation. None if the program chose to exit, with 0 or with the `wanted`
/// status: a crash is never the error exit that a case asks for.
pub fn explain(
    outcome: &Output,
    wanted: Exit,
    expected_bytes: usize,
    limits: Limits,
    submission: Option<&Submission>,
) -> Option<(Verdict, Failure)> {
    if outcome.succeeded() {
        return None;
    }
    let language = support(submission.map(|code| &code.language));
    let is_runaway =
        outcome.stdout.len().max(outcome.stderr.len()) > 2 * expected_bytes + RUNAWAY_BYTES;
    let (verdict, failure) = match outcome.ending {
        Ending::OutOfMemory => (Verdict::MemoryLimit, out_of_memory(limits, submission)),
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
            let advice = format!(
                "Standard error and files count too: check each {} in a loop.",
                language.printing().debug_prints
            );
            (Verdict::OutputLimit, Failure::new(summary).advise(advice))
        }
        Ending::OutOfTime => {
            let summary = format!(
                "it was still running after {} s of CPU time",
                limits.cpu_seconds
            );
            let advice = if outcome.stderr.len() > RUNAWAY_BYTES {
                format!(
                    "It wrote a great deal to standard error, which takes time: take out each {}. \
                    Then look for a loop that never ends.",
                    language.printing().debug_prints
                )
            } else {
                "Look for a loop that never ends, or for work that is done far too often."
                    .to_owned()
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
        Ending::TooManyProcesses => {
            let failure = match limits.processes {
                1 => Failure::new("it started a process, and this exercise allows none"),
                most => Failure::new(format!("it had more than {most} processes at once"))
                    .advise("A child process counts until its parent has waited for it."),
            };
            (Verdict::MemoryLimit, failure)
        }
        Ending::OutOfInput => {
            let summary = "it asks for more input than the case has, again and again";
            (Verdict::TimedOut, Failure::new(summary))
        }
        Ending::Idle if !Limits::SEES_WAITING => {
            let seconds = limits.clock().as_secs_f64();
            let summary = format!("it was still running after {seconds} s on the clock");
            let advice = "Look for a loop that never ends, for a `sleep`, or for a lock or a \
                thread that it waits for in vain.";
            (Verdict::TimedOut, Failure::new(summary).advise(advice))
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
            let stderr = String::from_utf8_lossy(&outcome.stderr).replace("\r\n", "\n");
            let crash = match account(&stderr, outcome.ending, submission) {
                Some(crash) => crash,
                None if wanted.accepts(outcome.ending) => return None,
                None => unexplained(outcome.ending, language, submission),
            };
            return Some(crashed(crash, &stderr, limits, submission));
        }
    };
    let log = log(&stderr_tail(outcome), submission);
    Some((verdict, Failure { log, ..failure }))
}

fn stderr_tail(outcome: &Output) -> String {
    let tail = &outcome.stderr[outcome.stderr.len().saturating_sub(STDERR_BYTES)..];
    String::from_utf8_lossy(tail).replace("\r\n", "\n")
}

/// The last lines of `stderr`, escaped and with the student's own paths.
fn log(stderr: &str, submission: Option<&Submission>) -> Vec<String> {
    let lines: Vec<&str> = stderr.trim().lines().collect();
    let before = lines.len().saturating_sub(STDERR_LINES);
    let text = lines[before..].join("\n");
    let text = submission
        .map(|code| code.with_own_paths(&text))
        .unwrap_or(text);
    let cut = (before > 0).then(|| "⟨more came before⟩".to_owned());
    cut.into_iter().chain(escape::log(&text)).collect()
}

/// What the exercise's rules or the runtime say of a crash.
fn account(stderr: &str, ending: Ending, code: Option<&Submission>) -> Option<Crash> {
    match code {
        Some(own) => by_rule(stderr, own)
            .or_else(|| support(Some(&own.language)).crash(stderr, ending, code)),
        // A command of `--exec` is in no known language, but may well be `cargo run`.
        None => rust::Rust.crash(stderr, ending, None),
    }
}

fn crashed(
    crash: Crash,
    stderr: &str,
    limits: Limits,
    code: Option<&Submission>,
) -> (Verdict, Failure) {
    let message = crash
        .message
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let message = match code {
        Some(code) => code.with_own_paths(&message),
        None => message,
    };
    let failure = match crash.verdict {
        Verdict::MemoryLimit => out_of_memory(limits, code),
        verdict if message.is_empty() => Failure::new(verdict.in_words()),
        _ => Failure::new(escape::text(message)),
    };
    // Without a line of the student's, the runtime's own words are the best lead.
    let is_told = crash.location.is_some() || crash.verdict == Verdict::MemoryLimit;
    let shown = stderr
        .get(..crash.start)
        .filter(|_| is_told)
        .unwrap_or(stderr);
    let failure = Failure {
        advice: crash.advice.or(failure.advice),
        location: crash.location,
        log: log(tail(shown), code),
        ..failure
    };
    (crash.verdict, failure)
}

/// By the exercise's own `verdicts`.
fn by_rule(stderr: &str, code: &Submission) -> Option<Crash> {
    let (end, mut rules) = (tail(stderr), code.language.settings.verdicts.iter());
    let (verdict, found) =
        rules.find_map(|rule| Some((rule.verdict, rule.stderr.0.captures(end)?)))?;
    let part = |name| found.name(name).map_or("", |part| part.as_str());
    let message = match part("message").split_once(": ") {
        Some((_, task)) if verdict == Verdict::NotImplemented => task,
        _ => part("message"),
    };
    let start = stderr.len() - end.len() + found.get(0)?.start();
    Some(Crash {
        location: part("line")
            .parse()
            .ok()
            .and_then(|line| code.locate(part("file"), line)),
        ..Crash::new(verdict.in_language(code.language.name()), message, start)
    })
}

fn out_of_memory(mut limits: Limits, code: Option<&Submission>) -> Failure {
    // What the runtime gets for itself is not the program's to use.
    let profile = code.and_then(|code| code.language.profile);
    limits.memory_mib -= profile.map_or(0.0, |own| own.runtime_mib);
    let advice = "Look for a collection that grows without end, or for one made far too large.";
    let summary = format!("it needed more than {} MiB of memory", limits.memory_mib);
    Failure::new(summary).advise(advice)
}

/// For a program whose runtime gave no account.
fn unexplained(ending: Ending, language: &dyn Support, code: Option<&Submission>) -> Crash {
    const SIGBUS: i32 = if cfg!(target_os = "linux") { 7 } else { 10 };
    const SIGSYS: i32 = if cfg!(target_os = "linux") { 31 } else { 12 };
    const ACCESS_VIOLATION: i32 = 0xC000_0005_u32.cast_signed();
    let told = |message: String| Crash::new(Verdict::Crashed, message, usize::MAX);
    let (message, advice) = match ending {
        Ending::Exited(status) => {
            return told(format!("it ended with exit status {status}, not 0"));
        }
        Ending::Signalled(11 | ACCESS_VIOLATION) => return language.segfault(code),
        Ending::Signalled(4 | 5) => (
            "it ran into an illegal instruction (SIGILL or SIGTRAP)",
            "Look for a function that ends without returning its value, for a null pointer, or \
            for a division by zero.",
        ),
        Ending::Signalled(6) => (
            "it aborted",
            "That is SIGABRT. Look for a call of `abort`, or for an assertion that fails.",
        ),
        Ending::Signalled(SIGBUS) => (
            "it used an address that leads nowhere (bus error, SIGBUS)",
            "Look for a pointer that was never set, or for an index far out of bounds.",
        ),
        Ending::Signalled(8) => (
            "it made an arithmetic error (SIGFPE)",
            "Look for a whole number that is divided by zero, with `/` or `%`.",
        ),
        Ending::Signalled(13) => (
            "it wrote to a pipe that nothing reads (SIGPIPE)",
            "Look for a pipe whose other end is closed too early.",
        ),
        Ending::Signalled(14) => (
            "its own timer ended it (SIGALRM)",
            "Handle the signal, or cancel the alarm before it goes off.",
        ),
        Ending::Signalled(SIGSYS) => (
            "it made a system call that is not allowed here (SIGSYS)",
            "A graded program may not reach outside its own folder and its own processes.",
        ),
        Ending::Signalled(signal) => match windows_crash(signal.cast_unsigned()) {
            Some(both) => both,
            None => return told(format!("it was ended by {}", signal_name(signal))),
        },
        _ => return told("it was stopped".to_owned()),
    };
    told(message.to_owned()).advise(advice)
}

/// What the `status` code of a crash on Windows means, and what to look for.
fn windows_crash(status: u32) -> Option<(&'static str, &'static str)> {
    Some(match status {
        0xC000_00FD => (
            "it overflowed its stack (status 0xC00000FD)",
            "Look for a function that calls itself without end, or for a huge local array.",
        ),
        0xC000_0094 => (
            "it divided a whole number by zero (status 0xC0000094)",
            "Look at each `/` and `%`.",
        ),
        0xC000_0095 => (
            "the result of a division was too large (status 0xC0000095)",
            "Look for the smallest whole number being divided by -1.",
        ),
        0xC000_001D | 0xC000_0096 | 0x8000_0003 => (
            "it ran into an illegal instruction or a breakpoint",
            "Look for a function that ends without returning its value, for a null pointer, or \
            for a division by zero.",
        ),
        0xC000_0409 => (
            "it aborted (status 0xC0000409)",
            "Look for a call of `abort`, for an assertion that fails, or for a write past the end \
            of a local array.",
        ),
        0xC000_0374 => (
            "it damaged its heap (status 0xC0000374)",
            "Look for memory that is freed twice, or for a write past the end of what was allocated.",
        ),
        0xC000_0135 | 0xC000_0139 | 0xC000_007B => (
            "Windows could not start it, since a DLL is missing or is the wrong one",
            "Put the folder of your compiler first on the PATH.",
        ),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_on_windows_is_told_in_words_and_is_never_the_error_exit_that_a_case_asks_for() {
        for (status, words) in [
            (0xC000_0005_u32, "it touched memory that is not its own"),
            (0xC000_00FD, "it overflowed its stack"),
            (0xC000_0094, "it divided a whole number by zero"),
            (0xC000_0409, "it aborted"),
            (
                0xC000_0017,
                "it was ended by Windows, with status 0xC0000017",
            ),
        ] {
            let output = Output::new(Ending::on_windows(status.cast_signed()), vec![], vec![]);
            let (verdict, failure) =
                explain(&output, Exit::Nonzero, 0, Limits::CASE, None).unwrap();
            assert_eq!(verdict, Verdict::Crashed);
            assert!(failure.summary.starts_with(words), "{failure}");
        }
    }
}
