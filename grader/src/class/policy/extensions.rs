//! The students who have a deadline of their own.

use std::collections::HashMap;
use std::path::Path;

use super::student_table;
use crate::class::dates;
use crate::class::dates::Time;
use crate::class::people::students::Student;
use crate::class::sheet::{Line, Sheet, decimal};
use crate::util::error::Result;

#[rustfmt::skip]
const DEADLINE: &[&str] = &["deadline", "newdeadline", "extension", "duedate", "due", "until"];
/// A spreadsheet may have the time of day in a column of its own.
const TIME: &[&str] = &["time"];

/// By the student's id. A date that names no zone is in that of the class's `deadline`.
pub fn read(path: &Path, students: &[Student], deadline: Time) -> Result<HashMap<String, Time>> {
    let has_columns = |header: &Line| header.column(DEADLINE).is_some();
    let extension = |sheet: &Sheet, line: &Line| {
        let columns = [DEADLINE, TIME].map(|headings| sheet.header.column(headings));
        let cells = columns.iter().flatten().map(|&at| sheet.one_line(line, at));
        let text = cells.collect::<Result<Vec<_>>>()?.join(" ");
        let cause = match dates::parse(&text, Some(deadline.timezone())) {
            Ok(time) => return Ok(time),
            Err(_) if text.trim().is_empty() => "this line has no deadline".to_owned(),
            Err(cause) if decimal(&text).is_some() => {
                format!("{cause}; if it is a spreadsheet's number for one, format it as a date")
            }
            Err(cause) => cause,
        };
        Err(sheet.error(line, cause))
    };
    let header = ("`id` and `deadline`", has_columns);
    student_table::read(path, students, header, extension)
}
