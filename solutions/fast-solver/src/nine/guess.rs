//! Chooses where to guess: in a cell with few candidates and many unsettled peers, since a guess
//! there has the most consequences, whichever way it goes.

use super::grid::{Grid, block_min, block_sum};
use super::lanes::Lanes;

const LANE_NUMBERS: [u16; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

impl<L: Lanes> Grid<L> {
    /// Gives some unsettled cell its lowest candidate, and returns the grid in which it has the rest.
    #[inline(always)]
    pub fn guess(&mut self) -> Self {
        let (vector, lane) = self.best_cell();
        let chosen = L::from_array(LANE_NUMBERS).equals(L::splat(lane));
        let cells = self.0[vector];
        let rest = cells.without_lowest_bit() & chosen;
        let mut otherwise = *self;
        otherwise.0[vector] = cells.without(chosen) | rest;
        self.0[vector] = cells.without(rest);
        otherwise
    }

    /// The vector and lane of the unsettled cell with the least cost: 4 for each candidate, and
    /// 1 for each settled peer.
    #[inline(always)]
    #[expect(clippy::cast_possible_truncation, reason = "k is below 9")]
    fn best_cell(&self) -> (usize, u16) {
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
            cost.shift_left::<4>() | L::splat(k as u16) | (is_settled[k] & L::splat(0x4000))
        });
        let (key, lane) = block_min(keys).least();
        (usize::from(key & 0xF), lane)
    }
}
