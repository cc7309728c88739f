//! A statement with its negation, and the trials that each is true of.

use crate::util::escape;

pub struct Fact {
    /// What to say where it holds, and where it does not.
    pub words: [String; 2],
    /// None where neither would be true, as of the first item of an empty list.
    pub holds: Vec<Option<bool>>,
}

/// Facts about one `column` of things, whose words lack a subject.
pub struct Facts<'a, T> {
    column: &'a [T],
    pub found: Vec<Fact>,
}

impl<'a, T> Facts<'a, T> {
    pub fn of(column: &'a [T]) -> Self {
        let found = Vec::new();
        Self { column, found }
    }

    pub fn add<R: Into<Option<bool>>>(&mut self, yes: &str, no: &str, test: impl Fn(&T) -> R) {
        self.found.push(Fact {
            words: [yes, no].map(String::from),
            holds: self.column.iter().map(|one| test(one).into()).collect(),
        });
    }

    pub fn is<R: Into<Option<bool>>>(&mut self, what: &str, test: impl Fn(&T) -> R) {
        self.add(&format!("is {what}"), &format!("is not {what}"), test);
    }

    /// `verb` is regular, such as "start with".
    pub fn does<R: Into<Option<bool>>>(&mut self, verb: &str, what: &str, test: impl Fn(&T) -> R) {
        let third_person = format!("{verb} ")
            .replacen(' ', "s ", 1)
            .replace("haves", "has");
        self.add(
            &format!("{third_person}{what}"),
            &format!("does not {verb} {what}"),
            test,
        );
    }
}

pub fn about(subject: &str, mut facts: Vec<Fact>) -> Vec<Fact> {
    for words in facts.iter_mut().flat_map(|fact| &mut fact.words) {
        *words = format!("{subject} {words}");
    }
    facts
}

pub fn quoted(text: &str) -> String {
    // A tag cannot hold the separator of tags.
    format!("\"{}\"", escape::text(text).replace(" | ", " ¦ "))
}
