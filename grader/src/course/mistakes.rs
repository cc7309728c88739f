//! The author's catalogue of wrong variants, and the evidence that `bless` stores for each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::exercise::Exercise;
use super::layout::{EVIDENCE_FILE, MISTAKES_FILE};
use super::toml_file::{FORMAT_VERSION, TomlFile, unreadable_version};
use super::values::Name;
use crate::model::Behaviour;
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::text;

/// A wrong variant of the reference.
pub struct Variant {
    pub name: String,
    pub says: String,
    pub groups: Vec<String>,
    pub when: Vec<String>,
    pub unless: Vec<String>,
    /// A whole wrong solution, in place of `files`.
    pub source: Option<PathBuf>,
    pub files: Files,
    pub beside: Vec<Combination>,
    /// Where mistakes.toml declares it.
    pub line: usize,
}

/// Another mistake, which changes what a variant prints on every one of its witnesses.
pub struct Combination {
    pub other: Files,
    pub both: Files,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    mistakes: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Spanned<Name>,
    says: String,
    #[serde(default)]
    groups: Vec<Spanned<String>>,
    #[serde(default)]
    beside: Vec<Spanned<String>>,
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    source: Option<Spanned<String>>,
    #[serde(default)]
    edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Edit {
    file: Option<String>,
    find: Spanned<String>,
    replace: String,
}

pub fn catalogue_path(exercise: &Exercise) -> PathBuf {
    exercise.solution_folder().join(MISTAKES_FILE)
}

/// Applies each catalogued mistake to the `reference`, whose main file is `main_file`.
pub fn variants(exercise: &Exercise, reference: &Files, main_file: &str) -> Result<Vec<Variant>> {
    let path = catalogue_path(exercise);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let source = TomlFile::read(&path)?;
    let entries = source.parse_versioned::<Catalogue>()?.mistakes;
    let edited = |files: &Files, entry: &Entry| -> Result<Files> {
        let mut files = files.clone();
        for edit in &entry.edits {
            edit.apply(&mut files, main_file)
                .map_err(|cause| source.error(&edit.find.span(), cause))?;
        }
        Ok(files)
    };
    let mut variants: Vec<Variant> = Vec::new();
    for entry in &entries {
        let name = entry.name.get_ref().to_string();
        if variants.iter().any(|earlier| earlier.name == name) {
            return Err(source.error(&entry.name.span(), format!("`{name}` is declared twice")));
        }
        if let Some(group) = entry
            .groups
            .iter()
            .find(|g| exercise.group(g.get_ref()).is_none())
        {
            let cause = format!("the exercise has no group `{}`", group.get_ref());
            return Err(source.error(&group.span(), cause));
        }
        if let Some(cause) = entry.contradiction() {
            return Err(source.error(&entry.name.span(), format!("`{name}` {cause}")));
        }
        let whole = entry.source.as_ref().map(|file| {
            let path = exercise.solution_folder().join(file.get_ref());
            let missing =
                || source.error(&file.span(), format!("there is no {}", files::shown(&path)));
            path.exists().then(|| path.clone()).ok_or_else(missing)
        });
        let files = edited(reference, entry)?;
        let pair = |name: &Spanned<String>| {
            let is_meant = |other: &&Entry| **other.name.get_ref() == **name.get_ref();
            let unknown = || source.error(&name.span(), format!("there is no mistake `{name}`"));
            let other = entries.iter().find(is_meant).ok_or_else(unknown)?;
            if entry.source.is_some() || other.source.is_some() {
                let cause = "`beside` joins two mistakes' edits, so neither can be a `source`";
                return Err(source.error(&name.span(), cause));
            }
            Ok(Combination {
                other: edited(reference, other)?,
                both: edited(&files, other)?,
            })
        };
        variants.push(Variant {
            name,
            says: entry.says.clone(),
            groups: entry.groups.iter().map(ToString::to_string).collect(),
            beside: entry.beside.iter().map(pair).collect::<Result<_>>()?,
            when: entry.when.clone(),
            unless: entry.unless.clone(),
            source: whole.transpose()?,
            files,
            line: source.line(&entry.name.span()),
        });
    }
    Ok(variants)
}

impl Entry {
    fn contradiction(&self) -> Option<&'static str> {
        if self.source.is_some() != self.edits.is_empty() {
            Some("needs either `edits` or a `source`")
        } else if self.when.is_empty() && !self.unless.is_empty() {
            Some("has `unless`, which needs a `when`")
        } else {
            None
        }
    }
}

impl Edit {
    fn apply(&self, files: &mut Files, main_file: &str) -> Result<(), String> {
        let name = self.file.as_deref().unwrap_or(main_file);
        let bytes = files
            .get_mut(name)
            .ok_or(format!("the reference has no file {name}"))?;
        let source = String::from_utf8_lossy(bytes);
        let times = source.matches(self.find.get_ref()).count();
        if times != 1 {
            return Err(format!(
                "this text must stand once in {name}, but it stands {times} times"
            ));
        }
        *bytes = source
            .replace(self.find.get_ref(), &self.replace)
            .into_bytes();
        Ok(())
    }
}

/// How one mistake shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub name: String,
    pub says: String,
    /// Work with this mistake fails every trial that has all of these tags.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<String>,
    /// It passes most of those that have all of these, which work with a wider defect would fail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<String>,
    /// The cases that the variant fails, and what it does on each.
    pub witnesses: BTreeMap<String, Behaviour>,
    /// What it does on a witness when it comes together with another mistake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub beside_others: Vec<(String, Behaviour)>,
    /// The other cases of the same groups, which it passes.
    pub controls: Vec<String>,
    /// The cases that it fails in other groups, where it may blur another mistake's evidence.
    pub also_breaks: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct EvidenceFile {
    version: u32,
    mistakes: Vec<Evidence>,
}

impl Evidence {
    pub fn path(exercise: &Exercise) -> PathBuf {
        exercise.fixtures_folder().join(EVIDENCE_FILE)
    }

    pub fn load(exercise: &Exercise) -> Result<Vec<Self>> {
        let path = Self::path(exercise);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let broken = |error: serde_json::Error| {
            let cause = "this file is damaged; `grader bless` writes it again";
            Error::in_file(&path, Some(error.line()), cause)
        };
        let bytes = text::decode(&files::read(&path)?);
        let file: EvidenceFile = serde_json::from_slice(&bytes).map_err(broken)?;
        match unreadable_version(file.version) {
            Some(cause) => Err(Error::in_file(&path, None, cause)),
            None => Ok(file.mistakes),
        }
    }

    /// What students may be told. `bless` leaves hidden cases out, but a group may be hidden since.
    pub fn load_public(exercise: &Exercise) -> Result<Vec<Self>> {
        let is_public = |case: &String| {
            let group = case.split('/').next().unwrap_or_default();
            exercise.shows_cases_of(group)
        };
        let mut all = Self::load(exercise)?;
        all.retain(|own| own.witnesses.keys().chain(&own.controls).all(is_public));
        for evidence in &mut all {
            evidence.also_breaks.retain(is_public);
        }
        Ok(all)
    }

    pub fn to_json(mistakes: Vec<Self>) -> String {
        let file = EvidenceFile {
            version: FORMAT_VERSION,
            mistakes,
        };
        serde_json::to_string_pretty(&file).expect("evidence is plain data") + "\n"
    }
}
