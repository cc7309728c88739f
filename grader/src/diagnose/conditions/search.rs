//! Finds the tags under which the work always fails. Nothing here runs anything.
//!
//! 1. A condition is one to three tags, and every trial that has them all failed.
//! 2. It accounts for a third of the failures that earlier conditions leave in some topic.
//! 3. It has an example for whose failure no other cause is in sight: see [`Table::example`].

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;

use crate::model::{Trial, Tried};

const MAX_TAGS: usize = 3;
const MAX_CONDITIONS: usize = 4;

/// Trials, by their places in the list of those tried.
type Set = FixedBitSet;

pub struct Found<'a> {
    /// In alphabetical order.
    pub tags: Vec<&'a str>,
    pub tries: usize,
    pub example: &'a Trial,
}

/// Tags whose trials all failed.
struct Candidate<'a> {
    tags: Vec<&'a str>,
    trials: Set,
}

struct Table<'a, 't> {
    tried: &'t [Tried<'a>],
    /// Later trials were picked for their tags, so only these show how common a failure is.
    graded: Set,
    passed: Set,
    with_tag: BTreeMap<&'a str, Set>,
    of_topic: BTreeMap<&'a str, Set>,
}

/// The conditions, the widest first. The first `graded` of `tried` suggest them, and any may refute
/// one. `is_allowed` is given a condition's tags and its number of tries.
pub fn find<'a>(
    tried: &[Tried<'a>],
    graded: usize,
    is_allowed: impl Fn(&[&str], usize) -> bool,
) -> Vec<Found<'a>> {
    let table = Table::new(tried, graded);
    // Of work that fails everything, any tag would be true, and none would tell anything.
    if table.passed.is_disjoint(&table.graded) {
        return Vec::new();
    }
    let (mut left, mut chosen) = (without(&table.graded, &table.passed), Vec::new());
    while chosen.len() < MAX_CONDITIONS {
        let candidates = table.candidates(&left).into_iter();
        let allowed = candidates.filter(|one| is_allowed(&one.tags, one.trials.count_ones(..)));
        let best = allowed.min_by_key(|one| {
            (
                Reverse(one.trials.intersection_count(&left)),
                one.tags.len(),
            )
        });
        let Some(best) = best else { break };
        left.difference_with(&best.trials);
        chosen.push(best);
    }
    // Dropping one leaves its failures unexplained, which may cost another its example.
    while let Some(place) = chosen
        .iter()
        .rposition(|one| table.example(one, &chosen).is_none())
    {
        chosen.remove(place);
    }
    let found = chosen.iter().filter_map(|one| {
        Some(Found {
            tags: one.tags.clone(),
            tries: one.trials.count_ones(..),
            example: table.example(one, &chosen)?,
        })
    });
    found.collect()
}

impl<'a, 't> Table<'a, 't> {
    fn new(tried: &'t [Tried<'a>], graded: usize) -> Self {
        let none = || Set::with_capacity(tried.len());
        let mut table = Self {
            tried,
            graded: (0..graded).collect(),
            passed: none(),
            with_tag: BTreeMap::new(),
            of_topic: BTreeMap::new(),
        };
        for (place, &Tried { trial, failed }) in tried.iter().enumerate() {
            table.passed.set(place, !failed);
            table
                .of_topic
                .entry(&trial.topic)
                .or_insert_with(none)
                .insert(place);
            for tag in trial.tags() {
                table.with_tag.entry(tag).or_insert_with(none).insert(place);
            }
        }
        table
    }

    /// Those that account for a third, and at least two, of the failures `left` in some topic.
    fn candidates(&self, left: &Set) -> Vec<Candidate<'a>> {
        let mut found = Vec::new();
        for topic in self.of_topic.values() {
            let failures = both(topic, left);
            let least = failures.count_ones(..).div_ceil(3).max(2);
            let is_wide = |trials: &Set| trials.intersection_count(&failures) >= least;
            let wide = self.with_tag.iter().filter(|(_, trials)| is_wide(trials));
            let tags: Vec<&str> = wide.map(|(tag, _)| *tag).collect();

            // Each set of tags is tried once, as a shorter set with a later tag added.
            let mut open = vec![(Vec::new(), &tags[..])];
            while let Some((start, later)) = open.pop() {
                for (index, &tag) in later.iter().enumerate() {
                    let tags = [&start[..], &[tag]].concat();
                    let trials = self.having(tags.iter().copied());
                    if !is_wide(&trials) {
                        continue;
                    }
                    if trials.is_disjoint(&self.passed) {
                        found.push(Candidate { tags, trials });
                    } else if tags.len() < MAX_TAGS {
                        open.push((tags, &later[index + 1..]));
                    }
                }
            }
        }
        found
    }

    /// The smallest trial of `own` that no other of the `chosen` covers, and that is of no doubtful
    /// kind. A kind is a topic, a tag, or `own` less one of its tags. It is doubtful if more than a
    /// quarter of its trials outside the `chosen` fail.
    ///
    /// Some other defect is then at work in that kind. The example might show that defect, or the
    /// condition be a mere corner of it, true of the trials that we have and not of others.
    fn example(&self, own: &Candidate, chosen: &[Candidate]) -> Option<&'a Trial> {
        let (mut unexplained, mut examples) = (self.graded.clone(), own.trials.clone());
        for other in chosen {
            unexplained.difference_with(&other.trials);
            if other.tags != own.tags {
                examples.difference_with(&other.trials);
            }
        }
        let failures = without(&unexplained, &self.passed);
        let less = |tag| self.having(own.tags.iter().copied().filter(|other| other != tag));
        let wider: Vec<Set> = own
            .tags
            .iter()
            .filter(|_| own.tags.len() > 1)
            .map(less)
            .collect();
        for kind in self
            .of_topic
            .values()
            .chain(self.with_tag.values())
            .chain(&wider)
        {
            if 4 * kind.intersection_count(&failures) > kind.intersection_count(&unexplained) {
                examples.difference_with(kind);
            }
        }
        let examples = examples.ones().map(|place| self.tried[place].trial);
        examples.min_by_key(|trial| trial.size())
    }

    fn having<'s>(&self, tags: impl Iterator<Item = &'s str>) -> Set {
        let sets = tags.map(|tag| self.with_tag[tag].clone());
        sets.reduce(|one, other| both(&one, &other))
            .unwrap_or_default()
    }
}

fn both(one: &Set, other: &Set) -> Set {
    let mut set = one.clone();
    set.intersect_with(other);
    set
}

fn without(one: &Set, other: &Set) -> Set {
    let mut set = one.clone();
    set.difference_with(other);
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each condition and its example, of 3 units, 9 places and 9 digits. The trials are smaller
    /// the earlier they come.
    fn told(fails: impl Fn([usize; 3]) -> bool) -> Vec<String> {
        let parts = |n: usize| [n % 3, n / 3 % 9, n / 27];
        let trial = |n: usize| {
            let [unit, place, digit] = parts(n);
            Trial {
                topic: unit.to_string(),
                tags: format!("all | u{unit} | p{place} | d{digit}"),
                input: "x".repeat(n),
                answer: format!("u{unit} p{place} d{digit}"),
            }
        };
        let trials: Vec<Trial> = (0..243).map(trial).collect();
        let tried = trials.iter().enumerate().map(|(n, trial)| Tried {
            trial,
            failed: fails(parts(n)),
        });
        let found = find(&tried.collect::<Vec<_>>(), trials.len(), |_, _| true).into_iter();
        let words = |one: Found| format!("{}: {}", one.tags.join(" "), one.example.answer);
        found.map(words).collect()
    }

    #[test]
    fn each_defect_gets_the_fewest_tags_and_the_widest_comes_first() {
        let two = |[unit, place, digit]: [usize; 3]| (unit, place) == (1, 8) || digit == 4;
        assert_eq!(told(two), ["d4: u0 p0 d4", "p8 u1: u1 p8 d0"]);
    }

    #[test]
    fn an_example_shows_no_other_defect() {
        let both_told = |[_, place, digit]: [usize; 3]| place == 0 || digit == 0;
        assert_eq!(told(both_told), ["d0: u0 p1 d0", "p0: u0 p0 d1"]);
        // The second defect has exceptions, so it gets no condition.
        let one_told =
            |[unit, place, digit]: [usize; 3]| digit == 0 || (place == 0 && digit % 3 != unit);
        assert_eq!(told(one_told), ["d0: u0 p1 d0"]);
    }

    #[test]
    fn a_corner_of_a_kind_that_mostly_fails_is_no_condition() {
        // Places 5 to 8 of unit 0 always fail, but so does most of that unit.
        let most = |[unit, place, digit]: [usize; 3]| unit == 0 && (place > 4 || place != digit);
        assert_eq!(told(most), [""; 0]);
    }

    #[test]
    fn work_that_fails_everywhere_or_here_and_there_gets_no_condition() {
        assert_eq!(told(|_| true), [""; 0]);
        assert_eq!(
            told(|[unit, place, digit]| (unit + place + digit) % 4 == 0),
            [""; 0]
        );
    }
}
