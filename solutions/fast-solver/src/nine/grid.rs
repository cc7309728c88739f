//! The grid as nine vectors, and the way in and out of that form.

use super::lanes::{Lanes, lane};

/// A set of digits has bit `d - 1` for digit `d`.
pub const ALL_DIGITS: u16 = 0x1FF;

/// The candidates of every cell. Vector `3 * row + column` has the cell at that row and column
/// *of each block*, one block in each lane:
///
/// ```text
/// 0 1 2 | 0 1 2 | 0 1 2     So the cells of a block are the same lane of all nine vectors,
/// 3 4 5 | 3 4 5 | 3 4 5     and plain `&` and `|` work on all nine blocks at once. Only what
/// 6 7 8 | 6 7 8 | 6 7 8     passes from one block to another needs lanes to be moved.
/// ```
#[derive(Clone, Copy)]
pub struct Grid<L>(pub [L; 9]);

/// The vector and the lane of a cell.
const fn home(row: usize, column: usize) -> (usize, usize) {
    (3 * (row % 3) + column % 3, lane(row / 3, column / 3))
}

impl<L: Lanes> Grid<L> {
    /// Gives an empty cell every candidate, and a given its own. Deduction does the rest, and
    /// finds givens that clash as it finds any other dead end.
    #[inline(always)]
    pub fn load(puzzle: &[u8; 81]) -> Self {
        // A table spares a branch that cannot be predicted. Beyond 9, a cell has no candidate.
        const CANDIDATES: [u16; 256] = {
            let mut table = [0; 256];
            table[0] = ALL_DIGITS;
            let mut digit = 1;
            while digit <= 9 {
                table[digit] = 1 << (digit - 1);
                digit += 1;
            }
            table
        };
        let mut cells = [[0; 16]; 9];
        for row in 0..9 {
            for column in 0..9 {
                let (vector, lane) = home(row, column);
                cells[vector][lane] = CANDIDATES[usize::from(puzzle[9 * row + column])];
            }
        }
        Self(each!(k in 9 => L::from_array(cells[k])))
    }

    /// The cells of a solved grid, row by row.
    #[inline(always)]
    pub fn digits(&self) -> Vec<u8> {
        let all = L::splat(ALL_DIGITS);
        // With the bits below it filled in, digit d's bit makes d ones.
        let filled = each!(k in 9 => (self.0[k] | (self.0[k] + all)) & all);
        let mut numbers = [[0; 16]; 9];
        for (numbers, filled) in numbers.iter_mut().zip(filled) {
            *numbers = filled.count_ones().to_array();
        }
        let mut digits = [0; 81];
        for row in 0..9 {
            for column in 0..9 {
                let (vector, lane) = home(row, column);
                digits[9 * row + column] = numbers[vector][lane].to_le_bytes()[0];
            }
        }
        digits.to_vec()
    }
}

/// The sum of each block's nine cells.
#[inline(always)]
pub fn block_sum<L: Lanes>(cells: [L; 9]) -> L {
    let [a, b, c] = each!(r in 3 => cells[3 * r] + cells[3 * r + 1] + cells[3 * r + 2]);
    a + b + c
}
