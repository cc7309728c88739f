//! `grader list`

use unicode_width::UnicodeWidthStr;

use super::{Context, Status};
use crate::cli::console;
use crate::course::Exercise;
use crate::engine::TestSuite;
use crate::model::Verdict;
use crate::render::style::{BAD, FAINT, GOOD, NOTICE, paint};
use crate::util::error::Result;
use crate::workspace::progress::Progress;

/// Where a student stands in one exercise.
pub struct State {
    /// None for work that has changed since it was graded, and `NotRun` for the starter.
    verdict: Option<Verdict>,
    /// The score, and the most that can be had here.
    points: Option<(u32, u32)>,
    /// If so, a grade may be higher than the score.
    stopped_early: bool,
}

pub fn run(context: &Context) -> Result<Status> {
    let course = context.course()?;
    let progress = Progress::new(&course, course.info()?.digest);
    let exercises = course.all_exercises()?;
    for exercise in &exercises {
        let mut state = State::known(exercise, &progress);
        if state.verdict == Some(Verdict::NotRun) {
            // Listing the tests would build each reference.
            let points = if exercise.has_reference() {
                exercise
                    .groups
                    .iter()
                    .map(|own| u32::from(own.points))
                    .sum()
            } else {
                TestSuite::new(exercise.clone(), course.seed)?.points_here()
            };
            state.points = Some((0, points));
        } else if state.verdict.is_none() {
            console::progress(&format!("grading {}", exercise.name));
            let work = progress.work(exercise)?;
            let report = progress.grade(exercise, work, &mut (), &context.cancel)?;
            state.verdict = Some(report.verdict);
            state.points = Some((report.score.unwrap_or(0), report.max_score));
            state.stopped_early = report.stopped_early;
        }
        console::line(state.columns(exercise, &exercises) + &exercise.title)?;
    }
    Ok(Status::Passed)
}

impl State {
    /// What can be told without grading.
    pub fn known(exercise: &Exercise, progress: &Progress) -> Self {
        let is_started = progress.is_started(exercise);
        let standing = progress.standing(exercise);
        match standing.filter(|known| is_started || known.verdict == Verdict::Passed) {
            Some(known) => Self {
                verdict: Some(known.verdict),
                points: Some((known.score, known.max_score)),
                stopped_early: known.stopped_early,
            },
            None => Self {
                verdict: (!is_started).then_some(Verdict::NotRun),
                points: None,
                stopped_early: false,
            },
        }
    }

    pub fn is_done(&self) -> bool {
        self.verdict == Some(Verdict::Passed)
    }

    /// The line of `exercise` up to its title, in line with those of `all`.
    pub fn columns(&self, exercise: &Exercise, all: &[Exercise]) -> String {
        let (style, sign, state) = match self.verdict {
            None => (NOTICE, '○', "not graded yet"),
            Some(Verdict::NotRun) => (FAINT, '○', "not started"),
            Some(Verdict::Passed) => (GOOD, '✓', "done"),
            Some(Verdict::NotImplemented) => (NOTICE, '○', "in progress"),
            Some(Verdict::CompileError | Verdict::ApiMismatch | Verdict::MissingFile) => {
                (BAD, '✗', "does not build")
            }
            Some(_) => (BAD, '✗', "failing"),
        };
        let (sign, state) = (paint(style, sign), paint(style, format!("{state:14}")));
        let bound = if self.stopped_early { "≥" } else { "" };
        let points = |(score, most)| format!("{:>3}/{most}", format!("{bound}{score}"));
        let points = self.points.map(points);
        let width = all
            .iter()
            .map(|other| other.name.width())
            .max()
            .unwrap_or(0);
        let (name, points) = (&exercise.name, points.unwrap_or_default());
        format!("{sign} {name:width$}  {points:7}  {state}  ")
    }
}
