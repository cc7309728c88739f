//! What the search holds true at the moment, why, and what follows from it.

use super::clauses::{ClauseId, Clauses};
use super::model::{Fact, Model, Seat, ones};

/// Why a fact holds.
#[derive(Clone, Copy)]
pub enum Reason {
    /// It is a guess, or it holds whatever is guessed.
    Assumed,
    /// It strikes out a candidate that shares a rule with this placement.
    Rival(Fact),
    /// It places the last candidate of this rule.
    Rule(u16),
    /// It is the last fact of this clause that can hold.
    Clause(ClauseId),
}

/// A dead end.
#[derive(Clone, Copy)]
pub enum Conflict {
    /// These two placements share a rule.
    Rivals(Fact, Fact),
    /// This rule has no candidate left.
    Rule(u16),
    /// No fact of this clause can hold.
    Clause(ClauseId),
}

pub struct State<'a> {
    model: &'a Model,
    /// For each fact. An open candidate has neither of its two.
    holds: Vec<bool>,
    /// For each rule, a bit for each member that is not struck out.
    alive: Vec<u32>,
    /// For each candidate that is not open: how many guesses stood when it was decided, and why.
    origins: Vec<(u16, Reason)>,
    /// The facts that hold, oldest first.
    trail: Vec<Fact>,
    /// Where each guess stands in the trail.
    guesses: Vec<usize>,
    /// How much of the trail has been checked against the rules, and against the clauses.
    ruled: usize,
    watched: usize,
}

impl<'a> State<'a> {
    pub fn new(model: &'a Model) -> Self {
        let everyone = model
            .rules
            .iter()
            .map(|rule| (1 << rule.members().len()) - 1);
        let mut state = Self {
            model,
            holds: vec![false; 2 * model.candidates()],
            alive: everyone.collect(),
            origins: vec![(0, Reason::Assumed); model.candidates()],
            trail: Vec::with_capacity(model.candidates()),
            guesses: Vec::new(),
            ruled: 0,
            watched: 0,
        };
        for rule in &model.rules {
            if let &[only] = rule.members()
                && !state.holds(only)
            {
                state.assume(only, Reason::Assumed);
            }
        }
        state
    }

    pub fn holds(&self, fact: Fact) -> bool {
        self.holds[fact.index()]
    }

    pub fn alive(&self) -> &[u32] {
        &self.alive
    }

    pub fn trail(&self) -> &[Fact] {
        &self.trail
    }

    pub fn placed(&self) -> impl Iterator<Item = usize> {
        let placements = self.trail.iter().filter(|fact| fact.is_placement());
        placements.map(|fact| fact.candidate())
    }

    pub fn guesses(&self) -> impl DoubleEndedIterator<Item = Fact> {
        self.guesses.iter().map(|&index| self.trail[index])
    }

    /// How many guesses stand.
    pub fn depth(&self) -> usize {
        self.guesses.len()
    }

    /// How many guesses stood when `fact` became true or false.
    pub fn depth_of(&self, fact: Fact) -> usize {
        usize::from(self.origins[fact.candidate()].0)
    }

    pub fn reason_of(&self, fact: Fact) -> Reason {
        self.origins[fact.candidate()].1
    }

    /// About how many different depths `facts` have.
    pub fn depths_among(&self, facts: &[Fact]) -> u32 {
        let bit = |fact| 1_u128 << (self.depth_of(fact) % 128);
        facts
            .iter()
            .fold(0, |bits, &fact| bits | bit(fact))
            .count_ones()
    }

    pub fn members(&self, rule: u16) -> &'a [Fact] {
        self.model.rules[usize::from(rule)].members()
    }

    pub fn guess(&mut self, placement: Fact) {
        self.guesses.push(self.trail.len());
        self.assume(placement, Reason::Assumed);
    }

    /// Makes a fact about an open candidate true.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "each guess fills a cell")]
    pub fn assume(&mut self, fact: Fact, reason: Reason) {
        self.holds[fact.index()] = true;
        self.origins[fact.candidate()] = (self.depth() as u16, reason);
        self.trail.push(fact);
        if !fact.is_placement() {
            for Seat { rule, position } in self.model.seats[fact.candidate()] {
                self.alive[usize::from(rule)] &= !(1 << position);
            }
        }
    }

    /// Undoes all but the first `depth` guesses, and all that followed from them.
    pub fn back_to(&mut self, depth: usize) {
        let Some(&kept) = self.guesses.get(depth) else {
            return;
        };
        for fact in self.trail.drain(kept..) {
            self.holds[fact.index()] = false;
            for Seat { rule, position } in self.model.seats[fact.candidate()] {
                self.alive[usize::from(rule)] |= 1 << position;
            }
        }
        self.guesses.truncate(depth);
        (self.ruled, self.watched) = (kept, kept);
    }

    /// Draws every conclusion that a single rule or clause allows. Rules are cheaper, so go first.
    pub fn deduce(&mut self, clauses: &mut Clauses) -> Result<(), Conflict> {
        loop {
            while let Some(&fact) = self.trail.get(self.ruled) {
                self.ruled += 1;
                if fact.is_placement() {
                    self.strike_rivals(fact)?;
                } else {
                    self.place_survivors(fact)?;
                }
            }
            let Some(&fact) = self.trail.get(self.watched) else {
                return Ok(());
            };
            self.watched += 1;
            clauses.react_to_false(!fact, self)?;
        }
    }

    fn strike_rivals(&mut self, placement: Fact) -> Result<(), Conflict> {
        for Seat { rule, position } in self.model.seats[placement.candidate()] {
            let members = self.members(rule);
            for rival in ones(self.alive[usize::from(rule)] & !(1 << position)) {
                let rival = members[rival];
                if self.holds(rival) {
                    return Err(Conflict::Rivals(placement, rival));
                }
                self.assume(!rival, Reason::Rival(placement));
            }
        }
        Ok(())
    }

    /// Finds naked and hidden singles alike: both are a rule with one candidate left.
    fn place_survivors(&mut self, struck: Fact) -> Result<(), Conflict> {
        for Seat { rule, .. } in self.model.seats[struck.candidate()] {
            let alive = self.alive[usize::from(rule)];
            if alive == 0 {
                return Err(Conflict::Rule(rule));
            }
            if alive.is_power_of_two() {
                let survivor = self.members(rule)[alive.trailing_zeros() as usize];
                if !self.holds(survivor) {
                    self.assume(survivor, Reason::Rule(rule));
                }
            }
        }
        Ok(())
    }
}
