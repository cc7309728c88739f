//! Which trials have which tags, and the search among them for tags whose trials never passed.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, HashMap};

use fixedbitset::FixedBitSet;

use crate::model::Trial;

pub const MAX_TAGS: usize = 3;

/// Trials, by their places in the table.
pub type Set = FixedBitSet;

pub struct Table<'a> {
    pub trials: Vec<&'a Trial>,
    pub with_tag: BTreeMap<&'a str, Set>,
    /// A trial that has not been run is in neither.
    pub passed: Set,
    pub failed: Set,
}

/// Tags, and the trials that have them all.
#[derive(Clone)]
pub struct Candidate<'a> {
    /// In alphabetical order.
    pub tags: Vec<&'a str>,
    pub trials: Set,
}

/// What is wanted of a condition.
pub struct Goal<'g> {
    /// The failures to account for: the more, the better.
    pub left: &'g Set,
    /// Those among them of which it must account for `least`.
    pub core: &'g Set,
    pub least: usize,
    pub most_tags: usize,
    pub is_allowed: &'g dyn Fn(&Candidate) -> bool,
    /// Of two with the same rank, the lesser is taken.
    pub tie_break: fn(&Candidate, &Candidate) -> Ordering,
}

impl Candidate<'_> {
    /// The best is the least: it explains most, and then has the fewest tags.
    pub fn rank(&self, left: &Set) -> impl Ord + use<> {
        (
            Reverse(self.trials.intersection_count(left)),
            self.tags.len(),
        )
    }
}

impl<'a> Table<'a> {
    pub fn new(trials: Vec<&'a Trial>) -> Self {
        let (none, mut with_tag) = (Set::with_capacity(trials.len()), HashMap::new());
        for (place, trial) in trials.iter().enumerate() {
            for tag in trial.tags() {
                with_tag
                    .entry(tag)
                    .or_insert_with(|| none.clone())
                    .insert(place);
            }
        }
        Self {
            trials,
            with_tag: with_tag.into_iter().collect(),
            passed: none.clone(),
            failed: none,
        }
    }

    pub fn note(&mut self, place: usize, failed: bool) {
        self.failed.set(place, failed);
        self.passed.set(place, !failed);
    }

    /// The best candidate with which no trial has passed. Some trial must have passed.
    pub fn widest(&self, goal: &Goal) -> Option<Candidate<'a>> {
        let all = Candidate {
            tags: Vec::new(),
            trials: (0..self.trials.len()).collect(),
        };
        let tags: Vec<_> = self
            .with_tag
            .iter()
            .map(|(tag, trials)| (*tag, trials))
            .collect();
        let mut best = None;
        self.narrow(all, &tags, goal, &mut best);
        best
    }

    /// While a trial of `own` has passed, some further tag must be one that this trial lacks.
    fn narrow(
        &self,
        mut own: Candidate<'a>,
        tags: &[(&'a str, &Set)],
        goal: &Goal,
        best: &mut Option<Candidate<'a>>,
    ) {
        let Some(pass) = both(&own.trials, &self.passed).minimum() else {
            own.tags.sort_unstable();
            let is_better = best.as_ref().is_none_or(|best| {
                let order = own.rank(goal.left).cmp(&best.rank(goal.left));
                order.then_with(|| (goal.tie_break)(&own, best)).is_lt()
            });
            if is_better && (goal.is_allowed)(&own) {
                *best = Some(own);
            }
            return;
        };
        let bar = |best: &Option<Candidate>| {
            best.as_ref()
                .map_or(0, |best| best.trials.intersection_count(goal.left))
        };
        let (core, left) = (both(&own.trials, goal.core), both(&own.trials, goal.left));
        let mut tags = tags.to_vec();
        if own.tags.len() + 1 == goal.most_tags {
            // The last tag must rule out every pass, and most are soon seen not to.
            for pass in both(&own.trials, &self.passed).ones() {
                tags.retain(|(_, trials)| !trials.contains(pass));
            }
        }
        let at_first = bar(best);
        tags.retain(|(_, trials)| {
            trials.intersection_count(&left) >= at_first
                && trials.intersection_count(&core) >= goal.least
        });
        tags.sort_by_cached_key(|(_, trials)| Reverse(trials.intersection_count(&left)));
        while let Some(place) = tags.iter().position(|(_, trials)| !trials.contains(pass)) {
            let (tag, trials) = tags.remove(place);
            if trials.intersection_count(&left) < bar(best) {
                return;
            }
            let narrower = Candidate {
                tags: [&own.tags[..], &[tag]].concat(),
                trials: both(&own.trials, trials),
            };
            self.narrow(narrower, &tags, goal, best);
        }
    }
}

pub fn both(one: &Set, other: &Set) -> Set {
    let mut set = one.clone();
    set.intersect_with(other);
    set
}

pub fn without(one: &Set, other: &Set) -> Set {
    let mut set = one.clone();
    set.difference_with(other);
    set
}
