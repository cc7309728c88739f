//! The students' own driver, with the reference in place of their library.

extern crate fast_solver_solution as fast_solver;

include!("../../../exercises/fast-solver/src/main.rs");
