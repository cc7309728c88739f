//! Tags for the candidates that a grid starts with, and for the step that they call for.

use solver_solution::{Cell, Grid, Reason, Step, candidates};

use super::{KINDS, Tags};
use crate::run::Run;

/// Each empty cell and its candidates, in reading order.
type Table = [(Cell, Vec<u8>)];

/// A larger table would have nearly every tag about a row, a column or a digit, so it gets none.
const SMALL_TABLE: &str = "a table for STEPS=0 of up to 9×9";

impl Tags {
    pub fn start(&mut self, run: &Run) {
        let (grid, size) = (&run.grid, self.size);
        let cells = (0..size * size).map(|k| (k / size, k % size));
        let empty = cells.filter(|&(i, j)| grid[i][j] == 0);
        let table: Vec<_> = empty.map(|cell| (cell, candidates(grid, cell))).collect();

        self.add_if(table.is_empty(), "the grid is full from the start");
        self.add_if(!table.is_empty(), "the grid has an empty cell");
        if let [((i, j), _)] = table[..] {
            self.add(format!("the only empty cell is in row {}", i + 1));
            self.add(format!("the only empty cell is in column {}", j + 1));
        }
        if run.limits.max_steps == Some(0) {
            if run.is_traced {
                self.table(grid, &table);
            }
            return;
        }
        let bare = with_count(&table, 0);
        if !bare.is_empty() {
            self.add("a cell has no candidate from the start");
            self.add_if(
                bare[0] != table[0].0,
                "the grid starts at a dead end, but not in its first empty cell",
            );
        }
        if let [(i, j)] = bare[..] {
            self.add(format!(
                "the one cell without candidates is in row {}",
                i + 1
            ));
            self.add(format!(
                "the one cell without candidates is in column {}",
                j + 1
            ));
        }
        // Otherwise a longer search may end rightly despite a wrong first step.
        let is_shown = run.is_traced || run.limits.max_steps == Some(1);
        if let Some(&step) = run.steps.first().filter(|_| is_shown) {
            self.digit("the digit of the first step shown", step.digit);
            match step.reason {
                Reason::OnlyCandidate => self.naked_single(run, &table),
                Reason::Guess { .. } => self.guess(step, &table),
                _ => self.hidden_single(step, grid, &table),
            }
        }
    }

    fn table(&mut self, grid: &Grid, table: &Table) {
        let block = self.size.isqrt();
        self.add("a table of candidates is drawn for STEPS=0");
        for &((i, j), ref digits) in table {
            self.add_if(
                digits.is_empty(),
                "the table for STEPS=0 has a cell with no candidate",
            );
            self.add_if(
                digits.len() > 4,
                "the table for STEPS=0 has a cell with five candidates or more",
            );
            if self.size > 9 {
                continue;
            }
            self.add(format!("{SMALL_TABLE} has an empty cell in row {}", i + 1));
            self.add(format!(
                "{SMALL_TABLE} has an empty cell in column {}",
                j + 1
            ));
            for digit in digits {
                self.add(format!("{SMALL_TABLE} has {digit} as a candidate"));
            }
            let numbers = [i, j, i / block * block + j / block];
            let units = [0, 1, 2].map(|kind| self.cells(kind * self.size + numbers[kind]));
            for digit in (1..=u8::MAX).take(self.size) {
                let place =
                    |kind: usize| units[kind].iter().position(|&(i, j)| grid[i][j] == digit);
                let holders: Vec<_> = (0..3)
                    .filter_map(|kind| Some((kind, place(kind)?)))
                    .collect();
                if let [(kind, place)] = holders[..] {
                    let (kind, place) = (KINDS[kind], place + 1);
                    self.add(format!(
                        "only a {kind} keeps a digit out of a cell in {SMALL_TABLE}"
                    ));
                    self.add(format!(
                        "only cell {place} of a {kind} keeps a digit out of a cell in {SMALL_TABLE}"
                    ));
                }
            }
        }
    }

    fn naked_single(&mut self, run: &Run, table: &Table) {
        let singles = with_count(table, 1);
        let first = run.steps[0];
        self.add("the first step shown is a naked single");
        self.add_if(
            singles.len() == 1,
            "the first step shown is the only naked single",
        );
        self.add_if(
            singles.len() > 1,
            "the first step shown is one of several naked singles",
        );
        self.add_if(
            singles.iter().any(|cell| cell.1 < first.cell.1),
            "a later naked single lies further left than the first step shown",
        );
        self.add_if(
            table
                .iter()
                .any(|(_, digits)| matches!(digits[..], [digit] if digit < first.digit)),
            "a later naked single has a smaller digit than the first step shown",
        );
        self.add_if(
            table[0].0 != first.cell,
            "the first step shown is a naked single beyond the first empty cell",
        );
        self.add_if(
            singles.len() > 1 && run.steps.get(1).is_some_and(|next| next.cell < first.cell),
            "the first step shown leaves a single before those that were waiting",
        );
    }

    fn hidden_single(&mut self, step: Step, grid: &Grid, table: &Table) {
        let size = self.size;
        let mut sets = vec![&[][..]; size * size];
        for ((i, j), digits) in table {
            sets[i * size + j] = digits;
        }
        // For each unit, how many cells may hold each digit. One that is placed counts as two.
        let count_places = |unit| {
            let mut places = vec![0; size + 1];
            for (i, j) in self.cells(unit) {
                places[usize::from(grid[i][j])] = 2;
                for &digit in sets[i * size + j] {
                    places[usize::from(digit)] += 1;
                }
            }
            places
        };
        let places: Vec<Vec<u8>> = (0..3 * size).map(count_places).collect();
        let units: Vec<usize> = (0..3 * size)
            .filter(|&unit| places[unit].contains(&1))
            .collect();
        let (cells, here) = (self.cells(units[0]), &places[units[0]]);

        self.add("the first step shown is a hidden single");
        self.unit("the first step shown is a hidden single", units[0]);
        self.rivals("a hidden single at the first step shown", &units);
        let place = cells.iter().take_while(|&&cell| cell != step.cell).count();
        self.add(format!(
            "the first step shown is a hidden single in cell {} of its unit",
            place + 1
        ));
        self.add_if(
            here[usize::from(step.digit) + 1..].contains(&1),
            "the unit of the first step shown has several hidden singles",
        );
        let mut earlier = cells[..place].iter().flat_map(|&(i, j)| sets[i * size + j]);
        self.add_if(
            earlier.any(|&digit| here[usize::from(digit)] == 1),
            "a larger hidden single stands earlier in the unit of the first step shown",
        );
        self.add_if(
            places
                .iter()
                .any(|unit| unit[..usize::from(step.digit)].contains(&1)),
            "a later unit has a smaller hidden single than the first step shown",
        );
        self.add_if(
            places.iter().any(|unit| unit[1..].contains(&0)),
            "some unit has no place for a digit at the first step shown",
        );
    }

    fn guess(&mut self, step: Step, table: &Table) {
        let fewest = table.iter().map(|(_, digits)| digits.len()).min();
        let fewest = fewest.expect("a guess needs an empty cell");
        let cells = with_count(table, fewest);
        self.add("the first step shown is a guess");
        self.add(format!(
            "the first step shown is a guess in row {}",
            step.cell.0 + 1
        ));
        self.add(format!(
            "the first step shown is a guess in column {}",
            step.cell.1 + 1
        ));
        self.add(format!(
            "the first step shown is a guess among {fewest} candidates"
        ));
        self.add_if(
            fewest > 2,
            "the first step shown is a guess among more than 2 candidates",
        );
        self.add_if(
            cells.len() > 1,
            "the first step shown is a guess for which several cells tie",
        );
        self.add_if(
            cells.iter().any(|cell| cell.1 < step.cell.1),
            "the first step shown is a guess, and a cell further left has as few candidates",
        );
        self.add_if(
            table[0].0 != step.cell,
            "the first step shown is a guess beyond the first empty cell",
        );
    }
}

fn with_count(table: &Table, count: usize) -> Vec<Cell> {
    let entries = table.iter().filter(|(_, digits)| digits.len() == count);
    entries.map(|&(cell, _)| cell).collect()
}
