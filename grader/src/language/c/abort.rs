//! Reads what the C and C++ libraries and the sanitizers say as they end a program.

use regex_lite::Regex;

use crate::language::crash::{Crash, tail};
use crate::language::locale;
use crate::model::{Ending, Verdict};
use crate::submission::Submission;

/// These end the program with an exit status.
const SANITIZERS: [&str; 2] = [
    r"^(?<place>\S+:\d+):\d+: runtime error: (?<message>.*)",
    r"^==\d+==ERROR: (?<message>\w+Sanitizer: .*?)(?: on |$)",
];
/// These end it with a signal. Each stands with its usual cause.
const LIBRARIES: [(&str, Option<&str>); 6] = [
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

pub fn crash(stderr: &str, ending: Ending, code: Option<&Submission>) -> Option<Crash> {
    // Without a signal, "corrupted file" is the program's own error message.
    let libraries = LIBRARIES
        .into_iter()
        .filter(|_| matches!(ending, Ending::Signalled(_)));
    let mut patterns = SANITIZERS
        .map(|words| (words, None))
        .into_iter()
        .chain(libraries);
    let from = stderr.len() - tail(stderr).len();
    let (found, advice) = patterns.find_map(|(words, advice)| {
        let pattern = Regex::new(&format!("(?m){words}")).expect("the pattern is valid");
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
    let lacks_locale = after
        .contains("_S_create_c_locale")
        .then_some(locale::NOT_INSTALLED);
    crash.advice = advice.or(lacks_locale).map(String::from);
    Some(crash)
}
