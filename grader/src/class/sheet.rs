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
    pub cells: Vec<String>,
}

impl Sheet {
    /// The table below the first line that `is_header`, which is told the lines that follow.
    ///
    /// Of the separators that give one, that which gives the most headings is taken.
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

    /// A line of the file, for a list.
    pub fn place(&self, line: &Line) -> String {
        let name = self.path.file_name().unwrap_or_default();
        format!("{}:{}", name.display(), line.number)
    }

    /// A cell that should be short. One with a line break has swallowed the lines below it.
    pub fn one_line<'a>(&self, line: &'a Line, column: usize) -> Result<&'a str> {
        match line.cell(column) {
            cell if cell.contains('\n') => Err(self.error(line, "a quote is not closed here")),
            cell => Ok(cell),
        }
    }
}

impl Line {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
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

fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err("this is a workbook; save it as CSV");
    }
    let text = text::decode_to_string(bytes);
    if text.contains('\0') {
        return Err("this is not text that can be read; save it as CSV in UTF-8");
    }
    Ok(text.replace('\r', "\n"))
}

fn split(text: &str, separator: u8) -> Vec<Line> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let line = |record: csv::StringRecord| {
        // The reader counts a record from the empty lines before it.
        let (line, byte) = record
            .position()
            .map_or((1, 0), |at| (at.line(), at.byte()));
        let rest = text.bytes().skip(usize::try_from(byte).unwrap_or(0));
        Line {
            number: usize::try_from(line).unwrap_or(0) + rest.take_while(|&b| b == b'\n').count(),
            cells: record.iter().map(unwrapped).collect(),
        }
    };
    let lines = reader.records().flatten().map(line);
    lines.filter(|line| line.width() > 0).collect()
}

/// A cell without what keeps a spreadsheet from changing it: `="007"`, or the `'` of `'=x`.
fn unwrapped(cell: &str) -> String {
    let cell = cell.trim();
    let quoted = cell.strip_prefix("=\"").and_then(|c| c.strip_suffix('"'));
    let marked = cell.strip_prefix('\'').filter(|rest| is_formula(rest));
    names::tidy(quoted.or(marked).unwrap_or(cell))
}

fn is_formula(cell: &str) -> bool {
    let starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    cell.trim_start().starts_with(starts) && cell != "-"
}

/// Comma-separated UTF-8, with a `'` before any cell that a spreadsheet would take for a formula.
pub fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(vec![]);
    for row in rows {
        let as_text = |cell: String| {
            // Where the semicolon is the separator, what follows one starts a cell.
            let pieces = cell.split(';').map(|piece| {
                if is_formula(piece) {
                    format!("'{piece}")
                } else {
                    piece.to_owned()
                }
            });
            pieces.collect::<Vec<_>>().join(";")
        };
        let written = writer.write_record(row.into_iter().map(as_text));
        written.expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
