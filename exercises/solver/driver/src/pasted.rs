//! Rewrites the rows of web pages and spreadsheets into those that `rows` reads.

use crate::rows::{self, Row};

/// Besides `0`, `.`, `X` and `_`. Frames and signs are made of these too, so they are empty cells
/// only in a row that has no other.
const MARKS: &str = "-*?·•□–—";
/// What a table puts between its cells.
const DELIMITERS: [char; 5] = ['\t', ';', ',', '|', '│'];

/// The row or the puzzle on this line, with `.` for each empty cell, if it shows them in another way.
pub fn plain_row(text: &str) -> Option<String> {
    let plain = if text.trim_start().starts_with('#') {
        return None;
    } else if text.contains('…') {
        // Word processors and phones make one character of three dots.
        text.replace('…', "...")
    } else if has_plain_blank(text) {
        return None;
    } else if let Some(plain) = table_row(text) {
        // With a delimiter too many or too few, the error must count the empty cells too.
        let is_row = |row: Row| row.size().and_then(|size| row.digits(size)).is_ok();
        let has_spacers = size_of(&plain).is_none() && Row::read(text).is_ok_and(is_row);
        return (!has_spacers).then_some(plain);
    } else {
        text.replace(|c| MARKS.contains(c), ".")
    };
    let is_whole = plain != text && !rows::has_letters(&plain) && size_of(&plain).is_some();
    is_whole.then_some(plain)
}

/// The 0 of a 10 or a 20 is no empty cell.
fn has_plain_blank(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    text.contains(['.', 'X', 'x', '_'])
        || numbers.any(|number| number.contains('0') && !matches!(number, "10" | "20"))
}

/// A row whose empty cells hold nothing, as in `5,3,,,7,,,,`.
fn table_row(text: &str) -> Option<String> {
    let delimiter = DELIMITERS.into_iter().find(|&own| text.contains(own))?;
    let inside = text.trim().strip_prefix(delimiter);
    let inside = inside.and_then(|rest| rest.strip_suffix(delimiter));
    let inside = inside.filter(|_| "|│".contains(delimiter)).unwrap_or(text);
    let cells = inside.split(delimiter);
    let cells: Vec<&str> = cells.map(|cell| cell.trim().trim_matches('"')).collect();
    let is_cell = |cell: &&str| cell.len() <= 2 && cell.chars().all(|c| c.is_ascii_digit());
    let filled = cells
        .iter()
        .map(|&cell| if cell.is_empty() { "." } else { cell });
    (cells.iter().all(is_cell) && cells.contains(&"")).then(|| filled.collect::<Vec<_>>().join(" "))
}

/// How many cells the line has, if they are a whole row or puzzle.
fn size_of(text: &str) -> Option<usize> {
    let row = Row::read(text).ok().filter(Row::is_whole)?;
    Some(row.cells.len())
}

/// Whether `line` cannot be a row of the grids that start right `below` it, as they are whole.
pub fn heads_a_grid(line: &str, below: &[&str]) -> bool {
    let Some(size) = below.first().and_then(|row| size_of(row)) else {
        return false;
    };
    let rows = below.iter().take_while(|row| size_of(row) == Some(size));
    let is_row = size_of(line) == Some(size) || rows::resembles_puzzle(line);
    !is_row && (rows::resembles_puzzle(below[0]) || rows.count().is_multiple_of(size))
}

/// Makes each row plain, and empties each line that is a date.
///
/// `---------` may be an empty row or a frame, and `1.12.2026` a row or a date. Such a line is
/// taken for a row only if the rows around it do not make whole grids without it.
pub fn tidy(lines: &mut [&mut String]) {
    let mut run = Run::default();
    for line in lines {
        let plain = plain_row(line);
        if rows::is_passed_over(line) {
            run.doubtful.extend(plain.map(|row| (&mut **line, row)));
        } else if is_date(line) {
            let row = std::mem::take(&mut **line);
            run.doubtful.push((line, row));
        } else {
            if let Some(plain) = plain {
                **line = plain;
                run.has_marks = true;
            }
            match size_of(line) {
                Some(size) => (run.size, run.rows) = (Some(size), run.rows + 1),
                None => std::mem::take(&mut run).settle(),
            }
        }
    }
    run.settle();
}

/// Rows with no title or command between them.
#[derive(Default)]
struct Run<'a> {
    size: Option<usize>,
    rows: usize,
    /// Whether one of them had to be made plain.
    has_marks: bool,
    /// Lines that are passed over so far, each with the row that it may be.
    doubtful: Vec<(&'a mut String, String)>,
}

impl Run<'_> {
    fn settle(mut self) {
        let Some(size) = self.size else { return };
        // Among rows that write 0 for an empty cell, a line of dashes is a frame.
        let may_be_row = |row: &str| self.has_marks || is_date(row);
        self.doubtful
            .retain(|(_, row)| size_of(row) == Some(size) && may_be_row(row));
        let is_whole = |rows: usize| rows.is_multiple_of(size);
        if !is_whole(self.rows) && is_whole(self.rows + self.doubtful.len()) {
            for (line, row) in self.doubtful {
                *line = row;
            }
        }
    }
}

/// Such as `12/31/2026`, `2026-12-31` or `1.12.2026 Daily Sudoku`.
fn is_date(text: &str) -> bool {
    let text = match text.trim().split_once(' ') {
        Some((first, rest)) if rows::has_letters(rest) && !rows::resembles_puzzle(rest) => first,
        _ => text.trim(),
    };
    let number = |part: &str| part.parse::<u16>().ok();
    let is_year = |part: &str| matches!(number(part), Some(1900..2100));
    let is_day = |part: &str| part.len() <= 2 && matches!(number(part), Some(1..=31));
    let parts: Vec<&str> = text.split(['.', '/', '-']).collect();
    matches!(parts[..], [first, second, third]
        if is_day(second) && ((is_day(first) && is_year(third)) || (is_year(first) && is_day(third))))
}
