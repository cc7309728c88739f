//! Reads rows as people type them, and gathers them into grids.

use std::mem;

use exercise_support::{BadInput, Line};

use crate::Grid;

const SIZES: [usize; 4] = [4, 9, 16, 25];
/// The cells of a 9×9 puzzle that is written on one line.
const ONE_LINE: usize = 81;

/// Whether a line is blank, a comment or part of a frame.
pub fn is_passed_over(text: &str) -> bool {
    text.trim_start().starts_with('#') || text.chars().all(is_frame) || is_underline(text)
}

/// A line of `_` that is no empty row.
fn is_underline(text: &str) -> bool {
    let is_row = || Row::read(text).is_ok_and(|row| row.is_whole() && row.digits(9).is_ok());
    text.chars().all(|c| c == '_' || is_frame(c)) && !is_row()
}

pub fn is_frame(c: char) -> bool {
    is_separator(c) || "-+=*:~`–—".contains(c)
}

fn is_separator(c: char) -> bool {
    let draws_boxes = ('\u{2500}'..='\u{257f}').contains(&c);
    c.is_whitespace() || ",;|\"'[]{}".contains(c) || draws_boxes
}

fn is_cell(c: char) -> bool {
    c.is_ascii_digit() || ".Xx_".contains(c)
}

/// The cells on one line, as they were typed.
pub struct Row<'a> {
    pub cells: Vec<&'a str>,
    /// Whether each character is a cell, as in `53..7....` or `53. .7. ...`.
    is_packed: bool,
}

impl<'a> Row<'a> {
    /// Reads a line that has nothing but cells, or else a whole row or puzzle and a remark.
    pub fn read(text: &'a str) -> Result<Self, String> {
        let first_word = text.split_whitespace().next().unwrap_or_default();
        if first_word.len() == ONE_LINE && first_word.chars().all(is_cell) {
            // Here a remark may be a number: collections put a rating behind each puzzle.
            let rest = &text.trim_start()[ONE_LINE..];
            if !resembles_puzzle(rest) {
                return Ok(Self::split(first_word));
            }
        }
        let is_other = |&(_, c): &(usize, char)| !is_cell(c) && !is_separator(c);
        let Some((at, other)) = text.char_indices().find(is_other) else {
            return Ok(Self::split(text));
        };
        let (before, rest) = text.split_at(at);
        let is_remark = has_letters(rest) || rest.starts_with('#') || rest.starts_with("//");
        // The remark's first word may begin as cells do: "2nd", "xmas".
        let cuts = [before.trim_end_matches(is_cell), before];
        // In "20261231_daily", the `_` joins two words.
        let is_joined = before.ends_with('_') && other.is_alphabetic();
        let cuts = &cuts[..if is_joined { 1 } else { 2 }];
        let whole = cuts.iter().copied().map(Self::split).find(Self::is_whole);
        match whole {
            Some(row) if is_remark && !resembles_puzzle(rest) => Ok(row),
            // If the puzzle lacks a cell, the error must say so and not blame the remark.
            None if resembles_puzzle(before) && before.ends_with(is_separator) => {
                Ok(Self::split(before))
            }
            _ => Err(format!(
                "{other:?} (character {}) is not a cell: \
                 write a number, or 0, . or X for an empty cell",
                before.chars().count() + 1
            )),
        }
    }

    fn split(text: &'a str) -> Self {
        let words: Vec<&str> = text.split(is_separator).filter(|w| !w.is_empty()).collect();
        let length: usize = words.iter().map(|word| word.len()).sum();
        // `10 0 0 0` has a number too large for its grid; it is not five cells.
        let is_packed = match words.len() {
            count @ 0..=3 => length >= 2 * count,
            4 => length == 9,
            _ => length == ONE_LINE && words.iter().all(|word| word.len() == words[0].len()),
        };
        let cells = if is_packed {
            text.matches(is_cell).collect()
        } else {
            words
        };
        Self { cells, is_packed }
    }

    /// Whether this is a whole 9×9 puzzle.
    pub fn is_puzzle(&self) -> bool {
        self.is_packed && self.cells.len() == ONE_LINE
    }

    /// The grid of a row that [is a puzzle](Self::is_puzzle).
    pub fn puzzle(&self) -> Result<Grid, String> {
        Ok(self.digits(9)?.chunks(9).map(<[u8]>::to_vec).collect())
    }

    pub fn is_whole(&self) -> bool {
        self.is_puzzle() || self.size().is_ok()
    }

    /// The size of the grid that starts with this row.
    pub fn size(&self) -> Result<usize, String> {
        let size = self.cells.len();
        let problem = match size {
            26.. if self.is_packed => {
                "a grid has 25 columns at most, and a puzzle on one line, \
                 in a file with no MATRIX line, has 81 cells"
            }
            26.. => "the largest grid is 25×25",
            10.. if self.is_packed => "a row of more than 9 needs spaces between its numbers",
            _ if !SIZES.contains(&size) => {
                "a grid has 4, 9, 16 or 25 columns; write 0 or . for each empty cell"
            }
            _ => return Ok(size),
        };
        Err(format!("this row has {}, but {problem}", cells(size)))
    }

    pub fn digits(&self, size: usize) -> Result<Vec<u8>, String> {
        self.cells.iter().map(|cell| digit(cell, size)).collect()
    }
}

/// Whether `text` has letters that cannot be cells.
pub fn has_letters(text: &str) -> bool {
    text.chars().any(|c| c.is_alphabetic() && !is_cell(c))
}

/// Whether `text` has so many cells that to take it for a title or a remark would lose a puzzle.
pub fn resembles_puzzle(text: &str) -> bool {
    text.matches(is_cell).count() >= 72 && text.contains(|c| matches!(c, '1'..='9'))
}

/// Whether `text` is meant for a row, even if it is mistyped, and is no title or command.
pub fn resembles_row(text: &str) -> bool {
    let written = || text.chars().filter(|&c| !is_frame(c));
    let cells = text.matches(is_cell).count();
    match Row::read(text) {
        // Four cells and a remark are more likely a title, such as "2024 finals".
        Ok(row) => row.cells.len() > 4 || !has_letters(text),
        Err(_) if text.contains('=') || 2 * cells <= written().count() => false,
        // "I075" is a title, and "O70000163" a row.
        Err(_) => cells >= 8 || written().next().is_some_and(is_cell),
    }
}

/// The value of a cell in a grid of `size` rows.
pub fn digit(cell: &str, size: usize) -> Result<u8, String> {
    match cell.parse::<u8>() {
        Ok(digit) if usize::from(digit) <= size => Ok(digit),
        _ if matches!(cell, "." | "X" | "x" | "_") => Ok(0),
        _ if cell.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(format!("{cell} is too large for a {size}×{size} grid"))
        }
        _ => Err(format!("{cell:?} is not one number or one empty cell")),
    }
}

pub fn cells(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}

/// The rows read so far of one grid.
#[derive(Default)]
pub struct PartialGrid {
    rows: Grid,
    first_line: usize,
}

impl PartialGrid {
    /// Adds the `row` on `line`. If that was the last, returns the grid and starts afresh.
    pub fn push(&mut self, row: &Row, line: &Line) -> Result<Option<Grid>, BadInput> {
        let blame = |cause| line.error(cause);
        if self.rows.is_empty() {
            self.first_line = line.number;
        }
        let size = match self.rows.first() {
            Some(first) if first.len() != row.cells.len() => {
                return Err(blame(format!(
                    "this row has {}, but the grid's first row, on line {}, has {}",
                    cells(row.cells.len()),
                    self.first_line,
                    first.len()
                )));
            }
            _ => row.size().map_err(blame)?,
        };
        self.rows.push(row.digits(size).map_err(blame)?);
        Ok((self.rows.len() == size).then(|| mem::take(&mut self.rows)))
    }

    /// The error to give if no more rows come. There is none between grids.
    pub fn shortfall(&self) -> Option<BadInput> {
        let (found, size) = (self.rows.len(), self.rows.first()?.len());
        let line = self.first_line;
        let cause =
            format!("the grid that starts on line {line} has only {found} of its {size} rows");
        Some(BadInput::new(line, cause))
    }
}
