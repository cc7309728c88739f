//! As plain a solution as can be: candidates are worked out afresh whenever they are
//! needed, and each guess copies the grid. The limits are set so that this earns full marks.

fn block_width(grid: &Grid) -> usize {
    grid.len().isqrt()
}

fn units(grid: &Grid) -> Vec<(Reason, Vec<Cell>)> {
    let (size, width) = (grid.len(), block_width(grid));
    let mut units = Vec::new();
    for row in 0..size {
        units.push((Reason::UniqueInRow, (0..size).map(|k| (row, k)).collect()));
    }
    for column in 0..size {
        let cells = (0..size).map(|k| (k, column)).collect();
        units.push((Reason::UniqueInColumn, cells));
    }
    for top in (0..size).step_by(width) {
        for left in (0..size).step_by(width) {
            let cells = (0..size).map(|k| (top + k / width, left + k % width));
            units.push((Reason::UniqueInBlock, cells.collect()));
        }
    }
    units
}

fn empty_cells(grid: &Grid) -> Vec<Cell> {
    let mut cells = Vec::new();
    for row in 0..grid.len() {
        for column in 0..grid.len() {
            if grid[row][column] == 0 {
                cells.push((row, column));
            }
        }
    }
    cells
}

pub fn find_clash(grid: &Grid) -> Option<Clash> {
    for (_, unit) in units(grid) {
        for digit in 1..=grid.len() as u8 {
            let mut cells = unit.clone();
            cells.retain(|&(row, column)| grid[row][column] == digit);
            if cells.len() > 1 {
                let (first, second) = (cells[0], cells[1]);
                return Some(Clash {
                    first,
                    second,
                    digit,
                });
            }
        }
    }
    None
}

pub fn candidates(grid: &Grid, cell: Cell) -> Vec<u8> {
    let (row, column) = cell;
    let width = block_width(grid);
    let (top, left) = (row - row % width, column - column % width);
    let mut taken = Vec::new();
    for k in 0..grid.len() {
        taken.push(grid[row][k]);
        taken.push(grid[k][column]);
        taken.push(grid[top + k / width][left + k % width]);
    }
    (1..=grid.len() as u8)
        .filter(|digit| !taken.contains(digit))
        .collect()
}

fn ending(grid: &Grid) -> Option<Outcome> {
    let empty = empty_cells(grid);
    if empty.is_empty() {
        return Some(Outcome::Solved);
    }
    if empty.iter().any(|&cell| candidates(grid, cell).is_empty()) {
        return Some(Outcome::Impossible);
    }
    None
}

fn naked_single(grid: &Grid) -> Option<Step> {
    for cell in empty_cells(grid) {
        if let [digit] = candidates(grid, cell)[..] {
            let reason = Reason::OnlyCandidate;
            return Some(Step {
                cell,
                digit,
                reason,
            });
        }
    }
    None
}

fn hidden_single(grid: &Grid) -> Option<Step> {
    for (reason, unit) in units(grid) {
        for digit in 1..=grid.len() as u8 {
            let mut places = unit.clone();
            places.retain(|&(row, column)| grid[row][column] == 0);
            places.retain(|&cell| candidates(grid, cell).contains(&digit));
            if let [cell] = places[..] {
                return Some(Step {
                    cell,
                    digit,
                    reason,
                });
            }
        }
    }
    None
}

struct Run<'a> {
    limits: Limits,
    steps: usize,
    on_step: &'a mut dyn FnMut(Step, &Grid),
}

fn place(grid: &mut Grid, step: Step, run: &mut Run) {
    grid[step.cell.0][step.cell.1] = step.digit;
    run.steps += 1;
    (run.on_step)(step, grid);
}

fn guess(grid: &mut Grid, depth: usize, run: &mut Run) -> Outcome {
    let mut cells = empty_cells(grid);
    cells.sort_by_key(|&cell| candidates(grid, cell).len());
    let cell = cells[0];
    for digit in candidates(grid, cell).into_iter().rev() {
        let before = grid.clone();
        let reason = Reason::Guess { depth };
        let step = Step {
            cell,
            digit,
            reason,
        };
        place(grid, step, run);
        let outcome = search(grid, depth, run);
        if outcome != Outcome::Impossible {
            return outcome;
        }
        *grid = before;
    }
    Outcome::Impossible
}

fn must_stop(grid: &Grid, run: &Run) -> bool {
    run.limits.max_steps == Some(run.steps) && !empty_cells(grid).is_empty()
}

fn search(grid: &mut Grid, depth: usize, run: &mut Run) -> Outcome {
    loop {
        if run.limits.max_steps.is_some() && must_stop(grid, run) {
            return Outcome::Partial;
        }
        if let Some(outcome) = ending(grid) {
            return outcome;
        }
        match naked_single(grid).or_else(|| hidden_single(grid)) {
            Some(step) => place(grid, step, run),
            None if run.limits.may_guess => return guess(grid, depth + 1, run),
            None => return Outcome::Partial,
        }
    }
}

pub fn solve(grid: &mut Grid, limits: Limits, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {
    let mut run = Run {
        limits,
        steps: 0,
        on_step,
    };
    search(grid, 0, &mut run)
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
