//! mistakes.json: what `bless` has seen each catalogued mistake do.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::exercise::Exercise;
use super::layout::EVIDENCE_FILE;
use super::toml_file::{FORMAT_VERSION, unreadable_version};
use crate::model::Behaviour;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

/// How one mistake shows.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The cases that it fails in other groups. They are no evidence for or against another mistake.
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

    /// What students may be told. `bless` leaves hidden cases out, but a group may have been
    /// hidden since it last ran.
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
