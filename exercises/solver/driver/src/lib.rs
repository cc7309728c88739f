//! Reads commands or bare puzzles, and prints what a solver makes of them.
//! There is nothing to edit here.
//!
//! What is graded goes from `file` through `batch` to `report`. `session` is for a person at a
//! terminal, and nothing in it is graded.

mod arguments;
mod bare;
mod batch;
mod command;
mod file;
mod grids;
mod pasted;
mod report;
mod rows;
mod script;
pub mod session;

use std::io::{self, IsTerminal};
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

/// The whole program.
pub fn run(solver: &Solver) -> ExitCode {
    let arguments = match arguments::read() {
        Ok(arguments) => arguments,
        Err(status) => return status,
    };
    let (file, defaults) = (arguments.file.as_deref(), &arguments.options);
    let at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
    if arguments.interactive || (file.is_none() && at_terminal) {
        return session::run(solver, &arguments);
    }
    exercise_support::run_on(file, &mut |input| {
        batch::run(input, solver, defaults, &mut |text| print!("{text}"))
    })
}

/// Runs `solver` on `input`, up to the first line that cannot be read.
pub fn read(input: Input, solver: &Solver, print: Print) -> Result<(), BadInput> {
    batch::run(input, solver, &[], print)
}
