//! Grades each student's attempts, and writes their files as soon as they are done.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::dates;
use super::dates::{LateMark, Time};
use super::download::Download;
use super::lms::{HandIn, Layout, WorkPath};
use super::pages::feedback;
use super::people::students::Student;
use super::policy::overrides::Decision;
use super::policy::{AttemptPolicy, AttemptRecord};
use super::results::folder::{Folder, StudentFiles};
use super::results::row::{Attempt, StudentResult};
use super::results::{Provenance, record};
use crate::diagnose;
use crate::engine::{self, Graded, Grader, Work};
use crate::model::{Failure, behaviours};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::parallel;

pub struct ClassRun<'a> {
    pub download: &'a Download,
    pub hand_ins: &'a [HandIn<'a>],
    pub path: Option<&'a WorkPath>,
    pub grader: &'a Grader,
    pub folder: &'a Folder,
    pub provenance: &'a Provenance,
    pub seed: Option<u64>,
    /// Both by the student's id.
    pub extensions: &'a HashMap<String, Time>,
    pub decisions: &'a HashMap<String, Decision>,
}

struct GradedWork {
    /// None if there was nothing to build.
    submission: Option<Submission>,
    graded: Graded,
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
            let works = self.grade_attempts(&team[0].attempts, cancel)?;
            let rows = team
                .iter()
                .map(|student| self.write(student, &works, cancel));
            rows.inspect(|_| bar.inc(1)).collect::<Result<Vec<_>>>()
        };
        let mut rows = Vec::new();
        parallel::in_order(teams, jobs, cancel, work, |_, team| {
            rows.extend(team);
            Ok(ControlFlow::Continue(()))
        })?;
        rows.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(rows)
    }

    /// Grades every attempt that could count under some deadline and penalty, so that changing
    /// those runs nothing.
    fn grade_attempts(
        &self,
        attempts: &[usize],
        cancel: &Cancel,
    ) -> Result<Vec<Option<GradedWork>>> {
        let grade = |attempt: &usize| {
            let is_latest = attempts.last() == Some(attempt);
            let could_count = is_latest || self.provenance.attempt == AttemptPolicy::Best;
            let work = could_count.then(|| self.grade(&self.hand_ins[*attempt], cancel));
            work.transpose()
        };
        attempts.iter().map(grade).collect()
    }

    fn grade(&self, hand_in: &HandIn, cancel: &Cancel) -> Result<GradedWork> {
        let grader = self.grader;
        let found = hand_in.submission(self.download, &grader.suite.exercise, self.path);
        let submission = found.iter().flatten().next().cloned();
        let result =
            found.and_then(|found| diagnose::grade(grader, &Work::Source(found), &mut (), cancel));
        Ok(GradedWork {
            submission,
            graded: result.or_else(|error| grader.without_score(error))?,
        })
    }

    fn nothing(&self, cancel: &Cancel) -> Result<GradedWork> {
        let nothing = Work::Source(Err(Box::new(Failure::new("nothing was handed in"))));
        Ok(GradedWork {
            submission: None,
            graded: self.grader.score(&nothing, cancel)?,
        })
    }

    fn records(&self, student: &Student, works: &[Option<GradedWork>]) -> Vec<AttemptRecord> {
        let record = |(&index, work): (&usize, &Option<GradedWork>)| AttemptRecord {
            time: self.hand_ins[index].time,
            mark: self.hand_ins[index].late,
            tested: work.as_ref().and_then(|work| work.graded.report.score),
        };
        let mut records: Vec<_> = student.attempts.iter().zip(works).map(record).collect();
        // A worksheet tells of the latest attempt, and its times name no zone.
        if let Some(latest) = records.last_mut() {
            let zone = self.provenance.deadline.map(|deadline| deadline.timezone());
            let time = student.handed_in.as_ref();
            latest.time = latest.time.or_else(|| dates::parse(time?, zone).ok());
            if student.late != LateMark::Untold {
                latest.mark = student.late;
            }
        }
        records
    }

    fn write(
        &self,
        student: &Student,
        works: &[Option<GradedWork>],
        cancel: &Cancel,
    ) -> Result<StudentResult> {
        let policy = self
            .provenance
            .policy(self.extensions.get(&student.id).copied());
        let records = self.records(student, works);
        let max_score = works
            .iter()
            .flatten()
            .map(|work| work.graded.report.max_score);
        let chosen = policy.choose(&records, max_score.max().unwrap_or(0));
        let work = match chosen.and_then(|index| works[index].as_ref()) {
            Some(work) => work,
            None => &self.nothing(cancel)?,
        };
        let files = work.submission.as_ref().map(|own| &own.files);
        let starter = Submission::starter(&self.grader.suite.exercise);
        let attempt = chosen.map(|index| Attempt {
            label: self.hand_ins[student.attempts[index]].label.clone(),
            number: index + 1,
            of: records.len(),
            time: records[index].time,
            digest: files.map(|files| Digest::default().with_files(files).finish()),
            is_starter: starter.is_ok_and(|starter| Some(&starter.files) == files),
        });
        let decision = self.decisions.get(&student.id).cloned().unwrap_or_default();
        let Graded { report, runs } = &work.graded;
        let mut row = StudentResult::new(student, (attempt, records), report, &policy, decision);
        // Moodle has a due date of its own, but only its worksheet tells who kept it.
        let is_untold =
            self.provenance.layout == Layout::Moodle && student.late == LateMark::Untold;
        row.late.take_if(|_| is_untold && chosen.is_some());

        let report = engine::report(
            self.provenance.course.clone(),
            self.seed,
            vec![report.clone()],
        );
        let mut failures = behaviours(runs);
        failures.retain(|_, behaviour| behaviour.verdict.is_failure());
        let own = StudentFiles {
            result: record::to_json(&report, &row, &failures).into_bytes(),
            feedback: feedback::page(&row, &policy, report).into_bytes(),
            submission: files.cloned().unwrap_or_default(),
        };
        self.folder.put(&student.stem, &own)?;
        Ok(row)
    }
}
