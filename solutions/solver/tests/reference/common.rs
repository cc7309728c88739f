//! Runs the students' driver on the reference, inside the test's own process.

use exercise_support::{BadInput, Input};
use solver_driver::Solver;

#[expect(dead_code, reason = "the tests do without its `main`")]
mod program {
    use solver_solution as solver;

    include!("../../../../exercises/solver/src/main.rs");

    pub const REFERENCE: driver::Solver = SOLVER;
}

pub use program::REFERENCE;

/// What is printed, with times masked, and how the input ended.
pub fn run_with(solver: &Solver, input: &[u8]) -> (String, Result<(), BadInput>) {
    let mut printed = String::new();
    let input = Input::from_bytes(input);
    let end = solver_driver::read(input, solver, &mut |text| printed += text);
    let mask = |line: &str| match line.split_once("time=") {
        Some((status, _)) => format!("{status}time=0.000\n"),
        None => format!("{line}\n"),
    };
    (printed.lines().map(mask).collect(), end)
}

#[track_caller]
pub fn output(input: &str) -> String {
    let (printed, end) = run_with(&REFERENCE, input.as_bytes());
    assert_eq!(end, Ok(()), "for this input:\n{input}");
    printed
}
