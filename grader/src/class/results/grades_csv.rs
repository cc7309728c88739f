//! grades.csv: a line for each student. Programs read it, so a new column goes at the end.

use std::collections::BTreeSet;
use std::path::Path;

use super::ClassResults;
use super::row::StudentResult;
use crate::class::grouped;
use crate::class::names::shown;
use crate::class::people::matching::loosely;
use crate::class::sheet::{self, Line, Sheet, decimal};

pub const FILE: &str = "grades.csv";

pub fn contents(results: &ClassResults) -> String {
    let rows = results.rows.iter();
    let identifiers: BTreeSet<&String> = rows.flat_map(|row| row.identifiers.keys()).collect();
    let mut header =
        Vec::from(["id", "name", "score", "max_score", "verdict", "late"].map(String::from));
    header.extend(results.groups.iter().map(|g| format!("group:{}", g.name)));
    header.extend(["note", "tested", "penalty"].map(String::from));
    header.extend(identifiers.iter().map(|id| shown(&format!("roster:{id}"))));
    let number = |number: Option<u32>| number.map(|n| n.to_string()).unwrap_or_default();
    let line = |row: &StudentResult| {
        let verdict = serde_json::to_value(row.verdict).unwrap_or_default();
        let mut cells = vec![
            shown(&row.id),
            shown(&row.name),
            number(row.score()),
            row.max_score.to_string(),
            verdict.as_str().unwrap_or_default().to_owned(),
            row.late.map(|late| late.to_string()).unwrap_or_default(),
        ];
        for group in &results.groups {
            cells.push(number(row.groups.get(&group.name).copied()));
        }
        cells.push(row.notes().join(". "));
        cells.extend([row.tested, row.penalty_taken()].map(number));
        for &heading in &identifiers {
            cells.push(
                row.identifiers
                    .get(heading)
                    .map_or_else(String::new, |id| shown(id)),
            );
        }
        cells
    };
    sheet::write([header].into_iter().chain(results.rows.iter().map(line)))
}

/// Whether a score in the grades.csv of `folder` is not that in `results`. Merely saving the file
/// in a spreadsheet changes none.
pub fn has_other_scores(results: &ClassResults, folder: &Path) -> bool {
    let is_header = |line: &Line, _: &[Line]| line.column(&["score"]).is_some();
    let Ok(Some(sheet)) = Sheet::read(&folder.join(FILE), is_header) else {
        return false;
    };
    let entry = |row: &StudentResult| (loosely(&shown(&row.id)), row.score().map(f64::from));
    let ours = grouped(results.rows.iter().map(entry));
    let [id, score] = ["id", "score"].map(|name| sheet.header.column(&[name]).unwrap_or(0));
    sheet.lines.iter().any(|line| {
        let scores = ours.get(&loosely(line.cell(id)));
        scores.is_some_and(|scores| !scores.contains(&decimal(line.cell(score))))
    })
}
