use std::collections::HashSet;

pub struct Solution;

impl Solution {
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        for i in 0..9 {
            let (mut row, mut column) = (HashSet::new(), HashSet::new());
            for j in 0..9 {
                if board[i][j] != '.' && !row.insert(board[i][j]) {
                    return false;
                }
                if board[j][i] != '.' && !column.insert(board[j][i]) {
                    return false;
                }
            }
        }
        for b in 0..9 {
            let mut seen = HashSet::new();
            for k in 0..9 {
                let cell = board[b / 3 * 3 + k / 3][b % 3 * 3 + k % 3];
                if cell != '.' && !seen.insert(cell) {
                    return false;
                }
            }
        }
        true
    }
}
