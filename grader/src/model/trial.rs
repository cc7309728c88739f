//! The small, independent parts of a generated input, and how the work did on them.

/// Stands between a trial's topic and its tags, and between two tags.
pub const TAG_SEPARATOR: &str = " | ";

#[derive(Debug, Clone)]
pub struct Trial {
    pub topic: String,
    /// Joined by [`TAG_SEPARATOR`]. Right work never needs them apart.
    pub tags: String,
    pub input: String,
    /// What the reference prints for it.
    pub answer: String,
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

    /// The smallest has the fewest lines, and then the fewest letters and digits but 0.
    pub fn size(&self) -> (usize, usize) {
        let lines = self.input.lines().count() + self.answer.lines().count();
        let marks = self.input.bytes();
        let marks = marks.filter(|&b| b.is_ascii_alphanumeric() && b != b'0');
        (lines, marks.count())
    }
}

/// A trial that the work was run on.
#[derive(Debug, Clone, Copy)]
pub struct Tried<'a> {
    pub trial: &'a Trial,
    pub failed: bool,
}
