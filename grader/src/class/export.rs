//! The file that takes the grades back to the system that the class came from.

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use chrono::{DateTime, Utc};
use serde_json::json;

use super::layout::Layout;
use super::results::ClassResults;
use super::roster::{Worksheet, decimal};
use super::row::StudentResult;
use super::shard::Shard;
use super::{names, sheet};

const APLUS: &str = "aplus.json";
const CANVAS: &str = "canvas.csv";
const MOODLE: &str = "moodle.csv";
pub const FILES: [&str; 3] = [APLUS, CANVAS, MOODLE];

/// None for a shard, whose file could be taken for the whole class's.
pub fn name(results: &ClassResults) -> Option<&'static str> {
    match results.provenance.layout {
        _ if results.shard != Shard::WHOLE => None,
        Layout::Aplus => Some(APLUS),
        Layout::Canvas => Some(CANVAS),
        Layout::Moodle => results.worksheet.as_ref().map(|_| MOODLE),
        Layout::Gradescope | Layout::Plain => None,
    }
}

/// Its name and its contents.
pub fn file(results: &ClassResults) -> Option<(&'static str, String)> {
    let contents = match name(results)? {
        APLUS => aplus(results),
        CANVAS => canvas(results),
        _ => moodle(results, results.worksheet.as_ref()?),
    };
    Some((name(results)?, contents))
}

/// What the instructor must still do or know before the grades go back.
pub fn advice(results: &ClassResults) -> Option<String> {
    match (results.provenance.layout, &results.worksheet) {
        (Layout::Aplus, _) if results.provenance.assignment.is_none() => Some(
            "A+ needs the exercise's id in aplus.json: grade again with --assignment ID".to_owned(),
        ),
        (Layout::Canvas, _) if results.column.is_none() => Some(format!(
            "{CANVAS} has scores out of {}; to scale them to the assignment's points, give the \
            gradebook's export as --roster and the assignment's name as --assignment",
            results.max_score()
        )),
        (Layout::Moodle, None) => Some(
            "for a file that Moodle can import, give its grading worksheet as --roster".to_owned(),
        ),
        (Layout::Moodle, Some(worksheet)) => replaced_grades(results, worksheet),
        _ => None,
    }
}

/// A grade that is in Moodle already may have been agreed there.
fn replaced_grades(results: &ClassResults, worksheet: &Worksheet) -> Option<String> {
    let grade = |cells: &[String]| decimal(cells.get(worksheet.grade_column)?);
    let both = worksheet.rows.iter().zip(filled_in(results, worksheet));
    let changes = both.filter_map(|((id, old), new)| {
        let (old, new) = grade(old)
            .zip(grade(&new))
            .filter(|(old, new)| (old - new).abs() > 0.001)?;
        Some(format!("\n  {id}: {old} → {new}"))
    });
    let changes = Some(changes.collect::<String>()).filter(|lines| !lines.is_empty())?;
    Some(format!(
        "{MOODLE} replaces grades that the worksheet has; to keep one, use --overrides{changes}"
    ))
}

/// Nobody gets a zero for handing in nothing: they may be excused, or graded elsewhere.
fn graded(results: &ClassResults) -> impl Iterator<Item = (&StudentResult, u32)> {
    let rows = results.rows.iter();
    rows.filter(|row| row.has_grade())
        .filter_map(|row| Some((row, row.score()?)))
}

/// One object is one submission, which a group shares.
fn aplus(results: &ClassResults) -> String {
    let mut submissions: BTreeMap<_, Vec<&StudentResult>> = BTreeMap::new();
    for (row, score) in graded(results) {
        let label = row.attempt.as_ref().map_or(&row.id, |own| &own.label);
        let key = (label, score, super::feedback::short(results, row));
        submissions.entry(key).or_default().push(row);
    }
    let assignment = results.provenance.assignment.as_ref();
    let exercise_id = assignment.and_then(|id| id.parse::<u64>().ok());
    let now = DateTime::<Utc>::from(SystemTime::now()).fixed_offset();
    let objects = submissions.into_iter().map(|((_, score, feedback), rows)| {
        let time = rows[0].attempt.as_ref().and_then(|attempt| attempt.time);
        json!({
            "exercise_id": exercise_id,
            "students_by_student_id": rows.iter().map(|row| &row.id).collect::<Vec<_>>(),
            "points": score,
            "feedback": feedback,
            "submission_time": time.unwrap_or(now).naive_local().to_string()[..16],
        })
    });
    format!("{:#}\n", json!({ "objects": objects.collect::<Vec<_>>() }))
}

/// Scaled to the assignment's points, where those are known.
fn canvas(results: &ClassResults) -> String {
    let column = results.column.as_ref();
    let heading = column.map_or(results.provenance.assignment.as_ref(), |c| Some(&c.heading));
    let header = [
        "Student",
        "ID",
        "Section",
        heading.unwrap_or(&results.title),
    ]
    .map(String::from);
    let lines = graded(results).map(|(row, score)| {
        let score = column.map_or(score.into(), |column| scaled(row, score, column.points));
        let cells = [&row.name, &row.id, &row.section, &score.to_string()];
        cells.map(|cell| names::shown(cell)).to_vec()
    });
    sheet::write([header.to_vec()].into_iter().chain(lines))
}

fn moodle(results: &ClassResults, worksheet: &Worksheet) -> String {
    let header = [worksheet.header.clone()];
    sheet::write(header.into_iter().chain(filled_in(results, worksheet)))
}

/// Scaled to the worksheet's maximum, and with its kind of decimal mark.
fn filled_in(results: &ClassResults, worksheet: &Worksheet) -> impl Iterator<Item = Vec<String>> {
    let grades: HashMap<&str, _> = graded(results).map(|found| (&*found.0.id, found)).collect();
    worksheet.rows.iter().map(move |(id, cells)| {
        let mut cells = cells.clone();
        cells.resize(worksheet.header.len(), String::new());
        if let Some((row, score)) = grades.get(&**id)
            && let Some([grade, most, ..]) = cells.get_mut(worksheet.grade_column..)
        {
            *grade = format!("{:.2}", scaled(row, *score, decimal(most).unwrap_or(0.0)));
            if most.contains(',') {
                *grade = grade.replace('.', ",");
            }
        }
        cells
    })
}

/// To two decimals.
fn scaled(row: &StudentResult, score: u32, most: f64) -> f64 {
    (f64::from(score) * most * 100.0 / f64::from(row.max_score.max(1))).round() / 100.0
}
