//! Tags for a grid whose givens clash.

use solver_solution::{Clash, Grid};

use super::Tags;

impl Tags {
    pub fn clash(&mut self, grid: &Grid, clash: Clash) {
        let contents = |unit| self.cells(unit).iter().map(|&(i, j)| grid[i][j]).collect();
        let contents: Vec<Vec<u8>> = (0..3 * self.size).map(contents).collect();
        let repeats: Vec<Vec<u8>> = contents.iter().map(|digits| repeats(digits)).collect();
        let units = (0..repeats.len()).filter(|&unit| !repeats[unit].is_empty());
        let units: Vec<usize> = units.collect();
        let (unit, digit) = (units[0], clash.digit);

        self.add("givens clash");
        self.unit("the first clash is", unit);
        self.digit("the clashing digit", digit);
        self.rivals("a clash", &units);
        let cells = self.cells(unit);
        for (place, cell) in (1..).zip(&cells) {
            if [clash.first, clash.second].contains(cell) {
                self.add(format!("a clashing cell is number {place} of its unit"));
                self.add_if(
                    place == self.size,
                    "a clashing cell is the last of its unit",
                );
            }
        }
        let pair = [clash.first, clash.second];
        let are_next = cells.windows(2).any(|next| next == pair);
        self.add_if(are_next, "the clashing cells follow each other");

        let (here, held) = (&repeats[unit], &contents[unit]);
        self.add_if(
            here.iter()
                .filter(|&&other| other == digit)
                .nth(1)
                .is_some(),
            "the clashing digit stands three times in its unit",
        );
        if here.iter().any(|&other| other != digit) {
            self.add("the clash's unit repeats several digits");
            self.add(if here[0] == digit {
                "the smallest of several repeats is met first"
            } else {
                "a larger digit repeats earlier in the clash's unit"
            });
        }
        self.add_if(
            held.iter().find(|other| here.contains(other)) != Some(&digit),
            "a larger digit that repeats stands earlier in the clash's unit",
        );
        self.add_if(
            repeats.iter().flatten().any(|&other| other < digit),
            "a later unit repeats a smaller digit",
        );
    }
}

/// A digit for each time that it is met again, in that order.
fn repeats(digits: &[u8]) -> Vec<u8> {
    let again = (0..digits.len()).filter(|&k| digits[k] != 0 && digits[..k].contains(&digits[k]));
    again.map(|k| digits[k]).collect()
}
