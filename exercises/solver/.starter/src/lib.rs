//! A Sudoku solver. README.md leads you through it; replace each `todo!()` in turn, from the top.
//!
//! The driver relies on what is `pub`. The private functions are a suggestion: change them freely.

/// Rung 0. The smallest digit that stands twice among these `cells`, and its first two places.
fn clash_among(grid: &Grid, cells: &[Cell]) -> Option<Clash> {
    let (size, count) = (grid.len(), cells.len());
    todo!("look for each digit from 1 to {size} among {count} cells in `clash_among`")
}

/// Rung 1. The cells of a row, a column or a block, in reading order.
fn cells_of(unit: Unit, size: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    for k in 0..size {
        cells.push(match unit {
            Unit::Row(row) => (row, k),
            Unit::Column(column) => todo!("give cell {k} of column {column} in `cells_of`"),
            Unit::Block(block) => todo!("give cell {k} of block {block} in `cells_of`"),
        });
    }
    cells
}

/// Rung 2. The digits that the row, the column and the block of the empty `cell` all lack.
pub fn candidates(grid: &Grid, cell: Cell) -> Vec<u8> {
    let size = grid.len();
    todo!("list which of 1 to {size} fit at {cell:?} in `candidates`")
}

/// Rung 3, rule 1. `Solved` for a full grid, `Impossible` at a dead end, and otherwise `None`.
fn ending(grid: &Grid) -> Option<Outcome> {
    let size = grid.len();
    todo!("tell whether the {size}×{size} grid is full or at a dead end in `ending`")
}

/// Rung 3, rule 2. The first cell that has just one candidate.
fn naked_single(grid: &Grid) -> Option<Step> {
    let size = grid.len();
    todo!("search the {size} rows for a cell with one candidate in `naked_single`")
}

/// Rung 4, rule 3. The first digit that has just one place in a row, a column or a block.
fn hidden_single(grid: &Grid) -> Option<Step> {
    let count = 3 * grid.len();
    todo!("search the {count} units for a digit with one place in `hidden_single`")
}

/// Rung 5, rule 4. Tries the candidates of one cell, and goes on from each with `search`.
fn guess(grid: &mut Grid, depth: usize, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    let _ = (&grid, &on_step); // Only keeps warnings away until you use them.
    todo!("make a guess at depth {depth} in `guess`")
}

/// Follows the rules from a position that rests on `depth` guesses.
fn search(grid: &mut Grid, depth: usize, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    loop {
        if let Some(outcome) = ending(grid) {
            return outcome;
        }
        let Some(step) = naked_single(grid).or_else(|| hidden_single(grid)) else {
            return guess(grid, depth + 1, on_step);
        };
        let (row, column) = step.cell;
        grid[row][column] = step.digit;
        on_step(step, grid);
    }
}

/// Fills in `grid`, which has no clash, and calls `on_step` right after placing each digit.
pub fn solve(grid: &mut Grid, limits: Limits, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    if !limits.may_guess || limits.max_steps.is_some() {
        // Rung 6.
        todo!("stop early in `solve`, as {limits:?} asks");
    }
    search(grid, 0, on_step)
}

// All below is ready. Leave the public types' fields and variants as they are.

/// The first clash among the digits of `grid`, if there is one.
pub fn find_clash(grid: &Grid) -> Option<Clash> {
    let size = grid.len();
    for unit in units(size) {
        if let Some(clash) = clash_among(grid, &cells_of(unit, size)) {
            return Some(clash);
        }
    }
    None
}

/// All rows, then all columns, then all blocks.
fn units(size: usize) -> Vec<Unit> {
    let mut units = Vec::new();
    units.extend((0..size).map(Unit::Row));
    units.extend((0..size).map(Unit::Column));
    units.extend((0..size).map(Unit::Block));
    units
}

/// A row, a column or a block, with its number from 0. Blocks are numbered in reading order.
#[derive(Debug, Clone, Copy)]
enum Unit {
    Row(usize),
    Column(usize),
    Block(usize),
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
