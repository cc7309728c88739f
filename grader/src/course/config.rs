//! The keys of exercise.toml and case.toml. docs/formats.md says what each means.

use std::num::NonZeroUsize;

use regex_lite::Regex;
use serde::Deserialize;
use toml::Spanned;

use super::language::Languages;
use crate::model::{CommandLine, GroupKind, Limits};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExerciseFile {
    #[serde(rename = "version")]
    _version: u32,
    pub title: String,
    pub prompt: Option<String>,
    #[serde(default)]
    pub masks: Vec<Replacement>,
    #[serde(default)]
    pub simplify: Vec<Replacement>,
    #[serde(default)]
    pub limits: LimitOverrides,
    pub generator: Option<CommandLine>,
    #[serde(default)]
    pub languages: Languages,
    pub groups: Vec<Spanned<Group>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Name,
    #[serde(default)]
    pub kind: GroupKind,
    #[serde(default)]
    pub points: u16,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub optional: bool,
    #[serde(default)]
    pub limits: LimitOverrides,
    #[serde(default)]
    pub masks: Vec<Replacement>,
    pub count: Option<NonZeroUsize>,
    #[serde(default)]
    pub args: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseFile {
    pub hint: Option<String>,
    #[serde(default)]
    pub limits: LimitOverrides,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LimitOverrides {
    cpu_seconds: Option<Amount>,
    memory_mib: Option<Amount>,
    output_mib: Option<Amount>,
}

impl LimitOverrides {
    pub fn over(self, base: Limits) -> Limits {
        let amount = |own: Option<Amount>, base| own.map_or(base, |amount| amount.0);
        Limits {
            cpu_seconds: amount(self.cpu_seconds, base.cpu_seconds),
            memory_mib: amount(self.memory_mib, base.memory_mib),
            output_mib: amount(self.output_mib, base.output_mib),
        }
    }
}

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
