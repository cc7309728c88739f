//! A fast Sudoku solver. README.md has the rules; replace the `todo!()` with your own code.

/// Finds different solutions of `puzzle` until it has `limit` of them, or there are no more.
///
/// A grid is its 81, 256 or 625 cells, row by row, with 0 for an empty one.
pub fn solve(puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
    let cells = puzzle.len();
    todo!("find up to {limit} solutions of a grid of {cells} cells in `solve`")
}
