//! class.json: all that is known of a graded class. Every file about the whole is drawn from it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::layout::{Layout, Stray, Time};
use super::roster::{Column, Worksheet};
use super::shard::Shard;
use super::students::{Override, Student};
use super::{names, sheet};
use crate::model::{CourseInfo, ExerciseReport, GroupKind, Verdict};
use crate::util::error::{Error, Result};
use crate::util::files;

pub const FILE: &str = "class.json";
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ClassResults {
    pub version: u32,
    #[serde(rename = "basis")]
    pub provenance: Provenance,
    pub shard: Shard,
    pub title: String,
    /// Those that have points.
    pub groups: Vec<Group>,
    /// The catalogue's sentence for each mistake's name.
    pub mistakes: BTreeMap<String, String>,
    /// Sorted by id.
    pub rows: Vec<StudentResult>,
    pub strays: Vec<Stray>,
    pub worksheet: Option<Worksheet>,
    /// The assignment in Canvas's gradebook, if that was the roster.
    pub column: Option<Column>,
}

/// What the grades rest on. Shards of one class agree in all of it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub exercise: String,
    pub grader: String,
    pub course: CourseInfo,
    pub rustc: Option<String>,
    pub layout: Layout,
    /// The digests of the download's list of files, and of the two tables.
    pub download: String,
    pub roster: Option<String>,
    pub overrides: Option<String>,
    pub attempt: AttemptPolicy,
    pub deadline: Option<Time>,
    pub assignment: Option<String>,
}

/// Which of a student's attempts counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum AttemptPolicy {
    #[default]
    Latest,
    Best,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub points: u32,
}

/// One student.
#[derive(Serialize, Deserialize)]
pub struct StudentResult {
    pub id: String,
    pub name: String,
    pub section: String,
    /// What their files are called.
    pub file: String,
    /// What the tests gave; none if the grader failed.
    pub tested: Option<u32>,
    #[serde(rename = "override")]
    pub by_hand: Option<Override>,
    pub max_score: u32,
    pub verdict: Verdict,
    pub late: bool,
    pub unlisted: bool,
    /// None if nothing was handed in.
    pub attempt: Option<Attempt>,
    /// The score in each group that could be run.
    pub groups: BTreeMap<String, u32>,
    pub mistakes: Vec<String>,
    /// The work's CPU time as a multiple of the reference's.
    pub race: Option<f64>,
    /// Why there was nothing to grade, or why the grader failed.
    pub problem: Option<String>,
    /// Why the score may rest on the wrong work, or be another person's.
    pub doubts: Vec<String>,
}

/// The attempt that counts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// What the download calls it. The members of a group share it.
    pub label: String,
    pub number: usize,
    pub of: usize,
    pub time: Option<Time>,
    /// Of the files that were graded.
    pub digest: Option<String>,
    #[serde(rename = "starter")]
    pub is_starter: bool,
}

impl ClassResults {
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let path = folder.join(FILE);
        let bytes = files::read(&path)?;
        let broken = |cause: String| Error::in_file(&path, None, cause);
        let unreadable = |error| broken(format!("{error}; remove it and grade again"));
        let Head { version } = serde_json::from_slice(&bytes).map_err(unreadable)?;
        if version > VERSION {
            let cause = format!("its version is {version}, which needs a newer grader");
            return Err(broken(cause));
        }
        let results: Self = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let mut files = results.rows.iter().map(|row| &row.file);
        match files.find(|file| !names::is_safe_stem(file)) {
            Some(file) => Err(broken(format!("{file:?} is not a plain file name"))),
            None => Ok(results),
        }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it is plain data") + "\n"
    }

    pub fn grades_csv(&self) -> String {
        let fixed = ["id", "name", "score", "max_score", "verdict", "late"].map(String::from);
        let groups = self.groups.iter().map(|g| format!("group:{}", g.name));
        let header = fixed.into_iter().chain(groups).chain(["note".to_owned()]);
        let number = |number: Option<u32>| number.map(|n| n.to_string()).unwrap_or_default();
        let line = |row: &StudentResult| {
            let verdict = serde_json::to_value(row.verdict).unwrap_or_default();
            let mut cells = vec![
                names::shown(&row.id),
                names::shown(&row.name),
                number(row.score()),
                row.max_score.to_string(),
                verdict.as_str().unwrap_or_default().to_owned(),
                row.late.to_string(),
            ];
            let scores = self.groups.iter().map(|group| row.groups.get(&group.name));
            cells.extend(scores.map(|score| number(score.copied())));
            cells.push(row.notes().join(". "));
            cells
        };
        let lines = self.rows.iter().map(line);
        sheet::write([header.collect()].into_iter().chain(lines))
    }

    pub fn max_score(&self) -> u32 {
        self.groups.iter().map(|group| group.points).sum()
    }

    /// Those who handed something in.
    pub fn present(&self) -> impl Iterator<Item = &StudentResult> + Clone {
        self.rows.iter().filter(|row| row.attempt.is_some())
    }

    /// The scores of those who handed something in, lowest first.
    pub fn scores(&self) -> Vec<u32> {
        let mut scores: Vec<u32> = self.present().filter_map(StudentResult::score).collect();
        scores.sort_unstable();
        scores
    }

    pub fn median(&self) -> Option<f64> {
        let scores = self.scores();
        let middle = [scores.len().checked_sub(1)? / 2, scores.len() / 2];
        Some(f64::from(scores[middle[0]] + scores[middle[1]]) / 2.0)
    }

    /// Each named mistake with those who made it, commonest first.
    pub fn by_mistake(&self) -> Vec<(&str, Vec<&StudentResult>)> {
        let mut made: BTreeMap<&str, Vec<&StudentResult>> = BTreeMap::new();
        for row in &self.rows {
            for mistake in &row.mistakes {
                made.entry(mistake).or_default().push(row);
            }
        }
        let mut made = Vec::from_iter(made);
        made.sort_by_key(|(_, rows)| usize::MAX - rows.len());
        made
    }

    /// The sets of students whose files are the same, though they did not hand them in together.
    pub fn identical(&self) -> Vec<Vec<&StudentResult>> {
        let mut sets: HashMap<&str, (HashSet<&str>, Vec<&StudentResult>)> = HashMap::new();
        for row in &self.rows {
            let own = row.attempt.as_ref().filter(|attempt| !attempt.is_starter);
            if let Some((digest, label)) = own.and_then(|a| Some((a.digest.as_ref()?, &a.label))) {
                let (labels, rows) = sets.entry(digest).or_default();
                labels.insert(label);
                rows.push(row);
            }
        }
        let sets = sets.into_values().filter(|(labels, _)| labels.len() > 1);
        let mut sets: Vec<Vec<&StudentResult>> = sets.map(|(_, rows)| rows).collect();
        sets.sort_by_key(|rows| &rows[0].id);
        sets
    }
}

impl StudentResult {
    pub fn new(
        student: &Student,
        attempt: Option<Attempt>,
        late: bool,
        report: &ExerciseReport,
    ) -> Self {
        let run = report.groups.iter();
        let run = run.filter(|group| group.kind != GroupKind::Race && group.max_score > 0);
        let is_problem = matches!(report.verdict, Verdict::MissingFile | Verdict::GraderError);
        let problem = report.build.as_ref().filter(|_| is_problem).map(|failure| {
            let listed = failure.problems.iter().map(|problem| &*problem.message);
            let details: Vec<&str> = listed.chain(failure.log.iter().map(|l| &**l)).collect();
            match details.join(", ") {
                details if details.is_empty() => failure.summary.clone(),
                details => format!("{} ({details})", failure.summary),
            }
        });
        let twice = (!report.passed_over.is_empty()).then(|| {
            let (graded, others) = (report.files.join(", "), report.passed_over.join(", "));
            format!("graded from {graded}, though this looks like an answer too: {others}")
        });
        Self {
            id: student.id.clone(),
            name: student.name.clone(),
            section: student.section.clone(),
            file: student.stem.clone(),
            tested: report.score,
            by_hand: student.by_hand.clone(),
            max_score: report.max_score,
            verdict: report.verdict,
            late,
            unlisted: student.is_unlisted,
            attempt,
            groups: run.map(|group| (group.name.clone(), group.score)).collect(),
            mistakes: report.mistakes.iter().map(|m| m.name.clone()).collect(),
            race: report.race.map(|race| race.ratio),
            problem,
            doubts: student.doubts.iter().cloned().chain(twice).collect(),
        }
    }

    /// The score that counts.
    pub fn score(&self) -> Option<u32> {
        self.by_hand.as_ref().map(|set| set.score).or(self.tested)
    }

    /// Their id with their name, safe to show.
    pub fn who(&self) -> String {
        names::shown(&match &*self.name {
            name if name.is_empty() || name == self.id => self.id.clone(),
            name => format!("{} ({name})", self.id),
        })
    }

    /// What the instructor should know beside the score, safe to show.
    pub fn notes(&self) -> Vec<String> {
        let by_hand = self.by_hand.as_ref().map(|set| {
            let reason = names::shown(&set.reason.replace('\n', " "));
            let tested = self.tested.map(|score| format!(", not {score}"));
            format!("set by hand{}: {reason}", tested.unwrap_or_default())
        });
        let unlisted = self.unlisted.then(|| "not on the roster".to_owned());
        let notes = [by_hand, self.problem.clone(), unlisted];
        let doubts = self.doubts.iter().map(|doubt| names::shown(doubt));
        notes.into_iter().flatten().chain(doubts).collect()
    }

    /// Whether a person should decide: the score may not tell what the student can do.
    pub fn needs_a_look(&self) -> bool {
        let has_work = self.attempt.is_some();
        let is_in_doubt = (has_work && self.problem.is_some()) || !self.doubts.is_empty();
        (is_in_doubt && self.by_hand.is_none()) || (has_work && self.unlisted)
    }
}
