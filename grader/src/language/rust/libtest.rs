//! Reads what Rust's test harness says of one test.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::graft;
use crate::language::testing::{Outcome, Reported};
use crate::model::{Ending, Output};
use crate::util::escape;

/// The exit status of a harness whose test failed.
const FAILED: Ending = Ending::Exited(101);

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let head = r"(?m)^thread '.*'(?: \(\d+\))? panicked at (?<file>.+):(?<line>\d+):\d+:\n";
    Regex::new(&format!(
        r"{head}(?<message>(?s:.*?))\n(?:note: run with|\n|\z)"
    ))
    .expect("it is valid")
});
static SIDES: LazyLock<Regex> = LazyLock::new(|| {
    let head = r"^assertion `left (?<sign>==|!=) right` failed(?:: (?<words>.*))?";
    Regex::new(&format!(
        r"(?s){head}\n  left: (?<left>.*)\n right: (?<right>.*)"
    ))
    .expect("it is valid")
});

/// What follows the name of the test. It prints as it goes, so that a crash loses nothing.
pub fn arguments(report: &str) -> impl Iterator<Item = String> {
    let flags = [
        "--exact",
        "--include-ignored",
        "--nocapture",
        "--test-threads=1",
    ];
    let log = format!("--logfile={report}");
    flags.into_iter().map(String::from).chain([log])
}

/// The harness complains of one of our arguments, and that must not pass for the work's words.
pub fn without_complaint(stderr: &[u8]) -> Vec<u8> {
    let Some(rest) = stderr.strip_prefix(b"warning: `--logfile` is deprecated") else {
        return stderr.to_vec();
    };
    // With no newline after it, the work's first words are on the same line.
    rest.strip_prefix(b"\n").unwrap_or(rest).to_vec()
}

pub fn read(test: &str, report: &[u8], output: &Output) -> Option<Reported> {
    let report = String::from_utf8_lossy(report);
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|own| String::from_utf8_lossy(own));
    let Some(outcome) = report.trim_end().strip_suffix(test).map(str::trim_end) else {
        let message = "the code has no test by this name";
        return stdout.contains("running 0 tests").then(|| failed(message));
    };
    let mut reported = match output.ending {
        Ending::Exited(0) if outcome == "ok" => return Some(passed()),
        FAILED if outcome.starts_with("failed") => failed(&stderr),
        _ => return None,
    };
    // The harness tells of a `should_panic` that was not met.
    if let Some(words) = outcome.strip_prefix("failed: ") {
        let is_unwritten = reported.trace.contains("not yet implemented");
        if !is_unwritten {
            reported.outcome = Outcome::Failed;
            words
                .split(" at ")
                .next()?
                .clone_into(&mut reported.message);
        }
    }
    let own = stdout.split_once(" ... ").map_or("", |(_, own)| own);
    let own = own
        .rsplit_once("FAILED\n\nfailures:")
        .map_or("", |(own, _)| own);
    reported.printed.insert_str(0, own);
    Some(reported)
}

/// rustdoc compiles and runs the example, and quotes all that it says.
pub fn read_example(output: &Output) -> Option<Reported> {
    let said = String::from_utf8_lossy(&output.stdout);
    match output.ending {
        Ending::Exited(0) if said.contains("test result: ok. 1 passed") => Some(passed()),
        FAILED => {
            let own = said.split_once(" stdout ----\n")?.1;
            let own = own.rsplit_once("\nfailures:").map_or(own, |(own, _)| own);
            let mut reported = failed(own.split_once("stderr:\n").map_or(own, |(_, own)| own));
            // Its lines are not those of the file.
            reported.at = None;
            Some(reported)
        }
        _ => None,
    }
}

fn passed() -> Reported {
    Reported {
        outcome: Outcome::Passed,
        ..Reported::default()
    }
}

fn failed(stderr: &str) -> Reported {
    let mut reported = Reported {
        outcome: Outcome::Failed,
        ..Reported::default()
    };
    // A test that returns an `Err` does not panic.
    let Some(panic) = PANIC.captures_iter(stderr).last() else {
        let error = stderr.lines().rfind(|line| line.starts_with("Error: "));
        let first = stderr.trim().lines().next().unwrap_or_default();
        error.unwrap_or(first).clone_into(&mut reported.message);
        return reported;
    };
    let start = panic.get(0).map_or(0, |all| all.start());
    stderr[..start].trim_end().clone_into(&mut reported.printed);
    stderr[start..].clone_into(&mut reported.trace);
    let line = panic["line"].parse().unwrap_or(0);
    reported.at = Some((graft::source_of(&panic["file"]), line));
    panic["message"].clone_into(&mut reported.message);
    if let Some(sides) = SIDES.captures(&panic["message"]) {
        let (left, right) = (&sides["left"], &sides["right"]);
        let short = |value| escape::line(value, 60);
        let told = match &sides["sign"] {
            "==" => format!("{} is not equal to {}", short(left), short(right)),
            _ => format!("both sides are {}, and must differ", short(left)),
        };
        let words = sides
            .name("words")
            .map(|words| format!("{}: ", words.as_str()));
        reported.message = words.unwrap_or_default() + &told;
        reported.values = Some([left, right].map(String::from));
    }
    // A panic in the work's own file is no assertion of the test's.
    if !graft::is_test(&panic["file"]) {
        (reported.outcome, reported.at) = (Outcome::Raised, None);
    }
    reported
}
