//! Writes an edition of a course into a folder, or brings one up to date.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{STATE, back_up};
use crate::course::layout::{COURSE_FILE, EXERCISES, FIXTURES, in_students_place};
use crate::model::Audience;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;

/// Outside the state folder, so that a clone of the workspace can be updated too.
const RECORD: &str = ".grader-workspace.json";
const VERSION: u32 = 1;

/// What `init` last wrote, so that an update can tell which files the user has changed.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub edition: Audience,
    /// Whether the grader's built-in course is the right one to update from.
    pub built_in: bool,
    digests: BTreeMap<String, String>,
}

/// What was done, by the files' names.
#[derive(Default)]
pub struct Changes {
    pub added: Vec<String>,
    pub replaced: Vec<String>,
    pub removed: Vec<String>,
    /// Left as the user has them, though the course's differ.
    pub kept: Vec<String>,
    /// Holds the student's versions of the fixtures and drivers that were replaced.
    pub backup: Option<PathBuf>,
}

impl Record {
    pub fn new(edition: Audience, built_in: bool) -> Self {
        Self {
            version: VERSION,
            edition,
            built_in,
            digests: BTreeMap::new(),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RECORD);
        if !path.is_file() {
            let cause =
                format!("this is not a workspace that `grader init` made: it has no {RECORD}");
            return Err(Error::in_file(folder, None, cause));
        }
        let record: Self =
            serde_json::from_slice(&text::decode(&files::read(&path)?)).map_err(|error| {
                Error::in_file(
                    &path,
                    Some(error.line()),
                    format!("this file is damaged: {error}"),
                )
            })?;
        if record.version > VERSION {
            return Err(Error::in_file(
                &path,
                None,
                "a newer grader made this workspace; install that one",
            ));
        }
        Ok(record)
    }

    /// Makes `folder` hold `course`. A file that was not written by us is never touched.
    pub fn install(mut self, folder: &Path, course: &Files) -> Result<Changes> {
        let students: Vec<String> = course
            .keys()
            .filter_map(|name| in_students_place(name))
            .collect();
        let is_inside = |name: &&String| {
            !name.contains(['\\', ':']) && name.split('/').all(|part| !matches!(part, "" | ".."))
        };
        let gone = self
            .digests
            .keys()
            .filter(is_inside)
            .filter(|name| !course.contains_key(*name));
        let (mut changes, mut displaced) = (Changes::default(), Files::new());
        for name in course.keys().chain(gone) {
            let (path, new) = (folder.join(name), course.get(name));
            if path.symlink_metadata().is_err() {
                // What an instructor has deleted stays deleted.
                let is_wanted =
                    self.edition == Audience::Student || !self.digests.contains_key(name);
                if is_wanted && new.is_some() {
                    changes.added.push(name.clone());
                }
                continue;
            }
            let present = files::read(&path)?;
            let (now, written) = (digest(&present), self.digests.get(name));
            let wanted = new.map(|bytes| digest(bytes));
            if students.contains(name) || wanted.as_ref() == Some(&now) {
                continue;
            }
            if written != Some(&now) {
                // These are restored, since the real grading uses the course's own.
                let is_graded_by = matches!(name.split_once('/'), Some((FIXTURES | EXERCISES, _)));
                if written.is_none() || self.edition == Audience::Instructor || !is_graded_by {
                    if wanted.as_ref() != written {
                        changes.kept.push(name.clone());
                    }
                    continue;
                }
                displaced.insert(name.clone(), present);
            }
            match new {
                Some(_) => changes.replaced.push(name.clone()),
                None => changes.removed.push(name.clone()),
            }
        }

        if !displaced.is_empty() {
            changes.backup = Some(back_up(folder, "update", &displaced)?);
        }
        // A new course.toml comes last of all: until it is there, `init` may be run again.
        let write = |name: &String| files::write_atomically(&folder.join(name), &course[name]);
        let (last, added): (Vec<_>, Vec<_>) =
            changes.added.iter().partition(|name| *name == COURSE_FILE);
        added
            .into_iter()
            .chain(&changes.replaced)
            .try_for_each(write)?;
        for path in changes.removed.iter().map(|name| folder.join(name)) {
            fs::remove_file(&path).cannot("remove", &path)?;
            // Stops at the first folder that is not empty.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        let is_ours = |name: &&String| !students.contains(name) && !changes.kept.contains(name);
        self.digests.retain(|name, _| changes.kept.contains(name));
        self.digests.extend(
            course
                .keys()
                .filter(is_ours)
                .map(|name| (name.clone(), digest(&course[name]))),
        );
        self.write(folder)?;
        last.into_iter().try_for_each(write)?;
        Ok(changes)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        // `cargo test` in the workspace looks here for the grader.
        if let Some(program) = std::env::current_exe()
            .ok()
            .as_deref()
            .and_then(Path::to_str)
        {
            files::write_atomically(&folder.join(STATE).join("program"), program)?;
        }
        let json = serde_json::to_string_pretty(self).expect("a record is plain data");
        files::write_atomically(&folder.join(RECORD), json + "\n")
    }
}

/// Git on Windows changes line ends, and that is not a change of the user's.
fn digest(bytes: &[u8]) -> String {
    Digest::of(text::decode(bytes))
}
