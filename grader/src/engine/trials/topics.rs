//! Gives each topic its verdict, from a failing trial that is confirmed by itself.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::share;
use super::record::{Entry, Record};
use super::runner::{Outcome, Runner};
use crate::model::{Case, Observation, Output, TopicFault, TopicRun, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;

/// How many wrong trials of a topic are run twice more, to see whether their output varies.
const RECHECKED: usize = 40;
/// How many earlier trials are each tried before one that passes alone, for a short example.
const PAIRED: usize = 8;

const KEPT_STATE: &str = "The last part of this input gets the right answer when it comes \
    alone, so something is kept from the part before. Look for a static or global variable.";

pub struct Topics<'a> {
    runner: &'a Runner<'a>,
    record: &'a Record<'a>,
    cancel: &'a Cancel,
    /// None if no trial was run twice.
    pub varies: Option<bool>,
    /// The topics in which the output was seen to vary.
    pub by_chance: BTreeSet<&'a str>,
    pub keeps_state: bool,
    /// Whether a topic has been charged with the state that the work keeps.
    has_charged_state: bool,
}

/// How a topic went, and the input and observation of its failure.
pub type Concluded = (TopicRun, Option<(Case, Observation)>);

impl<'a> Topics<'a> {
    pub fn new(runner: &'a Runner, record: &'a Record, cancel: &'a Cancel) -> Result<Self> {
        let mut wrong: Vec<&Trial> = Vec::new();
        for topic in &runner.group.topics {
            let own = record.of_topic(topic);
            let own = own.filter(|entry| matches!(entry.outcome, Outcome::Wrong(_)));
            wrong.extend(own.take(RECHECKED).map(|entry| entry.trial));
        }
        let mut by_chance = BTreeSet::new();
        if !wrong.is_empty() {
            let [first, second] = [1, 2].map(|attempt| runner.run(&wrong, attempt, cancel));
            for (trial, (one, other)) in wrong.iter().zip(first?.iter().zip(&second?)) {
                let is_same = match (one.failure(), other.failure()) {
                    _ if one.is_final() || other.is_final() => true,
                    (Some(one), Some(other)) => runner.is_same(one, other),
                    (one, other) => one.is_none() && other.is_none(),
                };
                by_chance.extend((!is_same).then_some(&*trial.topic));
            }
        }
        Ok(Self {
            runner,
            record,
            cancel,
            varies: (!wrong.is_empty()).then_some(!by_chance.is_empty()),
            by_chance,
            keeps_state: false,
            has_charged_state: false,
        })
    }

    pub fn conclude(&mut self, topic: &'a str) -> Result<Concluded> {
        let entries: Vec<&Entry> = self.record.of_topic(topic).collect();
        let mut failed = entries.clone();
        failed.retain(|entry| entry.has_failed());
        // A limit is shown only for want of anything else, since no one trial need be to blame.
        failed.sort_by_cached_key(|entry| (entry.outcome.is_final(), entry.trial.size()));
        let (fault, failure) = match failed[..] {
            [] => (TopicFault::None, None),
            _ => self.confirm(&failed)?,
        };
        let passed = match fault {
            TopicFault::None => 1.0,
            _ => passed_share(&entries),
        };
        Ok((TopicRun { passed, fault }, failure))
    }

    /// `failed` has the smallest trial first.
    fn confirm(
        &mut self,
        failed: &[&'a Entry],
    ) -> Result<(TopicFault, Option<(Case, Observation)>)> {
        let (runner, cancel, smallest) = (self.runner, self.cancel, failed[0]);
        if smallest.outcome.is_final() || self.by_chance.contains(&*smallest.trial.topic) {
            let recorded = self.as_recorded(smallest)?;
            let fault = if recorded.1.verdict().is_limit() {
                TopicFault::Limit
            } else {
                TopicFault::Other
            };
            return Ok((fault, Some(recorded)));
        }
        let another = failed[1..].get(failed.len() / 2);
        for entry in [&smallest].into_iter().chain(another) {
            let output = runner.output(&[entry.trial], 0, cancel)?;
            if let Outcome::Wrong(among_others) = &entry.outcome {
                self.keeps_state |= !runner.is_same(among_others, &output);
            }
            if let Some(failure) = self.failure(&[entry.trial], &output)? {
                return Ok((TopicFault::Alone, Some(failure)));
            }
        }
        // State spoils the trials of every topic, and is still one defect.
        self.keeps_state = true;
        let is_only_wrong = |entry: &&Entry| matches!(entry.outcome, Outcome::Wrong(_));
        if self.has_charged_state && failed.iter().all(is_only_wrong) {
            return Ok((TopicFault::None, None));
        }
        self.has_charged_state = true;
        Ok((TopicFault::Other, Some(self.among_others(smallest)?)))
    }

    /// The failure of a trial that passes alone.
    fn among_others(&mut self, entry: &'a Entry) -> Result<(Case, Observation)> {
        let (run, place) = (&self.record.runs[entry.run], entry.place);
        let earlier = run[..place].iter().rev().take(PAIRED);
        let pairs = earlier.map(|&before| vec![before, entry.trial]);
        for trials in pairs.chain([run[..=place].to_vec(), run.clone()]) {
            let output = self.runner.output(&trials, 1, self.cancel)?;
            if let Some((mut case, mut seen)) = self.failure(&trials, &output)? {
                // Many trials together may meet a limit with no state at all.
                let is_state = (2..=place + 1).contains(&trials.len())
                    && (trials.len() == 2 || !seen.verdict().is_limit());
                if let Some(failure) = seen.failure.as_mut().filter(|_| is_state) {
                    failure.advice = Some(KEPT_STATE.to_owned());
                }
                case.name = self.runner.case(&[entry.trial]).name;
                seen.case.clone_from(&case.name);
                return Ok((case, seen));
            }
        }
        self.varies = Some(true);
        self.by_chance.insert(&entry.trial.topic);
        self.as_recorded(entry)
    }

    fn failure(&self, trials: &[&Trial], output: &Output) -> Result<Option<(Case, Observation)>> {
        let (case, seen) = self.runner.observe(trials, output, self.cancel)?;
        Ok((seen.verdict() != Verdict::Passed).then_some((case, seen)))
    }

    fn as_recorded(&self, entry: &Entry) -> Result<(Case, Observation)> {
        let output = entry.outcome.failure().expect("the trial failed");
        let (case, mut seen) = self.runner.observe(&[entry.trial], output, self.cancel)?;
        let is_late = entry.place > 0 && seen.verdict() == Verdict::TimedOut;
        if let Some(failure) = seen.failure.as_mut().filter(|_| is_late) {
            let (number, total) = (entry.place + 1, self.record.runs[entry.run].len());
            failure.summary = format!("{}, at trial {number} of {total}", failure.summary);
        }
        Ok((case, seen))
    }
}

fn passed_share(entries: &[&Entry]) -> f64 {
    let mut by_answer: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for entry in entries {
        let (passed, all) = by_answer.entry(&entry.trial.answer).or_default();
        *passed += usize::from(!entry.has_failed());
        *all += 1;
    }
    let shares = by_answer.values().map(|&(passed, all)| share(passed, all));
    shares.sum::<f64>() * share(1, by_answer.len().max(1))
}
