//! The tables that instructors bring, as CSV or as a workbook.

mod csv;
mod workbook;

use std::path::{Path, PathBuf};

pub use self::csv::{escaped, write, write_verbatim};
use super::names;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

pub const TOO_MANY_CELLS: &str =
    "this line has more cells than the header; put a cell that holds a comma in \"quotes\"";

pub struct Sheet {
    path: PathBuf,
    pub header: Line,
    /// The lines below the header that are not empty.
    pub lines: Vec<Line>,
}

pub struct Line {
    pub number: usize,
    /// Trimmed, and without a spreadsheet's escapes.
    pub cells: Vec<String>,
    /// Exactly as the file has them.
    pub raw: Vec<String>,
}

impl Sheet {
    /// The table below the first line that `is_header` accepts, given it and the lines after it.
    pub fn read(path: &Path, is_header: impl Fn(&Line, &[Line]) -> bool) -> Result<Option<Self>> {
        let refuse = |cause: String| Error::in_file(path, None, names::shown(&cause));
        let bytes = files::read(path)?;
        let found = if workbook::is_workbook(&bytes) {
            let unreadable = |error| refuse(format!("this workbook cannot be read: {error}"));
            let sheets = workbook::sheets(&bytes).map_err(unreadable)?.into_iter();
            let tables =
                sheets.filter_map(|(name, rows)| Some((name, Self::of(path, rows, &is_header)?)));
            let (names, mut tables): (Vec<_>, Vec<_>) = tables.unzip();
            if names.len() > 1 {
                return Err(refuse(format!(
                    "several sheets could be meant ({}); hide or delete the others",
                    names.join(", ")
                )));
            }
            tables.pop()
        } else {
            let text = text::decode_keeping_line_ends(&bytes);
            // Only the first line tells, since a student may have typed a NUL into a later cell.
            if text.lines().next().is_some_and(|line| line.contains('\0')) {
                return Err(refuse("this is not text; save it as CSV in UTF-8".into()));
            }
            let table = |separator| Self::of(path, csv::rows(&text, separator), &is_header);
            let tables = csv::SEPARATORS.into_iter().filter_map(table);
            tables.max_by_key(|sheet| sheet.header.width())
        };
        if let Some(sheet) = &found {
            let is_too_wide = |line: &&Line| line.width() > sheet.header.cells.len();
            if let Some(line) = sheet.lines.iter().find(is_too_wide) {
                return Err(sheet.error(line, TOO_MANY_CELLS));
            }
        }
        Ok(found)
    }

    /// Like [`Self::read`], for `rows` that are in memory.
    pub fn of(
        path: &Path,
        rows: Vec<csv::Row>,
        is_header: impl Fn(&Line, &[Line]) -> bool,
    ) -> Option<Self> {
        let tidy = |cell: &String| names::tidy(&csv::unescaped(cell));
        let line = |(number, raw): csv::Row| Line {
            number,
            cells: raw.iter().map(tidy).collect(),
            raw,
        };
        let mut lines: Vec<Line> = rows.into_iter().map(line).collect();
        // A table that was pasted from a chat or a wiki may still have its fence.
        lines.retain(|line| line.width() > usize::from(line.cell(0).starts_with("```")));
        let at = (0..lines.len()).find(|&at| is_header(&lines[at], &lines[at + 1..]))?;
        let header = lines.drain(..=at).next_back()?;
        // A sheet printed or pasted in pages repeats its header.
        lines.retain(|line| line.cells != header.cells);
        let path = path.to_owned();
        Some(Self {
            path,
            header,
            lines,
        })
    }

    /// The cells below the heading at `column`.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.lines.iter().map(move |line| line.cell(column))
    }

    pub fn error(&self, line: &Line, cause: impl AsRef<str>) -> Error {
        Error::in_file(&self.path, Some(line.number), names::shown(cause.as_ref()))
    }

    /// `FILE:LINE`, for a message.
    pub fn place(&self, line: &Line) -> String {
        let name = self.path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), line.number)
    }

    /// A cell that must be one line. A line break in it usually means that a quote was left open.
    pub fn one_line<'a>(&self, line: &'a Line, column: usize) -> Result<&'a str> {
        let cause = "a quote is not closed here, or a cell has a line break";
        let cell = Some(line.cell(column)).filter(|cell| !cell.contains('\n'));
        cell.ok_or_else(|| self.error(line, cause))
    }
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// None if there is no such column, or the cell is empty.
    pub fn optional(&self, column: Option<usize>) -> Option<String> {
        let cell = self.cell(column?);
        (!cell.is_empty()).then(|| cell.to_owned())
    }

    /// The columns that have one of `headings`, in their order. Case and punctuation are ignored.
    pub fn columns(&self, headings: &[&str]) -> Vec<usize> {
        let own: Vec<String> = self.cells.iter().map(|c| names::squashed(c)).collect();
        let find = |heading: &&str| own.iter().position(|cell| cell == heading);
        headings.iter().filter_map(find).collect()
    }

    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        self.columns(headings).first().copied()
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }
}

/// A number with a point or a comma.
pub fn decimal(cell: &str) -> Option<f64> {
    let number = cell.trim().replace(',', ".").parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}
