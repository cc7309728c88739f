//! Takes each student through their attempts, and writes their files as soon as they are done.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::download::Download;
use super::folder::{Folder, StudentFiles};
use super::layout::{HandIn, Time};
use super::pages;
use super::results::{Attempt, AttemptPolicy, Provenance, StudentResult};
use super::students::Student;
use crate::engine::{self, Grader, Work};
use crate::model::{Audience, ExerciseReport, Failure, Report};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files::Files;
use crate::util::parallel;

pub struct ClassRun<'a> {
    pub download: &'a Download,
    pub hand_ins: &'a [HandIn<'a>],
    pub grader: &'a Grader,
    pub folder: &'a Folder,
    pub provenance: &'a Provenance,
    pub seed: Option<u64>,
}

struct GradedAttempt {
    /// None if nothing was handed in.
    attempt: Option<Attempt>,
    is_late: bool,
    files: Files,
    report: ExerciseReport,
}

/// results/ID.json: the report, and whose it is.
#[derive(Serialize)]
struct ResultFile<'a> {
    #[serde(flatten)]
    report: &'a Report,
    student: &'a StudentResult,
}

impl ClassRun<'_> {
    pub fn run(
        &self,
        teams: &[Vec<&Student>],
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<StudentResult>> {
        let style = ProgressStyle::with_template("{bar:30} {pos} of {len} students, {eta} left");
        let bar = ProgressBar::new(teams.iter().map(|team| team.len() as u64).sum())
            .with_style(style.expect("the template is valid"))
            .with_finish(ProgressFinish::AndClear);
        bar.tick();
        let work = |team: &Vec<&Student>, cancel: &Cancel| {
            let graded = self.choose(&team[0].attempts, cancel)?;
            let rows = team.iter().map(|student| self.write(student, &graded));
            rows.inspect(|_| bar.inc(1))
                .collect::<Result<Vec<StudentResult>>>()
        };
        let mut rows = Vec::new();
        parallel::in_order(teams, jobs, cancel, work, |_, team| {
            rows.extend(team);
            Ok(ControlFlow::Continue(()))
        })?;
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(rows)
    }

    /// Of equally good attempts, the best is the latest that came in time.
    fn choose(&self, attempts: &[usize], cancel: &Cancel) -> Result<GradedAttempt> {
        let merit = |graded: &GradedAttempt| (graded.report.score, !graded.is_late);
        let mut best: Option<GradedAttempt> = None;
        for index in (0..attempts.len()).rev() {
            let graded = self.grade(attempts, index, cancel)?;
            // An attempt that we failed on may have been the best.
            let is_unknown = graded.report.score.is_none();
            let is_unbeatable = merit(&graded) == (Some(graded.report.max_score), true);
            if self.provenance.attempt == AttemptPolicy::Latest || is_unknown || is_unbeatable {
                return Ok(graded);
            }
            if best.as_ref().is_none_or(|b| merit(&graded) > merit(b)) {
                best = Some(graded);
            }
        }
        best.map_or_else(|| self.absent(cancel), Ok)
    }

    fn absent(&self, cancel: &Cancel) -> Result<GradedAttempt> {
        let nothing = Err(Box::new(Failure::new("nothing was handed in")));
        Ok(GradedAttempt {
            attempt: None,
            is_late: false,
            files: Files::new(),
            report: self
                .grader
                .grade(&Work::Source(nothing), &mut (), cancel)?
                .report,
        })
    }

    fn grade(&self, attempts: &[usize], index: usize, cancel: &Cancel) -> Result<GradedAttempt> {
        let hand_in = &self.hand_ins[attempts[index]];
        let (grader, exercise) = (self.grader, &self.grader.suite.exercise);
        let found = hand_in.submission(self.download, exercise);
        let submission = found.iter().flatten().next().cloned();
        let result = found.and_then(|found| grader.grade(&Work::Source(found), &mut (), cancel));
        let report = result.or_else(|error| grader.without_score(error))?.report;
        let is_past = |time: Time| {
            self.provenance
                .deadline
                .is_some_and(|last| time.timestamp() > last.timestamp())
        };
        let is_starter = |own: &Submission| {
            Submission::starter(exercise).is_ok_and(|starter| starter.files == own.files)
        };
        let digest = |own: &Submission| Digest::default().with_files(&own.files).finish();
        Ok(GradedAttempt {
            attempt: Some(Attempt {
                label: hand_in.label.clone(),
                number: index + 1,
                of: attempts.len(),
                time: hand_in.time,
                digest: submission.as_ref().map(digest),
                is_starter: submission.as_ref().is_some_and(is_starter),
            }),
            is_late: hand_in.is_late || hand_in.time.is_some_and(is_past),
            files: submission.map(|own| own.files).unwrap_or_default(),
            report,
        })
    }

    fn write(&self, student: &Student, graded: &GradedAttempt) -> Result<StudentResult> {
        let is_late = graded.is_late || (student.is_late && graded.attempt.is_some());
        let mut row = StudentResult::new(student, graded.attempt.clone(), is_late, &graded.report);
        let is_undated = row.attempt.as_ref().is_some_and(|own| own.time.is_none());
        if is_undated && self.provenance.deadline.is_some() {
            row.doubts
                .push("the download does not tell when it came".to_owned());
        }
        let (course, exercises) = (self.provenance.course.clone(), vec![graded.report.clone()]);
        let mut report = engine::report(course, self.seed, exercises);
        let result = ResultFile {
            report: &report,
            student: &row,
        };
        let result = serde_json::to_string_pretty(&result).expect("it is plain data") + "\n";
        // What went wrong may name a path or a case that is the instructor's alone.
        if let (None, Some(failure)) = (row.tested, &mut report.exercises[0].build) {
            *failure = Failure::new("this is not your fault, and your work will be graded again");
        }
        let own = StudentFiles {
            result: result.into_bytes(),
            feedback: pages::feedback(&row, &report.for_audience(Audience::Student)).into_bytes(),
            submission: graded.files.clone(),
        };
        self.folder.put(&student.stem, &own)?;
        Ok(row)
    }
}
