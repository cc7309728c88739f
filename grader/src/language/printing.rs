//! How a student of a language prints, for advice about the two streams.

#[derive(Clone, Copy)]
pub struct Printing {
    /// As they follow "print it".
    pub to_stdout: &'static str,
    pub to_stderr: &'static str,
    /// The ways to write to standard error, as they follow "each".
    pub debug_prints: &'static str,
    /// Whether each line leaves the program at once, so that a run cut short shows where it was.
    pub is_unbuffered: bool,
}

impl Printing {
    pub const UNKNOWN: Self = Self {
        to_stdout: "to standard output",
        to_stderr: "to standard error",
        debug_prints: "print to standard error",
        is_unbuffered: false,
    };
}
