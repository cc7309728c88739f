//! Compares every cell with every later one.

pub struct Solution;

impl Solution {
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        let cells = board.concat();
        for a in 0..81 {
            for b in a + 1..81 {
                if cells[a] != '.' && cells[a] == cells[b] && Self::see_each_other(a, b) {
                    return false;
                }
            }
        }
        true
    }

    pub fn see_each_other(a: usize, b: usize) -> bool {
        let same_row = a / 9 == b / 9;
        let same_column = a % 9 == b % 9;
        let same_box = a / 27 == b / 27 && a % 9 / 3 == b % 9 / 3;
        same_row || same_column || same_box
    }
}
