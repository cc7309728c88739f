//! Chooses where to guess: in a cell with few candidates and many unsettled peers, since a guess
//! there has the most consequences, whichever way it goes.

use super::grid::{Grid, block_sum};
use super::lanes::{LANE_NUMBERS, Lanes};

/// All six bits of a cost, which is more than any unsettled cell has.
const NEVER: u16 = 63;

#[expect(clippy::cast_possible_truncation, reason = "k is below 9")]
impl<L: Lanes> Grid<L> {
    /// Gives some unsettled cell its lowest candidate, and returns the grid in which it has the rest.
    #[inline(always)]
    pub fn guess(&mut self) -> Self {
        let cells = self.0;
        // A mask in every vector: to pick one vector by its number would send them all to memory.
        let best = L::splat(self.best_cell());
        let chosen = each!(k in 9 => (cell_numbers::<L>(k) ^ best).is_zero());
        let rest = each!(k in 9 => cells[k].without_lowest_bit() & chosen[k]);
        self.0 = each!(k in 9 => cells[k].without(rest[k]));
        Self(each!(k in 9 => cells[k].without(chosen[k]) | rest[k]))
    }

    /// The number of the unsettled cell with the least cost: 4 for each candidate, and 1 for each
    /// settled peer.
    #[inline(always)]
    fn best_cell(&self) -> u16 {
        let cells = self.0;
        let is_settled = each!(k in 9 => cells[k].without_lowest_bit().is_zero());
        let settled = each!(k in 9 => is_settled[k] & L::splat(1));

        let in_block = block_sum(settled);
        let rows = each!(r in 3 => settled[3 * r] + settled[3 * r + 1] + settled[3 * r + 2]);
        let beside = each!(r in 3 => rows[r].rightward::<1>() + rows[r].rightward::<2>());
        let columns = each!(c in 3 => settled[c] + settled[c + 3] + settled[c + 6]);
        let below = each!(c in 3 => columns[c].downward::<1>() + columns[c].downward::<2>());

        // The vector's number rides in the low four bits, so that the least key tells it too.
        let keys = each!(k in 9 => {
            let peers = in_block + beside[k / 3] + below[k % 3];
            let cost = cells[k].count_ones().shift_left::<2>() + peers;
            (cost | (is_settled[k] & L::splat(NEVER))).shift_left::<4>() | L::splat(k as u16)
        });
        // Without the cost, that is the cell's number.
        L::least(keys) & 0xFF
    }
}

/// A cell's number has four bits for its vector, and then four for its lane.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "it is below 9")]
fn cell_numbers<L: Lanes>(vector: usize) -> L {
    L::splat(16 * vector as u16) | L::from_array(LANE_NUMBERS)
}
