//! Finds the tags under which the work always fails. Nothing here runs anything.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::model::Tried;

const MAX_TAGS: usize = 3;

/// How much evidence a set of tags needs.
#[derive(Clone, Copy)]
pub struct Bar {
    least_trials: usize,
    /// The chance that so many trials, drawn blindly from any wider kind, all fail.
    most_chance: f64,
    most_found: usize,
}

/// Enough to be worth a test on fresh trials.
pub const WORTH_TESTING: Bar = Bar {
    least_trials: 2,
    most_chance: 0.05,
    most_found: 6,
};
/// Enough to be told, after that test.
pub const WORTH_TELLING: Bar = Bar {
    least_trials: 6,
    most_chance: 0.001,
    most_found: 4,
};

/// A set of trials, by their places in the list.
#[derive(Clone)]
struct Set(Vec<u64>);

impl Set {
    fn empty(trials: usize) -> Self {
        Self(vec![0; trials.div_ceil(64)])
    }

    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    fn combined(&self, other: &Self, how: fn(u64, u64) -> u64) -> Self {
        let words = self.0.iter().zip(&other.0);
        Self(words.map(|(a, b)| how(*a, *b)).collect())
    }

    fn both(&self, other: &Self) -> Self {
        self.combined(other, |a, b| a & b)
    }

    fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }
}

struct Search<'a> {
    all: Set,
    failed: Set,
    with_tag: BTreeMap<&'a str, Set>,
    bar: Bar,
    found: Vec<(Vec<&'a str>, Set)>,
}

/// Sets of tags whose trials all failed: first the one that accounts for most failures, then the
/// one that accounts for most of the rest, and so on. Each set is sorted.
///
/// If every trial failed, no tag stands out, and the answer is the `universal` one.
pub fn find(
    tried: &[Tried],
    universal: Option<&str>,
    bar: Bar,
    is_allowed: impl Fn(&[&str]) -> bool,
) -> Vec<Vec<String>> {
    if tried.iter().all(|trial| trial.failed) {
        let tag = universal.filter(|tag| tried.len() >= bar.least_trials && is_allowed(&[tag]));
        return Vec::from_iter(tag.map(|tag| vec![tag.to_owned()]));
    }
    let none = Set::empty(tried.len());
    let mut search = Search {
        all: none.clone(),
        failed: none.clone(),
        with_tag: BTreeMap::new(),
        bar,
        found: Vec::new(),
    };
    for (index, trial) in tried.iter().enumerate() {
        search.all.insert(index);
        if trial.failed {
            search.failed.insert(index);
        }
        for tag in &trial.tags {
            let set = search.with_tag.entry(tag).or_insert_with(|| none.clone());
            set.insert(index);
        }
    }
    let tags: Vec<&str> = search.with_tag.keys().copied().collect();
    search.extend(&[], &search.all.clone(), &tags);
    search.found.retain(|(tags, _)| is_allowed(tags));

    let (mut left, mut chosen) = (search.failed, Vec::new());
    while chosen.len() < bar.most_found {
        let news = search.found.iter().filter_map(|(tags, trials)| {
            // One that mostly repeats the earlier ones would only add noise.
            let new = trials.both(&left).len();
            (new >= 2 && 3 * new >= trials.len()).then_some((new, tags, trials))
        });
        let best = news.min_by_key(|(new, tags, all)| (Reverse(*new), tags.len(), all.len()));
        let Some((_, tags, trials)) = best else { break };
        left = left.combined(trials, |a, b| a & !b);
        chosen.push(tags.iter().map(|&tag| tag.to_owned()).collect());
    }
    chosen
}

impl<'a> Search<'a> {
    /// Tries `start`, which `trials` have, with each of `more`.
    fn extend(&mut self, start: &[&'a str], trials: &Set, more: &[&'a str]) {
        let mut mixed = Vec::new();
        for &tag in more {
            let own = trials.both(&self.with_tag[tag]);
            let (count, failures) = (own.len(), own.both(&self.failed).len());
            if failures < self.bar.least_trials {
                continue;
            }
            let tags = [start, &[tag]].concat();
            if failures < count {
                mixed.push((tags, own));
            } else if self.is_no_accident(&tags, &own) {
                self.found.push((tags, own));
            }
        }
        if start.len() + 1 < MAX_TAGS {
            let more: Vec<&str> = mixed.iter().map(|(tags, _)| tags[start.len()]).collect();
            for (index, (tags, own)) in mixed.iter().enumerate() {
                self.extend(tags, own, &more[index + 1..]);
            }
        }
    }

    /// Whether nothing wider than `tags` makes it likely that all of their `trials` fail. Where
    /// nine in ten of a kind fail, some small sort of that kind fails every time by accident.
    fn is_no_accident(&self, tags: &[&str], trials: &Set) -> bool {
        let count = trials.len();
        let is_unlikely = |wider: &Set| {
            let (total, failures) = (wider.len(), wider.both(&self.failed).len());
            let draws = (0..count).map(|drawn| share(failures - drawn, total - drawn));
            draws.product::<f64>() <= self.bar.most_chance
        };
        let without = |dropped: &&str| {
            let others = tags.iter().filter(|tag| *tag != dropped);
            others.fold(self.all.clone(), |set, tag| set.both(&self.with_tag[tag]))
        };
        let is_wider_and_mixed = |other: &&Set| {
            other.both(trials).len() == count && other.both(&self.failed).len() < other.len()
        };
        let mut kinds = self.with_tag.values().filter(is_wider_and_mixed);
        tags.iter().all(|tag| is_unlikely(&without(tag))) && kinds.all(is_unlikely)
    }
}

#[expect(clippy::cast_precision_loss, reason = "these count trials")]
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of 3 units, 9 places and 9 digits, `rounds` times.
    fn told(rounds: usize, fails: impl Fn([usize; 4]) -> bool) -> Vec<String> {
        let trial = |n: usize| {
            let [unit, place, digit] = [n % 3, n / 3 % 9, n / 27 % 9];
            Tried {
                case: String::new(),
                tags: [("u", unit), ("p", place), ("d", digit)]
                    .map(|(name, value)| format!("{name}{value}"))
                    .into(),
                failed: fails([unit, place, digit, n]),
            }
        };
        let tried: Vec<Tried> = (0..243 * rounds).map(trial).collect();
        let found = find(&tried, None, WORTH_TELLING, |_| true).into_iter();
        found.map(|tags| tags.join(" ")).collect()
    }

    #[test]
    fn each_defect_gets_the_fewest_tags_and_the_widest_comes_first() {
        let two = |[unit, place, digit, _]: [usize; 4]| (unit, place) == (1, 8) || digit == 4;
        assert_eq!(told(1, two), ["d4", "p8 u1"]);
    }

    #[test]
    fn a_narrow_defect_needs_enough_trials() {
        let narrow = |[unit, place, digit, _]: [usize; 4]| [unit, place, digit] == [2, 8, 8];
        assert_eq!(told(5, narrow), [""; 0]);
        assert_eq!(told(6, narrow), ["d8 p8 u2"]);
    }

    #[test]
    fn a_small_sort_of_a_kind_that_mostly_fails_is_no_condition() {
        let trial = |n: usize| Tried {
            case: String::new(),
            tags: [(n < 100, "kind"), (n < 12, "sort")]
                .into_iter()
                .filter(|(has, _)| *has)
                .map(|(_, tag)| tag.to_owned())
                .collect(),
            failed: n < 90,
        };
        let tried: Vec<Tried> = (0..1000).map(trial).collect();
        assert_eq!(find(&tried, None, WORTH_TELLING, |_| true).len(), 0);
    }

    #[test]
    fn failures_that_no_tag_explains_get_no_condition() {
        assert_eq!(told(2, |_| true), [""; 0]);
        // So common that some pairs of tags fail every time by accident.
        let scattered = |[.., n]: [usize; 4]| (n * n * 31 + n * 7) % 101 > 20;
        assert_eq!(told(1, scattered), [""; 0]);
    }
}
