//! Turns other people's formats into exercises.
//!
//! `project`, `exercism` and `rustlings` each read a layout into [`Project`]s, and [`add`] does the
//! rest for all three.

mod cargo;
pub mod exercism;
pub mod kattis;
mod parts;
pub mod project;
mod python;
pub mod rustlings;
mod search;
mod settle;
mod statement;
mod tree;

pub use self::settle::{Added, add};
use self::statement::Statement;
use crate::course::profile::Profile;
use crate::util::error::Result;
use crate::util::files::Files;

/// An exercise as its own course has it, cut loose from the folders around it.
pub struct Project {
    language: &'static Profile,
    /// What a student starts from, tests and all.
    files: Files,
    /// The files that the solution has in place of those, or besides.
    solution: Option<Files>,
    /// The sources that students get and are not to change.
    given: Vec<String>,
    statement: Statement,
    /// The linter's arguments, if work must satisfy it.
    lint: Option<Vec<String>>,
    is_optimised: bool,
}

/// What a layout holds, in its course's order: each exercise's name, and the exercise or why it
/// cannot be read.
pub type Projects = Vec<(String, Result<Project>)>;

impl Project {
    fn new(language: &'static Profile, files: Files, solution: Option<Files>) -> Self {
        Self {
            language,
            files,
            solution,
            given: Vec::new(),
            statement: Statement::default(),
            lint: None,
            is_optimised: false,
        }
    }
}

/// `text` as an exercise's name.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    words.join("-")
}
