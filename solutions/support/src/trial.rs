//! A small input that tests one rule, and the words for what is particular about it.

use std::fmt;

/// One of the many independent parts of a generated input.
#[derive(Debug, Clone)]
pub struct Trial {
    input: String,
    /// The topic, and then the tags.
    labels: Vec<String>,
}

impl Trial {
    /// `topic` is one of the group's `topics` in exercise.toml.
    pub fn new(topic: &str, input: impl Into<String>) -> Self {
        Self {
            input: input.into(),
            labels: vec![topic.to_owned()],
        }
    }

    /// Adds a fact that can follow "You fail whenever", such as "the digit is 9".
    #[must_use]
    pub fn tag(mut self, fact: impl Into<String>) -> Self {
        let fact = fact.into();
        if !self.labels.contains(&fact) {
            self.labels.push(fact);
        }
        self
    }

    #[must_use]
    pub fn tags(self, facts: impl IntoIterator<Item = String>) -> Self {
        facts.into_iter().fold(self, Self::tag)
    }

    #[must_use]
    pub fn tag_if(self, holds: bool, fact: impl Into<String>) -> Self {
        if holds { self.tag(fact) } else { self }
    }
}

/// A whole input, for a group that has no topics.
impl From<String> for Trial {
    fn from(input: String) -> Self {
        let labels = Vec::new();
        Self { input, labels }
    }
}

/// The input and the line that closes it, as the grader reads them.
impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let newline = if self.input.ends_with('\n') { "" } else { "\n" };
        let closing = format!("%% {}", self.labels.join(" | "));
        writeln!(f, "{}{newline}{}", self.input, closing.trim_end())
    }
}
