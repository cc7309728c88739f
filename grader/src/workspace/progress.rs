//! Where a student stands: the last score of each exercise, and how many hints they have had.
//!
//! All of it can be worked out again, so a file that cannot be read or written is no error.

use std::collections::BTreeMap;
use std::fs;

use serde::{Deserialize, Serialize};

use crate::course::language::Language;
use crate::course::{Course, Exercise};
use crate::diagnose::{self, Listener};
use crate::engine::{Grader, Options, TestSuite, Work, this_grader};
use crate::model::{Audience, ExerciseReport, Hints, Verdict};
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files;

const VERSION: u32 = 1;

pub struct Progress<'a> {
    course: &'a Course,
    course_digest: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Notes {
    version: u32,
    standings: BTreeMap<String, Standing>,
    /// By `exercise/group`.
    hints_given: BTreeMap<String, usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Standing {
    /// Of the work and the course that gave this score.
    digest: String,
    /// Which grader gave it. Only a pass is believed of another, which may have blamed the work for
    /// the machine.
    #[serde(default)]
    grader: String,
    pub score: u32,
    /// If so, a grade may be higher.
    #[serde(default)]
    pub stopped_early: bool,
    pub max_score: u32,
    pub verdict: Verdict,
}

impl<'a> Progress<'a> {
    pub fn new(course: &'a Course, course_digest: String) -> Self {
        Self {
            course,
            course_digest,
        }
    }

    pub fn course(&self) -> &'a Course {
        self.course
    }

    pub fn work(&self, exercise: &Exercise) -> Result<Found> {
        Submission::own(exercise, self.course.is_built_in)
    }

    pub fn is_started(&self, exercise: &Exercise) -> bool {
        let files = |work: Submission| work.files;
        self.work(exercise).ok().and_then(Result::ok).map(files)
            != Submission::starter(exercise).ok().map(files)
    }

    /// The last score, if neither the work nor the course has changed since.
    pub fn standing(&self, exercise: &Exercise) -> Option<Standing> {
        let digest = self.digest(&self.work(exercise).ok()?.ok()?);
        self.read()
            .standings
            .remove(&exercise.name)
            .filter(|standing| standing.digest == digest)
            .filter(|standing| {
                standing.verdict == Verdict::Passed || standing.grader == this_grader()
            })
    }

    pub fn is_done(&self, exercise: &Exercise) -> bool {
        self.standing(exercise)
            .is_some_and(|standing| standing.verdict == Verdict::Passed)
    }

    /// Of those not known to be done, the one last edited, or else the first.
    pub fn current<'e>(&self, exercises: &'e [Exercise]) -> Option<&'e Exercise> {
        let mut open = exercises.iter().filter(|exercise| !self.is_done(exercise));
        self.last_edited(open.clone()).or_else(|| open.next())
    }

    /// None if none of them is started.
    pub fn last_edited<'e>(
        &self,
        exercises: impl Iterator<Item = &'e Exercise>,
    ) -> Option<&'e Exercise> {
        let edited = |exercise: &&Exercise| {
            let files = exercise.languages.iter().flat_map(Language::files);
            let time = |file| {
                exercise
                    .folder()
                    .join(file)
                    .metadata()
                    .ok()?
                    .modified()
                    .ok()
            };
            files.filter_map(time).max()
        };
        exercises
            .filter(|exercise| self.is_started(exercise))
            .max_by_key(edited)
    }

    /// Grades `work`, takes note of the score, and gives the report as its student may see it.
    /// A few time-outs end the grading.
    pub fn grade(
        &self,
        exercise: &Exercise,
        work: Found,
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<ExerciseReport> {
        let mut suite = TestSuite::new(exercise.clone(), self.course.seed)?;
        suite.stops_early = true;
        self.grade_on(suite, work, listener, cancel)
    }

    /// The same on every case, for the score that handing in would give.
    pub fn grade_in_full(
        &self,
        exercise: &Exercise,
        work: Found,
        cancel: &Cancel,
    ) -> Result<ExerciseReport> {
        let suite = TestSuite::new(exercise.clone(), self.course.seed)?;
        self.grade_on(suite, work, &mut (), cancel)
    }

    fn grade_on(
        &self,
        suite: TestSuite,
        work: Found,
        listener: &mut dyn Listener,
        cancel: &Cancel,
    ) -> Result<ExerciseReport> {
        let (grader, work) = (Grader::new(suite, Options::default()), Work::Source(work));
        let mut report = diagnose::grade(&grader, &work, listener, cancel)?.report;
        if let Some(own) = work.submission() {
            self.note(own, &report);
        }
        report.mark_for_hand_in();
        report.hide_from(Audience::Student);
        Ok(report)
    }

    pub fn note(&self, work: &Submission, report: &ExerciseReport) {
        let Some(score) = report.score.filter(|_| !report.partial) else {
            return;
        };
        let standing = Standing {
            digest: self.digest(work),
            grader: this_grader(),
            score,
            stopped_early: report.stopped_early,
            max_score: report.max_score,
            verdict: report.verdict,
        };
        self.change(|notes| drop(notes.standings.insert(report.name.clone(), standing)));
    }

    /// Gives one more hint for the group that fails in `report`. None if no group does.
    pub fn next_hint(&self, exercise: &Exercise, report: &ExerciseReport) -> Option<Hints> {
        let first_failed = || {
            report
                .groups
                .iter()
                .find(|group| group.verdict.is_failure())
                .map(|group| &group.name)
        };
        // To make it build may be the very task.
        let unbuilt = || {
            let first = exercise
                .groups
                .first()
                .filter(|own| own.kind.is_self_contained() && !own.hints.is_empty());
            first.filter(|_| report.build.is_some())
        };
        let failed = report
            .next_step()
            .map(|case| &case.group)
            .or_else(first_failed);
        let group = unbuilt().or_else(|| exercise.group(failed?))?;
        let hints = if group.hidden { &[][..] } else { &group.hints };
        let mut given = 0;
        self.change(|notes| {
            let count = notes
                .hints_given
                .entry(format!("{}/{}", exercise.name, group.name))
                .or_default();
            *count = count.saturating_add(1).min(hints.len());
            given = *count;
        });
        Some(Hints {
            group: group.name.to_string(),
            given: hints[..given].to_vec(),
            total: hints.len(),
        })
    }

    pub fn forget_hints(&self, exercise: &Exercise) {
        let prefix = format!("{}/", exercise.name);
        self.change(|notes| {
            notes
                .hints_given
                .retain(|group, _| !group.starts_with(&prefix));
        });
    }

    fn digest(&self, work: &Submission) -> String {
        Digest::default()
            .with(&self.course_digest)
            .with_files(&work.files)
            .finish()
    }

    fn path(&self) -> std::path::PathBuf {
        self.course.root.join(super::STATE).join("progress.json")
    }

    fn read(&self) -> Notes {
        let notes = fs::read(self.path())
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Notes>(&bytes).ok());
        notes
            .filter(|notes| notes.version == VERSION)
            .unwrap_or_default()
    }

    fn change(&self, change: impl FnOnce(&mut Notes)) {
        let mut notes = Notes {
            version: VERSION,
            ..self.read()
        };
        change(&mut notes);
        let _ = files::write_atomically(
            &self.path(),
            serde_json::to_vec(&notes).expect("notes are plain data"),
        );
    }
}
