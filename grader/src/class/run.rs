//! Grades each student's attempts, and writes their files as soon as they are done.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

use super::dates::{self, LateMark};
use super::download::hand_in::HandIn;
use super::download::{Download, others};
use super::lms::canvas::gradebook::Column;
use super::people::students::Student;
use super::policy::AttemptRecord;
use super::policy::extensions::Extensions;
use super::policy::overrides::Decision;
use super::results::folder::{Folder, StudentFiles};
use super::results::row::{Attempt, StudentResult};
use super::results::{Provenance, record};
use crate::diagnose;
use crate::engine::{self, Graded, Grader, Work};
use crate::model::{Failure, GroupKind, behaviours};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::parallel;

pub struct ClassRun<'a> {
    pub download: &'a Download,
    pub hand_ins: &'a [HandIn<'a>],
    pub grader: &'a Grader,
    pub folder: &'a Folder,
    pub provenance: &'a Provenance,
    pub seed: Option<u64>,
    pub extensions: &'a Extensions,
    /// By the student's id.
    pub decisions: &'a HashMap<String, Decision>,
    /// The assignment in Canvas's gradebook, which tells who is excused.
    pub column: Option<&'a Column>,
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
            let works = self.grade_attempts(team, cancel)?;
            let rows = team
                .iter()
                .map(|student| self.write(student, &works, cancel));
            rows.inspect(|_| bar.inc(1)).collect::<Result<Vec<_>>>()
        };
        let rows = parallel::map(teams, jobs, cancel, work)?
            .into_iter()
            .flatten();
        Ok(rows.sorted_by(|a, b| a.id.cmp(&b.id)).collect())
    }

    /// Each of the team's attempts, if it could count for one of them.
    fn grade_attempts(
        &self,
        team: &[&Student],
        cancel: &Cancel,
    ) -> Result<Vec<Option<GradedWork>>> {
        let to_grade =
            |student: &&Student| self.provenance.policy().to_grade(&self.records(student));
        let wanted: Vec<usize> = team.iter().flat_map(to_grade).collect();
        let grade = |(index, &hand_in): (usize, &usize)| {
            let work = wanted
                .contains(&index)
                .then(|| self.grade(&self.hand_ins[hand_in], cancel));
            work.transpose()
        };
        team[0].attempts.iter().enumerate().map(grade).collect()
    }

    fn grade(&self, hand_in: &HandIn, cancel: &Cancel) -> Result<GradedWork> {
        let grader = self.grader;
        let path = self.provenance.settings.path.as_ref();
        let found = hand_in.submission(self.download, &grader.suite.exercise, path);
        let submission = found.iter().flatten().next().cloned();
        let result =
            found.and_then(|found| diagnose::grade(grader, &Work::Source(found), &mut (), cancel));
        Ok(GradedWork {
            submission,
            graded: result.or_else(|error| grader.without_score(error))?,
        })
    }

    /// The result of a student who handed in nothing.
    fn nothing(&self, cancel: &Cancel) -> Result<GradedWork> {
        let nothing = Work::Source(Err(Box::new(Failure::new("nothing was handed in"))));
        Ok(GradedWork {
            submission: None,
            graded: self.grader.score(&nothing, cancel)?,
        })
    }

    /// As they are before grading.
    fn records(&self, student: &Student) -> Vec<AttemptRecord> {
        let record = |&index: &usize| AttemptRecord {
            time: self.hand_ins[index].time.clone(),
            mark: self.hand_ins[index].late,
            extension: self.extensions.shared.get(&index).cloned(),
            tested: None,
        };
        let mut records: Vec<_> = student.attempts.iter().map(record).collect();
        // Moodle's worksheet tells of the latest attempt only.
        let member = &student.member;
        if member.late != LateMark::Untold
            && let Some(latest) = records.last_mut()
        {
            let (time, zone) = (member.handed_in.as_ref(), self.provenance.policy().zone());
            latest.time = time.and_then(|text| dates::moment(text, zone).ok());
            latest.mark = member.late;
        }
        records
    }

    /// Why the attempt at `chosen` may be the wrong one, or have the wrong penalty.
    fn doubts(&self, student: &Student, chosen: usize, record: &AttemptRecord) -> Vec<String> {
        let (policy, member) = (self.provenance.policy(), &student.member);
        let mut doubts = Vec::new();
        if student.attempts.len() > 1 && !self.provenance.layout.has_attempts() {
            let labels = student.attempts.iter().map(|&at| &*self.hand_ins[at].label);
            let mut labels: Vec<&str> = labels.collect();
            let (graded, others) = (labels.remove(chosen), labels.join(", "));
            doubts.push(format!(
                "graded from {graded}, though they also handed in {others}"
            ));
        }
        doubts.extend(policy.doubt(record));
        if let Some(zone) = policy.zone().filter(|_| policy.penalty(record) != Some(0)) {
            let time = member.handed_in.as_ref();
            let time = time.map(|text| dates::moment(text, Some(zone)));
            let unread = time.into_iter().chain(member.granted(zone));
            let unread = unread.filter_map(Result::err);
            doubts.extend(unread.map(|cause| format!("in the roster, {cause}")));
        }
        doubts
    }

    fn write(
        &self,
        student: &Student,
        works: &[Option<GradedWork>],
        cancel: &Cancel,
    ) -> Result<StudentResult> {
        let policy = self.provenance.policy();
        let mut records = self.records(student);
        for (record, work) in records.iter_mut().zip(works) {
            record.tested = work.as_ref().and_then(|work| work.graded.report.score);
        }
        let max_scores = works
            .iter()
            .flatten()
            .map(|own| own.graded.report.max_score);
        let chosen = policy.choose(&records, max_scores.max().unwrap_or(0));
        let work = match chosen.and_then(|index| works[index].as_ref()) {
            Some(work) => work,
            None => &self.nothing(cancel)?,
        };
        let files = work.submission.as_ref().map(|own| &own.files);
        let starter = Submission::starter(&self.grader.suite.exercise);
        let graded = files.cloned().unwrap_or_default();
        let path = self.provenance.settings.path.as_ref();
        let hand_in = chosen.map(|index| &self.hand_ins[student.attempts[index]]);
        let others = hand_in.map(|own| others::read(own, self.download, path, &graded));
        let (others, other_files) = others.unwrap_or_default();
        let attempt = chosen.map(|index| Attempt {
            label: self.hand_ins[student.attempts[index]].label.clone(),
            number: index + 1,
            of: records.len(),
            time: records[index].time.clone(),
            digest: files.map(|files| Digest::default().with_files(files).finish()),
            others,
            is_starter: starter.is_ok_and(|starter| Some(&starter.files) == files),
        });
        let doubts = chosen.map(|index| self.doubts(student, index, &records[index]));
        let decision = self.decisions.get(&student.id).cloned().unwrap_or_default();
        let Graded { report, runs } = &work.graded;
        let mut row = StudentResult::new(student, (attempt, records), report, policy, decision);
        let groups = self.grader.suite.groups.iter();
        let manual = groups.filter(|own| own.config.kind == GroupKind::Manual);
        row.max_score += manual.map(|own| own.points).sum::<u32>();
        row.doubts.extend(doubts.unwrap_or_default());
        row.extension = self.extensions.own.get(&student.id).cloned();
        row.excused = self.column.is_some_and(|own| own.excuses(&student.id));

        let course = self.provenance.course.clone();
        let report = engine::report(course, self.seed, vec![report.clone()]);
        let mut failures = behaviours(runs);
        failures.retain(|_, behaviour| behaviour.verdict.is_failure());
        let own = StudentFiles {
            result: record::to_json(&report, &row, &failures).into_bytes(),
            submission: graded,
            others: other_files,
        };
        self.folder.put(&student.stem, &own)?;
        Ok(row)
    }
}
