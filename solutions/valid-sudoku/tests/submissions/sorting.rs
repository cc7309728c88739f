//! Sorts each unit, so that a repeat stands next to itself.

pub struct Solution;

fn is_clean(mut unit: Vec<char>) -> bool {
    unit.retain(|&c| c != '.');
    unit.sort();
    unit.windows(2).all(|pair| pair[0] != pair[1])
}

impl Solution {
    pub fn is_valid_sudoku(board: Vec<Vec<char>>) -> bool {
        let mut units = board.clone();
        for j in 0..9 {
            units.push(board.iter().map(|row| row[j]).collect());
        }
        for band in board.chunks(3) {
            for left in [0, 3, 6] {
                let rows = band.iter().map(|row| &row[left..left + 3]);
                units.push(rows.flatten().copied().collect());
            }
        }
        units.into_iter().all(is_clean)
    }
}
