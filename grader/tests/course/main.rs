//! The course that this repository ships: do its cases tell right work from wrong, and name it?
//!
//! The tests that are ignored as `slow` take longer than all others together. Run them after a change
//! to an exercise, as .ci/run does: `cargo test --test course -- --ignored --skip java`.

#[path = "../common/mod.rs"]
mod common;

mod compile_hints;
mod defects;
mod diagnoses;
mod fast_solver;
mod java;
mod leetcode;
mod pointers;
mod solver;
mod sudoku;
mod valid_sudoku;
mod whole;
