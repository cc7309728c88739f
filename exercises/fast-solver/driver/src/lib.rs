//! Reads puzzles, hands them to `solve` and prints the answers. There is nothing to edit here.

mod batches;
mod options;
mod rules;
mod text;

use std::env;
use std::process::ExitCode;

use exercise_support::{BadInput, Line};

use options::{Options, Request, USAGE};
pub use rules::solves;
pub use text::{read_puzzle, write_grid};

/// The function that the student writes.
pub type Solve = fn(&[u8], usize) -> Vec<Vec<u8>>;

/// The whole program.
pub fn run(solve: Solve) -> ExitCode {
    let Options { first, jobs, file } = match options::read(env::args_os().skip(1)) {
        Ok(Request::Solve(options)) => options,
        Ok(Request::Help) => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        Err(cause) => return exercise_support::refuse(&format!("{cause}\n\n{USAGE}")),
    };
    exercise_support::run_on(file.as_deref(), &mut |input| {
        batches::answer_all(input, jobs, &|line, output| {
            answer(line, solve, first, output)
        })
    })
}

/// Adds the answer to `output`, if the line has a puzzle.
fn answer(line: &Line, solve: Solve, first: bool, output: &mut Vec<u8>) -> Result<(), BadInput> {
    let Some(puzzle) = read_puzzle(line)? else {
        return Ok(());
    };
    match solve(&puzzle, if first { 1 } else { 2 }).as_slice() {
        [] => output.extend(b"none"),
        [one, other, ..] if !first => output.extend(verdict_on_two(one, other, &puzzle).bytes()),
        [solution, ..] => write_grid(solution, output),
    }
    output.push(b'\n');
    Ok(())
}

/// These grids are not printed, so it falls to the driver to see that they earn the word.
fn verdict_on_two(one: &[u8], other: &[u8], puzzle: &[u8]) -> &'static str {
    if !solves(one, puzzle) || !solves(other, puzzle) {
        "invalid: `solve` returned a grid that does not solve this puzzle"
    } else if one == other {
        "invalid: `solve` returned the same solution twice"
    } else {
        "multiple"
    }
}
