//! Reads the traceback of an uncaught exception.

use crate::language::crash::Crash;
use crate::language::locale;
use crate::model::Verdict;
use crate::submission::Submission;

/// What launcher.py prints first. A traceback without it is one that the program chose to print.
const UNCAUGHT: &str = "Uncaught exception:\n";
const TRACEBACK: &str = "Traceback (most recent call last):\n";

pub fn crash(stderr: &str, code: Option<&Submission>) -> Option<Crash> {
    let start = stderr.rfind(UNCAUGHT)?;
    // Of exceptions that were raised while handling another, the last is told.
    let trace = stderr[start + UNCAUGHT.len()..].rsplit(TRACEBACK).next()?;
    let exception = trace
        .lines()
        .find(|line| !line.starts_with(' '))
        .unwrap_or_default();
    let frame = |line: &'_ str| {
        let (file, rest) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
        let (number, function) = rest.split_once(", in ")?;
        Some((
            code?.locate(file, number.parse().ok()?)?,
            function.to_owned(),
        ))
    };
    let frames: Vec<_> = trace.lines().rev().filter_map(frame).take(40).collect();
    let mut crash = Crash::new(Verdict::Exception, exception, start);
    let advice = match exception.split(':').next()? {
        "EOFError" if frames.is_empty() => Some(
            "The driver found no input left. Your file may have read it, when it was imported.",
        ),
        "EOFError" => Some("It asks for more lines than the input has."),
        "ModuleNotFoundError" => Some(
            "Only the standard library, your own files and the exercise's requirements.txt are offered.",
        ),
        "locale.Error" => Some(locale::NOT_INSTALLED),
        _ => None,
    };
    crash.advice = advice.map(String::from);
    match exception.split(':').next()? {
        "RecursionError" => {
            let functions: Vec<&str> = frames.iter().map(|(_, name)| &**name).collect();
            crash = Crash::overflow("RecursionError", &functions, start);
        }
        "MemoryError" => crash.verdict = Verdict::MemoryLimit,
        "NotImplementedError" => crash.verdict = Verdict::NotImplemented,
        _ => {}
    }
    crash.location = frames.into_iter().next().map(|(at, _)| at);
    Some(crash)
}
