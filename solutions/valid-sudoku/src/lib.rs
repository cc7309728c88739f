//! Four ways to tell whether a Sudoku board repeats a digit. Any one of them is a full answer.

#![allow(clippy::needless_pass_by_value, reason = "the signature is LeetCode's")]

use std::collections::HashSet;

pub struct Solution;

impl Solution {
    /// Tells whether every row, column and 3×3 box of `board` is free of repeated digits.
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        unit_by_unit(&board)
    }
}

/// Takes the 27 rows, columns and boxes in turn, each with a fresh tally of its digits.
///
/// This is the rule as it is worded. It reads each cell three times, and needs only one tally.
pub fn unit_by_unit(board: &[Vec<char>]) -> bool {
    (0..9).all(|n| {
        let (top, left) = (n / 3 * 3, n % 3 * 3);
        let row = (0..9).map(|k| board[n][k]);
        let column = (0..9).map(|k| board[k][n]);
        let square = (0..9).map(|k| board[top + k / 3][left + k % 3]);
        has_no_repeat(row) && has_no_repeat(column) && has_no_repeat(square)
    })
}

fn has_no_repeat(unit: impl Iterator<Item = char>) -> bool {
    let mut tally = [0; 10];
    for digit in unit.filter_map(digit_in) {
        tally[digit] += 1;
    }
    tally.iter().all(|&count| count <= 1)
}

/// Reads the board once, and keeps a set of the digits met in each row, column and box.
///
/// `insert` answers false for a digit that the set already has, which is a repeat.
pub fn with_sets(board: &[Vec<char>]) -> bool {
    let mut rows = vec![HashSet::new(); 9];
    let mut columns = vec![HashSet::new(); 9];
    let mut boxes = vec![HashSet::new(); 9];
    filled_cells(board).all(|(i, j, digit)| {
        rows[i].insert(digit) && columns[j].insert(digit) && boxes[box_number(i, j)].insert(digit)
    })
}

/// The same pass, with an array of flags for each set.
///
/// A digit is small enough to be an index, so nothing is hashed and nothing is allocated.
pub fn with_arrays(board: &[Vec<char>]) -> bool {
    let mut rows = [[false; 10]; 9];
    let mut columns = [[false; 10]; 9];
    let mut boxes = [[false; 10]; 9];
    for (i, j, digit) in filled_cells(board) {
        for seen in [&mut rows[i], &mut columns[j], &mut boxes[box_number(i, j)]] {
            if seen[digit] {
                return false;
            }
            seen[digit] = true;
        }
    }
    true
}

/// The same again, with each array of flags packed into one number.
///
/// Bit `d` stands for digit `d`: `&` asks whether it has been met, and `|` records it.
pub fn with_bit_masks(board: &[Vec<char>]) -> bool {
    let mut rows = [0_u16; 9];
    let mut columns = [0_u16; 9];
    let mut boxes = [0_u16; 9];
    for (i, j, digit) in filled_cells(board) {
        let (b, bit) = (box_number(i, j), 1 << digit);
        if (rows[i] | columns[j] | boxes[b]) & bit != 0 {
            return false;
        }
        rows[i] |= bit;
        columns[j] |= bit;
        boxes[b] |= bit;
    }
    true
}

/// Boxes count from 0 in reading order: three for each band above, and one for each box to the left.
fn box_number(i: usize, j: usize) -> usize {
    i / 3 * 3 + j / 3
}

/// The row, the column and the digit of each cell that is not `'.'`.
fn filled_cells(board: &[Vec<char>]) -> impl Iterator<Item = (usize, usize, usize)> {
    let cells = (0..9).flat_map(|i| (0..9).map(move |j| (i, j)));
    cells.filter_map(|(i, j)| Some((i, j, digit_in(board[i][j])?)))
}

fn digit_in(cell: char) -> Option<usize> {
    cell.to_digit(10).map(|digit| digit as usize)
}
