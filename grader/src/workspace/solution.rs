//! The reference solutions, for a course that publishes them.
//!
//! A workspace holds them compressed, so that no search in an editor comes upon one by accident.

use std::io::Read;

use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use serde::{Deserialize, Serialize};

use super::install::Record;
use crate::course::{Course, Exercise};
use crate::submission::Submission;
use crate::submission::imports::reachable;
use crate::util::error::{Error, Result};
use crate::util::files;

const VERSION: u32 = 1;

/// Each file's name and text, the main file first.
pub type Sources = Vec<(String, String)>;

#[derive(Serialize, Deserialize)]
struct Packed {
    version: u32,
    files: Sources,
}

/// It is an error if the course does not publish it.
pub fn published(course: &Course, exercise: &Exercise) -> Result<Sources> {
    if !course.publishes_solutions {
        let cause = format!("\"{}\" does not publish its solutions", course.title);
        return Err(Error::new(cause));
    }
    if exercise.has_reference() {
        return sources(exercise);
    }
    let path = course.root.join(file_name(exercise));
    if !path.exists() && Record::read(&course.root).is_ok_and(|record| record.built_in) {
        return sources(&Course::built_in()?.exercise(&exercise.name)?);
    }
    let packed = serde_json::from_reader::<_, Packed>(GzDecoder::new(&files::read(&path)?[..]));
    let packed = packed.ok().filter(|packed| packed.version == VERSION);
    let cause = "this file is damaged, or from a newer grader; `init --update` brings it anew";
    packed
        .map(|packed| packed.files)
        .ok_or_else(|| Error::in_file(&path, None, cause))
}

/// The file that holds the reference in a student's workspace, with its name.
pub fn packed(course: &Course, exercise: &Exercise) -> Result<(String, Vec<u8>)> {
    let (version, files) = (VERSION, published(course, exercise)?);
    let json = serde_json::to_vec(&Packed { version, files }).expect("sources are plain data");
    let mut bytes = Vec::new();
    GzEncoder::new(&json[..], Compression::default())
        .read_to_end(&mut bytes)
        .expect("compressing in memory cannot fail");
    Ok((file_name(exercise), bytes))
}

fn file_name(exercise: &Exercise) -> String {
    format!(".grader-solutions/{}.gz", exercise.name)
}

fn sources(exercise: &Exercise) -> Result<Sources> {
    let mut reference = Submission::reference(exercise)?;
    // A source file that merely lies beside the reference may be a student's.
    let mut used = reference.language.files().to_vec();
    if let Some(profile) = reference.language.profile {
        used = reachable(profile, &used, |name| reference.files.get(name).cloned());
    }
    reference.files.retain(|name, _| used.contains(name));
    let text = |(name, bytes): (_, Vec<u8>)| (name, String::from_utf8_lossy(&bytes).into_owned());
    let mut sources: Sources = reference.files.into_iter().map(text).collect();
    sources.sort_by_key(|(name, _)| name != reference.language.main_file());
    Ok(sources)
}
