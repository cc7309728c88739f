//! Removes candidates by three rules, each applied to the whole grid at once with no branch.
//!
//! None of them looks at a whole row or column. What holds there follows from the second rule: a
//! digit that is settled in a block has one row there, so it leaves that row of the blocks beside
//! it; and a digit with one place in a row loses its other rows in that block.

use super::grid::{ALL_DIGITS, Grid, block_sum};
use super::lanes::Lanes;

pub enum Outcome {
    Solved,
    DeadEnd,
    /// The rules settle nothing more, and some cell still has a choice.
    Stuck,
}

impl<L: Lanes> Grid<L> {
    /// Applies the rules until a round settles no cell. One more round might still remove a few
    /// candidates, but seldom enough to spare a guess.
    #[inline(always)]
    pub fn deduce(&mut self) -> Outcome {
        let all_digits = L::splat(ALL_DIGITS);
        // A copy, so that the loop can keep it in registers.
        let mut grid = *self;
        let mut settled = grid.spread_settled_cells();
        loop {
            grid.match_lines_to_blocks();
            let present = grid.settle_lone_digits();
            let some_cell_is_bare = L::any_is_zero(grid.0);
            let overflow = settled.without(all_digits);
            let complete = (present | overflow).equals(all_digits);
            let sound = complete.without(some_cell_is_bare);
            let before = settled;
            settled = grid.spread_settled_cells();

            if !sound.all() {
                return Outcome::DeadEnd;
            }
            if settled.equals(before).all() {
                *self = grid;
                let full = settled.equals(all_digits).all();
                return if full {
                    Outcome::Solved
                } else {
                    Outcome::Stuck
                };
            }
        }
    }

    /// Rule 1: a cell with one candidate takes it from the rest of its block.
    ///
    /// Returns the sum of each block's settled cells.
    #[inline(always)]
    fn spread_settled_cells(&mut self) -> L {
        let cells = self.0;
        let singles = each!(k in 9 => cells[k] & cells[k].without_lowest_bit().is_zero());
        // The sum is their union, unless a digit is there twice. Then it carries, and a cell loses
        // its last candidate, or the block loses a digit, or the sum overflows: all dead ends.
        let settled = block_sum(singles);
        self.0 = each!(k in 9 => cells[k].without(settled ^ singles[k]));
        settled
    }

    /// Rule 2: in a band, a digit pairs off the three rows with the three blocks. So it can stand
    /// in one row of a block only if the other two blocks can share out the other two rows, one
    /// way round or the other. The same goes for the columns of a stack.
    #[inline(always)]
    fn match_lines_to_blocks(&mut self) {
        let cells = self.0;
        let rows = by_row(cells);
        let rows = can_share_out(
            each!(r in 3 => rows[r].rightward::<1>()),
            each!(r in 3 => rows[r].rightward::<2>()),
        );
        let columns = each!(c in 3 => cells[c] | cells[c + 3] | cells[c + 6]);
        let columns = can_share_out(
            each!(c in 3 => columns[c].downward::<1>()),
            each!(c in 3 => columns[c].downward::<2>()),
        );
        self.0 = each!(k in 9 => cells[k] & rows[k / 3] & columns[k % 3]);
    }

    /// Rule 3: a digit with one place in a block clears that cell of other candidates.
    ///
    /// Returns the digits that had any place in each block.
    #[inline(always)]
    fn settle_lone_digits(&mut self) -> L {
        let cells = self.0;
        let rows = by_row(cells);
        let twice_in_row =
            each!(r in 3 => in_two([cells[3 * r], cells[3 * r + 1], cells[3 * r + 2]]));
        let twice = in_any(twice_in_row) | in_two(rows);
        // Two lone digits in one cell both stay. That is rare, and a guess there fails at once.
        let lone = each!(k in 9 => cells[k].without(twice));
        self.0 = each!(k in 9 => lone[k] | (cells[k] & lone[k].is_zero()));
        in_any(rows)
    }
}

/// The digits in each of a block's three rows.
#[inline(always)]
fn by_row<L: Lanes>(cells: [L; 9]) -> [L; 3] {
    each!(r in 3 => cells[3 * r] | cells[3 * r + 1] | cells[3 * r + 2])
}

/// For each line, the digits with which two blocks can cover the other two lines.
#[inline(always)]
fn can_share_out<L: Lanes>(one: [L; 3], other: [L; 3]) -> [L; 3] {
    each!(line in 3 => {
        let (a, b) = ((line + 1) % 3, (line + 2) % 3);
        (one[a] & other[b]) | (one[b] & other[a])
    })
}

#[inline(always)]
fn in_any<L: Lanes>([a, b, c]: [L; 3]) -> L {
    a | b | c
}

/// The digits in at least two of three sets.
#[inline(always)]
fn in_two<L: Lanes>([a, b, c]: [L; 3]) -> L {
    (a & b) | ((a | b) & c)
}
