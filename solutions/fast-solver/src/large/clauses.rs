//! What the search has learnt. A clause is a list of facts of which at least one must hold.
//!
//! A clause can force nothing while two of its facts may still hold. So it *watches* two, which
//! it keeps first, and is looked at only when one of those turns false.

use std::mem;

use super::model::{Fact, Model};
use super::state::{Conflict, Reason, State};

/// The rank of a clause that is never forgotten.
pub const PERMANENT: u32 = 0;
/// How many clauses are kept at first, and how many more after each clearing.
const CAPACITY: usize = 2000;
const GROWTH: usize = 200;

#[derive(Clone, Copy)]
pub struct ClauseId(u32);

struct Clause {
    facts: Vec<Fact>,
    /// Lower is better: a clause that ties few depths together comes into play often.
    rank: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: ClauseId,
    /// Some other fact of the clause. While it holds, the clause need not even be fetched.
    excuse: Fact,
}

pub struct Clauses {
    list: Vec<Clause>,
    /// For each fact, the clauses that watch it. Empty until there is a clause.
    watches: Vec<Vec<Watch>>,
    facts: usize,
    capacity: usize,
}

impl Clauses {
    pub fn new(model: &Model) -> Self {
        Self {
            list: Vec::new(),
            watches: Vec::new(),
            facts: 2 * model.candidates(),
            capacity: CAPACITY,
        }
    }

    pub fn facts(&self, clause: ClauseId) -> &[Fact] {
        &self.list[clause.0 as usize].facts
    }

    /// Adds a clause of two or more facts, which watches its first two.
    pub fn add(&mut self, facts: Vec<Fact>, rank: u32) -> ClauseId {
        let clause = ClauseId(self.list.len().try_into().expect("memory runs out sooner"));
        self.watches.resize_with(self.facts, Vec::new);
        for (watched, excuse) in [(facts[0], facts[1]), (facts[1], facts[0])] {
            self.watches[watched.index()].push(Watch { clause, excuse });
        }
        self.list.push(Clause { facts, rank });
        clause
    }

    /// Drops the worse half if there are too many. That renumbers the rest, so no guess may stand.
    pub fn forget_some(&mut self) {
        if self.list.len() <= self.capacity {
            return;
        }
        self.capacity += GROWTH;
        let mut old = mem::take(&mut self.list);
        // Of equal ranks, the newest stay.
        old.reverse();
        old.sort_by_key(|clause| clause.rank);
        let permanent = old.partition_point(|clause| clause.rank == PERMANENT);
        old.truncate(permanent.midpoint(old.len()));
        self.watches.iter_mut().for_each(Vec::clear);
        for Clause { facts, rank } in old.into_iter().rev() {
            self.add(facts, rank);
        }
    }

    /// Has each clause that watches `lost` watch another fact, or else force its last one.
    pub fn react_to_false(&mut self, lost: Fact, state: &mut State) -> Result<(), Conflict> {
        let mut index = 0;
        while let Some(watch) = self
            .watches
            .get_mut(lost.index())
            .and_then(|list| list.get_mut(index))
        {
            if state.holds(watch.excuse) {
                index += 1;
                continue;
            }
            let clause = watch.clause;
            let facts = &mut self.list[clause.0 as usize].facts;
            let partner = if facts[0] == lost { facts[1] } else { facts[0] };
            (facts[0], facts[1]) = (partner, lost);
            if state.holds(partner) {
                watch.excuse = partner;
            } else if let Some(spare) = (2..facts.len()).find(|&k| !state.holds(!facts[k])) {
                if state.holds(facts[spare]) {
                    watch.excuse = facts[spare];
                } else {
                    facts.swap(1, spare);
                    self.watches[facts[1].index()].push(Watch {
                        clause,
                        excuse: partner,
                    });
                    self.watches[lost.index()].swap_remove(index);
                    continue;
                }
            } else if state.holds(!partner) {
                return Err(Conflict::Clause(clause));
            } else {
                state.assume(partner, Reason::Clause(clause));
            }
            index += 1;
        }
        Ok(())
    }
}
