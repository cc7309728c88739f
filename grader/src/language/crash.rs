//! A runtime's own account of a crash, as each language's support reads it from standard error.

use crate::model::{Location, Verdict};

pub struct Crash {
    pub verdict: Verdict,
    /// What happened, in the runtime's words or in plainer ones. It is not escaped yet.
    pub message: String,
    pub advice: Option<String>,
    /// The last line of the student's that was reached.
    pub location: Option<Location>,
    /// Where in standard error the account starts. What comes before is the program's own.
    pub start: usize,
}

pub const ENDLESS_RECURSION: &str =
    "Check that the recursion has a base case, and that each call comes closer to it.";

impl Crash {
    pub fn new(verdict: Verdict, message: impl Into<String>, start: usize) -> Self {
        Self {
            verdict,
            message: message.into(),
            advice: None,
            location: None,
            start,
        }
    }

    pub fn segfault(meaning: &str) -> Self {
        let name = if cfg!(windows) {
            "access violation, 0xC0000005"
        } else {
            "segmentation fault, SIGSEGV"
        };
        let message = format!("{meaning} ({name})");
        Self::new(Verdict::Crashed, message, usize::MAX)
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        let advice = Some(advice.into());
        Self { advice, ..self }
    }

    /// For a stack overflow whose trace names the student's `functions`, innermost first.
    pub fn overflow(error: &str, functions: &[&str], start: usize) -> Self {
        let mut repeated: Vec<&str> = Vec::new();
        for (depth, name) in functions.iter().enumerate().take(20) {
            if functions[depth + 1..].contains(name) && !repeated.contains(name) {
                repeated.push(name);
            }
        }
        repeated.sort_unstable();
        let message = match repeated[..] {
            [] => error.to_owned(),
            _ => format!("{error}: {} too deeply", recursion(&repeated)),
        };
        Self::new(Verdict::Crashed, message, start).advise(ENDLESS_RECURSION)
    }
}

/// Says that the functions of a `cycle` call each other.
pub fn recursion(cycle: &[impl AsRef<str>]) -> String {
    let cycle: Vec<&str> = cycle.iter().map(AsRef::as_ref).collect();
    match cycle[..] {
        [only] => format!("`{only}` calls itself"),
        _ => format!("`{}` call each other", cycle.join("` and `")),
    }
}

/// The end of `stderr`. A pattern would be slow to search all of a flood.
pub fn tail(stderr: &str) -> &str {
    const BYTES: usize = 32 << 10;
    let mut starts = stderr.len().saturating_sub(BYTES)..;
    let start = starts.find(|&at| stderr.is_char_boundary(at));
    &stderr[start.unwrap_or(0)..]
}
