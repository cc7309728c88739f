//! The students' own driver, with the reference in place of their library.

extern crate solver_solution as solver;

include!("../../../exercises/solver/src/main.rs");
