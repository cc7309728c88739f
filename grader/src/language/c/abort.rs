//! Reads what the C and C++ libraries and the sanitizers say as they end a program.

use regex_lite::Regex;

use crate::language::crash::{Crash, tail};
use crate::language::locale;
use crate::model::{Ending, Verdict};
use crate::submission::Submission;

const DAMAGED_HEAP: &str =
    "Look for memory that is freed twice, or for a write past the end of what was allocated.";
/// These end the program with an exit status.
const SANITIZERS: [&str; 2] = [
    r"^(?<place>\S+:\d+):\d+: runtime error: (?<message>.*)",
    r"^==\d+==ERROR: (?<message>\w+Sanitizer: .*?)(?: on |$)",
];
/// These end it with a signal. Each stands with its usual cause.
const LIBRARIES: [(&str, Option<&str>); 8] = [
    (
        r"^[^:]*: (?<place>[^:]+:\d+): .*: (?<message>Assertion .* failed)",
        None,
    ),
    // On macOS and on Windows.
    (
        r"^(?<message>Assertion failed: .*?)(?:, function .*)?, file (?<file>.+), line (?<line>\d+)",
        None,
    ),
    (
        r"^\*\*\* (?<message>(?:stack smashing|buffer overflow) detected)",
        Some("Look for a write past the end of a local array, such as a string that does not fit."),
    ),
    (
        r"^(?<message>(?:free|malloc|realloc|munmap_chunk)\(\): .*|double free.*|corrupted .*)",
        Some(DAMAGED_HEAP),
    ),
    (
        r"^\S+ malloc: \*\*\* error for object \w+: (?<message>.*)",
        Some(DAMAGED_HEAP),
    ),
    (
        r"^libc\+\+abi\S* terminating .*uncaught exception of type (?<message>.+?)(?:: (?<what>.*))?$",
        None,
    ),
    (
        r"^terminate called after throwing an instance of '(?<message>.*)'(?:\s+what\(\): +(?<what>.*))?",
        None,
    ),
    (
        r"^(?<message>terminate called without an active exception)",
        Some("Look for a `std::thread` that is never joined."),
    ),
];

/// How `abort` ends a program in the older C library of Windows.
const ABORTED: Ending = Ending::Exited(3);

pub fn crash(stderr: &str, ending: Ending, code: Option<&Submission>) -> Option<Crash> {
    // Without a signal, "corrupted file" is the program's own error message.
    let has_aborted =
        matches!(ending, Ending::Signalled(_)) || (cfg!(windows) && ending == ABORTED);
    let libraries = LIBRARIES.into_iter().filter(|_| has_aborted);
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
    if ["after throwing", "uncaught exception"]
        .iter()
        .any(|thrown| all.as_str().contains(thrown))
    {
        let what = found
            .name("what")
            .map(|what| format!(": {}", what.as_str()));
        let what = what.unwrap_or_default();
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
    if let Some((file, line)) = found.name("file").zip(found.name("line")) {
        crash.location =
            code.and_then(|code| code.locate(file.as_str(), line.as_str().parse().ok()?));
    }
    let lacks_locale = stderr[all.start()..]
        .contains("_S_create_c_locale")
        .then_some(locale::NOT_INSTALLED);
    crash.advice = advice.or(lacks_locale).map(String::from);
    Some(crash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_libraries_of_macos_and_windows_are_understood() {
        let work = Submission::of_text("main.cpp", "int main() {\n}\n");
        for (stderr, message, line) in [
            (
                "Assertion failed: (n > 0), function main, file main.cpp, line 2.",
                "Assertion failed: (n > 0)",
                Some(2),
            ),
            (
                "Assertion failed: n > 0, file main.cpp, line 2",
                "Assertion failed: n > 0",
                Some(2),
            ),
            (
                "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector",
                "it threw std::out_of_range, and nothing caught it: vector",
                None,
            ),
            (
                "a.out(71,0x1f) malloc: *** error for object 0x60: pointer being freed was not allocated",
                "pointer being freed was not allocated",
                None,
            ),
        ] {
            let crash = crash(stderr, Ending::Signalled(6), Some(&work)).unwrap();
            assert_eq!(crash.message, message);
            assert_eq!(crash.location.map(|at| at.line), line);
        }
    }
}
