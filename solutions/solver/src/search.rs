//! Takes the steps that the rules choose, and goes back from dead ends.

use crate::layout::Layout;
use crate::position::Position;
use crate::{Grid, Limits, Outcome, Reason, Step};

/// What all levels of the search share. Each level has a position of its own.
pub struct Search<'a> {
    grid: &'a mut Grid,
    limits: Limits,
    on_step: &'a mut dyn FnMut(Step, &Grid),
    steps_taken: usize,
}

impl<'a> Search<'a> {
    pub fn run(
        grid: &'a mut Grid,
        limits: Limits,
        on_step: &'a mut dyn FnMut(Step, &Grid),
    ) -> Outcome {
        let position = Position::new(grid, Layout::of(grid.len()));
        let mut search = Self {
            grid,
            limits,
            on_step,
            steps_taken: 0,
        };
        search.follow_rules(position, 0)
    }

    /// Goes on from a position that rests on `depth` guesses.
    fn follow_rules(&mut self, mut position: Position, depth: usize) -> Outcome {
        loop {
            if position.is_full() {
                return Outcome::Solved;
            }
            if self.limits.max_steps == Some(self.steps_taken) {
                return Outcome::Partial;
            }
            if position.is_dead_end() {
                return Outcome::Impossible;
            }
            match position.naked_single().or_else(|| position.hidden_single()) {
                Some(step) => self.take(step, &mut position),
                None if self.limits.may_guess => return self.guess(&position, depth + 1),
                None => return Outcome::Partial,
            }
        }
    }

    fn guess(&mut self, position: &Position, depth: usize) -> Outcome {
        let (cell, candidates) = position.cell_to_guess().expect("the grid is not full");
        for digit in candidates.iter().rev() {
            let reason = Reason::Guess { depth };
            let mut trial = position.clone();
            self.take(
                Step {
                    cell,
                    digit,
                    reason,
                },
                &mut trial,
            );
            match self.follow_rules(trial, depth) {
                Outcome::Impossible => self.go_back_to(position),
                outcome => return outcome,
            }
        }
        Outcome::Impossible
    }

    fn take(&mut self, step: Step, position: &mut Position) {
        let (i, j) = step.cell;
        self.grid[i][j] = step.digit;
        position.place(step.cell, step.digit);
        self.steps_taken += 1;
        (self.on_step)(step, self.grid);
    }

    /// Erases a failed guess, and all that followed from it.
    fn go_back_to(&mut self, position: &Position) {
        for (i, j) in position.empty_cells() {
            self.grid[i][j] = 0;
        }
    }
}
