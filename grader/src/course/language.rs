//! The `[languages]` of exercise.toml: a built-in language's settings, or a set of commands.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, Visitor, value::MapAccessDeserializer};

use super::profile::{BuiltIn, PROFILES, Profile, RUST, extension};
use super::values::{Amount, Pattern};
use crate::model::{CommandLine, Limits, Verdict};

pub const RUST_DRIVER: &str = "src/main.rs";
const RUST_LIBRARY: &str = "src/lib.rs";
/// What a table with its own `run` takes, besides the keys that every table does.
const COMMAND_KEYS: [&str; 4] = ["driver", "build", "api", "run"];

#[derive(Debug, Clone)]
pub struct Language {
    name: String,
    /// None for a table with its own `run`.
    pub profile: Option<&'static Profile>,
    pub settings: Box<Settings>,
}

/// The keys of a language's table. docs/reference/languages.md says what each means.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    files: FileList,
    driver: FileList,
    time_factor: Option<Amount>,
    pub reads: Vec<PathBuf>,
    pub verdicts: Vec<VerdictRule>,
    pub flags: Vec<String>,
    pub jvm_flags: Vec<String>,
    pub jars: FileList,
    pub imports: Vec<String>,
    pub api_class: Option<String>,
    pub opt_level: Option<OptLevel>,
    pub overflow_checks: Option<bool>,
    pub edition: Option<String>,
    pub lenient: bool,
    pub build: Option<CommandLine>,
    pub api: Option<CommandLine>,
    pub run: Option<CommandLine>,
}

impl Settings {
    /// Changes with each key that bears on what is built.
    pub fn of_build(&self) -> String {
        let java = (&self.jvm_flags, &self.imports, &self.api_class);
        let rust = (
            self.opt_level,
            self.overflow_checks,
            &self.edition,
            self.lenient,
        );
        let commands = (&self.build, &self.api, &self.run);
        format!("{:?}", (&self.driver, &self.flags, java, rust, commands))
    }

    /// The keys that are set, of those that only some languages take.
    fn particular_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("driver", !self.driver.0.is_empty()),
            ("flags", !self.flags.is_empty()),
            ("jvm_flags", !self.jvm_flags.is_empty()),
            ("jars", !self.jars.0.is_empty()),
            ("imports", !self.imports.is_empty()),
            ("api_class", self.api_class.is_some()),
            ("opt_level", self.opt_level.is_some()),
            ("overflow_checks", self.overflow_checks.is_some()),
            ("edition", self.edition.is_some()),
            ("lenient", self.lenient),
            ("build", self.build.is_some()),
            ("api", self.api.is_some()),
        ];
        keys.into_iter()
            .filter_map(|(key, is_set)| is_set.then_some(key))
    }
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
    fn new(name: String, mut settings: Settings) -> Result<Self, String> {
        let profile = Profile::named(&name).filter(|_| settings.run.is_none());
        if profile.is_none() && settings.run.is_none() {
            let known = PROFILES.map(|profile| profile.name).join(", ");
            return Err(format!(
                "`{name}` needs a `run` command; the built-in languages are {known}"
            ));
        }
        let taken = profile.map_or(&COMMAND_KEYS[..], |profile| profile.keys);
        if let Some(key) = settings.particular_keys().find(|key| !taken.contains(key)) {
            return Err(match profile {
                None => format!("`{key}` is not for a language with its own `run`"),
                Some(_) if ["build", "api"].contains(&key) => format!("`{key}` needs a `run` too"),
                Some(profile) => format!("`{key}` is not for {}", profile.title),
            });
        }
        if profile.is_some_and(|profile| profile.id == BuiltIn::Rust) {
            if settings.files.0.is_empty() {
                settings.files.0.push(RUST_LIBRARY.to_owned());
            }
            if settings.files.0[0] != RUST_DRIVER {
                settings.driver.0.push(RUST_DRIVER.to_owned());
            }
        }
        match (settings.files.0.first(), profile) {
            (None, _) => Err("missing field `files`".to_owned()),
            (Some(main), Some(profile))
                if !profile.is_source(main)
                    && (settings.driver.0.is_empty() || !profile.is_companion(main)) =>
            {
                Err(format!(
                    "the first of `files` must be {} source, such as {}",
                    profile.title, profile.usual_file
                ))
            }
            _ => Ok(Self {
                name,
                profile,
                settings: Box::new(settings),
            }),
        }
    }

    /// For a whole program that belongs to no exercise's table.
    pub fn plain(profile: &'static Profile, main_file: &str) -> Self {
        let settings = Settings {
            files: FileList(vec![main_file.to_owned()]),
            ..Settings::default()
        };
        Self {
            name: profile.name.to_owned(),
            profile: Some(profile),
            settings: Box::new(settings),
        }
    }

    /// The same language, for work whose main file must have another name.
    pub fn with_main_file(&self, name: String) -> Self {
        let mut language = self.clone();
        language.settings.files.0[0] = name;
        language
    }

    /// The same language, with each file that it asks for under a new name.
    pub fn with_files(&self, rename: impl Fn(&str) -> String) -> Self {
        let mut language = self.clone();
        for name in &mut language.settings.files.0 {
            *name = rename(name);
        }
        language
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its name in a sentence.
    pub fn title(&self) -> &str {
        self.profile.map_or(&self.name, |profile| profile.title)
    }

    /// The files that a student must hand in; never empty.
    pub fn files(&self) -> &[String] {
        &self.settings.files.0
    }

    pub fn main_file(&self) -> &str {
        &self.files()[0]
    }

    /// Whether a file of this `name` could be the main file.
    pub fn is_source(&self, name: &str) -> bool {
        let main = self.main_file();
        let is_alike = |profile: &Profile| profile.is_source(main) && profile.is_source(name);
        extension(name) == extension(main) || self.profile.is_some_and(is_alike)
    }

    /// Whether a file of this `name` comes along, if it lies beside the main file.
    pub fn takes_along(&self, name: &str) -> bool {
        match self.profile {
            Some(profile) => profile.is_source(name) || profile.is_companion(name),
            None => self.is_source(name),
        }
    }

    /// A case's `limits`, with the allowances that the language gets.
    pub fn limits(&self, mut limits: Limits) -> Limits {
        let usual = self.profile.map_or(1.0, |profile| profile.time_factor);
        limits.cpu_seconds *= self.settings.time_factor.map_or(usual, |factor| factor.0);
        if let Some(profile) = self.profile {
            // An endless recursion must meet the end of the stack before the end of memory.
            let stack = profile.stack_mib.min(limits.memory_mib / 2.0);
            limits.stack_mib.get_or_insert(stack.max(Limits::STACK_MIB));
            limits.memory_mib += profile.runtime_mib;
        }
        limits
    }

    /// Whether work in it can be held to the rule about public items.
    pub fn has_api(&self) -> bool {
        let is_surveyed = self.profile.is_some_and(|own| own.id == BuiltIn::Rust);
        is_surveyed || self.settings.api.is_some() || self.settings.api_class.is_some()
    }

    /// Whether it is known to be compiled to machine code.
    pub fn is_native(&self) -> bool {
        let id = self.profile.map(|own| own.id);
        matches!(id, Some(BuiltIn::Rust | BuiltIn::C | BuiltIn::Cpp))
    }

    /// The course's files in the exercise's folder, which a submission never replaces.
    pub fn driver_files(&self) -> Vec<&str> {
        self.settings.driver.0.iter().map(String::as_str).collect()
    }
}

/// In the order in which the file declares them.
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The languages of the exercise in `folder`, which need not run a program.
    pub fn of(mut self, folder: &Path, is_program: bool) -> Vec<Language> {
        // Rust's driver is never declared, so hello.rs is a whole program if there is no driver.
        for language in &mut self.0 {
            if language.profile.is_some_and(|own| own.id == BuiltIn::Rust)
                && !(is_program && Path::new(language.main_file()).ends_with("lib.rs"))
                && !folder.join(RUST_DRIVER).exists()
            {
                language.settings.driver.0.clear();
            }
        }
        self.0
    }
}

impl Default for Languages {
    fn default() -> Self {
        let rust = Language::new(RUST.name.to_owned(), Settings::default());
        Self(vec![rust.expect("Rust needs no settings")])
    }
}

// By hand, since the key decides what the value may hold, and an error must name the table's line.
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
        while let Some(name) = map.next_key()? {
            self.0.push(map.next_value_seed(TableOf(name))?);
        }
        if self.0.is_empty() {
            return Err(serde::de::Error::custom("name at least one language"));
        }
        // Rust first, so that it is the reference's language wherever it is offered.
        self.0.sort_by_key(|language| language.name != RUST.name);
        Ok(self)
    }
}

/// Reads the table of the language with this name.
struct TableOf(String);

impl<'de> DeserializeSeed<'de> for TableOf {
    type Value = Language;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Language, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for TableOf {
    type Value = Language;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table with `files`")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Language, A::Error> {
        let settings = Settings::deserialize(MapAccessDeserializer::new(map))?;
        Language::new(self.0, settings).map_err(serde::de::Error::custom)
    }
}

/// One or more relative paths that stay inside their folder.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct FileList(pub Vec<String>);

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
