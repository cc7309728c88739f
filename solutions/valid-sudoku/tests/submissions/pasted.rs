pub struct Solution;

// Written as for LeetCode's editor, and pasted below the line above.
use std::collections::HashSet;

impl Solution {
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        let mut seen = HashSet::new();
        for i in 0..9 {
            for j in 0..9 {
                let c = board[i][j];
                if c == '.' {
                    continue;
                }
                if !seen.insert(format!("{} in row {}", c, i))
                    || !seen.insert(format!("{} in column {}", c, j))
                    || !seen.insert(format!("{} in box {}-{}", c, i / 3, j / 3))
                {
                    return false;
                }
            }
        }
        true
    }
}
