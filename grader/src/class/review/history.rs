//! What was done on each student's page, so that it can be undone there, also after a restart.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::class::marks::Marks;
use crate::class::marks::entry::Entry;
use crate::class::results::folder::Folder;
use crate::util::error::Result;
use crate::util::files;

/// For each page.
const MAX_ACTIONS: usize = 50;

pub struct History {
    path: PathBuf,
    /// The latest is last.
    pub actions: Vec<Action>,
}

#[derive(Serialize, Deserialize)]
pub struct Action {
    /// Such as "the comment", to follow "Undo".
    pub what: String,
    /// The name of the cluster that it marked.
    pub cluster: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
pub struct Step {
    pub before: Vec<Entry>,
    pub after: Entry,
}

impl History {
    /// One that cannot be read is empty: the marks themselves do not rest on it.
    pub fn of(folder: &Folder, stem: &str) -> Self {
        // The folder's name has the format's version.
        let path = folder.state("undo-1").join(format!("{stem}.json"));
        let json = fs::read(&path).unwrap_or_default();
        let actions = serde_json::from_slice(&json).unwrap_or_default();
        Self { path, actions }
    }

    pub fn write(&self) -> Result<()> {
        let latest = &self.actions[self.actions.len().saturating_sub(MAX_ACTIONS)..];
        let json = serde_json::to_vec(latest).expect("it is plain data");
        files::write_atomically(&self.path, json)
    }
}

impl Step {
    /// None if `after` is what is said already.
    pub fn to(after: Entry, marks: &Marks) -> Option<Self> {
        let before = marks.current(&after.subject()).into_iter().cloned();
        let step = Self {
            before: before.collect(),
            after,
        };
        (!step.is_in_force(marks)).then_some(step)
    }

    /// False if something else has been said of its subject since.
    pub fn is_in_force(&self, marks: &Marks) -> bool {
        let after = Some(&self.after).filter(|own| !own.is_empty());
        marks.current(&self.after.subject()) == after.as_slice()
    }

    pub fn undo(&self, marks: &mut Marks) -> Result<()> {
        match &self.before[..] {
            [] => marks.save(&[self.after.emptied()]),
            before => marks.save(before),
        }
    }
}
