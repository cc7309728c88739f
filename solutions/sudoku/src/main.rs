//! The students' own driver, with the reference in place of their library.

extern crate sudoku_solution as sudoku;

include!("../../../exercises/sudoku/src/main.rs");
