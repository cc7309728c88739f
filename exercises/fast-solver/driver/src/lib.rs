//! Reads puzzles, hands them to `solve` and prints the answers. There is nothing to edit here.

mod batches;
mod options;
mod rules;
mod text;

use std::collections::BTreeSet;
use std::env;
use std::process::ExitCode;

use exercise_support::{BadInput, Line};

use options::{Options, Question, Request, USAGE};
pub use rules::solves;
pub use text::{read_puzzle, write_grid};

/// The function that the student writes.
pub type Solve = fn(&[u8], usize) -> Vec<Vec<u8>>;

/// The whole program.
pub fn run(solve: Solve) -> ExitCode {
    let Options {
        question,
        jobs,
        file,
    } = match options::read(env::args_os().skip(1)) {
        Ok(Request::Solve(options)) => options,
        Ok(Request::Help) => {
            println!("{USAGE}");
            return ExitCode::SUCCESS;
        }
        Err(cause) => return exercise_support::refuse(&format!("{cause}\n\n{USAGE}")),
    };
    exercise_support::run_on(file.as_deref(), &mut |input| {
        batches::answer_all(input, jobs, &|line, output| {
            answer(line, solve, question, output)
        })
    })
}

/// Adds the answer to `output`, if the line has a puzzle.
fn answer(
    line: &Line,
    solve: Solve,
    question: Question,
    output: &mut Vec<u8>,
) -> Result<(), BadInput> {
    let Some(puzzle) = read_puzzle(line)? else {
        return Ok(());
    };
    let limit = match question {
        Question::OnlySolution => 2,
        Question::AnySolution => 1,
        Question::CountUpTo(limit) => limit,
    };
    let grids = solve(&puzzle, limit);
    match (question, grids.as_slice()) {
        _ if grids.len() > limit => {
            output.extend(b"invalid: `solve` returned more than `limit` grids");
        }
        (Question::CountUpTo(_), _) => {
            let count = grids.len().to_string();
            output.extend(fault_in(&grids, &puzzle).unwrap_or(&count).bytes());
        }
        (_, []) => output.extend(b"none"),
        (_, [solution]) => write_grid(solution, output),
        _ => output.extend(fault_in(&grids, &puzzle).unwrap_or("multiple").bytes()),
    }
    output.push(b'\n');
    Ok(())
}

/// Grids that are only counted are not printed, so the driver itself must check them.
fn fault_in(grids: &[Vec<u8>], puzzle: &[u8]) -> Option<&'static str> {
    if !grids.iter().all(|grid| solves(grid, puzzle)) {
        Some("invalid: `solve` returned a grid that does not solve this puzzle")
    } else if BTreeSet::from_iter(grids).len() < grids.len() {
        Some("invalid: `solve` returned the same solution twice")
    } else {
        None
    }
}
