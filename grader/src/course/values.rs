//! The kinds of value in a course's files. Each is checked as it is read.

use regex_lite::Regex;
use serde::Deserialize;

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

/// `bytes` after each of `masks` in turn. Bytes that are not UTF-8 stay as they are.
pub fn masked(bytes: &[u8], masks: &[Replacement]) -> Vec<u8> {
    masks.iter().fold(bytes.to_vec(), |bytes, mask| {
        let mut result = Vec::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            result.extend(
                mask.pattern
                    .0
                    .replace_all(chunk.valid(), &mask.replace)
                    .as_bytes(),
            );
            result.extend(chunk.invalid());
        }
        result
    })
}
