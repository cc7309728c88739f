//! The export of Canvas's gradebook, which serves as a roster and tells what is graded already.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::class::sheet::{Line, Sheet, decimal};
use crate::util::error::Result;

/// One assignment.
#[derive(Clone, Serialize, Deserialize)]
pub struct Column {
    /// Its name, and then its id in brackets.
    pub heading: String,
    pub points: Option<f64>,
    /// What the gradebook has already, by id.
    #[serde(default)]
    pub grades: BTreeMap<String, String>,
}

impl Column {
    pub fn excuses(&self, id: &str) -> bool {
        self.grades.get(id).is_some_and(|grade| is_excuse(grade))
    }
}

fn is_excuse(grade: &str) -> bool {
    matches!(&*grade.to_lowercase(), "ex" | "excused")
}

/// The line below the header that tells what each assignment is worth.
fn is_points_line(line: &Line) -> bool {
    line.cell(0).eq_ignore_ascii_case("Points Possible")
}

/// The name and the id in an assignment's heading, `NAME (ID)`.
fn assignment(heading: &str) -> Option<(&str, &str)> {
    let (name, id) = heading.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some((name, id))
}

/// Whether the column at `at` is an assignment or a total, and so identifies nobody.
pub fn is_about_grades(sheet: &Sheet, at: usize) -> bool {
    let points = sheet.lines.iter().take(3).find(|line| is_points_line(line));
    assignment(sheet.header.cell(at)).is_some()
        || points.is_some_and(|line| at > 0 && !line.cell(at).is_empty())
}

/// Drops the lines about the assignments, which have no student's name.
pub fn keep_students(sheet: &mut Sheet) {
    let is_gradebook = sheet.header.cell(0) == "Student";
    let is_nameless = |line: &Line| line.cell(0).is_empty() && line.cell(1).is_empty();
    let is_student = |line: &Line| !(is_points_line(line) || is_gradebook && is_nameless(line));
    sheet.lines.retain(is_student);
}

/// The column that has `wanted` as its heading, or else as its name or id. `ids` has the users'.
pub fn column(sheet: &Sheet, ids: usize, wanted: &str) -> Result<Option<Column>> {
    let header = &sheet.header;
    // From the closest match to the loosest.
    let closeness = |at: usize| {
        let heading = header.cell(at);
        let (name, id) = assignment(heading).unwrap_or((heading, ""));
        let is_alike = name.to_lowercase() == wanted.to_lowercase();
        let tests = [heading == wanted, name == wanted, id == wanted, is_alike];
        tests.iter().position(|&is_met| is_met)
    };
    let found = (0..header.width()).filter(|&at| closeness(at).is_some());
    let at = match found.min_set_by_key(|&at| closeness(at))[..] {
        [] => return check_nobody_excused(sheet, wanted).map(|()| None),
        [only] => only,
        [one, other, ..] => {
            let (one, other) = (header.cell(one), header.cell(other));
            let cause = format!(
                "the gradebook has both `{one}` and `{other}`; give one of these as --assignment"
            );
            return Err(sheet.error(header, cause));
        }
    };
    let points = sheet.lines.iter().find(|line| is_points_line(line));
    let grade = |line: &Line| line.optional(Some(ids)).zip(line.optional(Some(at)));
    Ok(Some(Column {
        heading: header.cell(at).to_owned(),
        points: points.and_then(|line| decimal(line.cell(at)).filter(|points| *points > 0.0)),
        grades: sheet.lines.iter().filter_map(grade).collect(),
    }))
}

/// Canvas asks which assignment an unknown heading stands for, and then replaces any `EX` there.
fn check_nobody_excused(sheet: &Sheet, wanted: &str) -> Result<()> {
    let header = &sheet.header;
    let assignments = (0..header.width()).filter(|&at| assignment(header.cell(at)).is_some());
    if !assignments.clone().any(|at| sheet.cells(at).any(is_excuse)) {
        return Ok(());
    }
    let cause = format!(
        "this gradebook has no assignment `{wanted}`, so it is unclear who is excused; \
        give one of these as --assignment: {}",
        assignments.map(|at| header.cell(at)).join(", ")
    );
    Err(sheet.error(header, cause))
}
