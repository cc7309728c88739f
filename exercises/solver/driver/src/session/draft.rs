//! A grid that is being typed or pasted. A mistyped row costs only that row.

use crate::Grid;
use crate::rows::{self, Row};

pub struct Draft {
    /// From its `MATRIX` line.
    pub name: Option<String>,
    /// `None` keeps the place of a pasted row that could not be read.
    rows: Vec<Option<Vec<u8>>>,
}

impl Draft {
    pub fn new(name: Option<String>) -> Self {
        let rows = Vec::new();
        Self { name, rows }
    }

    /// The first good row gives the size.
    fn size(&self) -> Option<usize> {
        self.rows.iter().flatten().next().map(Vec::len)
    }

    /// Whether rows are still to come for the first time.
    pub fn is_short(&self) -> bool {
        self.size().is_none_or(|size| self.rows.len() < size)
    }

    /// Whether it has neither a name nor a good row.
    pub fn is_blank(&self) -> bool {
        self.name.is_none() && self.size().is_none()
    }

    /// The number of the row that the next line will be. Mistyped rows are asked for last.
    pub fn next_row(&self) -> usize {
        let missing = self.rows.iter().position(Option::is_none);
        1 + missing
            .filter(|_| !self.is_short())
            .unwrap_or(self.rows.len())
    }

    /// Takes the next row. If that completes the grid, returns it.
    pub fn push(&mut self, text: &str, is_pasted: bool) -> Result<Option<Grid>, String> {
        let number = self.next_row();
        let digits = match Row::read(text) {
            Ok(row) if row.is_puzzle() && self.size().is_none() => return row.puzzle().map(Some),
            row => row.and_then(|row| self.digits(&row)),
        };
        // The rest of a paste is on its way, and must not move up into this row's place.
        if digits.is_ok() || is_pasted {
            self.rows.resize(self.rows.len().max(number), None);
        }
        let digits = digits.map_err(|cause| format!("row {number}: {cause}"))?;
        self.rows[number - 1] = Some(digits);
        let grid: Option<Grid> = self.rows.iter().cloned().collect();
        Ok(grid.filter(|_| !self.is_short()))
    }

    fn digits(&self, row: &Row) -> Result<Vec<u8>, String> {
        let size = self.size().map_or_else(|| row.size(), Ok)?;
        if row.cells.len() != size {
            let found = rows::cells(row.cells.len());
            return Err(format!("it has {found}, but this grid's rows have {size}"));
        }
        if self.rows.len() >= size && self.size().is_none() {
            return Err(format!("a grid with rows of {size} has no such row"));
        }
        row.digits(size)
    }

    /// Takes back the last row.
    pub fn undo(&mut self) {
        self.rows.pop();
    }
}
