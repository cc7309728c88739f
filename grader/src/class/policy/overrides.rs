//! What the instructor has decided by hand: a score or an adjustment, and a comment.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::student_table::StudentTable;
use crate::class::people::students::Student;
use crate::class::sheet::{Line, decimal};
use crate::util::error::Result;

const HEADINGS: [&[&str]; 5] = [
    &["score", "points", "grade"],
    &["adjust", "adjustment"],
    &["reason", "why"],
    &["comment"],
    // As private as the reason, which it may stand for.
    &["note"],
];

const CUT_REASON: &str = "the comment seems to be the rest of the reason; put a cell that holds a \
    comma in \"quotes\", or remove the space before the comment";

/// One line of the file.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub score: Option<Override>,
    pub adjustment: Option<Adjustment>,
    /// For the student to read.
    pub comment: Option<String>,
}

/// A score that the instructor has set by hand. No penalty is taken from it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub score: u32,
    pub reason: String,
}

/// Points that the instructor adds or takes, after the penalty.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub points: i32,
    pub reason: String,
}

impl Decision {
    pub fn has_points(&self) -> bool {
        self.score.is_some() || self.adjustment.is_some()
    }
}

/// By the student's id.
pub fn read(path: &Path, students: &[Student], most: u32) -> Result<HashMap<String, Decision>> {
    let table = StudentTable::open(path, HEADINGS)?;
    let (sheet, [score, adjust, reason, comment, note]) = (&table.sheet, table.columns);
    if score.and(comment).is_some() && adjust.or(reason).is_none() {
        let cause = "it is unclear whether students may read these comments; head the column \
            `reason` to keep them private, or add a column `reason` to show them";
        return Err(sheet.error(&sheet.header, cause));
    }
    let mut private = [reason, note].into_iter().flatten();
    let before_comment = private.find(|at| comment == Some(at + 1));
    table.by_student(students, |line, cells| match before_comment {
        Some(at) if is_cut_at_comma(line, at) => Err(CUT_REASON.to_owned()),
        _ => decision(cells, most.cast_signed()),
    })
}

/// Whether the cell after `at` seems to be the rest of that one. If the line leaves out its last
/// cell, the only trace of an unquoted comma is the space after it.
fn is_cut_at_comma(line: &Line, at: usize) -> bool {
    let is_spaced = |at: usize| line.raw[at].starts_with(' ') && !line.raw[at].ends_with(' ');
    !line.cell(at).is_empty()
        && !line.cell(at + 1).is_empty()
        && is_spaced(at + 1)
        && !is_spaced(at)
}

fn decision(cells: [Option<String>; 5], most: i32) -> Result<Decision, String> {
    let [score, adjust, reason, comment, note] = cells;
    let score = score.map(|text| whole_number(&text, "score", 0..=most));
    let points = adjust.map(|text| whole_number(&text, "adjustment", -most..=most));
    let (score, points) = (score.transpose()?, points.transpose()?);
    let reason = reason.or(note).or(comment.clone());
    let reason = reason.ok_or("give a reason, or a comment for the student")?;
    let mut decision = Decision {
        comment,
        ..Decision::default()
    };
    match (score.map(i32::cast_unsigned), points) {
        (Some(_), Some(_)) => return Err("give `score` or `adjust`, not both".to_owned()),
        (Some(score), None) => decision.score = Some(Override { score, reason }),
        (None, Some(points)) => decision.adjustment = Some(Adjustment { points, reason }),
        (None, None) if decision.comment.is_some() => {}
        (None, None) => {
            return Err("this line has a reason, but no score, adjustment or comment".to_owned());
        }
    }
    Ok(decision)
}

/// As a spreadsheet may write it: `85,0`, or with a typographic minus.
pub fn whole_number(text: &str, what: &str, mut range: RangeInclusive<i32>) -> Result<i32, String> {
    let (least, most) = (*range.start(), *range.end());
    let number = decimal(&text.replace(['−', '–'], "-"));
    let whole = range.find(|&whole| number == Some(whole.into()));
    whole.ok_or_else(|| format!("the {what} `{text}` is not a whole number from {least} to {most}"))
}
