// The driver: it reads the input and calls your code. The grader uses the course's copy.

use std::process::ExitCode;

// This compiles only while your signature is the assignment's.
const _: fn(&[u8], usize) -> Vec<Vec<u8>> = fast_solver::solve;

fn main() -> ExitCode {
    fast_solver_driver::run(fast_solver::solve)
}
