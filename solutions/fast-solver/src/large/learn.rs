//! Turns a dead end into a clause.
//!
//! Start from the facts that cannot hold together, and replace the newest by its own causes until
//! only one is left that came after the last guess. Then that one, and the older ones, are enough
//! to lead here: the clause says that one of them must be false.

use super::clauses::Clauses;
use super::model::{Fact, Model};
use super::state::{Conflict, Reason, State};

pub struct Learner {
    /// For each candidate, whether it is in `involved`.
    seen: Vec<bool>,
    involved: Vec<usize>,
    /// The opposites of the causes that came before the last guess.
    older: Vec<Fact>,
    /// How many causes that came after it are yet to be replaced.
    newer: usize,
}

impl Learner {
    pub fn new(model: &Model) -> Self {
        Self {
            seen: vec![false; model.candidates()],
            involved: Vec::new(),
            older: Vec::new(),
            newer: 0,
        }
    }

    /// The candidates that had a part in the last dead end.
    pub fn involved(&self) -> &[usize] {
        &self.involved
    }

    /// A clause whose facts are all false, and only the first of them since the last guess.
    pub fn explain(&mut self, conflict: Conflict, state: &State, clauses: &Clauses) -> Vec<Fact> {
        for candidate in self.involved.drain(..) {
            self.seen[candidate] = false;
        }
        self.older.clear();
        match conflict {
            Conflict::Rivals(one, other) => self.note(&[!one, !other], state),
            Conflict::Rule(rule) => self.note(state.members(rule), state),
            Conflict::Clause(clause) => self.note(clauses.facts(clause), state),
        }
        for &fact in state.trail().iter().rev() {
            let reason = state.reason_of(fact);
            if !self.seen[fact.candidate()] || matches!(reason, Reason::Rival(_)) {
                continue;
            }
            self.newer -= 1;
            match reason {
                Reason::Rule(rule) if self.newer > 0 => self.note(state.members(rule), state),
                Reason::Clause(id) if self.newer > 0 => self.note(clauses.facts(id), state),
                _ => return [&[!fact], self.older.as_slice()].concat(),
            }
        }
        unreachable!("the last guess is a cause of all that came after it")
    }

    /// Counts it among the causes that these facts are false.
    fn note(&mut self, false_facts: &[Fact], state: &State) {
        for &(mut fact) in false_facts {
            // What holds without a guess always will, and needs no mention.
            if state.depth_of(fact) == 0 || !self.first_sight(fact) {
                continue;
            }
            // One placement strikes out many candidates. Naming it in their stead halves the clause.
            if let Reason::Rival(placement) = state.reason_of(fact) {
                fact = !placement;
                if !self.first_sight(fact) {
                    continue;
                }
            }
            if state.depth_of(fact) == state.depth() {
                self.newer += 1;
            } else {
                self.older.push(fact);
            }
        }
    }

    fn first_sight(&mut self, fact: Fact) -> bool {
        let first = !std::mem::replace(&mut self.seen[fact.candidate()], true);
        if first {
            self.involved.push(fact.candidate());
        }
        first
    }
}
