//! What one student or team handed in at one time.

use serde::{Deserialize, Serialize};

use super::work_path::WorkPath;
use super::{Download, Entry};
use crate::class::dates::{LateMark, Time};
use crate::course::Exercise;
use crate::model::Failure;
use crate::submission::tree::{Tree, is_archive, is_passed_over, is_past_limit};
use crate::submission::{Found, select};
use crate::util::error::{IoContext, Result};

/// One attempt, by one student or a group.
#[derive(Default)]
pub struct HandIn<'a> {
    /// What the download calls it.
    pub label: String,
    pub people: Vec<Person>,
    /// Orders attempts whose times are equal or unknown. A later one has a larger number.
    pub order: u64,
    pub time: Option<Time>,
    pub late: LateMark,
    /// What the platform's own grader gave it.
    pub points: Option<u32>,
    /// The name by which the platform takes a file in a zip for feedback on this.
    pub address: Option<String>,
    /// Why its owner or its files are uncertain.
    pub doubt: Option<String>,
    /// Under the names that the student gave them.
    pub files: Vec<(String, &'a Entry)>,
}

#[derive(Clone, Default)]
pub struct Person {
    pub id: String,
    /// Empty if the download does not tell.
    pub name: String,
    pub email: Option<String>,
    /// Their student number.
    pub number: Option<String>,
}

/// An entry of the download, or a line of the roster, that belongs to no student.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stray {
    pub entry: String,
    pub reason: String,
}

impl HandIn<'_> {
    /// The files to grade. A download that cannot be read is an error, not the student's failure.
    pub fn submission(
        &self,
        download: &Download,
        exercise: &Exercise,
        path: Option<&WorkPath>,
    ) -> Result<Found> {
        let failure = |failure: Failure| Ok(Err(Box::new(failure)));
        // What lies elsewhere is not even read, so it counts toward no limit.
        let unpacked = path.and_then(|path| path.pick(&self.file_names()));
        let is_wanted = |name: &str| match &unpacked {
            Some(picked) => picked.files.contains(name),
            None => path.is_none() || is_archive(name),
        };
        let mut tree = Tree::default();
        for (name, entry) in self.files.iter().filter(|(name, _)| is_wanted(name)) {
            match download.visit(entry, |member| tree.add(exercise, name, member)) {
                Err(error) if is_past_limit(&error) => {
                    return failure(Failure::new(format!("this cannot be graded: {error}")));
                }
                other => other.cannot("read", download.path_of(entry))?,
            }
        }
        if let Some(picked) = unpacked {
            tree.chosen = picked.main.filter(|main| tree.files.contains_key(main));
        } else if let Some(path) = path {
            let names: Vec<&str> = tree.files.keys().map(String::as_str).collect();
            match path.pick(&names) {
                Some(picked) => {
                    tree.files.retain(|name, _| picked.files.contains(name));
                    tree.chosen = picked.main;
                }
                // An archive that could not be opened is the cause to report.
                None if !names.is_empty() && names.iter().all(|name| is_archive(name)) => {}
                None => {
                    let absent = Failure::new(format!("{path} was not found"));
                    return failure(absent.advise("That is where this exercise's work must be."));
                }
            }
        }
        Ok(select(exercise, &tree))
    }

    pub fn file_names(&self) -> Vec<&str> {
        let files = self.files.iter().filter(|(_, entry)| !entry.is_folder());
        let names = files.map(|(name, _)| name.as_str());
        names.filter(|name| !is_passed_over(name)).collect()
    }

    /// Whether something is at `path`, or could be in an archive.
    pub fn may_have(&self, path: &WorkPath) -> bool {
        let names = self.file_names();
        path.pick(&names).is_some() || names.into_iter().any(is_archive)
    }
}

impl Person {
    /// Their name, or else their id. Work by a group has the group's name here.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }

    pub fn new(id: &str, name: &str) -> Self {
        Self {
            id: id.trim().to_owned(),
            name: name.trim().to_owned(),
            ..Self::default()
        }
    }
}

impl Stray {
    pub fn new(entry: &str, reason: &str) -> Self {
        let (entry, reason) = (entry.to_owned(), reason.to_owned());
        Self { entry, reason }
    }
}
