//! CSV as spreadsheets save it, and CSV that a spreadsheet will not run.

use std::path::{Path, PathBuf};

use super::names;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

pub struct Sheet {
    path: PathBuf,
    pub header: Line,
    /// The lines below the header that are not empty.
    pub lines: Vec<Line>,
}

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    /// Trimmed, and without a spreadsheet's escapes.
    pub cells: Vec<String>,
    /// Exactly as the file has them.
    pub raw: Vec<String>,
}

impl Sheet {
    /// The table below the first line that `is_header` accepts, given it and the lines after it.
    ///
    /// The separator is the one that gives the most headings.
    pub fn read(path: &Path, is_header: impl Fn(&Line, &[Line]) -> bool) -> Result<Option<Self>> {
        let text = decode(&files::read(path)?).map_err(|why| Error::in_file(path, None, why))?;
        let tables = [b'|', b'\t', b';', b',']
            .into_iter()
            .filter_map(|separator| {
                let mut lines = split(&text, separator);
                let at = (0..lines.len()).find(|&at| is_header(&lines[at], &lines[at + 1..]))?;
                let lines_below = lines.split_off(at + 1);
                Some(Self {
                    path: path.to_owned(),
                    header: lines.pop()?,
                    lines: lines_below,
                })
            });
        let Some(mut sheet) = tables.max_by_key(|sheet| sheet.header.width()) else {
            return Ok(None);
        };
        // A sheet printed or pasted in pages repeats its header.
        let header = &sheet.header.cells;
        sheet.lines.retain(|line| line.cells != *header);
        let most = sheet.header.width().max(sheet.header.cells.len());
        match sheet.lines.iter().find(|line| line.width() > most) {
            Some(line) => Err(sheet.error(
                line,
                "this line has more cells than the header; put a cell that holds a comma in \"quotes\"",
            )),
            None => Ok(Some(sheet)),
        }
    }

    pub fn error(&self, line: &Line, cause: impl AsRef<str>) -> Error {
        Error::in_file(&self.path, Some(line.number), names::shown(cause.as_ref()))
    }

    /// `FILE:LINE`, for a message.
    pub fn place(&self, line: &Line) -> String {
        let name = self.path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), line.number)
    }

    /// A cell that cannot hold a line break, so that one shows a quote which was left open.
    pub fn one_line<'a>(&self, line: &'a Line, column: usize) -> Result<&'a str> {
        match line.cell(column) {
            cell if cell.contains('\n') => Err(self.error(
                line,
                "a quote is not closed here, or a cell has a line break",
            )),
            cell => Ok(cell),
        }
    }
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// None if there is no such column, or the cell is empty.
    pub fn optional(&self, column: Option<usize>) -> Option<String> {
        self.cells
            .get(column?)
            .filter(|cell| !cell.is_empty())
            .cloned()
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

    fn width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |last| last + 1)
    }
}

/// A number with a point or a comma.
pub fn decimal(cell: &str) -> Option<f64> {
    let number = cell.trim().replace(',', ".").parse::<f64>().ok();
    number.filter(|number| number.is_finite())
}

fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err("this is a workbook; save it as CSV");
    }
    let text = text::decode_keeping_line_ends(bytes);
    // A student may have typed a NUL into a later cell, which is no reason to stop.
    if text.lines().next().is_some_and(|line| line.contains('\0')) {
        return Err("this is not text that can be read; save it as CSV in UTF-8");
    }
    Ok(text)
}

fn split(text: &str, separator: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let (mut counted, mut number) = (0, 1);
    let line = |record: csv::StringRecord| {
        // The reader's position is before any empty lines, and it counts no lone CR as a line.
        let before = record.position().map_or(0, csv::Position::byte);
        let rest = text
            .get(usize::try_from(before).unwrap_or(0)..)
            .unwrap_or_default();
        let start = text.len() - rest.trim_start_matches(['\r', '\n']).len();
        number += unix_lines(&text[counted..start]).matches('\n').count();
        counted = start;
        Line {
            number,
            cells: record.iter().map(unescaped).collect(),
            raw: record.iter().map(str::to_owned).collect(),
        }
    };
    let lines = reader.records().flatten().map(line);
    // A table that was pasted from a chat or a wiki may still have its fence.
    let is_fence = |line: &Line| line.width() == 1 && line.cell(0).starts_with("```");
    lines
        .filter(|line| line.width() > 0 && !is_fence(line))
        .collect()
}

fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Undoes the two ways to make a spreadsheet keep a cell as text: `="007"` and `'=x`.
fn unescaped(cell: &str) -> String {
    let cell = unix_lines(cell);
    let cell = cell.trim();
    let quoted = cell.strip_prefix("=\"").and_then(|c| c.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| is_formula(rest));
    names::tidy(quoted.or(marked).unwrap_or(cell))
}

fn is_formula(cell: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    cell.trim_start().starts_with(starts) && cell != "-"
}

/// Puts a `'` before anything in `cell` that a spreadsheet would take for a formula.
pub fn escaped(cell: &str) -> String {
    // Where the semicolon is the separator, what follows one starts a cell.
    let pieces = cell.split(';').map(|piece| {
        let mark = if is_formula(piece) { "'" } else { "" };
        format!("{mark}{piece}")
    });
    pieces.collect::<Vec<_>>().join(";")
}

/// Comma-separated UTF-8 for a person to open, with every cell [`escaped`].
pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let escape = |row: Vec<String>| row.iter().map(|cell| escaped(cell)).collect();
    write_verbatim(rows.into_iter().map(escape))
}

/// Comma-separated UTF-8 for a platform, which would store an escape as part of the cell.
pub fn write_verbatim(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(vec![]);
    for row in rows {
        writer
            .write_record(row)
            .expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
