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

pub fn run(context: &Context) -> Result<Status> {
    let course = context.course()?;
    let progress = Progress::new(&course, course.info()?.digest);
    let exercises = course.all_exercises()?;
    let width = exercises
        .iter()
        .map(|exercise| exercise.name.width())
        .max()
        .unwrap_or(0);
    for exercise in &exercises {
        let (score, most, verdict) = standing(exercise, course.seed, &progress, context)?;
        let (style, sign, state) = match verdict {
            Verdict::NotRun => (FAINT, '○', "not started"),
            Verdict::Passed => (GOOD, '✓', "done"),
            Verdict::NotImplemented => (NOTICE, '○', "in progress"),
            Verdict::CompileError | Verdict::ApiMismatch | Verdict::MissingFile => {
                (BAD, '✗', "does not build")
            }
            _ => (BAD, '✗', "failing"),
        };
        let (sign, state) = (paint(style, sign), paint(style, format!("{state:14}")));
        console::line(format!(
            "{sign} {:width$}  {score:>3}/{most:<3}  {state}  {}",
            exercise.name, exercise.title
        ))?;
    }
    Ok(Status::Passed)
}

/// Grades only what has changed since it was last graded.
fn standing(
    exercise: &Exercise,
    seed: Option<u64>,
    progress: &Progress,
    context: &Context,
) -> Result<(u32, u32, Verdict)> {
    if !progress.is_started(exercise) {
        return Ok((
            0,
            TestSuite::new(exercise.clone(), seed)?.points_here(),
            Verdict::NotRun,
        ));
    }
    if let Some(standing) = progress.standing(exercise) {
        return Ok((standing.score, standing.max_score, standing.verdict));
    }
    console::progress(&format!("grading {}", exercise.name));
    let report = progress.grade(exercise, progress.work(exercise)?, &mut (), &context.cancel)?;
    Ok((report.score.unwrap_or(0), report.max_score, report.verdict))
}
