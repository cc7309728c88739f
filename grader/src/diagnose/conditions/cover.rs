//! Chooses conditions among a generator's own tags. Nothing here runs anything.
//!
//! 1. Each accounts for a third of the failures that earlier conditions leave in some topic.
//! 2. Each has an example for whose failure no other cause is in sight: see [`Cover::example`].

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::table::{Candidate, Goal, MAX_TAGS, Set, Table, both, without};
use crate::model::{Trial, Tried};

const MAX_CONDITIONS: usize = 4;

pub struct Found<'a> {
    /// In alphabetical order.
    pub tags: Vec<&'a str>,
    pub tries: usize,
    pub example: &'a Trial,
}

struct Cover<'a> {
    table: Table<'a>,
    /// Later trials were picked for their tags, so only these show how common a failure is.
    graded: Set,
    of_topic: BTreeMap<&'a str, Set>,
}

/// The conditions, the widest first. The first `graded` of `tried` suggest them, and any may refute
/// one. `is_allowed` is given a condition's tags and its number of tries.
pub fn find<'a>(
    tried: &[Tried<'a>],
    graded: usize,
    is_allowed: impl Fn(&[&str], usize) -> bool,
) -> Vec<Found<'a>> {
    let cover = Cover::new(tried, graded);
    // Of work that fails everything, any tag would be true, and none would tell anything.
    if cover.table.passed.is_disjoint(&cover.graded) {
        return Vec::new();
    }
    let (mut left, mut chosen) = (both(&cover.graded, &cover.table.failed), Vec::new());
    while chosen.len() < MAX_CONDITIONS {
        let of_each_topic = cover.of_topic.values().filter_map(|topic| {
            let core = both(topic, &left);
            cover.table.widest(&Goal {
                left: &left,
                least: core.count_ones(..).div_ceil(3).max(2),
                core: &core,
                most_tags: MAX_TAGS,
                is_allowed: &|one| is_allowed(&one.tags, one.trials.count_ones(..)),
                tie_break: by_spelling,
            })
        });
        let Some(best) = of_each_topic.min_by_key(|one| one.rank(&left)) else {
            break;
        };
        left.difference_with(&best.trials);
        chosen.push(best);
    }
    // Dropping one leaves its failures unexplained, which may cost another its example.
    while let Some(place) = chosen
        .iter()
        .rposition(|one| cover.example(one, &chosen).is_none())
    {
        chosen.remove(place);
    }
    let found = chosen.iter().filter_map(|one| {
        Some(Found {
            tags: one.tags.clone(),
            tries: one.trials.count_ones(..),
            example: cover.example(one, &chosen)?,
        })
    });
    found.collect()
}

/// Not by the number of tries: further trials are picked for a condition's tags, so the first to be
/// suggested would win by that alone.
fn by_spelling(one: &Candidate, other: &Candidate) -> Ordering {
    let last = one.tags.len() - 1;
    let start = other.tags[..last].cmp(&one.tags[..last]);
    start.then(one.tags[last].cmp(other.tags[last]))
}

impl<'a> Cover<'a> {
    fn new(tried: &[Tried<'a>], graded: usize) -> Self {
        let mut table = Table::new(tried.iter().map(|one| one.trial).collect());
        let mut of_topic: BTreeMap<_, Set> = BTreeMap::new();
        for (place, &Tried { trial, failed }) in tried.iter().enumerate() {
            table.note(place, failed);
            of_topic
                .entry(&*trial.topic)
                .or_default()
                .grow_and_insert(place);
        }
        Self {
            table,
            graded: (0..graded).collect(),
            of_topic,
        }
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
        let (table, failures) = (&self.table, without(&unexplained, &self.table.passed));
        let less = |tag| {
            let rest = own.tags.iter().filter(|other| *other != tag);
            let sets = rest.map(|other| table.with_tag[other].clone());
            sets.reduce(|one, other| both(&one, &other))
        };
        let wider: Vec<Set> = own.tags.iter().filter_map(less).collect();
        let kinds = self.of_topic.values().chain(table.with_tag.values());
        for kind in kinds.chain(&wider) {
            if 4 * kind.intersection_count(&failures) > kind.intersection_count(&unexplained) {
                examples.difference_with(kind);
            }
        }
        let examples = examples.ones().map(|place| table.trials[place]);
        examples.min_by_key(|trial| trial.size())
    }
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
                ..Trial::default()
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
