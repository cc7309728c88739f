//! `grader watch`

mod footer;
mod result;
mod screen;
mod terminal;
mod watcher;

use self::watcher::watch;
use super::{Context, Status};
use crate::util::error::{Error, Result};
use crate::workspace::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else the unfinished one last edited]
    exercise: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&[])?;
    let progress = Progress::new(&course, course.info()?.digest);
    let chosen = course.choose(args.exercise.as_slice())?;
    let first = progress
        .current(&chosen)
        .or(chosen.last())
        .ok_or_else(|| Error::new("the course has no exercise"))?;
    let exercises = course.all_exercises()?;
    let start = exercises
        .iter()
        .position(|exercise| exercise.name == first.name)
        .unwrap_or(0);
    watch(
        &exercises,
        start,
        &progress,
        &context.grader,
        &context.cancel,
    )?;
    Ok(Status::Passed)
}
