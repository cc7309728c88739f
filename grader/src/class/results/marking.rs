//! What marking by hand adds to the results: a group's rubric, and the part of a student's row.

use serde::{Deserialize, Serialize};

use crate::class::policy::overrides::Decision;
use crate::course::config::{Group, RubricItem};
use crate::model::GroupKind;

#[derive(Clone, Serialize, Deserialize)]
pub struct Rubric {
    /// The points of work to which no item applies: none if items can add them all, and else all.
    pub start: u32,
    pub items: Vec<Item>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub points: i32,
    pub says: String,
}

/// A student's marks, as they count.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marking {
    /// Why none of them counts, until a marker has looked again.
    pub held: Option<Held>,
    /// Each manual group, unless nothing was handed in.
    pub groups: Vec<MarkedGroup>,
    pub lines: Vec<LineComment>,
    /// For staff alone.
    pub note: String,
    /// What `--overrides` says, since the row has that joined with the marks.
    pub overrides: Decision,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Held {
    WorkChanged,
    RubricChanged,
    TwoMarkers,
    TwoWordings,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MarkedGroup {
    pub name: String,
    pub points: u32,
    /// None until it is marked.
    pub score: Option<u32>,
    /// Those of its rubric that apply.
    pub items: Vec<Item>,
    /// Whether the score was typed, and so is not the sum of the items.
    pub is_typed: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LineComment {
    /// Its name in submissions/, or the path of a file that was not graded.
    pub file: String,
    pub line: usize,
    /// The line as it was, by which it is found again in changed work.
    pub code: String,
    pub says: String,
}

impl Rubric {
    /// None unless the group is marked by hand.
    pub fn of(group: &Group) -> Option<Self> {
        let item = |item: &RubricItem| Item {
            name: item.name.to_string(),
            points: item.points,
            says: item.says.clone(),
        };
        let points = group.points.into();
        (group.kind == GroupKind::Manual).then(|| Self {
            start: if group.rubric_adds() >= points {
                0
            } else {
                points
            },
            items: group.rubric.iter().map(|own| item(own.get_ref())).collect(),
        })
    }
}

impl Marking {
    pub fn is_finished(&self) -> bool {
        self.held.is_none() && self.groups.iter().all(|group| group.score.is_some())
    }

    /// What the manual groups have earned so far.
    pub fn points(&self) -> u32 {
        self.groups.iter().filter_map(|group| group.score).sum()
    }
}

impl Held {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::WorkChanged => "stale marks: the work has changed since it was marked",
            Self::RubricChanged => {
                "stale marks: they no longer fit the exercise's rubric or points"
            }
            Self::TwoMarkers => "two markers have marked it differently",
            Self::TwoWordings => "two markers have changed one of its rubric items differently",
        }
    }
}
