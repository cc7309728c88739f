//! marks/: what markers have said. No run of the grader rewrites it.
//!
//! Each save is a file with a new name, which lists the revisions that it replaces. So two folders
//! are joined by copying the files of one into the other, and nothing is ever written over. Where
//! neither of two files replaces the other, both are current, and a marker must choose.

pub mod apply;
pub mod entry;
pub mod rubric;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::entry::{Entry, Mark, Subject};
use super::names;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::{files, text};

pub const FOLDER: &str = "marks";
const VERSION: u32 = 1;

pub struct Marks {
    folder: PathBuf,
    exercise: String,
    /// The files about each subject, by their names.
    files: BTreeMap<Subject, BTreeMap<String, Revision>>,
}

#[derive(Serialize, Deserialize)]
struct Revision {
    version: u32,
    exercise: String,
    #[serde(flatten)]
    entry: Entry,
    #[serde(rename = "revision")]
    name: String,
    /// All that came before it, since those in between are not kept.
    replaces: BTreeSet<String>,
}

impl Marks {
    /// Those among the `results` of `exercise`.
    pub fn read(results: &Path, exercise: &str) -> Result<Self> {
        let mut marks = Self {
            folder: results.join(FOLDER),
            exercise: exercise.to_owned(),
            files: BTreeMap::new(),
        };
        for name in marks.listed()? {
            let revision = Revision::read(&marks.folder.join(&name), exercise)?;
            let files = marks.files.entry(revision.entry.subject()).or_default();
            files.insert(name, revision);
        }
        Ok(marks)
    }

    /// Whether somebody else has added or removed a file since.
    pub fn have_changed(&self) -> Result<bool> {
        let known = self.files.values().flat_map(BTreeMap::keys).sorted();
        Ok(!known.eq(&self.listed()?))
    }

    /// Also those in a folder that was copied in whole.
    fn listed(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        let walk = self
            .folder
            .exists()
            .then(|| walkdir::WalkDir::new(&self.folder));
        for entry in walk.into_iter().flatten() {
            let entry = entry
                .map_err(io::Error::from)
                .cannot("read", &self.folder)?;
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            if !is_hidden && entry.path().extension().is_some_and(|own| own == "json") {
                names.push(files::name_in(&self.folder, entry.path()));
            }
        }
        names.sort();
        Ok(names)
    }

    /// What is said of `subject` now. There are several entries if markers disagree.
    pub fn current(&self, subject: &Subject) -> Vec<&Entry> {
        let all = self
            .files
            .get(subject)
            .into_iter()
            .flat_map(BTreeMap::values);
        let is_replaced = |old: &Revision| all.clone().any(|new| new.replaces.contains(&old.name));
        let mut current = Vec::new();
        for revision in all.clone().filter(|own| !is_replaced(own)) {
            if !revision.entry.is_empty() && !current.contains(&&revision.entry) {
                current.push(&revision.entry);
            }
        }
        current
    }

    pub fn of_student(&self, id: &str) -> Vec<&Mark> {
        let current = self.current(&Subject::Student(id.to_owned()));
        current.into_iter().filter_map(Entry::as_mark).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.files.keys().flat_map(|subject| self.current(subject))
    }

    /// Makes `entries`, which have one subject, all that is said of it.
    pub fn save(&mut self, entries: &[Entry]) -> Result<()> {
        let subject = entries[0].subject();
        let stem = match &subject {
            Subject::Student(id) => names::file_stems(&[id]),
            Subject::Item { group, name } => {
                names::file_stems(&[&format!("rubric.{group}.{name}")])
            }
        };
        let files = self.files.entry(subject).or_default();
        let earlier = |old: &Revision| [old.replaces.clone(), [old.name.clone()].into()];
        let replaces: BTreeSet<String> = files.values().flat_map(earlier).flatten().collect();
        let old_files: Vec<String> = files.keys().cloned().collect();
        for entry in entries {
            let said = serde_json::to_vec(&(entry, &replaces)).expect("it is plain data");
            let revision = Revision {
                version: VERSION,
                exercise: self.exercise.clone(),
                entry: entry.clone(),
                name: Digest::of(said)[..12].to_owned(),
                replaces: replaces.clone(),
            };
            let name = format!("{}.{}.json", stem[0], revision.name);
            revision.write(&self.folder, &name)?;
            files.insert(name, revision);
        }
        for name in old_files {
            let path = self.folder.join(&name);
            fs::remove_file(&path).cannot("remove", path)?;
            files.remove(&name);
        }
        Ok(())
    }

    /// Adds these marks to those among other `results`, as copying their files would.
    pub fn copy_to(&self, results: &Path) -> Result<()> {
        let folder = results.join(FOLDER);
        let mut files = self.files.values().flatten();
        files.try_for_each(|(name, revision)| {
            // A file of this name may have been edited there.
            if folder.join(name).exists() {
                return Ok(());
            }
            revision.write(&folder, name)
        })
    }
}

impl Revision {
    fn read(path: &Path, exercise: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let text = text::decode_to_string(&files::read(path)?);
        let damaged = |error: serde_json::Error| {
            let cause = format!("these marks cannot be read: {error}");
            Error::in_file(path, Some(error.line()), cause)
        };
        let refuse = |cause: String| Err(Error::in_file(path, None, cause));
        let Head { version } = serde_json::from_str(&text).map_err(damaged)?;
        if version > VERSION {
            return refuse(format!(
                "its version is {version}, which needs a newer grader"
            ));
        }
        let revision: Self = serde_json::from_str(&text).map_err(damaged)?;
        if revision.exercise != exercise {
            let other = names::shown(&revision.exercise);
            return refuse(format!("these are marks of `{other}`, not of `{exercise}`"));
        }
        Ok(revision)
    }

    /// Unlike the other results, marks cannot be made again, so they must outlive a power cut.
    fn write(&self, folder: &Path, name: &str) -> Result<()> {
        let (path, json) = (folder.join(name), serde_json::to_string_pretty(self));
        let folder = path.parent().unwrap_or(folder);
        files::create_folder(folder)?;
        let write = || {
            let create = |path: &Path| fs::File::create_new(path);
            let mut file = tempfile::Builder::new().make_in(folder, create)?;
            file.write_all((json? + "\n").as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            // Windows and some network drives cannot do this for a folder.
            let _ = fs::File::open(folder).and_then(|own| own.sync_all());
            Ok(())
        };
        write().cannot("write", &path)
    }
}
