//! Moodle's grading worksheet, filled in. Moodle stores any cell that has changed, and tells the
//! student, so all but our grades and comments go back exactly as they came.

use std::collections::{HashMap, HashSet};

use super::comment::Comment;
use super::worksheet::Worksheet;
use crate::class::lms::grades::{differ, graded, naming, scaled};
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::sheet::{self, decimal};

pub const FILE: &str = "moodle.csv";

/// A row of the worksheet for which we have a grade.
struct Grade<'a> {
    student: &'a StudentResult,
    cells: &'a [String],
    old: Option<f64>,
    new: f64,
    comment: Comment,
}

impl Grade<'_> {
    fn is_changed(&self) -> bool {
        self.old.is_none_or(|old| differ(old, self.new))
    }
}

pub fn file(results: &ClassResults, worksheet: &Worksheet) -> String {
    let grades = grades(results, worksheet).map(|grade| (&grade.student.id, grade));
    let (grades, comments) = (
        grades.collect::<HashMap<_, _>>(),
        worksheet.comment_column(),
    );
    let rows = worksheet.rows.iter().map(|(id, cells)| {
        let mut cells = cells.clone();
        cells.resize(worksheet.header.len(), String::new());
        let Some(grade) = grades.get(id) else {
            return cells;
        };
        if grade.is_changed()
            && let Some([cell, most, ..]) = cells.get_mut(worksheet.grade_column..)
        {
            let mark = if most.contains(',') { "," } else { "." };
            *cell = format!("{:.2}", grade.new).replace('.', mark);
        }
        if let (Comment::Html(html), Some(column)) = (&grade.comment, comments) {
            cells[column].clone_from(html);
        }
        cells
    });
    sheet::write_verbatim([worksheet.header.clone()].into_iter().chain(rows))
}

pub fn advice(results: &ClassResults, previous: Option<&ClassResults>) -> Vec<Option<String>> {
    let Some(worksheet) = &results.worksheet else {
        let advice = "to see who was late, and for a file that Moodle can import, give its grading worksheet as --roster";
        return vec![Some(advice.to_owned())];
    };
    let listed: HashSet<&String> = worksheet.rows.iter().map(|(id, _)| id).collect();
    let unlisted = graded(results).filter(|(row, _)| !listed.contains(&row.id));
    let (locked, open): (Vec<_>, Vec<_>) =
        changes(results, worksheet).partition(|grade| worksheet.is_locked(grade.cells));
    let replaced = open.iter().filter_map(|grade| {
        let (who, old) = (grade.student.who(), grade.old?);
        Some(format!("{who}: {old} → {}", grade.new))
    });
    let lost_comments = grades(results, worksheet).filter_map(|grade| match grade.comment {
        Comment::Lost(cause) => Some(format!("{}: {cause}", grade.student.who())),
        _ => None,
    });
    vec![
        naming(
            &format!("{FILE} lacks your comments to these"),
            lost_comments,
        ),
        naming(
            &format!("the worksheet has no row for these, so {FILE} lacks their grades"),
            unlisted.map(|(row, _)| row.who()),
        ),
        naming(
            "Moodle will skip these grades, which are locked or overridden in its gradebook",
            locked.iter().map(|grade| grade.student.who()),
        ),
        naming(
            &format!("{FILE} replaces grades that the worksheet has; to keep one, use --overrides"),
            replaced,
        ),
        previous.and_then(|previous| stale(results, previous)),
    ]
}

/// Scaled to the worksheet's maximum.
fn grades<'a>(
    results: &'a ClassResults,
    worksheet: &'a Worksheet,
) -> impl Iterator<Item = Grade<'a>> {
    let scores = graded(results).map(|(row, score)| (&row.id, (row, score)));
    let scores: HashMap<_, _> = scores.collect();
    let comments = worksheet.comment_column();
    worksheet.rows.iter().filter_map(move |(id, cells)| {
        let comment = comments.map(|at| cells.get(at).map_or("", String::as_str));
        let &(student, score) = scores.get(id)?;
        let old = cells.get(worksheet.grade_column);
        let most = worksheet.maximum()?;
        Some(Grade {
            student,
            cells,
            old: old.and_then(|cell| decimal(cell)),
            new: scaled(score, student.max_score, most, 100.0),
            comment: Comment::new(student, results.provenance.policy(), comment),
        })
    })
}

fn changes<'a>(
    results: &'a ClassResults,
    worksheet: &'a Worksheet,
) -> impl Iterator<Item = Grade<'a>> {
    grades(results, worksheet).filter(Grade::is_changed)
}

/// Moodle skips a row whose grade has been set since the worksheet was downloaded.
fn stale(results: &ClassResults, previous: &ClassResults) -> Option<String> {
    let worksheet = results.worksheet.as_ref()?;
    if previous.provenance.roster != results.provenance.roster {
        return None;
    }
    let written = changes(previous, worksheet).map(|grade| (&grade.student.id, grade.new));
    let written: HashMap<&String, f64> = written.collect();
    let lines = grades(results, worksheet).filter_map(|Grade { student, new, .. }| {
        let old = written.get(&student.id).filter(|old| differ(**old, new))?;
        Some(format!("{}: {old} → {new}", student.who()))
    });
    let warning = format!(
        "if you have imported the earlier {FILE}, Moodle skips these changes unless you tick \
        \"Allow updating records that have been modified more recently\""
    );
    naming(&warning, lines)
}
