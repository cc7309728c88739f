//! Moodle's grading worksheet. Its headings are translated, so most columns are found by their cells.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use crate::class::dates::LateMark;
use crate::class::names::squashed;
use crate::class::people::headings::{GROUP, NUMBER};
use crate::class::people::member::Member;
use crate::class::sheet::{Line, Sheet, decimal};
use crate::util::error::Result;
use crate::util::text::regex;

#[rustfmt::skip]
const STATUS: &[&str] = &[
    "status", "tila", "statut", "estado", "estat", "stato", "stav", "állapot", "durum", "статус",
    "ステータス", "状态", "狀態", "상태",
];
/// In the column "Grade can be changed".
const NO: &[&str] = &[
    "no", "nein", "ei", "non", "nej", "nei", "nee", "não", "nie", "ne", "нет",
];
const MAXIMUM: &[&str] = &["maximumgrade"];
#[rustfmt::skip]
const LATE: &[&str] = &[
    "late", "spät", "später", "verspätet", "myöhässä", "retard", "tarde", "después", "retraso",
    "ritardo", "laat", "sent", "försenad", "atraso", "atrasado",
];

static YEAR: LazyLock<Regex> = LazyLock::new(|| regex(r"\d{4}"));

/// Kept as it came, so that it can be filled in.
#[derive(Serialize, Deserialize)]
pub struct Worksheet {
    pub header: Vec<String>,
    /// Each with its participant's number.
    pub rows: Vec<(String, Vec<String>)>,
    /// The maximum grade stands in the column after it.
    pub grade_column: usize,
}

impl Worksheet {
    pub fn maximum(&self) -> Option<f64> {
        decimal(self.rows.first()?.1.get(self.grade_column + 1)?)
    }

    /// Whether the grade in a row is locked, or overridden in Moodle's gradebook.
    pub fn is_locked(&self, cells: &[String]) -> bool {
        // "Grade can be changed" follows the maximum, unless a marking workflow's state is between.
        let mut after_maximum = cells.iter().skip(self.grade_column + 2).take(2);
        after_maximum.any(|cell| NO.contains(&&*cell.trim().to_lowercase()))
    }

    /// "Feedback comments" follows the time of the grade, which is the last time in a row.
    pub fn comment_column(&self) -> Option<usize> {
        let named = self
            .header
            .iter()
            .position(|own| squashed(own) == "feedbackcomments");
        let cells = |at: usize| {
            self.rows
                .iter()
                .map(move |(_, row)| row.get(at).map_or("", |own| own.trim()))
        };
        let mut after_maximum = self.grade_column + 2..self.header.len();
        let is_time = |cell: &str| cell == "-" || YEAR.is_match(cell);
        let graded_at = after_maximum.rfind(|&at| cells(at).all(is_time));
        named.or(graded_at
            .map(|at| at + 1)
            .filter(|&at| at < self.header.len()))
    }

    /// By the participant's number.
    pub fn emails(&self) -> HashMap<String, String> {
        let entry = |(id, cells): &(String, Vec<String>)| {
            let mut before_grade = cells.iter().take(self.grade_column);
            let email = before_grade.find(|cell| cell.contains('@'))?;
            Some((id.clone(), email.trim().to_lowercase()))
        };
        self.rows.iter().filter_map(entry).collect()
    }

    /// The table again, as it was read from the file that `path` stands for.
    pub fn to_table(&self, path: &Path) -> Option<Sheet> {
        let rows = self.rows.iter().map(|(_, cells)| cells);
        let rows = [&self.header].into_iter().chain(rows).cloned();
        Sheet::of(path, (1..).zip(rows).collect(), is_header)
    }
}

/// None if the file is no worksheet.
pub fn table(path: &Path) -> Result<Option<Sheet>> {
    if let Some(sheet) = Sheet::read(path, is_header)? {
        return Ok(Some(sheet));
    }
    let cause = "this is Moodle's worksheet, but its next line does not start with a \
        participant; keep its columns and lines as Moodle wrote them";
    let changed = Sheet::read(path, |line, _| line.column(MAXIMUM).is_some())?;
    changed.map_or(Ok(None), |sheet| Err(sheet.error(&sheet.header, cause)))
}

pub fn read(sheet: &Sheet) -> Result<(Vec<Member>, Worksheet)> {
    let mut lines = sheet.lines.iter();
    if let Some(line) = lines.find(|line| participant(line.cell(0)).is_none()) {
        return Err(sheet.error(line, "this line does not start with a participant's number"));
    }
    let columns = Columns::find(sheet)?;
    let (mut members, mut rows, mut seen) = (Vec::new(), Vec::new(), HashMap::new());
    for line in &sheet.lines {
        let id = participant(line.cell(0)).unwrap_or_default();
        match seen.insert(id, line) {
            Some(earlier) if earlier.cells == line.cells => continue,
            Some(earlier) => {
                let cause = format!("participant {id} is on line {} too", earlier.number);
                return Err(sheet.error(line, cause));
            }
            None => {}
        }
        let status = line.optional(columns.status).unwrap_or_default();
        let statuses = columns.may_be_status.iter().map(|&at| line.cell(at));
        let mark = statuses
            .clone()
            .map(late_mark)
            .find_or_first(|own| *own != LateMark::OnTime);
        // An extension is the only detail of a status that has a date.
        let mut details = statuses.flat_map(|status| parts(status).skip(1));
        let identifier = |at: usize| Some((sheet.header.cell(at).into(), line.optional(Some(at))?));
        let identifiers = [columns.number, columns.email].into_iter().flatten();
        members.push(Member {
            id: id.to_owned(),
            name: sheet.one_line(line, columns.name)?.to_owned(),
            group: line.cell(columns.group).to_owned(),
            email: line.optional(columns.email).map(|text| text.to_lowercase()),
            number: line.optional(columns.number),
            identifiers: identifiers.filter_map(identifier).collect(),
            status: parts(&status).next().unwrap_or_default().to_owned(),
            late: mark.unwrap_or(LateMark::Unknown),
            handed_in: line.optional(columns.handed_in).filter(|text| text != "-"),
            extension: details
                .find(|part| YEAR.is_match(part) && part.contains([':', '.']))
                .map(str::to_owned),
            ..Member::default()
        });
        rows.push((id.to_owned(), line.raw.clone()));
    }
    let worksheet = Worksheet {
        header: sheet.header.cells.clone(),
        rows,
        grade_column: columns.grade,
    };
    Ok((members, worksheet))
}

struct Columns {
    name: usize,
    email: Option<usize>,
    number: Option<usize>,
    status: Option<usize>,
    /// The status or, if its heading is not one that we know, each column that could be it.
    may_be_status: Vec<usize>,
    group: usize,
    grade: usize,
    handed_in: Option<usize>,
}

impl Columns {
    fn find(sheet: &Sheet) -> Result<Self> {
        let header = &sheet.header;
        let cells = |at: usize| sheet.cells(at);
        let maximum = maximum_column(sheet)?;
        let (grade, group, status) = (maximum - 1, header.column(GROUP), header.column(STATUS));
        // Where grading is anonymous, the status follows the participant at once.
        let is_named = status != Some(1) && grade > 2 + usize::from(group.is_some());
        let name = usize::from(is_named);
        let email = (name + 1..grade).find(|&at| cells(at).any(|cell| cell.contains('@')));
        let has_words = |&at: &usize| {
            ![email, group].contains(&Some(at))
                && cells(at).all(|cell| cell.contains(char::is_alphabetic))
        };
        // Every worksheet has the time of the grade. If it has two times, the first is the work's.
        let is_time =
            |cell: &str| cell == "-" || cell.contains(char::is_numeric) && cell.len() < 80;
        let has_times =
            |&at: &usize| cells(at).filter(|cell| is_time(cell)).count() * 2 > sheet.lines.len();
        let after_maximum = maximum + 1..header.cells.len();
        let times: Vec<usize> = after_maximum.filter(has_times).collect();
        let handed_in = header.column(&["lastmodifiedsubmission"]);
        Ok(Self {
            name,
            email,
            number: header.column(NUMBER),
            status,
            may_be_status: status.map_or_else(
                || (name + 1..grade).filter(has_words).collect(),
                |at| vec![at],
            ),
            group: group.unwrap_or(grade - 1),
            grade,
            handed_in: handed_in.or((times.len() > 1).then(|| times[0])),
        })
    }
}

/// The one with that heading, or else the last that has one number all the way down, after grades.
fn maximum_column(sheet: &Sheet) -> Result<usize> {
    let remedy = "in Moodle, set the assignment's grade type to Point and download it again";
    let odd_line = |at: usize| {
        let first = decimal(sheet.lines[0].cell(at)).filter(|most| *most > 0.0);
        let mut lines = sheet.lines.iter();
        lines.find(|line| first.is_none() || decimal(line.cell(at)) != first)
    };
    let is_maximum = |&at: &usize| {
        let mut grades = sheet.cells(at - 1);
        odd_line(at).is_none() && grades.all(|cell| cell.is_empty() || decimal(cell).is_some())
    };
    let named = sheet.header.column(MAXIMUM).filter(|&at| at >= 2);
    let Some(column) = named.or_else(|| (2..sheet.header.cells.len()).rev().find(is_maximum))
    else {
        let cause =
            format!("no column has the maximum grade, as one number on every line; {remedy}");
        return Err(sheet.error(&sheet.header, cause));
    };
    odd_line(column).map_or(Ok(column), |line| {
        let cell = line.cell(column);
        let cause =
            format!("the maximum grade must be one number on every line, not `{cell}`; {remedy}");
        Err(sheet.error(line, cause))
    })
}

/// Of a status such as "Submitted for grading - 2 days late - Graded". An editor may curl the dash.
fn parts(status: &str) -> impl Iterator<Item = &str> {
    let parts = status.split(" - ").flat_map(|part| part.split(['–', '—']));
    parts.map(str::trim)
}

/// A status has a length of time only if the work is late, but a site may reword that. So a length
/// of time with no word for "late" beside it gives an unknown mark.
fn late_mark(status: &str) -> LateMark {
    let mut details = parts(status).skip(1);
    let is_late = |word: &str| LATE.contains(&&*word.to_lowercase());
    match details.find(|part| part.contains(char::is_numeric) && !YEAR.is_match(part)) {
        None if !status.is_empty() => LateMark::OnTime,
        Some(length) if length.split_whitespace().any(is_late) => LateMark::Late,
        _ => LateMark::Unknown,
    }
}

fn is_header(line: &Line, below: &[Line]) -> bool {
    line.cells.len() >= 5
        && !line.cell(1).is_empty()
        && participant(line.cell(0)).is_none()
        && below.first().and_then(|l| participant(l.cell(0))).is_some()
}

/// The number in `Participant 123`, in any language.
fn participant(cell: &str) -> Option<&str> {
    let (word, number) = cell.split_at(cell.find(|c: char| c.is_ascii_digit())?);
    (word.chars().count() > 2 && number.parse::<u64>().is_ok()).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_of_time_in_a_status_is_never_on_time() {
        for (status, mark) in [
            ("Submitted for grading - Graded", LateMark::OnTime),
            (
                "Submitted - Extension granted until: Monday, 2 March 2026, 11:59 PM",
                LateMark::OnTime,
            ),
            ("Submitted - 1 min 5 secs late - Graded", LateMark::Late),
            (
                "Remis pour évaluation - En retard de 2 jours",
                LateMark::Late,
            ),
            ("Submitted – 2 days late", LateMark::Late),
            ("Submitted - 2 days early", LateMark::Unknown),
            ("評定のために提出済み - 2 日遅く", LateMark::Unknown),
            ("", LateMark::Unknown),
        ] {
            assert_eq!(late_mark(status), mark, "{status}");
        }
    }
}
