//! Does a Sudoku board repeat a digit? README.md has the rules; replace `todo!()` with your code.

#![allow(clippy::needless_pass_by_value, reason = "the signature is LeetCode's")]

pub struct Solution;

impl Solution {
    /// Tells whether every row, column and 3×3 box of `board` is free of repeated digits.
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        let rows = board.len();
        todo!("look for a repeated digit in each of the {rows} rows in `is_valid_sudoku`")
    }
}
