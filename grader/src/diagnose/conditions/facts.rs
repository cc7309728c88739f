//! Proposes conditions, has them tested on trials that did not suggest them, and words those that hold.

use std::collections::BTreeSet;

use super::fresh::{Effort, Fresh, QUICK, THOROUGH};
use super::record::{Entry, Record};
use super::search::{self, Bar, WORTH_TELLING, WORTH_TESTING};
use crate::diagnose::reword::Rewording;
use crate::diagnose::runner::{Outcome, Runner};
use crate::model::{Condition, Trial, Tried};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::escape;

/// How often conditions are proposed and tested.
const ROUNDS: usize = 3;

/// The trials that conditions may rest on.
pub struct Facts<'a> {
    runner: &'a Runner<'a>,
    /// The topics that were graded, and in which nothing was left to chance. Only their failures
    /// speak for a condition, but a pass in any topic refutes one.
    steady: BTreeSet<&'a str>,
    /// A tag that every trial has. It is all that can be said of work that fails them all.
    universal: Option<&'a str>,
    tried: Vec<Tried>,
    /// One for each of `tried`.
    entries: Vec<Entry<'a>>,
    /// How many of `tried` came before the thorough test.
    early: usize,
}

impl<'a> Facts<'a> {
    pub fn new(
        runner: &'a Runner,
        steady: BTreeSet<&'a str>,
        all: &[&'a Trial],
        record: Record<'a>,
    ) -> Self {
        let mut tags = all.iter().take(1).flat_map(|first| first.tags());
        let is_universal = |tag: &&str| all.iter().all(|one| one.has_tag(tag));
        let mut facts = Self {
            runner,
            steady,
            universal: tags.find(is_universal),
            tried: Vec::new(),
            entries: Vec::new(),
            early: 0,
        };
        facts.note(record);
        facts
    }

    pub fn conditions(
        &mut self,
        fresh: &mut Fresh<'a>,
        rewording: &Rewording,
        cancel: &Cancel,
    ) -> Result<Vec<Condition>> {
        let graded = self.tried.len();
        let mut found = self.search(fresh, QUICK)?;
        self.early = self.tried.len();
        // Failures beyond the conditions show that the defect does not end where the tags do. Such
        // work may be right by luck once in hundreds of trials, and it takes more of them to tell.
        if !search::account_for_all(&found, &self.tried) {
            log::debug!("testing thoroughly, since {found:?} leave failures over");
            if found.is_empty() {
                let failed = self.entries.iter().filter(|entry| entry.has_failed());
                let topics = failed.map(|entry| &*entry.trial.topic).collect();
                self.note(fresh.explore(&topics)?);
            }
            found = self.search(fresh, THOROUGH)?;
            search::drop_faint(&mut found, &self.tried[..graded], &self.tried);
            search::drop_fragments(&mut found, &self.tried[..graded]);
        }
        // Some trials were then out of reach, and each condition more is a chance to be wrong.
        if fresh.has_met_a_limit() {
            found.truncate(1);
        }
        let told = found.iter().map(|tags| self.tell(tags, rewording, cancel));
        told.filter_map(Result::transpose).collect()
    }

    /// What a mistake may be named on. The thorough test picks so many failures of one defect that
    /// they would outnumber the passes by which another is known.
    pub fn into_steady(self) -> Vec<Tried> {
        let both = self.tried.into_iter().zip(self.entries).take(self.early);
        let steady = both.filter(|(_, entry)| self.steady.contains(&*entry.trial.topic));
        steady.map(|(tried, _)| tried).collect()
    }

    fn note(&mut self, record: Record<'a>) {
        for entry in record.entries {
            let is_telling = match entry.outcome {
                Outcome::Passed => true,
                Outcome::Excused => false,
                _ => !entry.outcome.is_final() && self.steady.contains(&*entry.trial.topic),
            };
            if is_telling {
                self.tried.push(Tried {
                    case: self.runner.group.case_of_topic(&entry.trial.topic),
                    tags: entry.trial.tags().map(String::from).collect(),
                    failed: entry.has_failed(),
                });
                self.entries.push(entry);
            }
        }
    }

    /// The tags of the conditions that hold after they are tested with this `effort`.
    fn search(&mut self, fresh: &mut Fresh<'a>, mut effort: Effort) -> Result<Vec<Vec<String>>> {
        let mut tested = Vec::new();
        for _ in 0..ROUNDS {
            let mut likely = self.find(WORTH_TESTING, |_| true);
            likely.retain(|tags| !tested.contains(tags));
            if likely.is_empty() || fresh.is_spent(effort) {
                break;
            }
            log::debug!("testing the conditions {likely:?}");
            let known: Vec<&Trial> = self.entries.iter().map(|entry| entry.trial).collect();
            self.note(fresh.test(&likely, &known, &mut effort)?);
            tested.extend(likely);
        }
        Ok(self.find(WORTH_TELLING, |tags| tested.iter().any(|own| own == tags)))
    }

    fn find(&self, bar: Bar, is_allowed: impl Fn(&[&str]) -> bool) -> Vec<Vec<String>> {
        search::find(&self.tried, self.universal, bar, is_allowed)
    }

    /// The condition, unless its smallest example passes when it is run by itself.
    fn tell(
        &self,
        tags: &[String],
        rewording: &Rewording,
        cancel: &Cancel,
    ) -> Result<Option<Condition>> {
        let both = self.tried.iter().zip(&self.entries);
        let own: Vec<_> = both.filter(|(tried, _)| tried.has(tags)).collect();
        let smallest = own.iter().min_by_key(|(_, entry)| entry.trial.size());
        let (tried, entry) = smallest.expect("a condition has trials");
        let output = self.runner.output(&[entry.trial], 0, cancel)?;
        let judged = self.runner.judge(&[entry.trial], output, cancel)?;
        let failure = rewording.of(self.runner.group, judged);
        // As the generator ordered them, which reads best.
        let tags = tried.tags.iter().filter(|tag| tags.contains(tag));
        let tags: Vec<String> = tags.map(escape::text).collect();
        Ok(failure.map(|failure| Condition {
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
