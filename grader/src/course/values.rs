//! The kinds of value in a course's files. Each is checked as it is read.

use std::path::Path;

use regex_lite::Regex;
use serde::Deserialize;
use toml::Value;

use crate::model::{CommandLine, Compare, Exit};

/// Where an exercise's generator is by default.
pub const GENERATOR: &str = "generator";

/// A number above 0, and small enough to multiply freely.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let fits = number > 0.0 && number <= 100_000.0;
        fits.then_some(Self(number))
            .ok_or(format!("{number} is not above 0 and at most 100000"))
    }
}

/// The name of an exercise, a group or a mistake: safe in a path and on a command line.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Name(String);

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let allowed = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
        if name.starts_with(char::is_alphanumeric) && name.chars().all(allowed) {
            return Ok(Self(name));
        }
        Err(format!(
            "{name:?} is no name: use letters and digits, with - or _ between them"
        ))
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        Regex::new(&pattern)
            .map(Self)
            .map_err(|error| format!("bad pattern: {error}"))
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replacement {
    pub pattern: Pattern,
    pub replace: String,
}

#[derive(Clone, Deserialize)]
#[serde(
    untagged,
    expecting = "`generator` is a source file such as \"generator.py\", or a command such as [\"node\", \"make.js\"]"
)]
pub enum Generator {
    /// A file or a folder beside the reference.
    Source(String),
    Command(CommandLine),
}

impl Default for Generator {
    fn default() -> Self {
        Self::Source(GENERATOR.to_owned())
    }
}

impl Generator {
    /// Whether the file with this `name`, beside the reference, is a part of it.
    pub fn has(&self, name: &str) -> bool {
        let is_it = |path: &String| Path::new(name).starts_with(path.trim_start_matches("./"));
        match self {
            Self::Source(path) => is_it(path),
            Self::Command(line) => {
                let mut words = line.arguments.iter().chain([&line.program]);
                words.any(|word| word.trim_start_matches("./") == name)
            }
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct ExitKey(pub Exit);

impl TryFrom<Value> for ExitKey {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value.as_integer().map(u8::try_from) {
            Some(Ok(0)) => Ok(Self(Exit::Zero)),
            Some(Ok(status)) => Ok(Self(Exit::Status(status))),
            _ if value.as_str() == Some("nonzero") => Ok(Self(Exit::Nonzero)),
            _ => Err("`exit` is a number from 0 to 255, or \"nonzero\""),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Compare")]
pub struct CompareKey(pub Compare);

impl TryFrom<Compare> for CompareKey {
    type Error = &'static str;

    fn try_from(mut compare: Compare) -> Result<Self, Self::Error> {
        if compare.checker.is_some() && compare.interactor.is_some() {
            return Err("an `interactor` judges the work itself, so there can be no `checker`");
        } else if let Some(path) = compare.checker.as_mut().or(compare.interactor.as_mut()) {
            *path = path
                .trim_start_matches("./")
                .trim_end_matches('/')
                .to_owned();
            if path.contains(['\\', ':'])
                || path.split('/').any(|part| matches!(part, "" | "." | ".."))
            {
                return Err(
                    "`checker` is a file or a folder beside exercise.toml, such as checker.py, and so is `interactor`",
                );
            }
        } else if !compare.checker_args.is_empty() {
            return Err("`checker_args` needs a `checker` or an `interactor`");
        } else if compare.max_score.is_some() {
            return Err("`max_score` needs a `checker` or an `interactor`");
        }
        if compare
            .max_score
            .is_some_and(|most| !(most.is_finite() && most > 0.0))
        {
            return Err("`max_score` is a number above 0");
        }
        Ok(Self(compare))
    }
}
