//! The students' own driver, with the reference in place of their library.

extern crate valid_sudoku_solution as valid_sudoku;

include!("../../../exercises/valid-sudoku/src/main.rs");
