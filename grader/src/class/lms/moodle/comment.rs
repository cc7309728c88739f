//! The worksheet's feedback comment: the steps to the score, and the instructor's words.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::class::names::squashed;
use crate::class::pages::breakdown;
use crate::class::policy::Policy;
use crate::class::results::row::StudentResult;
use crate::util::text::regex;

/// What Moodle strips from a comment, or turns into punctuation, when it writes the worksheet.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| regex(r"<[^>]*>|&#?\w+;"));

pub enum Comment {
    Nothing,
    Html(String),
    /// Why it cannot go back.
    Lost(&'static str),
}

impl Comment {
    /// `cell` is what the worksheet has now, if it has such a column.
    pub fn new(student: &StudentResult, policy: &Policy, cell: Option<&str>) -> Self {
        let html = breakdown::html(student, policy).trim().replace('\n', " ");
        // A worksheet that was downloaded after an import has our own comment, as plain text.
        let is_ours = |cell: &str| squashed(cell) == squashed(&MARKUP.replace_all(&html, ""));
        match cell {
            _ if html.is_empty() => Self::Nothing,
            Some(cell) if cell.trim().is_empty() || is_ours(cell) => Self::Html(html),
            Some(_) => {
                Self::Lost("Moodle has another; to replace it, empty its cell in the worksheet")
            }
            None if student.comment.is_none() => Self::Nothing,
            None => Self::Lost("the worksheet has no column for feedback comments"),
        }
    }
}
