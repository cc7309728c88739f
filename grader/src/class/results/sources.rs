//! The text of a student's work, line by line, as pages show it and as comments refer to it.

use super::marking::LineComment;
use crate::class::download::others::{OtherFile, is_text};
use crate::class::names::shown;
use crate::model::ExerciseReport;
use crate::util::files::Files;
use crate::util::text;

/// A page shows so many lines of a file, and points to the rest.
const MAX_LINES: usize = 3000;

pub struct Source {
    /// What a comment calls it.
    pub name: String,
    /// What the student called it, safe to show.
    pub path: String,
    /// Safe to show.
    pub lines: Vec<String>,
    pub left_out: usize,
    /// Its name in other-files/ID/, if it was not graded.
    pub other: Option<String>,
}

impl Source {
    /// Those of the `graded` files that are text.
    pub fn graded(report: &ExerciseReport, graded: &Files) -> Vec<Self> {
        // The report has the student's names for the same files, in the same order.
        let paths = Some(&report.files).filter(|paths| paths.len() == graded.len());
        let files = graded.iter().enumerate();
        let texts = files.filter(|(_, (_, contents))| is_text(contents));
        let sources = texts.map(|(index, (name, contents))| {
            let path = paths.map_or_else(|| shown(name), |paths| paths[index].clone());
            Self::new(name.clone(), path, contents)
        });
        sources.collect()
    }

    pub fn other(file: &OtherFile, contents: &[u8]) -> Self {
        // A graded file may have been given this very name, and has no slash before it.
        let name = format!("/{}", file.path);
        Self {
            other: Some(file.file.clone()),
            ..Self::new(name, shown(&file.path), contents)
        }
    }

    fn new(name: String, path: String, contents: &[u8]) -> Self {
        let text = text::decode_to_string(contents);
        let line = |line: &str| line.split('\t').map(shown).collect::<Vec<_>>().join("\t");
        Self {
            name,
            path,
            lines: text.lines().take(MAX_LINES).map(line).collect(),
            left_out: text.lines().skip(MAX_LINES).count(),
            other: None,
        }
    }

    /// `number` is from 1.
    pub fn line(&self, number: usize) -> Option<&String> {
        self.lines.get(number.checked_sub(1)?)
    }

    /// The nearest line that reads as that of `comment` did.
    pub fn find(&self, comment: &LineComment) -> Option<usize> {
        let numbered = (1..).zip(&self.lines);
        let same = numbered.filter(|(_, line)| line.trim() == comment.code.trim());
        let numbers = same.map(|(number, _): (usize, _)| number);
        numbers.min_by_key(|number| number.abs_diff(comment.line))
    }
}
