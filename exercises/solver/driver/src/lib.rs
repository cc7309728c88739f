//! Reads commands or bare puzzles, and prints what a solver makes of them.
//! There is nothing to edit here.

mod bare;
mod command;
mod report;
mod rows;
mod script;

use std::process::ExitCode;

use exercise_support::{BadInput, Input};

/// 0 is an empty cell.
pub type Grid = Vec<Vec<u8>>;
/// A row and a column, counted from 0.
pub type Cell = (usize, usize);
/// Hears of each digit placed, with the grid as it then is.
pub type OnStep<'a> = &'a mut dyn FnMut(Cell, u8, Reason, &Grid);
/// Takes the output, some whole lines at a time.
pub type Print<'a> = &'a mut dyn FnMut(&str);

/// The student's functions.
#[derive(Clone, Copy)]
pub struct Solver {
    pub find_clash: fn(&Grid) -> Option<(Cell, Cell, u8)>,
    pub candidates: fn(&Grid, Cell) -> Vec<u8>,
    pub solve: fn(&mut Grid, Options, OnStep) -> Outcome,
}

/// What follows the `/` of a `SUDOKU` command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Options {
    pub may_guess: bool,
    pub max_steps: Option<usize>,
    pub trace: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            may_guess: true,
            max_steps: None,
            trace: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    OnlyCandidate,
    UniqueIn(&'static str),
    Guess { depth: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Solved,
    Partial,
    Impossible,
}

/// Runs `solver` on the program's input.
pub fn run(solver: &Solver) -> ExitCode {
    exercise_support::run(&mut |input| read(input, solver, &mut |text| print!("{text}")))
}

/// Runs `solver` on `input`, up to the first line that cannot be read.
pub fn read(mut input: Input, solver: &Solver, print: Print) -> Result<(), BadInput> {
    // Only its end shows that a file has no MATRIX line.
    let mut opening = Vec::new();
    while let Some(line) = input.next() {
        let is_script = matches!(&line, Ok(line) if command::keyword(&line.text) == "MATRIX");
        opening.push(line);
        if is_script {
            return script::run(&mut opening.into_iter().chain(input), solver, print);
        }
    }
    bare::run(opening, solver, print)
}
