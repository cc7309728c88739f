//! One test.

use std::path::PathBuf;

use super::Limits;

/// An input, and the output that it must give.
#[derive(Clone)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// None for a generated case.
    pub folder: Option<PathBuf>,
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    pub limits: Limits,
    pub hint: Option<String>,
}
