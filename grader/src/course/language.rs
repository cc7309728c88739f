//! The `[languages]` of exercise.toml: Rust is built in, and any other is a set of commands.

use std::fmt;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use super::values::{Amount, Pattern};
use crate::model::{CommandLine, Limits, Verdict};

#[derive(Debug, Clone)]
pub enum Language {
    Rust(Rust),
    Commands(String, Box<Commands>),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Rust {
    files: FileList,
    pub opt_level: OptLevel,
    pub overflow_checks: bool,
}

impl Default for Rust {
    fn default() -> Self {
        let files = FileList(vec!["src/lib.rs".to_owned()]);
        Self {
            files,
            opt_level: OptLevel(0),
            overflow_checks: true,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Commands {
    files: FileList,
    /// The course's own sources, in the exercise's folder.
    pub driver: Option<FileList>,
    pub build: Option<CommandLine>,
    /// Prints a line for each fault in the built work's API.
    pub api: Option<CommandLine>,
    pub run: CommandLine,
    pub time_factor: Option<Amount>,
    /// What the commands must read besides the system's and their own installation's folders.
    #[serde(default)]
    pub reads: Vec<PathBuf>,
    #[serde(default)]
    pub verdicts: Vec<VerdictRule>,
}

/// Tells from a failed run's standard error how it failed.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VerdictRule {
    /// May capture `message`, `file` and `line`.
    pub stderr: Pattern,
    #[serde(deserialize_with = "failure")]
    pub verdict: Verdict,
}

fn failure<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Verdict, D::Error> {
    let verdict = Verdict::deserialize(deserializer)?;
    let refusal = || serde::de::Error::custom("a run that ended badly needs a failing verdict");
    Some(verdict)
        .filter(|verdict| verdict.is_failure())
        .ok_or_else(refusal)
}

impl Language {
    pub fn name(&self) -> &str {
        match self {
            Self::Rust(_) => "rust",
            Self::Commands(name, _) => name,
        }
    }

    /// The files that a student must hand in; never empty.
    pub fn files(&self) -> &[String] {
        match self {
            Self::Rust(rust) => &rust.files.0,
            Self::Commands(_, commands) => &commands.files.0,
        }
    }

    pub fn main_file(&self) -> &str {
        &self.files()[0]
    }

    /// A case's `limits`, with the allowance that a slower language gets.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        if let Self::Commands(_, commands) = self {
            limits.cpu_seconds *= commands.time_factor.map_or(1.0, |factor| factor.0);
        }
        limits
    }

    /// Whether work in it can be held to the rule about public items.
    pub fn has_api(&self) -> bool {
        match self {
            Self::Rust(_) => true,
            Self::Commands(_, commands) => commands.api.is_some(),
        }
    }

    /// The course's files in the exercise's folder, which a submission never replaces.
    pub fn driver_files(&self) -> Vec<&str> {
        match self {
            Self::Rust(_) if self.main_file() == RUST_DRIVER => Vec::new(),
            Self::Rust(_) => vec![RUST_DRIVER],
            Self::Commands(_, commands) => commands
                .driver
                .iter()
                .flat_map(|list| &list.0)
                .map(String::as_str)
                .collect(),
        }
    }
}

pub const RUST_DRIVER: &str = "src/main.rs";

/// In the order in which the file declares them.
pub struct Languages(pub Vec<Language>);

impl Default for Languages {
    fn default() -> Self {
        Self(vec![Language::Rust(Rust::default())])
    }
}

// By hand, since the key decides the value's type and serde's `flatten` loses line numbers.
impl<'de> Deserialize<'de> for Languages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Languages {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table for each language")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                // First, so that it is the reference's language wherever it is offered.
                "rust" => self.0.insert(0, Language::Rust(map.next_value()?)),
                _ => self.0.push(Language::Commands(name, map.next_value()?)),
            }
        }
        if self.0.is_empty() {
            return Err(serde::de::Error::custom("name at least one language"));
        }
        Ok(self)
    }
}

/// One or more relative paths that stay inside their folder.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct FileList(Vec<String>);

impl TryFrom<Vec<String>> for FileList {
    type Error = String;

    fn try_from(files: Vec<String>) -> Result<Self, String> {
        let strays = |file: &&String| {
            file.contains(['\\', ':'])
                || file.split('/').any(|part| matches!(part, "" | "." | ".."))
        };
        match files.iter().find(strays) {
            Some(file) => Err(format!(
                "{file:?} is not a plain relative path, such as src/lib.rs"
            )),
            None if files.is_empty() => Err("name at least one file".to_owned()),
            None => Ok(Self(files)),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "u8")]
pub struct OptLevel(pub u8);

impl TryFrom<u8> for OptLevel {
    type Error = &'static str;

    fn try_from(level: u8) -> Result<Self, Self::Error> {
        (level <= 3)
            .then_some(Self(level))
            .ok_or("opt_level is 0, 1, 2 or 3")
    }
}
