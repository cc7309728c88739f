//! The ways in which a group's cases are listed, run and judged.
//!
//! A new kind of group is a new file here, and a line in [`load`].

mod api;
mod batch;
mod interactive;
mod lint;
mod manual;
mod race;
mod separate;
mod source;
mod tests;
mod trials;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub use self::batch::Batch;
pub use self::source::PRACTICE_SEED;
use self::source::Source;
pub use self::tests::list_file;
use super::judge::Judged;
use super::reference::Reference;
use super::subject::Subject;
use crate::course::config::Group;
use crate::model::{Case, Ending, Exit, GroupKind, GroupReport, Rejection, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};

/// How a watched run ended and how it had to, or why it could not start.
pub type Attached = Result<(Ending, Exit), Box<Rejection>>;

pub trait Protocol: Send + Sync {
    /// The names of the cases, which are known before anything is built. There are none if this
    /// copy of the course lacks what the group needs.
    fn names(&self) -> Vec<String>;

    /// Runs the work on the case with this `name`, and judges it.
    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged>;

    /// Runs the case with the grader's own output, and judges nothing.
    fn attach(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Attached> {
        let mut cases = self.cases(turn.jobs, cancel)?.iter();
        let case = cases.find(|case| case.name == name);
        let case = case.ok_or_else(|| Error::new("that case has nothing to run"))?;
        turn.attach(case, cancel)
    }

    /// The cases that are an input and its answer. Generated ones are made on the first call.
    fn cases(&self, _jobs: NonZeroUsize, _cancel: &Cancel) -> Result<&[Case]> {
        Ok(&[])
    }

    /// The trials that the cases are made of in `round` 0. Later rounds count for no score.
    fn trials(&self, _round: usize, _jobs: NonZeroUsize, _cancel: &Cancel) -> Result<&[Trial]> {
        Ok(&[])
    }

    /// What is said of the group where it lists no case.
    fn why_no_cases(&self) -> &'static str {
        "tested when you hand in"
    }

    /// The trial that one of those cases is, if each has a process of its own.
    fn trial_of(&self, _case: &Case) -> Option<&Trial> {
        None
    }

    /// Why the group cannot be run on this work, if it cannot.
    fn obstacle(&self, _turn: &Turn) -> Option<&'static str> {
        None
    }

    /// Whether practice trials, whose answers students have, stand in for the course's own.
    fn is_practice(&self) -> bool {
        false
    }

    /// Whether time-outs in a row skip the rest of the group.
    fn stops_after_timeouts(&self) -> bool {
        true
    }

    /// Whether the cases are timed, and so must run one at a time and only once.
    fn is_timed(&self) -> bool {
        false
    }
}

/// One group's turn with one piece of work.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub subject: &'a Subject<'a>,
    pub group: &'a Group,
    /// The group's cases that are to be run.
    pub names: &'a [String],
    /// The scores of the groups before it. Empty if the user chose the cases.
    pub earlier: &'a [GroupReport],
    /// 0, unless a case is run again to see whether its output varies.
    pub attempt: usize,
    pub jobs: NonZeroUsize,
}

impl Turn<'_> {
    fn attach(&self, case: &Case, cancel: &Cancel) -> Result<Attached> {
        let (program, limits) = (
            self.subject.program(cancel)?,
            self.subject.limits(case.limits),
        );
        let ending = program.run_attached(&case.input, case.is_conversation(), limits, cancel)?;
        Ok(Ok((ending, case.expected.exit)))
    }

    /// The group, with the masks of the topic of the case with this `name`. None if the group that
    /// has the topic's name was skipped.
    fn group_for(&self, name: &str) -> Option<Group> {
        let topic = self.group.topic_of(name).unwrap_or_default();
        let mut namesakes = self.earlier.iter().filter(|group| group.name == topic);
        let is_skipped = namesakes.any(|group| group.verdict == Verdict::Skipped);
        (!is_skipped).then(|| self.subject.exercise.group_for_topic(self.group, topic))
    }
}

pub fn load(
    group: &Group,
    reference: &Arc<Reference>,
    seed: Option<u64>,
) -> Result<Box<dyn Protocol>> {
    let exercise = &reference.exercise;
    let source = || Source::find(exercise, group, seed);
    let generated = || Ok::<_, Error>(trials::Trials::new(group, reference, source()?));
    Ok(match group.kind {
        GroupKind::Cases => Box::new(Batch::of_group(exercise, group)?),
        GroupKind::Runs => Box::new(Batch::just_running(exercise, group)),
        GroupKind::Tests => Box::new(tests::Tests::new(reference, group)?),
        GroupKind::Lint => Box::new(lint::Lint::new(exercise, group)?),
        GroupKind::Generated if group.has_separate_trials() => {
            Box::new(separate::Separate::new(group, reference, source()?))
        }
        GroupKind::Generated => Box::new(generated()?),
        GroupKind::Manual => Box::new(manual::Manual),
        GroupKind::Api => Box::new(api::Api::new(group)),
        GroupKind::Race => Box::new(race::Race::new(generated()?, reference)),
    })
}

fn needs_source(turn: &Turn) -> Option<&'static str> {
    (!turn.subject.has_source()).then_some("cannot be tested on this kind of work")
}

fn named<'a>(cases: &'a [Case], name: &str) -> &'a Case {
    let found = cases.iter().find(|case| case.name == name);
    found.expect("only listed cases are run")
}
