// The driver: it reads the input and calls your code. The grader uses the course's copy.

use std::process::ExitCode;

use solver::{Clash, Limits, Outcome, Reason, Step};
use solver_driver::{self as driver, Cell, Grid};

// These compile only while your signatures are the assignment's.
type OnStep<'a> = &'a mut dyn FnMut(Step, &Grid);
const _: fn(&Grid) -> Option<Clash> = solver::find_clash;
const _: fn(&Grid, Cell) -> Vec<u8> = solver::candidates;
const _: fn(&mut Grid, Limits, OnStep) -> Outcome = solver::solve;

const SOLVER: driver::Solver = driver::Solver {
    find_clash: |grid| solver::find_clash(grid).map(|c| (c.first, c.second, c.digit)),
    candidates: solver::candidates,
    solve,
};

fn main() -> ExitCode {
    driver::run(&SOLVER)
}

// The driver's crate is built without your code, so it has its own copies of your types.
fn solve(grid: &mut Grid, options: driver::Options, on_step: driver::OnStep) -> driver::Outcome {
    let limits = Limits {
        may_guess: options.may_guess,
        max_steps: options.max_steps,
    };
    let outcome = solver::solve(grid, limits, &mut |step, grid| {
        let reason = match step.reason {
            Reason::OnlyCandidate => driver::Reason::OnlyCandidate,
            Reason::UniqueInRow => driver::Reason::UniqueIn("row"),
            Reason::UniqueInColumn => driver::Reason::UniqueIn("column"),
            Reason::UniqueInBlock => driver::Reason::UniqueIn("block"),
            Reason::Guess { depth } => driver::Reason::Guess { depth },
        };
        on_step(step.cell, step.digit, reason, grid);
    });
    match outcome {
        Outcome::Solved => driver::Outcome::Solved,
        Outcome::Partial => driver::Outcome::Partial,
        Outcome::Impossible => driver::Outcome::Impossible,
    }
}
