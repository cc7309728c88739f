//! Carries out one `SUDOKU` command, and explains it to a person.

use super::draw::{Marks, Screen};
use crate::grids::RESULT;
use crate::report::{self, position};
use crate::{Cell, Grid, Options, Outcome, Print, Reason, Solver};

struct Step {
    cell: Cell,
    digit: u8,
    reason: Reason,
}

impl Step {
    fn line(&self, size: usize) -> String {
        let Self { cell, digit, .. } = *self;
        let (row, column) = (cell.0 + 1, cell.1 + 1);
        let why = match self.reason {
            Reason::OnlyCandidate => "no other digit fits there".to_owned(),
            Reason::UniqueIn("row") => format!("the only place for {digit} in row {row}"),
            Reason::UniqueIn("column") => format!("the only place for {digit} in column {column}"),
            Reason::UniqueIn(unit) => format!("the only place for {digit} in its {unit}"),
            Reason::Guess { depth } => format!("a guess, at depth {depth}"),
        };
        let width = if size > 9 { 10 } else { 7 };
        format!("{:width$}  {why}", format!("{}={digit}", position(cell)))
    }

    fn is_guess(&self) -> bool {
        matches!(self.reason, Reason::Guess { .. })
    }
}

/// The drawing of a grid in which two digits clash.
pub fn clash(grid: &Grid, solver: &Solver, screen: Screen, name: &str) -> Option<String> {
    let (first, second, digit) = (solver.find_clash)(grid)?;
    let (one, other) = (position(first), position(second));
    let notes = [
        format!("{name} has a clash: {one} and {other} both hold {digit}."),
        format!("To empty a cell, type {other}=0."),
    ];
    Some(screen.grid(grid, Marks::Clash([first, second]), &[], &notes))
}

/// Solves `puzzle`, which has no clash, and returns the full or partial solution.
pub fn sudoku(
    puzzle: &Grid,
    options: Options,
    solver: &Solver,
    screen: Screen,
    print: Print,
) -> Option<Grid> {
    let size = puzzle.len();
    // Only the steps that still stand are kept, since all of them may run to millions.
    let mut steps: Vec<Step> = Vec::new();
    let (mut taken, mut guesses) = (0, 0);
    let (outcome, grid) =
        report::solve(puzzle, options, solver, &mut |cell, digit, reason, now| {
            let step = Step {
                cell,
                digit,
                reason,
            };
            taken += 1;
            if step.is_guess() {
                guesses += 1;
                let standing = steps.len();
                steps.retain(|old| old.cell != cell && now[old.cell.0][old.cell.1] != 0);
                if options.trace && steps.len() < standing {
                    let undone = count(standing - steps.len(), "step", "steps");
                    print(&format!("A dead end: going back {undone}.\n"));
                }
            }
            if options.trace {
                print(&(step.line(size) + "\n"));
            }
            steps.push(step);
        });

    let mut notes = Vec::new();
    match outcome {
        Outcome::Impossible => {
            print("Mission Impossible! This grid has no solution, so some digit in it is wrong.\n");
            return None;
        }
        Outcome::Solved if guesses == 0 => notes.push("Solution, with no guess.".to_owned()),
        Outcome::Solved => {
            let guesses = count(guesses, "guess", "guesses");
            notes.push(format!("Solution, after {guesses}."));
        }
        Outcome::Partial => {
            notes.push(format!("Partial Solution: {}.", empty_cells(&grid)));
            if steps.iter().any(Step::is_guess) {
                notes.push("It rests on a guess that may be wrong; UNDO takes it back.".to_owned());
            } else if options.max_steps != Some(taken) {
                notes.extend(where_to_guess(&grid, solver));
            }
        }
    }
    if !steps.is_empty() {
        notes.push(format!("* is new. This grid is {RESULT}."));
    }
    let new: Vec<Cell> = steps.iter().map(|step| step.cell).collect();
    let unsaid = steps.iter().filter(|_| !options.trace);
    let lines: Vec<String> = unsaid.map(|step| step.line(size)).collect();
    print(&screen.grid(&grid, Marks::New(&new), &lines, &notes));
    if options.trace && outcome == Outcome::Partial {
        print(&screen.candidates(&grid, solver.candidates));
    }
    Some(grid)
}

fn where_to_guess(grid: &Grid, solver: &Solver) -> Option<String> {
    let cells = (0..grid.len()).flat_map(|i| (0..grid.len()).map(move |j| (i, j)));
    let empty = cells.filter(|&(i, j)| grid[i][j] == 0);
    let choices = empty.map(|cell| (position(cell), (solver.candidates)(grid, cell)));
    let (cell, digits) = choices.min_by_key(|(_, digits)| digits.len())?;
    let digits: Vec<String> = digits.iter().map(u8::to_string).collect();
    Some(format!(
        "The next step is a guess: {cell} is {}. Try {cell}={}, or let SOLVE guess.",
        digits.join(" or "),
        digits.last()?
    ))
}

pub fn empty_cells(grid: &Grid) -> String {
    let empty = grid.iter().flatten().filter(|&&digit| digit == 0);
    count(empty.count(), "empty cell", "empty cells")
}

pub fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
