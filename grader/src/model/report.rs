//! The one value that every format is drawn from. Serialised, it is the JSON report.
//!
//! Text in it that came from a submission is already drawn: it holds no control characters.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Audience, Cosmetic, Failure, Problem, Protections, Verdict};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    /// The grader's own version.
    pub grader: String,
    pub course: CourseInfo,
    pub audience: Audience,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    pub exercises: Vec<ExerciseReport>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CourseInfo {
    pub title: String,
    pub built_in: bool,
    pub digest: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the JSON")]
pub struct ExerciseReport {
    pub name: String,
    pub title: String,
    /// None if the grader itself failed.
    pub score: Option<u32>,
    pub max_score: u32,
    pub verdict: Verdict,
    /// True under `--case` and `--fixtures`: the score counts cases, and is not a grade.
    pub partial: bool,
    /// Whether cases were left out after time-outs, so that a grade may be higher than the score.
    /// Only a report for a student's screen is ever cut short like that.
    #[serde(skip)]
    pub stopped_early: bool,
    pub language: Option<String>,
    /// The version of the compiler or interpreter that the work was graded with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toolchain: Option<String>,
    /// The student's files that were graded.
    pub files: Vec<String>,
    /// The compiler's warnings about those files. They cost nothing.
    #[serde(default)]
    pub warnings: Vec<Problem>,
    /// The same files, if they passed and are a student's to hand in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hand_in: Vec<String>,
    /// Other files that were handed in and look like attempts at the exercise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// Whether a case that passed, and is not hidden, wrote to standard error.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub writes_to_stderr: bool,
    /// Set if every failure is in white space or letter case alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cosmetic: Option<Cosmetic>,
    pub protections: Option<Protections>,
    /// Why no case could be run: a missing file, the compiler's complaint, or the grader's error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<Failure>,
    pub groups: Vec<GroupReport>,
    pub cases: Vec<CaseReport>,
    pub mistakes: Vec<Mistake>,
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// Whether the same input gave two different outputs.
    #[serde(default)]
    pub varies: bool,
    /// Whether the expected outputs stand in the source. For the instructor; it costs nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub answer_table: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub race: Option<Race>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupKind {
    #[default]
    Cases,
    Generated,
    Api,
    Race,
    Tests,
    Lint,
    /// The program must run and end well.
    Runs,
    /// A person gives the points, in `grader review`.
    Manual,
}

impl GroupKind {
    /// Whether its cases are files of the course, which students get unless the group is hidden.
    pub fn is_fixed(self) -> bool {
        matches!(self, Self::Cases | Self::Tests)
    }

    /// Whether it takes no answers from the reference. Its starter need not build.
    pub fn is_self_contained(self) -> bool {
        matches!(self, Self::Tests | Self::Lint | Self::Runs)
    }

    pub fn runs_a_program(self) -> bool {
        !matches!(self, Self::Tests | Self::Lint | Self::Api | Self::Manual)
    }
}

/// How a group's points follow from its cases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scoring {
    #[default]
    Share,
    /// Its points if every case passes, and else nothing.
    All,
    /// As `Share`, but no case counts after one has failed.
    UntilFailure,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the JSON")]
pub struct GroupReport {
    pub name: String,
    pub kind: GroupKind,
    pub score: u32,
    /// 0 for a group that is not run.
    pub max_score: u32,
    /// What the group is worth where it can be run.
    pub points: u32,
    pub verdict: Verdict,
    pub hidden: bool,
    pub optional: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_or_nothing: bool,
    /// Whether a workspace's practice trials stood in for the course's own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub practice: bool,
    /// Why it was skipped or not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseReport {
    pub name: String,
    pub group: String,
    pub verdict: Verdict,
    /// How much of a passed case it earned, from 0 to 1, if a checker scores it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    pub name: String,
    /// The catalogue's sentence for the student.
    pub says: String,
    /// The cases on which the work did just what this mistake does.
    pub witnesses: Vec<String>,
}

/// Tags such that the work failed every trial that has them all.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// "You fail whenever the digit is 9 (85 of 85 tries)."
    pub says: String,
    pub tags: Vec<String>,
    /// How many trials with these tags were tried, and so failed.
    pub failed: usize,
    /// The input of the smallest of them, as the generator wrote it.
    pub example: String,
    /// The case that holds the example.
    pub case: String,
    /// What went wrong on the example.
    pub failure: Failure,
}

/// The hints for a group that have been given so far.
pub struct Hints {
    pub group: String,
    pub given: Vec<String>,
    pub total: usize,
}

/// CPU time on the same inputs, in the same run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Race {
    /// The work's time as a multiple of the reference's.
    pub ratio: f64,
    pub cpu_seconds: f64,
    pub reference_cpu_seconds: f64,
}

impl Report {
    /// The whole report, as an instructor may see it.
    pub fn new(course: CourseInfo, seed: Option<u64>, exercises: Vec<ExerciseReport>) -> Self {
        let grader = env!("CARGO_PKG_VERSION").to_owned();
        Self {
            version: 1,
            grader,
            course,
            audience: Audience::Instructor,
            seed,
            exercises,
        }
    }

    /// The versions of the tools that the work was graded with.
    pub fn toolchains(&self) -> BTreeSet<&str> {
        let versions = self
            .exercises
            .iter()
            .filter_map(|one| one.toolchain.as_deref());
        versions.collect()
    }
}

impl ExerciseReport {
    pub fn cases_of<'a>(&'a self, group: &'a str) -> impl Iterator<Item = &'a CaseReport> {
        self.cases.iter().filter(move |case| case.group == group)
    }

    /// The failure to show in full: the first in code that is written, else the first `todo!()`.
    pub fn featured(&self) -> Option<&CaseReport> {
        let mut failed = self.cases.iter().filter(|case| case.failure.is_some());
        failed
            .clone()
            .find(|case| case.verdict.is_defect())
            .or_else(|| failed.next())
    }

    /// What to work on, in the order of the groups: the featured failure, unless an earlier group
    /// reaches unwritten code.
    pub fn next_step(&self) -> Option<&CaseReport> {
        let first = self.cases.iter().find(|case| case.failure.is_some())?;
        let featured = self.featured().filter(|case| case.group == first.group);
        featured.or(Some(first))
    }

    /// Tells the student what to hand in, if the work is ready for that.
    pub fn mark_for_hand_in(&mut self) {
        if self.verdict == Verdict::Passed && !self.partial {
            self.hand_in.clone_from(&self.files);
        }
    }

    /// The points of the groups that could not be run here, but for those marked by hand.
    pub fn points_not_run(&self) -> u32 {
        let groups = self.groups.iter();
        let groups =
            groups.filter(|own| own.verdict == Verdict::NotRun && own.kind != GroupKind::Manual);
        groups.map(|group| group.points).sum()
    }

    /// The points that are still to be marked by hand.
    pub fn points_unmarked(&self) -> u32 {
        let groups = self.groups.iter();
        let groups = groups.filter(|own| own.kind == GroupKind::Manual && own.max_score == 0);
        groups.map(|group| group.points).sum()
    }
}
