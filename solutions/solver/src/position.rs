//! The rules that choose the next step.
//!
//! They look only at the empty cells and their candidates, so a position stores just that, and
//! keeps it up to date. Working candidates out afresh at each step is what makes a solver slow.

use crate::digits::Digits;
use crate::layout::Layout;
use crate::{Cell, Grid, Reason, Step, candidate_set};

#[derive(Clone)]
pub struct Position<'a> {
    layout: &'a Layout,
    /// The numbers of the empty cells, in reading order.
    empty: Vec<usize>,
    /// For each cell. A filled one has none.
    candidates: Vec<Digits>,
}

impl<'a> Position<'a> {
    pub fn new(grid: &Grid, layout: &'a Layout) -> Self {
        let mut empty = Vec::new();
        let mut candidates = vec![Digits::NONE; layout.size * layout.size];
        for (k, &digit) in grid.iter().flatten().enumerate() {
            if digit == 0 {
                empty.push(k);
                candidates[k] = candidate_set(grid, layout.cell(k));
            }
        }
        Self {
            layout,
            empty,
            candidates,
        }
    }

    pub fn place(&mut self, cell: Cell, digit: u8) {
        let filled = self.layout.number(cell);
        if let Ok(index) = self.empty.binary_search(&filled) {
            self.empty.remove(index);
        }
        self.candidates[filled] = Digits::NONE;
        for &k in &self.layout.neighbours[filled] {
            self.candidates[k].remove(digit);
        }
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> {
        self.empty.iter().map(|&k| self.layout.cell(k))
    }

    /// Rule 1.
    pub fn is_full(&self) -> bool {
        self.empty.is_empty()
    }

    /// Rule 1.
    pub fn is_dead_end(&self) -> bool {
        self.empty.iter().any(|&k| self.candidates[k].is_empty())
    }

    /// Rule 2: the first cell that has one candidate.
    pub fn naked_single(&self) -> Option<Step> {
        let &k = self
            .empty
            .iter()
            .find(|&&k| self.candidates[k].is_single())?;
        Some(Step {
            cell: self.layout.cell(k),
            digit: self.candidates[k].smallest()?,
            reason: Reason::OnlyCandidate,
        })
    }

    /// Rule 3: the first unit in which a digit has one place.
    pub fn hidden_single(&self) -> Option<Step> {
        let kinds = self.layout.units.chunks(self.layout.size);
        let reasons = [
            Reason::UniqueInRow,
            Reason::UniqueInColumn,
            Reason::UniqueInBlock,
        ];
        kinds.zip(reasons).find_map(|(units, reason)| {
            units
                .iter()
                .find_map(|unit| self.hidden_single_in(unit, reason))
        })
    }

    fn hidden_single_in(&self, unit: &[usize], reason: Reason) -> Option<Step> {
        let (mut seen, mut seen_again) = (Digits::NONE, Digits::NONE);
        for &k in unit {
            seen_again = seen_again.union(seen.intersection(self.candidates[k]));
            seen = seen.union(self.candidates[k]);
        }
        let digit = seen.difference(seen_again).smallest()?;
        let &k = unit.iter().find(|&&k| self.candidates[k].contains(digit))?;
        let cell = self.layout.cell(k);
        Some(Step {
            cell,
            digit,
            reason,
        })
    }

    /// Rule 4: the first cell with the fewest candidates, and those candidates.
    pub fn cell_to_guess(&self) -> Option<(Cell, Digits)> {
        let &k = self
            .empty
            .iter()
            .min_by_key(|&&k| self.candidates[k].len())?;
        Some((self.layout.cell(k), self.candidates[k]))
    }
}
