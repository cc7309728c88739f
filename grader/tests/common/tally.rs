//! The exercise of `Scratch::tally`, whose files are in tally-course/.
//!
//! It has a library with a driver, seven cases, hints, an API rule, a generator and two mistakes.

use super::edited;

/// The student's file.
pub const LIB: &str = "exercises/tally/src/lib.rs";
pub const RIGHT: &str = include_str!("../tally-course/solutions/tally/src/lib.rs");
pub const STARTER: &str = include_str!("../tally-course/exercises/tally/.starter/src/lib.rs");

/// The catalogued mistakes, as edits.
pub const ACCEPTS_ZERO: (&str, &str) = ("digit < 1", "digit < 0");
pub const LARGEST_REPEAT: (&str, &str) = (".find(", ".rfind(");
/// Leaves the first group to do.
pub const UNDRAWN: (&str, &str) = ("print(&self) {", "print(&self) { todo!(\"draw\");");

/// The right answer with these edits.
pub fn with(edits: &[(&str, &str)]) -> String {
    edited(RIGHT, edits)
}

/// The right answer, but that `check` starts with `code`.
pub fn check_first(code: &str) -> String {
    let head = "pub fn check(&self) -> bool {";
    with(&[(head, &format!("{head}\n        {code}"))])
}

/// Needs `Scratch::short_limit`, or an interrupt.
pub fn hanging() -> String {
    with(&[("-> Self {", "-> Self { loop {}")])
}
