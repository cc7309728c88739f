//! What the instructor has decided by hand: a score or an adjustment, and a comment.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

use super::{Adjustment, Override, student_table};
use crate::class::people::students::Student;
use crate::class::sheet::{Line, Sheet, decimal};
use crate::util::error::Result;

const SCORE: &[&str] = &["score", "points", "grade"];
const ADJUST: &[&str] = &["adjust", "adjustment"];
const REASON: &[&str] = &["reason", "why"];
const COMMENT: &[&str] = &["comment"];
const NOTE: &[&str] = &["note"];

#[derive(Default)]
pub struct Overrides {
    /// By the student's id.
    pub decisions: HashMap<String, Decision>,
    /// Whether the `comment` column was taken for the reason, and so is shown to nobody.
    pub has_private_comments: bool,
}

/// One line of the file.
#[derive(Clone, Default)]
pub struct Decision {
    pub score: Option<Override>,
    pub adjustment: Option<Adjustment>,
    /// For the student to read.
    pub comment: Option<String>,
}

struct Columns {
    score: Option<usize>,
    adjust: Option<usize>,
    reason: Option<usize>,
    comment: Option<usize>,
}

pub fn read(path: &Path, students: &[Student], max_score: u32) -> Result<Overrides> {
    let has_columns = |header: &Line| {
        let own = Columns::of(header);
        let has_words = own.reason.or(own.comment).is_some();
        own.comment.is_some() || (has_words && own.score.or(own.adjust).is_some())
    };
    let wanted =
        "`id`, `score` and `reason`, or `id`, `adjust` and `reason`, or `id` and `comment`";
    let mut has_private_comments = false;
    let decisions = student_table::read(path, students, (wanted, has_columns), |sheet, line| {
        let columns = Columns::of(&sheet.header);
        has_private_comments = columns.comment != sheet.header.column(COMMENT);
        columns.decision(sheet, line, max_score)
    })?;
    Ok(Overrides {
        decisions,
        has_private_comments,
    })
}

impl Columns {
    fn of(header: &Line) -> Self {
        let [score, adjust, reason, mut comment, note] =
            [SCORE, ADJUST, REASON, COMMENT, NOTE].map(|headings| header.column(headings));
        // Version 0.1 read `id,score,comment` with the comment as the reason, which is private.
        let is_old_form = score.is_some() && adjust.or(reason).is_none();
        let reason = reason.or(comment.take_if(|_| is_old_form)).or(note);
        Self {
            score,
            adjust,
            reason,
            comment,
        }
    }

    fn decision(&self, sheet: &Sheet, line: &Line, max_score: u32) -> Result<Decision> {
        let cell = |column: Option<usize>| Some(line.cell(column?)).filter(|c| !c.is_empty());
        let points = |column: Option<usize>, what: &str, range: RangeInclusive<i32>| {
            let Some(column) = column.filter(|_| cell(column).is_some()) else {
                return Ok(None);
            };
            let text = sheet.one_line(line, column)?;
            let (least, most) = (range.start(), range.end());
            let cause = format!("the {what} `{text}` is not a whole number from {least} to {most}");
            let number = whole_number(text, range).ok_or_else(|| sheet.error(line, cause));
            number.map(Some)
        };
        let most = max_score.cast_signed();
        let score = points(self.score, "score", 0..=most)?.map(i32::cast_unsigned);
        let points = points(self.adjust, "adjustment", -most..=most)?;
        let comment = cell(self.comment).map(str::to_owned);
        let Some(reason) = cell(self.reason).or(cell(self.comment)) else {
            return Err(sheet.error(line, "give a reason, or a comment for the student"));
        };
        let cause = match (score, points, &comment) {
            (Some(_), Some(_), _) => "give `score` or `adjust`, not both",
            (None, None, None) => "this line has a reason, but no score, adjustment or comment",
            _ => {
                let reason = || reason.to_owned();
                return Ok(Decision {
                    score: score.map(|score| Override {
                        score,
                        reason: reason(),
                    }),
                    adjustment: points.map(|points| Adjustment {
                        points,
                        reason: reason(),
                    }),
                    comment,
                });
            }
        };
        Err(sheet.error(line, cause))
    }
}

/// As a spreadsheet may write it: `85,0`, or with a typographic minus.
fn whole_number(text: &str, mut range: RangeInclusive<i32>) -> Option<i32> {
    let number = decimal(&text.replace(['−', '–'], "-"));
    range.find(|&whole| number == Some(whole.into()))
}
