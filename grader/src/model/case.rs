//! One test: what the program is given, and what it must do.

use std::path::PathBuf;

use super::Limits;
use crate::util::digest::Digest;

#[derive(Clone)]
pub struct Case {
    /// `group/case`.
    pub name: String,
    /// None for a generated case.
    pub folder: Option<PathBuf>,
    pub input: Input,
    pub expected: Expected,
    pub limits: Limits,
    pub hint: Option<String>,
}

#[derive(Clone, Default)]
pub struct Input {
    pub stdin: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Expected {
    pub stdout: Vec<u8>,
}

impl Input {
    pub fn digest(&self) -> Digest {
        Digest::default().with(&self.stdin)
    }
}

impl Case {
    /// A case that is on no disk, and whose answer the reference has yet to give.
    pub fn generated(name: String, stdin: Vec<u8>, limits: Limits) -> Self {
        Self {
            name,
            folder: None,
            input: Input { stdin },
            expected: Expected::default(),
            limits,
            hint: None,
        }
    }
}
