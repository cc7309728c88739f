//! A Sudoku solver that takes the steps of Survo's SUDOKU command.
//!
//! This file has the interface, clashes and candidates. `position` has the rules that choose the
//! next step, and `search` takes those steps and goes back from dead ends.

mod digits;
mod layout;
mod position;
mod search;
mod units;

use digits::Digits;
use search::Search;

/// The first clash among the digits of `grid`, if there is one.
pub fn find_clash(grid: &Grid) -> Option<Clash> {
    let units = units::all(grid.len());
    units.iter().find_map(|unit| clash_in(grid, unit))
}

/// The first two cells of the smallest digit that `unit` repeats.
fn clash_in(grid: &Grid, unit: &[Cell]) -> Option<Clash> {
    Digits::up_to(grid.len()).iter().find_map(|digit| {
        let mut cells = unit.iter().filter(|&&(i, j)| grid[i][j] == digit);
        let (&first, &second) = (cells.next()?, cells.next()?);
        Some(Clash {
            first,
            second,
            digit,
        })
    })
}

/// The digits that the row, the column and the block of the empty `cell` all lack.
pub fn candidates(grid: &Grid, cell: Cell) -> Vec<u8> {
    candidate_set(grid, cell).iter().collect()
}

fn candidate_set(grid: &Grid, cell: Cell) -> Digits {
    let mut lacking = Digits::up_to(grid.len());
    for (i, j) in units::around(cell, grid.len()) {
        lacking.remove(grid[i][j]);
    }
    lacking
}

/// Fills in `grid`, which has no clash, and calls `on_step` right after placing each digit.
pub fn solve(grid: &mut Grid, limits: Limits, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    Search::run(grid, limits, on_step)
}

/// The rows of a 4×4, 9×9, 16×16 or 25×25 grid. 0 is an empty cell.
pub type Grid = Vec<Vec<u8>>;

/// A row and a column, both counted from 0. The driver adds 1 when it prints them.
pub type Cell = (usize, usize);

/// Two cells of one row, column or block that hold the same digit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Clash {
    pub first: Cell,
    pub second: Cell,
    pub digit: u8,
}

/// One digit put in one cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub cell: Cell,
    pub digit: u8,
    pub reason: Reason,
}

/// Why a step is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    OnlyCandidate,
    UniqueInRow,
    UniqueInColumn,
    UniqueInBlock,
    /// `depth` counts the guesses in force, this one included.
    Guess {
        depth: usize,
    },
}

/// When to stop before the grid is full.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// If false, stop where the first guess would be.
    pub may_guess: bool,
    /// Stop right after this many steps.
    pub max_steps: Option<usize>,
}

/// How solving ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Solved,
    /// Stopped by the limits.
    Partial,
    Impossible,
}
