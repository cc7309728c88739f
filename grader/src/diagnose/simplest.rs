//! Runs trials that each take a process, and looks for the simplest on which the work fails.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use itertools::Itertools;

use crate::course::language::Language;
use crate::course::profile::BuiltIn;
use crate::course::template::{Mentions, Template};
use crate::engine::{Judge, Judged, Reference, Subject, TestGroup};
use crate::model::{Case, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

pub struct Trier<'a> {
    pub group: &'a TestGroup,
    pub cancel: &'a Cancel,
    subject: &'a Subject<'a>,
    reference: &'a Reference,
    /// None unless new trials can be made of values, and answered.
    template: Option<(&'a Template, &'a Mentions)>,
}

pub struct Shrunk {
    pub trial: Trial,
    pub judged: Judged,
    /// Whether the work passed one of the trials that were tried in its place.
    pub met_a_pass: bool,
}

impl<'a> Trier<'a> {
    pub fn new(
        subject: &'a Subject,
        reference: &'a Reference,
        group: &'a TestGroup,
        cancel: &'a Cancel,
    ) -> Result<Self> {
        let template = group.config.template.as_deref();
        let template = template.filter(|_| !group.protocol.is_practice());
        let mentions = template.map(|_| reference.mentions(cancel)).transpose()?;
        Ok(Self {
            group,
            cancel,
            subject,
            reference,
            template: template.zip(mentions),
        })
    }

    /// How many runs of the work take a second or a few.
    pub fn affordable_runs(&self) -> usize {
        let language = self.subject.submission().map(|code| &code.language);
        match language.and_then(|own| own.profile).map(|own| own.id) {
            _ if language.is_some_and(Language::is_native) => 720,
            Some(BuiltIn::Java) => 96,
            _ => 240,
        }
    }

    /// The run is not kept, since a class's would fill the store.
    pub fn judge(&self, trial: &Trial, cancel: &Cancel) -> Result<Judged> {
        let exercise = self.subject.exercise;
        let group = exercise.group_for_topic(&self.group.config, &trial.topic);
        let case = exercise.case_of_trial(&group, trial);
        let output = self.subject.run_afresh(&case.input, case.limits, cancel)?;
        Judge::new(self.subject, &group).judge(&case, output, cancel)
    }

    /// Whether each graded trial fails. None if one meets a limit on time.
    pub fn graded(&self, jobs: NonZeroUsize) -> Result<Option<Vec<bool>>> {
        let (subject, config) = (self.subject, &self.group.config);
        let (cases, mut failures) = (self.group.protocol.cases(jobs, self.cancel)?, Vec::new());
        let verdict = |case: &Case, cancel: &Cancel| {
            let topic = config.topic_of(&case.name).unwrap_or_default();
            let group = subject.exercise.group_for_topic(config, topic);
            Ok(Judge::new(subject, &group)
                .run(case, 0, cancel)?
                .seen
                .verdict())
        };
        parallel::in_order(cases, jobs, self.cancel, verdict, |_, verdict| {
            if verdict == Verdict::TimedOut {
                return Ok(ControlFlow::Break(()));
            }
            failures.push(verdict != Verdict::Passed);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok((failures.len() == cases.len()).then_some(failures))
    }

    pub fn has(&self, trial: &Trial, tags: &[&str]) -> bool {
        match self.template {
            Some((template, mentions)) => template.has(trial, tags, mentions),
            None => trial.has(tags),
        }
    }

    /// The simplest trial found that `is_fit`, and fails as `start` does.
    pub fn shrink(&self, start: &Trial, is_fit: &dyn Fn(&Trial) -> bool) -> Result<Shrunk> {
        let first = self.judge(start, self.cancel)?;
        let verdict = first.seen.verdict();
        let mut best = Shrunk {
            trial: start.clone(),
            judged: first,
            met_a_pass: verdict == Verdict::Passed,
        };
        let mut probes = if verdict.is_limit() {
            0
        } else {
            self.affordable_runs() / 6
        };
        let mut seen = HashSet::from([start.given()]);
        let mut next = self.simpler(start)?.into_iter();
        while let Some(trial) = next.find(|trial| probes > 0 && seen.insert(trial.given())) {
            probes -= 1;
            let answered = match self.template {
                Some(_) => self
                    .reference
                    .answer_trial(&self.group.config, &trial, self.cancel)?,
                None => Some(trial),
            };
            let Some(trial) = answered.filter(is_fit) else {
                continue;
            };
            let judged = self.judge(&trial, self.cancel)?;
            best.met_a_pass |= judged.seen.verdict() == Verdict::Passed;
            if judged.seen.verdict().is_limit() {
                break;
            } else if judged.seen.verdict() == verdict {
                next = self.simpler(&trial)?.into_iter();
                (best.trial, best.judged) = (trial, judged);
            }
        }
        Ok(best)
    }

    /// New trials where they can be made, and else the simpler among those that there are.
    fn simpler(&self, than: &Trial) -> Result<Vec<Trial>> {
        if let Some((template, mentions)) = self.template {
            return Ok(template.simpler(than, mentions).collect());
        }
        let round = |round| {
            self.group
                .protocol
                .trials(round, NonZeroUsize::MIN, self.cancel)
        };
        let (all, bar) = (round(0)?.iter().chain(round(1)?), than.complexity());
        let simpler = all.filter(|trial| trial.complexity() < bar);
        let simplest = simpler.sorted_by_cached_key(|trial| trial.complexity());
        Ok(simplest.take(self.affordable_runs()).cloned().collect())
    }
}
