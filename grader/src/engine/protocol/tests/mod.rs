//! Unit tests. Each is a case, and the reference gives their list.

mod failure;
mod list;

use std::sync::Arc;

use self::failure::Test;
use self::list::Listed;
pub use self::list::list_file;
use super::{Attached, Protocol, Turn};
use crate::course::config::Group;
use crate::engine::Reference;
use crate::engine::judge::Judged;
use crate::language::testing::{ALL, TestFiles, Unit};
use crate::model::{Behaviour, Exit, Failure, Limits, Observation, Rejection, Verdict};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;

pub struct Tests {
    files: TestFiles,
    /// Empty in a copy of the course that lacks the group's files.
    listed: Vec<Listed>,
    limits: Limits,
}

impl Tests {
    pub fn new(reference: &Reference, group: &Group) -> Result<Self> {
        let exercise = &reference.exercise;
        let files = TestFiles::read(exercise, group)?;
        Ok(Self {
            listed: list::of(reference, group, &files)?,
            limits: group.limits.over(exercise.limits),
            files,
        })
    }

    fn unit(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<(&Listed, Arc<Unit>)> {
        let own = self.listed.iter().find(|own| own.case == name);
        let own = own.expect("only listed cases are run");
        Ok((
            own,
            turn.subject
                .unit(turn.group, &self.files, &own.unit, cancel)?,
        ))
    }
}

impl Protocol for Tests {
    fn names(&self) -> Vec<String> {
        self.listed.iter().map(|own| own.case.clone()).collect()
    }

    fn run(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Judged> {
        let (own, unit) = self.unit(name, turn, cancel)?;
        let runner = match &unit.runner {
            Ok(runner) => runner,
            Err(failure) => {
                let failure = Some(Failure::clone(failure));
                return Ok(Observation::new(name, Verdict::ApiMismatch, failure).into());
            }
        };
        let limits = turn.subject.limits(self.limits);
        let found;
        let (tests, all): (Vec<&str>, Vec<&str>) = if own.test == ALL {
            found = runner
                .list(runner.limits(limits, 1), cancel)?
                .unwrap_or_default();
            let mut all: Vec<&str> = found.iter().map(String::as_str).collect();
            // A run then tells why there is none.
            all.extend(all.is_empty().then_some(ALL));
            (all.clone(), all)
        } else {
            let others = self.listed.iter();
            let others =
                others.filter(|one| one.unit == own.unit && turn.names.contains(&one.case));
            (vec![&own.test], others.map(|one| &*one.test).collect())
        };
        let mut seen = Observation::new(name, Verdict::Passed, None);
        for name in tests {
            let ran = runner.run(name, &all, limits, cancel)?;
            let test = Test {
                unit: &own.unit,
                name,
                files: &self.files,
                work: turn.subject.submission().expect("`obstacle` saw to that"),
                limits: runner.limits(limits, all.len()),
            };
            seen.cpu = ran.output.cpu;
            if let Some((verdict, failure)) = test.failure(&ran) {
                let values = ran.reported.and_then(|reported| reported.values);
                let printed = Digest::of(format!("{} {values:?}", failure.summary));
                (seen.behaviour, seen.failure) = (Behaviour { verdict, printed }, Some(failure));
                break;
            }
        }
        Ok(seen.into())
    }

    fn attach(&self, name: &str, turn: &Turn, cancel: &Cancel) -> Result<Attached> {
        let (own, unit) = self.unit(name, turn, cancel)?;
        let runner = match &unit.runner {
            Ok(runner) => runner,
            Err(failure) => {
                let (verdict, failure) = (Verdict::ApiMismatch, Failure::clone(failure));
                return Ok(Err(Box::new(Rejection { verdict, failure })));
            }
        };
        let ending = runner.show(&own.test, turn.subject.limits(self.limits), cancel)?;
        Ok(Ok((ending, Exit::Zero)))
    }

    fn obstacle(&self, turn: &Turn) -> Option<&'static str> {
        super::needs_source(turn)
    }

    fn stops_after_timeouts(&self) -> bool {
        false
    }
}
