//! Draws grids and candidates for a person, with the words beside them where there is room.

use crate::{Cell, Grid};

/// The candidates never take more columns than this.
const NARROW: usize = 80;
/// The columns that words need, to stand beside a grid.
const NOTES: usize = 42;

#[derive(Debug, Clone, Copy)]
pub struct Screen {
    pub lines: usize,
    pub columns: usize,
    pub has_colour: bool,
}

impl Default for Screen {
    fn default() -> Self {
        Self {
            lines: 24,
            columns: NARROW,
            has_colour: false,
        }
    }
}

/// Cells to point out. Each kind has a sign, so that colour is never needed.
#[derive(Clone, Copy)]
pub enum Marks<'a> {
    None,
    New(&'a [Cell]),
    Clash([Cell; 2]),
}

/// The texts of each row's cells, as wide as their columns. A row may take several lines.
type Table = Vec<Vec<Vec<String>>>;

impl Screen {
    /// The framed grid with its `steps`, a line each, and `notes`.
    pub fn grid(self, grid: &Grid, marks: Marks, steps: &[String], notes: &[String]) -> String {
        let width = if grid.len() == 16 { 4 } else { 3 };
        let row = |i: usize| {
            let cell = |j: usize| self.cell(grid[i][j], (i, j), marks, width - 1);
            vec![(0..grid.len()).map(cell).collect()]
        };
        let table = (0..grid.len()).map(row).collect();
        let (picture, used) = self.frame(&table, &vec![width; grid.len()]);

        let room = self.columns.saturating_sub(used + 2);
        if room < NOTES || picture.len() < notes.len() * 2 {
            let notes = notes.iter().flat_map(|note| wrap(note, self.columns));
            return text(steps.iter().cloned().chain(picture).chain(notes));
        }
        let mut beside: Vec<String> = notes.iter().flat_map(|note| wrap(note, room)).collect();
        let mut above = steps.to_vec();
        if steps.len() + beside.len() <= picture.len() {
            beside.splice(..0, above.drain(..));
        }
        let mut beside = beside.into_iter();
        for line in picture {
            above.push(format!("{line}  {}", beside.next().unwrap_or_default()));
        }
        text(above.into_iter().chain(beside))
    }

    fn cell(self, digit: u8, cell: Cell, marks: Marks, width: usize) -> String {
        match marks {
            _ if digit == 0 => format!("{:>width$} ", '.'),
            Marks::New(cells) if cells.contains(&cell) => {
                self.paint("1;32", &format!("{digit:width$}*"))
            }
            Marks::Clash(cells) if cells.contains(&cell) => {
                self.paint("1;31", &format!("{digit:width$}!"))
            }
            _ => format!("{digit:width$} "),
        }
    }

    fn paint(self, style: &str, text: &str) -> String {
        if self.has_colour {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }

    /// What each empty cell may hold. A filled cell is in square brackets.
    pub fn candidates(self, grid: &Grid, candidates: fn(&Grid, Cell) -> Vec<u8>) -> String {
        let size = grid.len();
        let digits = |cell: Cell| {
            let mut digits = candidates(grid, cell);
            digits.sort_unstable();
            digits.iter().map(u8::to_string).collect::<Vec<_>>()
        };
        if size > 9 {
            return list(grid, &digits);
        }
        let cell = |i: usize, j: usize| match grid[i][j] {
            0 => Some(digits((i, j)).concat()).filter(|text| !text.is_empty()),
            digit => Some(format!("[{digit}]")),
        };
        let row = |i| (0..size).map(move |j| cell(i, j).unwrap_or("none".to_owned()));
        let cells: Vec<Vec<String>> = (0..size).map(|i| row(i).collect()).collect();

        // Each column is as wide as its longest cell. If that is too wide, the longest are folded.
        let longest = |j: usize| cells.iter().map(|row| row[j].len()).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..size).map(|j| longest(j) + 1).collect();
        while frame_width(&widths) > NARROW {
            if let Some(widest) = widths.iter_mut().max() {
                *widest -= 1;
            }
        }
        let table = cells.iter().map(|row| self.fold(row, &widths)).collect();
        text(self.frame(&table, &widths).0.into_iter())
    }

    /// The lines that one row of candidates takes.
    fn fold(self, row: &[String], widths: &[usize]) -> Vec<Vec<String>> {
        let cells = || row.iter().zip(widths.iter().map(|width| width - 1));
        let lines = cells()
            .map(|(text, width)| text.len().div_ceil(width))
            .max();
        let part = |line: usize, text: &str, width: usize| {
            let part: String = text.chars().skip(line * width).take(width).collect();
            let part = format!("{part:>width$} ");
            if text.starts_with('[') {
                self.paint("2", &part)
            } else {
                part
            }
        };
        let line = |k| cells().map(|(text, width)| part(k, text, width)).collect();
        (0..lines.unwrap_or(1)).map(line).collect()
    }

    /// Lines around the blocks, with the rows and columns numbered; and the width of it all.
    fn frame(self, table: &Table, widths: &[usize]) -> (Vec<String>, usize) {
        let size = table.len();
        let block = size.isqrt();
        // A short screen does without the top and the bottom, and 25 columns without the sides.
        let has_ends = table.iter().map(Vec::len).sum::<usize>() + block + 2 <= self.lines;
        let has_sides = frame_width(widths) <= self.columns.max(NARROW);
        let digits = size.to_string().len();
        let line = |label: &str, [left, inner, right]: [&str; 3], cells: &[String]| {
            let blocks: Vec<String> = cells.chunks(block).map(<[String]>::concat).collect();
            let blocks = blocks.join(inner);
            if has_sides {
                format!("{label:>digits$} {left}{blocks}{right}")
            } else {
                blocks
            }
        };
        let rule = |joints, is_numbered: bool| {
            let cell = |(number, width): (usize, &usize)| match width - 1 {
                width if is_numbered => format!("{number:─>width$}─"),
                width => "─".repeat(width + 1),
            };
            line("", joints, &(1..).zip(widths).map(cell).collect::<Vec<_>>())
        };

        let mut lines = Vec::new();
        lines.extend(has_ends.then(|| rule(["┌", "┬", "┐"], true)));
        for (i, row) in table.iter().enumerate() {
            if i > 0 && i % block == 0 {
                lines.push(rule(["├", "┼", "┤"], !has_ends));
            }
            let mut label = (i + 1).to_string();
            for cells in row {
                lines.push(line(&label, ["│"; 3], cells));
                label.clear();
            }
        }
        lines.extend(has_ends.then(|| rule(["└", "┴", "┘"], false)));
        (lines, frame_width(widths))
    }
}

/// The width of a whole frame around columns of these widths.
fn frame_width(widths: &[usize]) -> usize {
    let label = widths.len().to_string().len() + 1;
    label + widths.iter().sum::<usize>() + widths.len().isqrt() + 1
}

/// The candidates of a grid that is too large for a table, with a new line for each row.
fn list(grid: &Grid, digits: &dyn Fn(Cell) -> Vec<String>) -> String {
    let mut lines = Vec::new();
    for (i, row) in grid.iter().enumerate() {
        let empty = (0..row.len()).filter(|&j| row[j] == 0);
        let entry = |j| format!("({},{})={{{}}}", i + 1, j + 1, digits((i, j)).join(","));
        lines.extend(wrap(
            &empty.map(entry).collect::<Vec<_>>().join(" "),
            NARROW,
        ));
    }
    if lines.is_empty() {
        lines.push("No cell is empty.".to_owned());
    }
    text(lines.into_iter())
}

/// Breaks `text` into lines between its words.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

pub fn text(lines: impl Iterator<Item = String>) -> String {
    lines
        .map(|line| line.trim_end().to_owned() + "\n")
        .collect()
}
