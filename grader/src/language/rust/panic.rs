//! Reads what a Rust program says as it ends badly.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::language::crash::{Crash, ENDLESS_RECURSION, recursion, tail};
use crate::language::recursion::cycles;
use crate::model::Verdict;
use crate::submission::Submission;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    let head = r"(?m)^thread '.*'(?: \(\d+\))? panicked at (?<file>.+):(?<line>\d+):\d+:\n";
    Regex::new(&format!(r"{head}(?<message>.*(?:\n +(?:left|right): .*)*)"))
        .expect("the pattern is valid")
});

pub fn crash(stderr: &str, code: Option<&Submission>) -> Option<Crash> {
    let end = tail(stderr);
    let skipped = stderr.len() - end.len();
    if end
        .lines()
        .rev()
        .take(3)
        .any(|line| line.starts_with("memory allocation of "))
    {
        return Some(Crash::new(Verdict::MemoryLimit, "", 0));
    } else if let Some(at) = end.rfind("has overflowed its stack") {
        let start = skipped + end[..at].rfind('\n').unwrap_or(0);
        return Some(Crash {
            start,
            ..overflow(code)
        });
    }
    let location = |panic: &Captures| code?.locate(&panic["file"], panic["line"].parse().ok()?);
    // A driver that joins a thread panics in turn, and the student's panic is the one to show.
    let panic = PANIC
        .captures_iter(end)
        .max_by_key(|panic| location(panic).is_some())?;
    let (message, start) = (&panic["message"], skipped + panic.get(0)?.start());
    let unwritten = ["not yet implemented", "not implemented"];
    let crash = if unwritten.iter().any(|words| message.starts_with(words)) {
        let task = message
            .split_once(": ")
            .map_or("this `todo!()`", |(_, task)| task);
        Crash::new(Verdict::NotImplemented, task, start)
    } else {
        Crash::new(Verdict::Panicked, message, start)
    };
    Some(Crash {
        location: location(&panic),
        ..crash
    })
}

/// A stack overflow leaves no trace, so the source is searched for what calls itself.
pub fn overflow(code: Option<&Submission>) -> Crash {
    let cycles = code.map(cycles).unwrap_or_default();
    let told: Vec<String> = cycles
        .iter()
        .map(|cycle| recursion(&cycle.functions))
        .collect();
    let (message, advice) = if told.is_empty() {
        (
            "it overflowed its stack, or `unsafe` code touched a wrong address".to_owned(),
            "Look for a function that calls itself without end, or for a huge local array.",
        )
    } else {
        let cause = told.join(", or ");
        let message = format!("it overflowed its stack, most likely because {cause} without end");
        (message, ENDLESS_RECURSION)
    };
    let only = cycles.first().filter(|_| cycles.len() == 1);
    Crash {
        advice: Some(advice.to_owned()),
        location: only.and_then(|cycle| cycle.location.clone()),
        ..Crash::new(Verdict::Crashed, message, usize::MAX)
    }
}
