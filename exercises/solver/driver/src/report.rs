//! Carries out one `SUDOKU` command, and words its output.

use std::fmt::Write;
use std::time::Instant;

use crate::{Cell, Grid, OnStep, Options, Outcome, Print, Reason, Solver};

/// How a table writes the digits 1 to 25.
const SYMBOLS: &[u8] = b"123456789ABCDEFGHIJKLMNOP";

/// Prints all that follows the command's echo, and returns the full or partial solution.
pub fn sudoku(puzzle: &Grid, options: Options, solver: &Solver, print: Print) -> Option<Grid> {
    let start = Instant::now();
    if let Some((first, second, digit)) = (solver.find_clash)(puzzle) {
        let (first, second) = (position(first), position(second));
        print(&format!("Error: {first}={second}={digit}\n"));
        return None;
    }
    let (mut guesses, mut max_depth) = (0_u64, 0);
    let (outcome, grid) = solve(puzzle, options, solver, &mut |_, _, reason, _| {
        if let Reason::Guess { depth } = reason {
            guesses += 1;
            max_depth = max_depth.max(depth);
        }
    });
    let time = start.elapsed().as_secs_f64();

    let counters = match guesses {
        0 => String::new(),
        _ => format!("n[quess]={guesses} max_depth={max_depth} "),
    };
    let solution = format!("Solution: {counters}time={time:.3}\n{}", matrix(&grid));
    match outcome {
        Outcome::Solved => print(&solution),
        Outcome::Partial => print(&format!("Partial {solution}")),
        Outcome::Impossible => print("Mission Impossible!\n"),
    }
    if options.trace {
        // A trace follows the status line and may run to gigabytes: solving again beats storing it.
        print(&table(puzzle, solver));
        solve(puzzle, options, solver, &mut |cell, digit, reason, grid| {
            print(&step_line(cell, digit, reason));
            print(&table(grid, solver));
        });
    }
    (outcome != Outcome::Impossible).then_some(grid)
}

pub fn solve(puzzle: &Grid, options: Options, solver: &Solver, on_step: OnStep) -> (Outcome, Grid) {
    let mut grid = puzzle.clone();
    // `STEPS=0` is answered here, so that rungs 0 to 2 can be graded without `solve`.
    let outcome = match options.max_steps {
        Some(0) if grid.iter().any(|row| row.contains(&0)) => Outcome::Partial,
        Some(0) => Outcome::Solved,
        _ => (solver.solve)(&mut grid, options, on_step),
    };
    (outcome, grid)
}

pub fn position((row, column): Cell) -> String {
    format!("({},{})", row.saturating_add(1), column.saturating_add(1))
}

fn step_line(cell: Cell, digit: u8, reason: Reason) -> String {
    let cell = position(cell);
    match reason {
        Reason::OnlyCandidate => format!("{cell}={digit}\n"),
        Reason::UniqueIn(unit) => format!("{cell}={digit} (unique on this {unit})\n"),
        Reason::Guess { depth } => format!("guess {cell}={digit} depth={depth}\n"),
    }
}

fn matrix(grid: &Grid) -> String {
    let width = if grid.len() > 9 { 2 } else { 1 };
    let mut text = String::from("MATRIX SUDOKU.M ///\n");
    for row in grid {
        let numbers: Vec<String> = row.iter().map(|digit| format!("{digit:width$}")).collect();
        text += &numbers.join(" ");
        text.push('\n');
    }
    text
}

/// What each cell holds or may hold.
fn table(grid: &Grid, solver: &Solver) -> String {
    let size = grid.len();
    let ends_block = |line: usize| (line + 1).is_multiple_of(size.isqrt());
    let mut text = String::new();
    for (i, row) in grid.iter().enumerate() {
        for (j, &digit) in row.iter().enumerate() {
            match digit {
                0 => write_cell(&mut text, &(solver.candidates)(grid, (i, j)), size),
                _ => write_cell(&mut text, &[digit], size),
            }
            text.push(if ends_block(j) { '|' } else { ':' });
        }
        text.push('\n');
        if ends_block(i) {
            text += &"-".repeat(size * (size + 1));
            text.push('\n');
        }
    }
    text
}

fn write_cell(text: &mut String, digits: &[u8], size: usize) {
    for (digit, &symbol) in (1..).zip(SYMBOLS).take(size) {
        let is_listed = digits.contains(&digit);
        text.push(if is_listed { char::from(symbol) } else { ' ' });
    }
    // A table cannot show a digit twice or out of range, so a wrong list would otherwise pass.
    for (k, &digit) in digits.iter().enumerate() {
        if digit == 0 || usize::from(digit) > size {
            let _ = write!(text, "<{digit} is out of range>");
        } else if digits[..k].contains(&digit) {
            let _ = write!(text, "<{digit} is listed twice>");
        }
    }
}
