//! The part of a student's copy that takes builds to make. A course may store it, so that `init`
//! is quick and needs no compiler.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::PathBuf;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::{Deserialize, Serialize};

use super::answers::Answers;
use super::needed;
use crate::course::layout::PREPARED_FILE;
use crate::course::toml_file::FORMAT_VERSION;
use crate::course::trials::Practice;
use crate::course::{Course, Exercise};
use crate::engine::{PRACTICE_SEED, Reference, list_file};
use crate::model::GroupKind;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::{files, parallel, text};

/// The text of files, by their names in the course.
pub type Texts = BTreeMap<String, String>;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Prepared {
    version: u32,
    pub practice: Texts,
    pub test_lists: Texts,
    /// Those of the `sources` that would give the answer away.
    pub answers: BTreeSet<String>,
    /// The digest of each file that it was made from. Last, so that git can store a change of
    /// these alone as a small one.
    pub sources: BTreeMap<String, String>,
}

impl Prepared {
    pub fn path(exercise: &Exercise) -> PathBuf {
        exercise.fixtures_folder().join(PREPARED_FILE)
    }

    pub fn make(course: &Course, exercise: &Exercise, cancel: &Cancel) -> Result<Self> {
        let (sources, mut answers) = (sources(course, exercise)?, Answers::default());
        answers.search(course, exercise, sources.keys(), cancel)?;
        Ok(Self {
            version: FORMAT_VERSION,
            practice: practice(exercise, cancel)?,
            test_lists: test_lists(exercise)?,
            answers: answers.files,
            sources,
        })
    }

    /// None unless the course has stored it, and none of its sources has changed since.
    pub fn stored(course: &Course, exercise: &Exercise) -> Result<Option<Self>> {
        let Some(stored) = Self::read(exercise) else {
            return Ok(None);
        };
        let is_fresh =
            stored.version == FORMAT_VERSION && stored.sources == sources(course, exercise)?;
        Ok(is_fresh.then_some(stored))
    }

    fn read(exercise: &Exercise) -> Option<Self> {
        let (packed, mut json) = (fs::read(Self::path(exercise)).ok()?, Vec::new());
        GzDecoder::new(&packed[..]).read_to_end(&mut json).ok()?;
        serde_json::from_slice(&json).ok()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("it is plain data");
        let mut packed = Vec::new();
        GzEncoder::new(&json[..], Compression::best())
            .read_to_end(&mut packed)
            .expect("compressing in memory cannot fail");
        packed
    }
}

fn sources(course: &Course, exercise: &Exercise) -> Result<BTreeMap<String, String>> {
    let digest = |name: String| {
        // Git on Windows may change line ends.
        let bytes = text::decode(&files::read(&course.root.join(&name))?);
        Ok((name, Digest::of(bytes)))
    };
    let names = needed::sources(course, exercise)?;
    names.into_iter().map(digest).collect()
}

/// Trials with their answers, which let a workspace with no reference run its generated groups.
pub fn practice(exercise: &Exercise, cancel: &Cancel) -> Result<Texts> {
    let (reference, mut all) = (Reference::new(exercise), Texts::new());
    let groups = exercise.groups.iter();
    for group in groups.filter(|group| group.has_trials() && !group.hidden) {
        let name = Practice::file_name(&exercise.name, &group.name);
        let handed_on = exercise.root.join(&name);
        if exercise.has_reference() {
            let practice =
                reference.practice(group, PRACTICE_SEED, parallel::all_cores(), cancel)?;
            all.insert(name, practice.to_json());
        } else if handed_on.is_file() {
            all.insert(name, text::decode_to_string(&files::read(&handed_on)?));
        }
    }
    Ok(all)
}

/// The names of the unit tests, which a workspace has no reference to learn from.
pub fn test_lists(exercise: &Exercise) -> Result<Texts> {
    let groups = exercise.groups.iter();
    let visible = groups.filter(|group| group.kind == GroupKind::Tests && !group.hidden);
    visible.map(|group| list_file(exercise, group)).collect()
}
