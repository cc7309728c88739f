//! Tests likely conditions on trials that did not suggest them, and words those that hold.

use std::collections::BTreeSet;

use super::conditions::{self, WORTH_TELLING, WORTH_TESTING};
use super::fresh;
use super::record::{Entry, Record};
use super::runner::{Outcome, Runner};
use crate::model::{Condition, Trial, Tried};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::escape;

/// How often conditions are proposed and tested.
const ROUNDS: usize = 3;
/// How many processes that may take, since each crash ends one. An interpreter or a JVM takes tens
/// of times longer to start than a native program.
const MAX_SPARE_RUNS: usize = 8;
const MAX_NATIVE_SPARE_RUNS: usize = 48;
/// How many fresh trials a condition is tested on, at most.
const FRESH_TRIALS: usize = 150;

/// The trials that conditions may rest on.
pub struct Facts<'a> {
    runner: &'a Runner<'a>,
    /// The topics in which nothing was left to chance.
    steady: BTreeSet<&'a str>,
    pub tried: Vec<Tried>,
    /// One for each of `tried`.
    entries: Vec<Entry<'a>>,
}

impl<'a> Facts<'a> {
    pub fn new(runner: &'a Runner, steady: BTreeSet<&'a str>, record: Record<'a>) -> Self {
        let mut facts = Self {
            runner,
            steady,
            tried: Vec::new(),
            entries: Vec::new(),
        };
        facts.note(record);
        facts
    }

    pub fn conditions(
        &mut self,
        spare: impl Fn() -> Result<&'a [Trial]>,
        cancel: &Cancel,
    ) -> Result<Vec<Condition>> {
        let tested = self.test_on_fresh_trials(spare, cancel)?;
        let is_tested = |tags: &[&str]| tested.iter().any(|own| own == tags);
        let found = conditions::find(&self.tried, WORTH_TELLING, is_tested);
        let told = found.iter().map(|tags| self.tell(tags, cancel));
        told.filter_map(Result::transpose).collect()
    }

    fn note(&mut self, record: Record<'a>) {
        for entry in record.entries {
            let is_telling =
                !matches!(entry.outcome, Outcome::Excused) && !entry.outcome.is_final();
            if is_telling && self.steady.contains(&*entry.trial.topic) {
                self.tried.push(Tried {
                    case: self.runner.group.case_of_topic(&entry.trial.topic),
                    tags: entry.trial.tags().map(String::from).collect(),
                    failed: entry.has_failed(),
                });
                self.entries.push(entry);
            }
        }
    }

    /// Runs the `spare` trials that have the tags of a likely condition, and returns those tags.
    fn test_on_fresh_trials(
        &mut self,
        spare: impl Fn() -> Result<&'a [Trial]>,
        cancel: &Cancel,
    ) -> Result<Vec<Vec<String>>> {
        let (mut tested, mut used) = (Vec::new(), BTreeSet::new());
        let mut runs_left = if self.runner.is_native() {
            MAX_NATIVE_SPARE_RUNS
        } else {
            MAX_SPARE_RUNS
        };
        for _ in 0..ROUNDS {
            let mut likely = conditions::find(&self.tried, WORTH_TESTING, |_| true);
            likely.retain(|tags| !tested.contains(tags));
            if likely.is_empty() || runs_left == 0 {
                break;
            }
            let (spare, mut chosen) = (spare()?, Vec::new());
            for tags in &likely {
                let fits = |trial: &Trial| {
                    self.steady.contains(&*trial.topic)
                        && tags.iter().all(|tag| trial.tags().any(|own| own == tag))
                };
                let known = self.entries.iter().map(|entry| entry.trial);
                let own = spare.iter().enumerate().filter(|(_, trial)| fits(trial));
                let own = fresh::unusual_first(known.filter(|trial| fits(trial)), own);
                let own = own.into_iter().take(FRESH_TRIALS);
                let own = own.filter(|(index, _)| used.insert(*index));
                chosen.extend(own.map(|(_, trial)| trial).enumerate());
            }
            // The conditions take turns, so that one whose trials crash cannot use up the runs.
            chosen.sort_by_key(|(turn, _)| *turn);
            let mut left: Vec<&Trial> = chosen.into_iter().map(|(_, trial)| trial).collect();
            let mut record = Record::default();
            while !left.is_empty() && runs_left > 0 {
                runs_left -= 1;
                let outcomes = self.runner.run(&left, 0, cancel)?;
                let crashed = matches!(outcomes.last(), Some(Outcome::Stuck(..)));
                let stuck = left[outcomes.len() - 1];
                left = record.add(left, outcomes);
                // Its like are put last, so that those which do not crash all get their turn.
                let is_alike = |trial: &Trial| {
                    let has = |one: &Trial, tag: &String| one.tags().any(|own| own == tag);
                    let mut shared = likely.iter();
                    shared.any(|tags| tags.iter().all(|tag| has(stuck, tag) && has(trial, tag)))
                };
                left.sort_by_cached_key(|trial| crashed && is_alike(trial));
            }
            self.note(record);
            tested.extend(likely);
        }
        Ok(tested)
    }

    /// The condition, unless its smallest example passes when it is run by itself.
    fn tell(&self, tags: &[String], cancel: &Cancel) -> Result<Option<Condition>> {
        let both = self.tried.iter().zip(&self.entries);
        let own: Vec<_> = both.filter(|(tried, _)| tried.has(tags)).collect();
        let smallest = own.iter().min_by_key(|(_, entry)| entry.size());
        let (tried, entry) = smallest.expect("a condition has trials");
        let output = self.runner.output(&[entry.trial], 0, cancel)?;
        let (_, seen) = self.runner.observe(&[entry.trial], &output, cancel)?;
        // As the generator ordered them, which reads best.
        let tags = tried.tags.iter().filter(|tag| tags.contains(tag));
        let tags: Vec<String> = tags.map(escape::text).collect();
        Ok(seen.failure.map(|failure| Condition {
            says: sentence(&tags, own.len()),
            tags,
            failed: own.len(),
            example: entry.trial.input.clone(),
            case: tried.case.clone(),
            failure,
        }))
    }
}

fn sentence(tags: &[String], failed: usize) -> String {
    let when = match tags {
        [first, second, third] => format!("{first}, {second}, and {third}"),
        _ => tags.join(" and "),
    };
    format!("You fail whenever {when} ({failed} of {failed} tries).")
}
