//! Stored cases: the program gets a stored input, and must give the stored output.

use std::num::NonZeroUsize;

use super::{Protocol, Turn, interactive, named};
use crate::course::Exercise;
use crate::course::cases::{Listing, StoredCase};
use crate::course::config::Group;
use crate::engine::judge::{Judge, Judged};
use crate::model::{Case, Compare, Feed};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};

pub struct Batch(Vec<Case>);

impl Batch {
    /// Reads the cases now, so that a broken one is found before anything is graded.
    pub fn read(exercise: &Exercise, group: &Group, found: &[StoredCase]) -> Result<Self> {
        let cases = found.iter().map(|case| case.read(exercise, group));
        cases.collect::<Result<_>>().map(Self)
    }

    /// One case with no input, which passes if the program ends well, whatever it prints.
    pub(super) fn just_running(exercise: &Exercise, group: &Group) -> Self {
        let (name, limits) = (
            format!("{}/main", group.name),
            group.limits.over(exercise.limits),
        );
        Self(vec![Case::generated(
            name,
            Vec::new(),
            limits,
            Compare::default(),
        )])
    }

    pub(super) fn of_group(exercise: &Exercise, group: &Group) -> Result<Self> {
        let found = Listing::of_group(exercise, group)?.cases;
        // Only a student's copy of the course may lack a group's cases, and only hidden ones.
        if found.is_empty() && (!group.hidden || exercise.has_reference()) {
            let folder = exercise.fixtures_folder().join(&*group.name);
            let cause = format!("group `{}` has no case", group.name);
            return Err(Error::in_file(&folder, None, cause));
        }
        Self::read(exercise, group, &found)
    }
}

impl Protocol for Batch {
    fn names(&self) -> Vec<String> {
        self.0.iter().map(|case| case.name.clone()).collect()
    }

    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let (case, subject) = (named(&self.0, name), turn.subject);
        if case.input.feed == Feed::Interactor
            && let Some(interactor) = subject.checkers.of(subject.exercise, case, cancel)?
        {
            return interactive::run(&interactor, case, turn, cancel);
        }
        Judge::new(subject, turn.group).run(case, turn.attempt, cancel)
    }

    fn cases(&self, _: NonZeroUsize, _: &Cancel) -> Result<&[Case]> {
        Ok(&self.0)
    }
}
