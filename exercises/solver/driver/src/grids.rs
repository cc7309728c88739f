//! The named grids, and what `MAT` commands make of them.

use std::collections::BTreeMap;

use crate::command::Mat;
use crate::{Grid, rows};

/// The name of the latest full or partial solution.
pub const RESULT: &str = "SUDOKU.M";

#[derive(Default)]
pub struct Grids {
    pub by_name: BTreeMap<String, Grid>,
    puzzles: usize,
}

impl Grids {
    /// The name for the next grid that comes without one.
    pub fn new_name(&mut self) -> String {
        self.puzzles += 1;
        format!("PUZZLE{}", self.puzzles)
    }

    pub fn find(&self, name: &str) -> Result<&Grid, String> {
        const LISTED: usize = 12;
        self.by_name.get(name).ok_or_else(|| {
            let names: Vec<&str> = self.by_name.keys().map(String::as_str).collect();
            let known = match names.len() {
                0 => "no grid is defined yet".to_owned(),
                1..=LISTED => format!("the grids so far are {}", names.join(", ")),
                count => format!("the {count} grids include {}", names[..LISTED].join(", ")),
            };
            format!("unknown name {name:?}; {known}")
        })
    }

    /// The name and the grid that `command` would store.
    pub fn evaluate(&self, command: &Mat) -> Result<(String, Grid), String> {
        match command {
            Mat::Save(name) => Ok((name.clone(), self.find(name)?.clone())),
            Mat::Copy { to, from } => Ok((to.clone(), self.find(from)?.clone())),
            Mat::Set {
                name,
                row,
                column,
                digit,
            } => {
                let mut grid = self.find(name)?.clone();
                set(&mut grid, *row, *column, *digit)?;
                Ok((name.clone(), grid))
            }
        }
    }
}

/// `row` and `column` count from 1.
fn set(grid: &mut Grid, row: usize, column: usize, digit: usize) -> Result<(), String> {
    let size = grid.len();
    if !(1..=size).contains(&row) || !(1..=size).contains(&column) {
        return Err(format!(
            "the cell ({row},{column}) is outside the grid: rows and columns go from 1 to {size}"
        ));
    }
    grid[row - 1][column - 1] = rows::digit(&digit.to_string(), size)?;
    Ok(())
}
