//! The one way to a score: build the work, run each case, judge it, and add the points up.

mod checkers;
mod dealing;
mod drawing;
mod isolation;
mod judge;
mod protocol;
mod reference;
mod score;
mod subject;
mod suite;
mod together;
mod turn;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};

pub use self::checkers::Checkers;
pub use self::drawing::{Answered, Drawing, shown};
pub use self::judge::{FailedRun, Judge, Judged};
use self::protocol::{Attached, Turn};
pub use self::protocol::{PRACTICE_SEED, list_file};
pub use self::reference::Reference;
pub use self::subject::{Subject, Work, this_grader};
pub use self::suite::{TestGroup, TestSuite};
use self::turn::Turns;
pub use self::turn::{Failed, Observer};
use crate::course::language::Language;
use crate::language::Builder;
use crate::model::{Audience, CourseInfo, ExerciseReport, GroupRun, Protections, Report};
use crate::sandbox::Trust;
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::parallel;

/// Grades any number of submissions on one test suite.
pub struct Grader {
    pub suite: TestSuite,
    pub options: Options,
    /// For each of the exercise's languages, found when work in it is first met.
    tools: Vec<OnceCell<Tools>>,
    graded_anew: AtomicUsize,
}

/// How to grade. None of it changes a score.
#[expect(clippy::struct_excessive_bools, reason = "each is a choice of its own")]
pub struct Options {
    /// How many cases of one submission run at once.
    pub jobs: NonZeroUsize,
    /// Whose first failure is shown: hidden cases do not count for a student.
    pub audience: Audience,
    pub run_optional: bool,
    /// Cut a generated failure down even if another failure is the one shown in full.
    pub always_shrink: bool,
    /// Name files and commands as a student's workspace has them, not as this machine does.
    pub for_workspace: bool,
    /// What submissions must not read, besides the course and the shared store.
    pub secrets: Vec<PathBuf>,
    /// Refuse to run a submission that could read the secrets.
    pub require_isolation: bool,
    /// Where results and runs are kept, with the digest of the course's files.
    pub store: Option<(Store, String)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            jobs: parallel::all_cores(),
            audience: Audience::Student,
            run_optional: false,
            always_shrink: false,
            for_workspace: false,
            secrets: Vec::new(),
            require_isolation: false,
            store: None,
        }
    }
}

struct Tools {
    builder: Arc<dyn Builder>,
    protections: Protections,
}

/// A report, and the observations that it was worked out from.
#[derive(Clone, Serialize, Deserialize)]
pub struct Graded {
    pub report: ExerciseReport,
    /// One for each of the suite's groups; none if the grader failed.
    pub runs: Vec<GroupRun>,
}

impl Grader {
    pub fn new(suite: TestSuite, options: Options) -> Self {
        let languages = suite.exercise.languages.iter();
        Self {
            tools: languages.map(|_| OnceCell::new()).collect(),
            suite,
            options,
            graded_anew: 0.into(),
        }
    }

    /// Makes the generated cases now, so that a broken reference is not met once for each student.
    pub fn prepare(&self, jobs: NonZeroUsize, cancel: &Cancel) -> Result<()> {
        for group in &self.suite.groups {
            if group.unavailable.is_none() && !group.config.optional && !group.protocol.is_timed() {
                group.protocol.cases(jobs, cancel)?;
            }
        }
        Ok(())
    }

    /// The score of `work`, with no diagnosis. An error means that the grader, the course or the
    /// machine failed, and never the work.
    pub fn score(&self, work: &Work, cancel: &Cancel) -> Result<Graded> {
        self.score_observed(&Subject::new(self, work, cancel)?, &mut (), cancel)
    }

    pub fn score_observed(
        &self,
        subject: &Subject,
        observer: &mut dyn Observer,
        cancel: &Cancel,
    ) -> Result<Graded> {
        let build = subject.build(cancel)?;
        let is_built = build.rejection.is_none();
        if build.may_share && is_built && subject.is_new() {
            together::run_ahead(self, subject, cancel)?;
        }
        let mut turns = Turns {
            grader: self,
            subject,
            observer,
            cancel,
        };
        let mut runs = turns.all_groups(is_built)?;
        let varies = turns.output_varies(&runs)?;
        if varies {
            turns.repeat_passes(&mut runs)?;
        }
        let mut report = score::report(self.suite.blank_report(), &self.suite.groups, &runs);
        (report.varies, report.warnings) = (varies, build.warnings);
        if let Some(rejection) = build.rejection {
            (report.verdict, report.build) = (rejection.verdict, Some(rejection.failure));
        }
        subject.describe(&mut report);
        Ok(Graded { report, runs })
    }

    /// The stored result for `subject`, or else what `grade` gives, which is then stored.
    pub fn stored_or(
        &self,
        subject: &Subject,
        cancel: &Cancel,
        grade: impl FnOnce() -> Result<Graded>,
    ) -> Result<Graded> {
        let Some(((store, course), key)) = self.options.store.as_ref().zip(subject.key()) else {
            return grade();
        };
        let key: Digest = key.with(course);
        if let Some(graded) = store.load("result", key.clone()) {
            log::debug!("found the result {}", key.finish());
            return Ok(graded);
        }
        self.graded_anew.fetch_add(1, Ordering::Relaxed);
        let graded = grade()?;
        // The signal that stops us may have reached the compiler or a run first.
        cancel.check()?;
        subject.save();
        store.save("result", key, &graded);
        Ok(graded)
    }

    /// Builds `work` and runs nothing, to learn whether its language's tools work.
    pub fn build_only(&self, work: &Work, cancel: &Cancel) -> Result<()> {
        Subject::new(self, work, cancel)?.build(cancel).map(drop)
    }

    /// Runs `work` on the case with this `name`, with the grader's own output.
    pub fn run_attached(
        &self,
        work: &Work,
        group: &TestGroup,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Attached> {
        let subject = &Subject::new(self, work, cancel)?;
        if let Some(rejection) = subject.build(cancel)?.rejection {
            return Ok(Err(rejection.into()));
        }
        let turn = Turn {
            subject,
            group: &group.config,
            names: &group.names,
            earlier: &[],
            attempt: 0,
            jobs: self.options.jobs,
        };
        match group.protocol.obstacle(&turn) {
            Some(reason) => Err(Error::new(format!("that case {reason}"))),
            None => group.protocol.attach(name, &turn, cancel),
        }
    }

    /// What to record when grading ended in `error`: no score, rather than a zero.
    pub fn without_score(&self, error: Error) -> Result<Graded> {
        if matches!(error, Error::Cancelled) {
            return Err(error);
        }
        let (report, runs) = (self.suite.error_report(&error.to_string()), Vec::new());
        Ok(Graded { report, runs })
    }

    /// How many submissions the store had no result for.
    pub fn graded_anew(&self) -> usize {
        self.graded_anew.load(Ordering::Relaxed)
    }

    fn tools(&self, language: &Language, cancel: &Cancel) -> Result<&Tools> {
        let reference = &self.suite.reference;
        self.tools[reference.place_of(language)].get_or_try_init(|| {
            let builder = Arc::clone(reference.builder(language, cancel)?);
            let protections = self.protections(&builder.confinement(Trust::Student))?;
            log::debug!("{} is confined by {protections:?}", language.name());
            Ok(Tools {
                builder,
                protections,
            })
        })
    }
}

/// The whole report on `exercises`, as an instructor may see it.
pub fn report(course: CourseInfo, seed: Option<u64>, exercises: Vec<ExerciseReport>) -> Report {
    Report::new(course, seed, exercises)
}
