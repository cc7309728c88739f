//! Canvas's gradebook import: three columns about the student, and one for the assignment.

use crate::class::lms::grades::{differ, graded, naming, scaled};
use crate::class::names;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::sheet::{self, decimal};

pub const FILE: &str = "canvas.csv";
/// Canvas calls a file of feedback by the name of the student's own, so it may open in an editor.
pub const PREFACE: &str = "<!--\n\n    This is your feedback, as a web page. \
    Rename this file to feedback.html, and open it.\n\n-->\n";

pub fn file(results: &ClassResults) -> String {
    let header = ["Student", "ID", "Section", heading(results)].map(String::from);
    // Canvas matches the heading and the id exactly, so only the name and the section are escaped.
    let text = |cell: &str| sheet::escaped(&names::shown(cell));
    let lines = grades(results).map(|(row, grade)| {
        let id = row.id.clone();
        vec![text(&row.name), id, text(&row.section), grade.to_string()]
    });
    sheet::write_verbatim([header.to_vec()].into_iter().chain(lines))
}

pub fn advice(results: &ClassResults) -> Vec<Option<String>> {
    let rows = graded(results).map(|(row, _)| row);
    let (anonymous, others): (Vec<_>, Vec<_>) = rows
        .filter(|row| !is_known(results, row))
        .partition(|row| row.id.starts_with("anon_"));
    vec![
        no_column(results),
        naming(
            &format!(
                "Canvas imports no anonymous grade, so {FILE} leaves these out; \
                enter them in SpeedGrader, or download again once the names are shown"
            ),
            anonymous.into_iter().map(StudentResult::who),
        ),
        naming(
            &format!(
                "these ids may not be Canvas's, so {FILE} leaves them out; \
                give the gradebook's export as --roster, with a `group` column for groups"
            ),
            others.into_iter().map(StudentResult::who),
        ),
        replaced(results),
    ]
}

fn heading(results: &ClassResults) -> &str {
    let column = results.column.as_ref().map(|column| &column.heading);
    let named = column.or(results.provenance.settings.assignment.as_ref());
    named.unwrap_or(&results.title)
}

/// Whether the id is Canvas's own. Canvas would give any other id's grade to the user who happens
/// to have that number, or to somebody of the same name.
fn is_known(results: &ClassResults, row: &StudentResult) -> bool {
    row.id.parse::<u64>().is_ok() && !results.platform.unconfirmed.contains(&row.id)
}

/// Scaled to the assignment's points, where those are known.
fn grades(results: &ClassResults) -> impl Iterator<Item = (&StudentResult, f64)> {
    let stated = results.column.as_ref().and_then(|column| column.points);
    let most = stated.or(results.provenance.settings.max_points);
    let known = graded(results).filter(|(row, _)| is_known(results, row));
    known.map(move |(row, score)| {
        let most = most.unwrap_or(row.max_score.into());
        (row, scaled(score, row.max_score, most, 100.0))
    })
}

/// Without the gradebook, neither the assignment's name and points nor who is excused is known.
fn no_column(results: &ClassResults) -> Option<String> {
    let (heading, settings) = (names::shown(heading(results)), &results.provenance.settings);
    let most = settings.max_points.unwrap_or(results.max_score().into());
    match &results.column {
        Some(column) if column.points.or(settings.max_points).is_some() => None,
        Some(_) => Some(format!(
            "{FILE} has scores out of {most}; to scale them, give --max-points"
        )),
        None => Some(format!(
            "{FILE} has scores out of {most} for `{heading}`, and would replace any EX (excused); give \
            the gradebook's export as --roster, and the assignment's name there as --assignment"
        )),
    }
}

/// A grade that is in Canvas already may have been agreed there.
fn replaced(results: &ClassResults) -> Option<String> {
    let theirs = &results.column.as_ref()?.grades;
    let lines = grades(results).filter_map(|(row, new)| {
        let old = theirs.get(&row.id)?;
        let is_changed = decimal(old).is_none_or(|old| differ(old, new));
        is_changed.then(|| format!("{}: {old} → {new}", row.who()))
    });
    naming(
        &format!("{FILE} replaces grades that the gradebook has; to keep one, use --overrides"),
        lines,
    )
}
