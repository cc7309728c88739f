//! Grades one piece of work on a test suite: compares, scores, shrinks and diagnoses.

mod case;
mod diagnose;
pub mod evidence;
mod generated;
mod grading;
mod reference;
mod remote;
mod shrink;
pub mod snapshot;
mod suite;

use std::num::NonZeroUsize;

use self::suite::Section;
pub use self::suite::TestSuite;
use crate::language::Subject;
use crate::model::{Audience, Case, CaseReport, ExerciseReport, Failure, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::{escape, parallel};

/// How to grade. None of it changes a score.
#[derive(Clone, Copy)]
pub struct Options {
    pub jobs: NonZeroUsize,
    /// Whose first failure is shown: hidden cases do not count for a student.
    pub audience: Audience,
    pub run_optional: bool,
    /// Cut a generated failure down even if another failure is the one shown in full.
    pub always_shrink: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: parallel::all_cores(),
            audience: Audience::Student,
            run_optional: false,
            always_shrink: false,
        }
    }
}

/// Hears how grading goes. It is told nothing that the audience may not see.
pub trait Observer {
    fn started_group(&mut self, _name: &str) {}

    /// The failure that will be shown in full, as soon as it is certain.
    fn first_failure(&mut self, _case: &CaseReport) {}

    /// The command that runs just `case`, which may be a generated one that `is_shrunk`.
    fn rerun(&mut self, _case: &Case, _is_shrunk: bool) -> Option<String> {
        None
    }
}

impl Observer for () {}

impl TestSuite {
    pub fn grade(
        &self,
        subject: &dyn Subject,
        options: Options,
        observer: &mut dyn Observer,
        cancel: &Cancel,
    ) -> Result<ExerciseReport> {
        Ok(self.observe(subject, options, observer, cancel)?.0)
    }

    /// The report of work that the grader failed on: it has no score, rather than a zero.
    pub fn failed(&self, cause: &str) -> ExerciseReport {
        let mut lines = escape::log(cause).into_iter();
        let failure = Failure::new(lines.next().unwrap_or_default());

        ExerciseReport {
            max_score: self.points_here(),
            verdict: Verdict::GraderError,
            build: Some(Failure {
                log: lines.collect(),
                ..failure
            }),
            ..self.blank_report()
        }
    }

    fn blank_report(&self) -> ExerciseReport {
        let (name, title) = (self.exercise.name.clone(), self.exercise.title.clone());
        ExerciseReport {
            name,
            title,
            partial: self.is_partial,
            ..ExerciseReport::default()
        }
    }

    /// The points of the groups that this copy of the course can run.
    pub fn points_here(&self) -> u32 {
        let here = self
            .sections
            .iter()
            .filter(|section| section.unavailable.is_none());
        here.map(|section| self.points(section)).sum()
    }

    fn points(&self, section: &Section) -> u32 {
        if self.is_partial {
            count(section.names.len())
        } else {
            section.group.points.into()
        }
    }
}

fn count(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}
