//! A Sudoku solver built for speed. It is really two solvers, since the sizes reward opposite things:
//!
//! - A 9×9 search is short, so [`nine`] makes each step as cheap as it can be. The whole grid
//!   fits in nine vector registers.
//! - A 25×25 search can outlast any speed of step, so [`large`] makes the search shorter. It
//!   learns from every dead end, as a SAT solver does.

mod large;
mod nine;

/// Finds different solutions of `puzzle` until it has `limit` of them, or there are no more.
///
/// A grid is its 81, 256 or 625 cells, row by row, with 0 for an empty one.
pub fn solve(puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
    match puzzle.try_into() {
        Ok(cells) => nine::solve(cells, limit),
        Err(_) => large::solve(puzzle, limit),
    }
}

/// The ways that [`solve`] does not take for 9×9 on most machines, for tests and benchmarks.
pub mod paths {
    pub use crate::large::solve as learning;
    pub use crate::nine::{solve_packed as packed, solve_portably as portable};
}
