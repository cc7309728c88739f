//! What a file in marks/ says: one student's marks, or a change to one rubric item.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::class::results::marking::LineComment;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Student(Mark),
    Rubric(ItemEdit),
}

/// What an entry is about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Student(String),
    Item { group: String, name: String },
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub id: String,
    /// The digest of the work that was marked. None if nothing was handed in.
    pub work: Option<String>,
    /// The manual groups that are marked.
    pub groups: BTreeMap<String, GroupMark>,
    pub score: Option<u32>,
    pub adjust: Option<i32>,
    pub comment: String,
    pub note: String,
    pub lines: Vec<LineComment>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupMark {
    /// By name alone, so that a change to an item reaches all who have it.
    pub items: BTreeSet<String>,
    /// Typed in place of what the items add up to.
    pub points: Option<u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemEdit {
    pub group: String,
    pub name: String,
    /// Orders the items that markers have added, so that their keys stay the same.
    pub place: usize,
    /// What exercise.toml said at the time. If that changes, it is the later word, and counts.
    pub was: Option<Wording>,
    /// None once the change is undone.
    pub now: Option<Wording>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wording {
    pub points: i32,
    pub says: String,
}

impl Entry {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Student(mark) => Subject::Student(mark.id.clone()),
            Self::Rubric(edit) => Subject::Item {
                group: edit.group.clone(),
                name: edit.name.clone(),
            },
        }
    }

    /// One that says nothing. It is stored all the same, or a join would bring the old one back.
    pub fn emptied(&self) -> Self {
        match self {
            Self::Student(mark) => Self::Student(Mark::new(&mark.id, mark.work.clone())),
            Self::Rubric(edit) => Self::Rubric(ItemEdit {
                now: None,
                ..edit.clone()
            }),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == self.emptied()
    }

    pub fn as_mark(&self) -> Option<&Mark> {
        match self {
            Self::Student(mark) => Some(mark),
            Self::Rubric(_) => None,
        }
    }

    pub fn as_edit(&self) -> Option<&ItemEdit> {
        match self {
            Self::Student(_) => None,
            Self::Rubric(edit) => Some(edit),
        }
    }
}

impl Mark {
    pub fn new(id: &str, work: Option<String>) -> Self {
        let id = id.to_owned();
        Self {
            id,
            work,
            ..Self::default()
        }
    }
}
