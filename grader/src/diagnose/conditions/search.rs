//! Finds the tags under which the work always fails. Nothing here runs anything.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::set::Set;
use crate::model::Tried;

const MAX_TAGS: usize = 3;
/// For a condition that does not stand out. So many seldom miss one exception in a hundred.
const MANY_TRIALS: usize = 300;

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

struct Search<'a> {
    all: Set,
    failed: Set,
    with_tag: &'a BTreeMap<&'a str, Set>,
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
        return tag.iter().map(|&tag| vec![tag.to_owned()]).collect();
    }
    let none = || Set::empty(tried.len());
    let (mut all, mut failed, mut with_tag) = (none(), none(), BTreeMap::new());
    for (index, trial) in tried.iter().enumerate() {
        all.insert(index);
        if trial.failed {
            failed.insert(index);
        }
        for tag in &trial.tags {
            with_tag.entry(&**tag).or_insert_with(none).insert(index);
        }
    }
    let mut search = Search {
        all: all.clone(),
        failed,
        with_tag: &with_tag,
        bar,
        found: Vec::new(),
    };
    let tags = with_tag.iter().map(|(tag, set)| (*tag, set));
    search.extend(&[], &all, &tags.collect::<Vec<_>>());
    search.found.retain(|(tags, _)| is_allowed(tags));

    let (mut left, mut chosen) = (search.failed, Vec::new());
    while chosen.len() < bar.most_found {
        let news = search.found.iter().filter_map(|(tags, trials)| {
            // One that mostly repeats the earlier ones would only add noise.
            let new = trials.shares(&left);
            (new >= 2 && 3 * new >= trials.len()).then_some((new, tags, trials))
        });
        let best = news.min_by_key(|(new, tags, all)| (Reverse(*new), tags.len(), all.len()));
        let Some((_, tags, trials)) = best else { break };
        left = left.without(trials);
        chosen.push(tags.iter().map(|&tag| tag.to_owned()).collect());
    }
    chosen
}

pub fn account_for_all(found: &[Vec<String>], tried: &[Tried]) -> bool {
    let mut failed = tried.iter().filter(|one| one.failed);
    failed.all(|one| found.iter().any(|tags| one.has(tags)))
}

/// Where the conditions leave failures over, a small one is a corner of some wider defect, and would
/// send the student the wrong way. So each but the first must add half of some topic's failures.
pub fn drop_fragments(found: &mut Vec<Vec<String>>, tried: &[Tried]) {
    if account_for_all(found, tried) {
        return;
    }
    let failed: Vec<&Tried> = tried.iter().filter(|one| one.failed).collect();
    let mut left = failed.clone();
    found.retain(|tags| {
        let is_first = left.len() == failed.len();
        let new: Vec<&Tried> = left.iter().copied().filter(|one| one.has(tags)).collect();
        let count = |all: &[&Tried], case| all.iter().filter(|one| one.case == case).count();
        let cases: BTreeSet<&str> = new.iter().map(|one| &*one.case).collect();
        let is_half = |case| 2 * count(&new, case) >= count(&failed, case);
        let is_kept = is_first || cases.into_iter().any(is_half);
        left.retain(|one| !is_kept || !one.has(tags));
        is_kept
    });
}

/// Where most other `graded` trials of its topics fail too, a condition names no cause: its trials
/// are just those that luck saves least often. Only the first may be such, if none is better and
/// many were `tried`. A later one that fills its topics is held against the other topics.
pub fn drop_faint(found: &mut Vec<Vec<String>>, graded: &[Tried], tried: &[Tried]) {
    let is_other = |one: &&Tried| !found.iter().any(|tags| one.has(tags));
    let others: Vec<&Tried> = graded.iter().filter(is_other).collect();
    let first = found.first().cloned();
    found.retain(|tags| {
        let own = graded.iter().filter(|one| one.has(tags));
        let cases: BTreeSet<&str> = own.map(|one| &*one.case).collect();
        let is_near = |one: &Tried| cases.contains(&*one.case);
        let looks_further = first.as_ref() != Some(tags) && !others.iter().any(|one| is_near(one));
        let around = || others.iter().filter(|one| looks_further || is_near(one));
        2 * around().filter(|one| one.failed).count() <= around().count()
    });
    if found.is_empty() {
        let count = |tags: &[String]| tried.iter().filter(|one| one.has(tags)).count();
        found.extend(first.filter(|tags| count(tags) >= MANY_TRIALS));
    }
}

impl<'a> Search<'a> {
    /// Tries `start`, which `trials` have, with each of `more`.
    fn extend(&mut self, start: &[&'a str], trials: &Set, more: &[(&'a str, &Set)]) {
        let (failed, passed) = (trials.both(&self.failed), trials.without(&self.failed));
        let is_last = start.len() + 1 == MAX_TAGS;
        let mut mixed = Vec::new();
        for &(tag, having) in more {
            let is_mixed = passed.meets(having);
            if (is_mixed && is_last) || failed.shares(having) < self.bar.least_trials {
                continue;
            }
            if is_mixed {
                mixed.push((tag, having));
                continue;
            }
            let (tags, own) = ([start, &[tag]].concat(), trials.both(having));
            if self.is_no_accident(&tags, &own) {
                self.found.push((tags, own));
            }
        }
        for (index, &(tag, having)) in mixed.iter().enumerate() {
            let tags = [start, &[tag]].concat();
            self.extend(&tags, &trials.both(having), &mixed[index + 1..]);
        }
    }

    /// Whether nothing wider than `tags` makes it likely that all of their `trials` fail. Where
    /// nine in ten of a kind fail, some small sort of that kind fails every time by accident.
    fn is_no_accident(&self, tags: &[&str], trials: &Set) -> bool {
        let count = trials.len();
        let is_unlikely = |(total, failures): (usize, usize)| {
            let mut chance = 1.0;
            (0..count).any(|drawn| {
                chance *= share(failures - drawn, total - drawn);
                chance <= self.bar.most_chance
            })
        };
        let without = |dropped: &&str| {
            let others = tags.iter().filter(|tag| *tag != dropped);
            others.fold(self.all.clone(), |set, tag| set.both(&self.with_tag[tag]))
        };
        let tally = |set: &Set| (set.len(), set.shares(&self.failed));
        let wider = self.with_tag.values().filter(|set| set.covers(trials));
        // Tags that each make a difference, and leave none of a kind's failures over, are no sort of it.
        let is_whole = |failed| tags.len() > 1 && failed == count;
        let is_rival = |&(all, failed): &(usize, usize)| failed < all && !is_whole(failed);
        let mut mixed = wider.map(tally).filter(is_rival);
        tags.iter().all(|tag| is_unlikely(tally(&without(tag)))) && mixed.all(is_unlikely)
    }
}

#[expect(clippy::cast_precision_loss, reason = "these count trials")]
fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tried(case: &str, tag: &str, failed: bool) -> Tried {
        Tried {
            case: case.to_owned(),
            tags: vec![tag.to_owned()],
            failed,
        }
    }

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
    fn one_pass_of_a_nearly_equal_kind_hides_no_condition() {
        let kinds = [
            ("a b c", 20, true),
            ("a c", 1, false),
            ("a", 20, false),
            ("b", 20, false),
        ];
        let trials = kinds.map(|(tags, count, failed)| {
            let (case, tags) = (String::new(), tags.split(' ').map(String::from).collect());
            vec![Tried { case, tags, failed }; count]
        });
        assert_eq!(
            find(&trials.concat(), None, WORTH_TELLING, |_| true),
            [["a", "b"]]
        );
    }

    #[test]
    fn a_corner_of_a_topics_failures_is_dropped_unless_nothing_is_left_over() {
        // A word for each failure: its topic, and then its tag.
        let kept = |failures: &str| {
            let trial = |word: &str| tried(&word[..1], &word[1..], true);
            let mut found = ["a", "b", "c"].map(|tag| vec![tag.to_owned()]).into();
            let tried: Vec<Tried> = failures.split(' ').map(trial).collect();
            drop_fragments(&mut found, &tried);
            found.concat().concat()
        };
        assert_eq!(kept("1a 1a 1b 2c"), "abc");
        assert_eq!(kept("1a 1x 1b 2c 2x"), "ac");
    }

    #[test]
    fn a_condition_among_failures_must_be_the_first_and_well_tried() {
        // Of ten trials with neither tag, `failures` fail.
        let kept = |failures: usize, tries: usize| {
            let trial = |tag, failed| tried("", tag, failed);
            let mut graded = vec![trial("a", true), trial("b", true)];
            graded.extend((0..10).map(|n| trial("neither", n < failures)));
            let tried = vec![&graded[..2]; tries].concat();
            let mut found = ["a", "b"].map(|tag| vec![tag.to_owned()]).into();
            drop_faint(&mut found, &graded, &tried);
            found.concat().concat()
        };
        assert_eq!(kept(5, 6), "ab");
        assert_eq!(kept(6, 299), "");
        assert_eq!(kept(6, 300), "a");
    }

    #[test]
    fn a_later_condition_that_fills_its_topic_must_stand_out_from_the_other_topics() {
        let kept = |do_others_fail| {
            let graded = [("a", true), ("b", true), ("neither", do_others_fail)];
            let graded = graded.map(|(tag, failed)| tried(tag, tag, failed));
            let mut found = ["a", "b"].map(|tag| vec![tag.to_owned()]).into();
            drop_faint(&mut found, &graded, &graded);
            found.concat().concat()
        };
        assert_eq!([kept(false), kept(true)], ["ab", "a"]);
    }

    #[test]
    fn a_condition_among_failures_gives_way_to_one_that_stands_out() {
        let faint = [tried("1", "a", true), tried("1", "neither", true)];
        let sharp = [tried("2", "b", true), tried("2", "neither", false)];
        let graded = [faint, sharp].concat();
        let mut found = ["a", "b"].map(|tag| vec![tag.to_owned()]).into();
        drop_faint(&mut found, &graded, &vec![&graded[..]; 300].concat());
        assert_eq!(found, [["b"]]);
    }

    #[test]
    fn failures_that_no_tag_explains_get_no_condition() {
        assert_eq!(told(2, |_| true), [""; 0]);
        // So common that some pairs of tags fail every time by accident.
        let scattered = |[.., n]: [usize; 4]| (n * n * 31 + n * 7) % 101 > 20;
        assert_eq!(told(1, scattered), [""; 0]);
    }
}
