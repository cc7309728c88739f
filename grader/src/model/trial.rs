//! Small, independent generated inputs, and how the work did on them.

use serde::{Deserialize, Serialize};

/// Stands between a trial's topic and its tags, and between two tags.
pub const TAG_SEPARATOR: &str = " | ";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trial {
    /// The last part of its case's name.
    pub topic: String,
    /// Joined by [`TAG_SEPARATOR`]. Right work never needs them apart.
    pub tags: String,
    pub input: String,
    pub args: Vec<String>,
    /// What the reference prints for it.
    pub answer: String,
    /// For a dialogue, where in the answer each line of the input is typed.
    pub typed_at: Option<Vec<usize>>,
    /// What a template made it of.
    pub values: Vec<Value>,
    /// How many more times it was drawn.
    pub repeats: usize,
}

/// One value of a template.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Value {
    /// In millionths.
    Number(i128),
    Text(String),
    List(Vec<Value>),
}

/// A trial that the work was run on.
#[derive(Debug, Clone, Copy)]
pub struct Tried<'a> {
    pub trial: &'a Trial,
    pub failed: bool,
}

impl Trial {
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.split(TAG_SEPARATOR).filter(|tag| !tag.is_empty())
    }

    pub fn has(&self, tags: &[impl AsRef<str>]) -> bool {
        tags.iter().all(|tag| self.has_tag(tag.as_ref()))
    }

    fn has_tag(&self, tag: &str) -> bool {
        self.tags.contains(tag) && self.tags().any(|own| own == tag)
    }

    /// All that a program gets of it.
    pub fn given(&self) -> (String, Vec<String>) {
        (self.input.clone(), self.args.clone())
    }

    /// The smallest has the fewest lines, and then the fewest letters and digits but 0.
    pub fn size(&self) -> (usize, usize) {
        let lines = self.input.lines().count() + self.answer.lines().count();
        let marks = self.input.bytes();
        let marks = marks.filter(|&b| b.is_ascii_alphanumeric() && b != b'0');
        (lines, marks.count())
    }

    /// The simplest is the shortest, and then the one with the lowest digits and letters.
    pub fn complexity(&self) -> (usize, u32) {
        let texts = self.args.iter().chain([&self.input]);
        let characters = texts.flat_map(|text| text.chars());
        let worth = characters.clone().filter_map(|one| one.to_digit(36));
        (characters.count(), worth.sum())
    }
}

/// A value of another kind counts as 0, or as empty.
impl Value {
    pub fn number(&self) -> i128 {
        match self {
            Self::Number(number) => *number,
            _ => 0,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            _ => "",
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// Its characters or items.
    pub fn length(&self) -> usize {
        self.text().chars().count() + self.items().len()
    }
}
