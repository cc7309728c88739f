//! results/ID.json: the instructor's report on one student, with their row and their failures.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::row::StudentResult;
use crate::model::{Behaviour, Behaviours, CourseInfo, ExerciseReport, GroupKind, Report, Verdict};

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    report: &'a Report,
    student: &'a StudentResult,
    failures: &'a Behaviours,
}

/// The part of the file that the class's pages are made from.
#[derive(Deserialize)]
pub struct Record {
    grader: String,
    course: CourseInfo,
    seed: Option<u64>,
    exercises: [ExerciseReport; 1],
    /// The same, with the commands that repeat a case.
    #[serde(skip)]
    for_student: ExerciseReport,
    student: StoredRow,
    /// What the work did on each case that it failed. Version 0.1 did not store it.
    #[serde(default)]
    failures: Behaviours,
}

#[derive(Deserialize)]
struct StoredRow {
    marking: Option<IgnoredAny>,
}

pub fn to_json(report: &Report, student: &StudentResult, failures: &Behaviours) -> String {
    let written = Written {
        report,
        student,
        failures,
    };
    serde_json::to_string_pretty(&written).expect("it is plain data") + "\n"
}

impl Record {
    pub fn parse(json: &[u8]) -> serde_json::Result<Self> {
        let mut record: Self = serde_json::from_slice(json)?;
        let [report] = &mut record.exercises;
        if let Some(language) = &report.language {
            let verdicts = (report.cases.iter_mut().map(|case| &mut case.verdict))
                .chain(report.groups.iter_mut().map(|group| &mut group.verdict))
                .chain(record.failures.values_mut().map(|seen| &mut seen.verdict))
                .chain([&mut report.verdict]);
            for verdict in verdicts {
                *verdict = verdict.in_language(language);
            }
        }
        record.for_student = report.clone();
        let of_cases = report.cases.iter_mut().filter_map(|c| c.failure.as_mut());
        let of_conditions = report.conditions.iter_mut().map(|c| &mut c.failure);
        of_cases
            .chain(of_conditions)
            .for_each(|own| own.offer(None));
        Ok(record)
    }

    pub fn whole(&self) -> Report {
        Report {
            grader: self.grader.clone(),
            ..Report::new(
                self.course.clone(),
                self.seed,
                vec![self.for_student.clone()],
            )
        }
    }

    /// The file with `row` in it, unless marks have no part in either that or the stored one.
    pub fn with_marks(&self, row: &StudentResult) -> Option<String> {
        let has_marks = row.marking.is_some() || self.student.marking.is_some();
        has_marks.then(|| to_json(&self.whole(), row, &self.failures))
    }

    /// Without the commands that repeat a case: they are for the student's own workspace.
    pub fn report(&self) -> &ExerciseReport {
        &self.exercises[0]
    }

    /// What the work of the student with this `id` did on each case, in the suite's order.
    pub fn behaviours(&self, id: &str) -> Vec<(&str, Behaviour)> {
        let report = self.report();
        // Races are left out of clusters, since their verdicts depend on the machine.
        let races = report.groups.iter().filter(|g| g.kind == GroupKind::Race);
        let races: Vec<&str> = races.map(|group| &*group.name).collect();
        let cases = report.cases.iter().filter(|c| !races.contains(&&*c.group));
        let behaviour = |name: &String, verdict: Verdict| {
            // The earliest results stored no outputs. The id stands in, so that no two are alike.
            let printed = id.to_owned();
            let stored = self.failures.get(name).cloned();
            stored.unwrap_or(Behaviour { verdict, printed })
        };
        let cases = cases.map(|case| (&*case.name, behaviour(&case.name, case.verdict)));
        cases.collect()
    }
}
