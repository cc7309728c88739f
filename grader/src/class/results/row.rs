//! One student's result: a row of class.json.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::marking::{Held, LineComment, Marking};
use crate::class::dates::Time;
use crate::class::download::others::Others;
use crate::class::names;
use crate::class::people::students::Student;
use crate::class::policy::overrides::{Adjustment, Decision, Override};
use crate::class::policy::{self, AttemptRecord, Policy};
use crate::model::{ExerciseReport, GroupKind, Verdict};
use crate::render::html;
use crate::util::digest::Digest;

pub const UNMARKED: &str = "unmarked";

#[derive(Serialize, Deserialize)]
pub struct StudentResult {
    pub id: String,
    pub name: String,
    /// These two stay the same from one assignment to the next, as a platform's id may not.
    pub email: Option<String>,
    pub number: Option<String>,
    /// What else the roster identifies them by, under its headings.
    #[serde(default)]
    pub identifiers: BTreeMap<String, String>,
    pub section: String,
    /// Empty if they are in none. Version 0.1.0 did not store it.
    pub group: Option<String>,
    /// The name of their files among the results, without an extension.
    pub file: String,
    /// What the tests gave; none if the grader failed.
    pub tested: Option<u32>,
    /// The points lost for lateness; none if that cannot be told.
    #[serde(default = "no_penalty")]
    pub penalty: Option<u32>,
    #[serde(rename = "override")]
    pub by_hand: Option<Override>,
    pub adjustment: Option<Adjustment>,
    /// The instructor's words to the student.
    pub comment: Option<String>,
    /// None if they have no marks, and need none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub marking: Option<Marking>,
    pub max_score: u32,
    pub verdict: Verdict,
    /// None if it cannot be told.
    pub late: Option<bool>,
    /// Their own. A teammate's is in `attempts`.
    pub extension: Option<Time>,
    /// Whether the platform's gradebook excuses them.
    #[serde(default)]
    pub excused: bool,
    /// Whether there is a roster, and they are not on it.
    pub unlisted: bool,
    /// None if nothing was handed in.
    pub attempt: Option<Attempt>,
    /// All of them, earliest first.
    #[serde(default)]
    pub attempts: Vec<AttemptRecord>,
    /// The score in each group that could be run.
    pub groups: BTreeMap<String, u32>,
    pub mistakes: Vec<String>,
    /// The tags of each condition under which the work always fails.
    #[serde(default)]
    pub conditions: Vec<Vec<String>>,
    pub language: Option<String>,
    /// The version of the compiler or interpreter that the work was graded with.
    pub toolchain: Option<String>,
    /// The work's CPU time as a multiple of the reference's.
    pub race: Option<f64>,
    /// Why there was nothing to grade, or why the grader failed.
    pub problem: Option<String>,
    /// Reasons to check the score: it may be for the wrong file, person or time.
    pub doubts: Vec<String>,
    /// Reasons to read the work, which put no score in doubt.
    #[serde(default)]
    pub remarks: Vec<String>,
}

/// The attempt that counts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// What the download calls it. The members of a team share it.
    pub label: String,
    /// From 1.
    pub number: usize,
    pub of: usize,
    pub time: Option<Time>,
    /// Of the files that were graded.
    pub digest: Option<String>,
    /// What else was handed in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub others: Option<Others>,
    #[serde(rename = "starter")]
    pub is_starter: bool,
}

/// For results that were stored before there were penalties.
#[expect(clippy::unnecessary_wraps, reason = "it is the field's default")]
fn no_penalty() -> Option<u32> {
    Some(0)
}

impl StudentResult {
    /// `report` is that of `attempt`, which is one of `attempts`.
    pub fn new(
        student: &Student,
        (attempt, attempts): (Option<Attempt>, Vec<AttemptRecord>),
        report: &ExerciseReport,
        policy: &Policy,
        decision: Decision,
    ) -> Self {
        let counted = attempt.as_ref().map(|own| &attempts[own.number - 1]);
        let run = report.groups.iter();
        let run = run.filter(|group| group.kind != GroupKind::Race && group.max_score > 0);
        let mut doubts = student.doubts.clone();
        let mut remarks = remarks(report);
        // No other answer could earn more than full marks.
        if report.score == Some(report.max_score) {
            remarks.extend(second_answer(report));
        } else {
            doubts.extend(second_answer(report));
        }
        let varies =
            "the same input gave two different outputs, so a regrade may give another score";
        doubts.extend(report.varies.then(|| varies.to_owned()));
        Self {
            id: student.id.clone(),
            name: student.name.clone(),
            email: student.member.email.clone(),
            number: student.member.number.clone(),
            identifiers: student.member.identifiers.clone(),
            section: student.member.section.clone(),
            group: Some(student.member.group.clone()),
            file: student.stem.clone(),
            tested: report.score,
            penalty: counted.map_or(Some(0), |own| policy.penalty(own)),
            by_hand: decision.score,
            adjustment: decision.adjustment,
            comment: decision.comment,
            marking: None,
            max_score: report.max_score,
            verdict: report.verdict,
            late: match counted {
                Some(own) => policy.lateness(own).is_late(),
                None => policy.deadline.as_ref().map(|_| false),
            },
            extension: None,
            excused: false,
            unlisted: student.is_unlisted,
            attempt,
            attempts,
            groups: run.map(|group| (group.name.clone(), group.score)).collect(),
            mistakes: report.mistakes.iter().map(|m| m.name.clone()).collect(),
            conditions: report.conditions.iter().map(|c| c.tags.clone()).collect(),
            language: report.language.clone(),
            toolchain: report.toolchain.clone(),
            race: report.race.map(|race| race.ratio),
            problem: problem(report),
            doubts,
            remarks,
        }
    }

    /// The final score. None if the grader failed or marks are awaited, and none is set by hand.
    pub fn score(&self) -> Option<u32> {
        self.score_after(self.penalty)
    }

    /// What the final score would be with this `penalty`.
    pub fn score_after(&self, penalty: Option<u32>) -> Option<u32> {
        let earned = self.earned().filter(|_| !self.awaits_marks());
        let adjustment = self.adjustment.as_ref().map(|own| own.points);
        let computed = policy::final_score(earned, penalty, adjustment, self.max_score);
        self.by_hand.as_ref().map(|set| set.score).or(computed)
    }

    /// The points of the tests and of the manual groups, before any penalty.
    pub fn earned(&self) -> Option<u32> {
        Some(self.tested? + self.marking.as_ref().map_or(0, Marking::points))
    }

    /// None is taken from a score that is set by hand.
    pub fn penalty_taken(&self) -> Option<u32> {
        self.by_hand.as_ref().map_or(self.penalty, |_| Some(0))
    }

    /// Whether only a marker can give them a final score.
    pub fn awaits_marks(&self) -> bool {
        self.by_hand.is_none() && self.marking.as_ref().is_some_and(|own| !own.is_finished())
    }

    /// Where no group is manual, that is all work about which nothing has been said.
    pub fn is_to_mark(&self) -> bool {
        let is_untouched = self.attempt.is_some() && self.marking.is_none() && !self.is_by_hand();
        !self.is_excused() && (self.awaits_marks() || is_untouched)
    }

    pub fn held(&self) -> Option<Held> {
        self.marking.as_ref()?.held
    }

    pub fn line_comments(&self) -> &[LineComment] {
        self.marking.as_ref().map_or(&[], |own| &own.lines)
    }

    pub fn others(&self) -> Option<&Others> {
        self.attempt.as_ref()?.others.as_ref()
    }

    /// A digest of all that a marker can see of the work.
    pub fn work(&self) -> Option<String> {
        let graded = self.attempt.as_ref()?.digest.as_deref().unwrap_or_default();
        let others = self.others().map_or("", |own| &own.digest);
        Some(Digest::default().with(graded).with(others).finish())
    }

    /// What is decided by hand, in `--overrides` or by a marker.
    pub fn decision(&self) -> Decision {
        Decision {
            score: self.by_hand.clone(),
            adjustment: self.adjustment.clone(),
            comment: self.comment.clone(),
        }
    }

    /// What `--overrides` alone has decided.
    pub fn overrides(&self) -> Decision {
        let apart = self.marking.as_ref().map(|own| own.overrides.clone());
        apart.unwrap_or_else(|| self.decision())
    }

    /// The attempt that counts. The earliest results have no list of attempts.
    pub fn counted(&self) -> Option<&AttemptRecord> {
        self.attempts.get(self.attempt.as_ref()?.number - 1)
    }

    /// Whether the platform excuses them, and no score is set by hand in spite of that.
    pub fn is_excused(&self) -> bool {
        self.excused && self.by_hand.is_none()
    }

    /// Work in another language may have fewer points to earn than the exercise has.
    pub fn has_full_marks(&self) -> bool {
        self.score() >= Some(self.max_score)
    }

    pub fn is_late(&self) -> bool {
        self.late == Some(true)
    }

    /// Whether the instructor has set or adjusted the score.
    pub fn is_by_hand(&self) -> bool {
        self.by_hand.is_some() || self.adjustment.is_some()
    }

    /// False for the 0 of somebody who handed in nothing: they may be excused.
    pub fn has_grade(&self) -> bool {
        self.attempt.is_some() || self.is_by_hand()
    }

    /// The verdict in words.
    pub fn result(&self) -> &'static str {
        match self.attempt {
            None => "handed in nothing",
            Some(_) => self.verdict.in_words(),
        }
    }

    /// The class that colours [`Self::result`] on a page.
    pub fn tone(&self) -> &'static str {
        let verdict = self.attempt.as_ref().map(|_| self.verdict);
        html::tone(verdict.unwrap_or(Verdict::NotRun))
    }

    /// Their name, or else their id, safe to show.
    pub fn called(&self) -> String {
        let name = Some(&self.name).filter(|name| !name.is_empty());
        names::shown(name.unwrap_or(&self.id))
    }

    /// Their id with their name, safe to show.
    pub fn who(&self) -> String {
        names::who(&self.id, &self.name)
    }

    /// What the instructor should know beside the score, safe to show.
    pub fn notes(&self) -> Vec<String> {
        let by_hand = self.by_hand.as_ref().map(|set| {
            let is_whole = self.marking.as_ref().is_none_or(Marking::is_finished);
            let tested = self
                .earned()
                .filter(|_| is_whole)
                .map(|score| format!(", not {score}"));
            format!("set by hand{}: {}", tested.unwrap_or_default(), set.reason)
        });
        let adjusted = self.adjustment.as_ref();
        let adjusted = adjusted.map(|own| format!("adjusted by {:+}: {}", own.points, own.reason));
        let unlisted = self.unlisted.then(|| "not on the roster".to_owned());
        let excused = self.is_excused().then(|| "excused".to_owned());
        let unmarked = self.awaits_marks().then_some(UNMARKED);
        let marks = self
            .held()
            .map(Held::in_words)
            .or(unmarked)
            .map(String::from);
        let private = self.marking.as_ref().map(|own| own.note.clone());
        let private = private.filter(|note| !note.is_empty());
        let notes = [
            marks,
            by_hand,
            adjusted,
            private,
            excused,
            self.problem.clone(),
            unlisted,
        ];
        let notes = notes.iter().flatten().chain(&self.doubts);
        let one_line = |note: &String| names::shown(&note.replace('\n', " "));
        notes.chain(&self.remarks).map(one_line).collect()
    }

    /// Whether the score may be wrong. Setting it by hand settles that, but an adjustment may be
    /// about something else.
    pub fn is_in_doubt(&self) -> bool {
        let has_problem = self.attempt.is_some() && self.problem.is_some();
        (has_problem || !self.doubts.is_empty()) && self.by_hand.is_none() && !self.excused
    }

    pub fn needs_a_look(&self) -> bool {
        let has_remarks = !self.remarks.is_empty() && self.by_hand.is_none();
        let is_unlisted = self.attempt.is_some() && self.unlisted;
        self.is_in_doubt() || has_remarks || is_unlisted || self.held().is_some()
    }
}

fn problem(report: &ExerciseReport) -> Option<String> {
    let is_problem = matches!(report.verdict, Verdict::MissingFile | Verdict::GraderError);
    let failure = report.build.as_ref().filter(|_| is_problem)?;
    let listed = failure.problems.iter().map(|problem| &problem.message);
    Some(match &*listed.chain(&failure.log).join(", ") {
        "" => failure.summary.clone(),
        details => format!("{} ({details})", failure.summary),
    })
}

fn second_answer(report: &ExerciseReport) -> Option<String> {
    // A file beside the main one is taken along, whether or not it is used.
    let mut graded = report.files.clone();
    graded.retain(|file| !report.passed_over.contains(file));
    let (graded, others) = (graded.join(", "), report.passed_over.join(", "));
    let said = format!("graded from {graded}, though this looks like an answer too: {others}");
    (!others.is_empty()).then_some(said)
}

fn remarks(report: &ExerciseReport) -> Vec<String> {
    let mut warnings = report.warnings.iter();
    let may_be_luck = report.score == Some(report.max_score)
        && warnings.any(|warning| warning.message.contains("uninitialized"));
    let table = "it seems to hold a table of the visible answers";
    let luck = "it has full marks, but the compiler warns of a variable that is not set";
    let remarks = [
        report.answer_table.then_some(table),
        may_be_luck.then_some(luck),
    ];
    remarks.into_iter().flatten().map(String::from).collect()
}
