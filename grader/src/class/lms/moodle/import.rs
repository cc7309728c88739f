//! Moodle's grading worksheet, filled in. Moodle stores any cell that has changed, and tells the
//! student, so all but our grades and comments go back exactly as they came.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::worksheet::Worksheet;
use crate::class::lms::grades::{differ, graded, naming, scaled};
use crate::class::names::squashed;
use crate::class::pages::breakdown;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::sheet::{self, decimal};
use crate::util::text::regex;

pub const FILE: &str = "moodle.csv";

/// What Moodle strips from a comment, or turns into punctuation, when it writes the worksheet.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| regex(r"<[^>]*>|&#?\w+;"));

/// A row of the worksheet for which we have a grade.
struct Grade<'a> {
    student: &'a StudentResult,
    cells: &'a [String],
    old: Option<f64>,
    new: f64,
}

pub fn file(results: &ClassResults, worksheet: &Worksheet) -> String {
    let changes = changes(results, worksheet).map(|grade| (&grade.student.id, grade.new));
    let changes: HashMap<&String, f64> = changes.collect();
    let comments = grades(results, worksheet).filter_map(|grade| {
        let comment = comment(results, worksheet, &grade)?.ok()?;
        Some((&grade.student.id, comment))
    });
    let comments: HashMap<&String, (usize, String)> = comments.collect();
    let rows = worksheet.rows.iter().map(|(id, cells)| {
        let mut cells = cells.clone();
        cells.resize(worksheet.header.len(), String::new());
        if let Some(new) = changes.get(id)
            && let Some([grade, most, ..]) = cells.get_mut(worksheet.grade_column..)
        {
            let mark = if most.contains(',') { "," } else { "." };
            *grade = format!("{new:.2}").replace('.', mark);
        }
        if let Some((column, comment)) = comments.get(id) {
            cells[*column].clone_from(comment);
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
    let lost_comments = grades(results, worksheet).filter_map(|grade| {
        let cause = comment(results, worksheet, &grade)?.err()?;
        Some(format!("{}: {cause}", grade.student.who()))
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

/// The steps to the score and the instructor's comment, in HTML and with their column, or why they
/// cannot go back. None if there is nothing to say.
fn comment(
    results: &ClassResults,
    worksheet: &Worksheet,
    grade: &Grade,
) -> Option<Result<(usize, String), &'static str>> {
    let html = breakdown::html(grade.student, results.provenance.policy());
    let html = Some(html.trim().replace('\n', " ")).filter(|own| !own.is_empty())?;
    let Some(column) = worksheet.comment_column() else {
        let cause = "the worksheet has no column for feedback comments";
        return grade.student.comment.as_ref().map(|_| Err(cause));
    };
    let theirs = grade.cells.get(column).map_or("", |cell| cell.trim());
    // A worksheet that was downloaded after an import has our own comment, as plain text.
    let is_free = theirs.is_empty() || squashed(theirs) == squashed(&MARKUP.replace_all(&html, ""));
    let taken = "Moodle has another; to replace it, empty its cell in the worksheet";
    Some(is_free.then_some((column, html)).ok_or(taken))
}

/// Scaled to the worksheet's maximum.
fn grades<'a>(
    results: &'a ClassResults,
    worksheet: &'a Worksheet,
) -> impl Iterator<Item = Grade<'a>> {
    let scores = graded(results).map(|(row, score)| (&row.id, (row, score)));
    let scores: HashMap<_, _> = scores.collect();
    worksheet.rows.iter().filter_map(move |(id, cells)| {
        let &(student, score) = scores.get(id)?;
        let old = cells.get(worksheet.grade_column);
        let most = worksheet.maximum()?;
        Some(Grade {
            student,
            cells,
            old: old.and_then(|cell| decimal(cell)),
            new: scaled(score, student.max_score, most, 100.0),
        })
    })
}

fn changes<'a>(
    results: &'a ClassResults,
    worksheet: &'a Worksheet,
) -> impl Iterator<Item = Grade<'a>> {
    grades(results, worksheet).filter(|grade| grade.old.is_none_or(|old| differ(old, grade.new)))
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
