//! The solver for large grids: a search that learns from its dead ends.
//!
//! Plain backtracking meets the same dead end again and again under an early wrong guess. Here
//! each dead end is traced back to the few facts that caused it, and a *clause* forbids those
//! from holding together again. Every so often the search starts afresh, keeping its clauses,
//! and turns first to the rules that have caused the most trouble.

mod choose;
mod clauses;
mod learn;
mod model;
mod odds;
mod state;

use choose::Chooser;
use clauses::Clauses;
use learn::Learner;
use model::{Fact, Model};
use state::{Reason, State};

/// Dead ends before the first restart. Later stretches are multiples of it.
const STRETCH: u64 = 60;

/// Solves a grid of any size up to 25×25.
pub fn solve(puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {
    let mut solutions = Vec::new();
    let Some(model) = Model::new(puzzle) else {
        return solutions;
    };
    let mut search = Search::new(&model);
    while solutions.len() < limit && search.find_solution() {
        solutions.push(model.fill(search.state.placed()));
        if !search.forbid_solution() {
            break;
        }
    }
    solutions
}

struct Search<'a> {
    model: &'a Model,
    state: State<'a>,
    clauses: Clauses,
    learner: Learner,
    chooser: Chooser,
    restarts: u64,
    dead_ends_left: u64,
}

impl<'a> Search<'a> {
    fn new(model: &'a Model) -> Self {
        Self {
            model,
            state: State::new(model),
            clauses: Clauses::new(model),
            learner: Learner::new(model),
            chooser: Chooser::new(model),
            restarts: 0,
            dead_ends_left: STRETCH,
        }
    }

    /// Goes on until the state is a solution, or until there is shown to be no further one.
    fn find_solution(&mut self) -> bool {
        loop {
            if let Err(conflict) = self.state.deduce(&mut self.clauses) {
                if self.state.depth() == 0 {
                    return false;
                }
                let lesson = self.learner.explain(conflict, &self.state, &self.clauses);
                self.chooser.blame(self.learner.involved(), self.model);
                let rank = self.state.depths_among(&lesson);
                self.obey(lesson, rank);
                self.dead_ends_left = self.dead_ends_left.saturating_sub(1);
            } else if self.dead_ends_left == 0 {
                self.restart();
            } else if let Some(candidate) = self.chooser.choose(&self.state, self.model) {
                self.state.guess(candidate);
            } else {
                return true;
            }
        }
    }

    /// Rules out the solution just found, as one of its guesses must go. False if it had none.
    fn forbid_solution(&mut self) -> bool {
        let clause: Vec<Fact> = self.state.guesses().rev().map(|guess| !guess).collect();
        if clause.is_empty() {
            return false;
        }
        self.obey(clause, clauses::PERMANENT);
        true
    }

    /// Takes on a clause whose facts are all false, the first of them at a greater depth than
    /// the others. Goes back to where only that one is still open, and makes it true.
    fn obey(&mut self, mut clause: Vec<Fact>, rank: u32) {
        let forced = clause[0];
        let depth_at = |index: &usize| self.state.depth_of(clause[*index]);
        let Some(next_deepest) = (1..clause.len()).max_by_key(depth_at) else {
            self.state.back_to(0);
            self.state.assume(forced, Reason::Assumed);
            return;
        };
        clause.swap(1, next_deepest);
        self.state.back_to(self.state.depth_of(clause[1]));
        let clause = self.clauses.add(clause, rank);
        self.state.assume(forced, Reason::Clause(clause));
    }

    fn restart(&mut self) {
        self.state.back_to(0);
        self.clauses.forget_some();
        // Most puzzles never get this far, and so never pay for the estimate.
        if self.restarts == 0 {
            self.chooser
                .set_odds(odds::estimate(&self.state, self.model));
        }
        self.restarts += 1;
        self.dead_ends_left = STRETCH * luby(self.restarts);
    }
}

/// Term `index`, from 1, of Luby's sequence 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8…: mostly short tries,
/// but in the end one that is long enough for anything.
fn luby(index: u64) -> u64 {
    let half = 1 << index.ilog2();
    if index == 2 * half - 1 {
        half
    } else {
        luby(index - half + 1)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn stretches_follow_lubys_sequence() {
        let terms: Vec<u64> = (1..=15).map(super::luby).collect();
        assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
