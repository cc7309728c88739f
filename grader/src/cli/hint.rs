//! `grader hint`

use super::{Context, Status};
use crate::cli::console;
use crate::model::Verdict;
use crate::render::hint::hint;
use crate::util::error::Result;
use crate::workspace::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else the unfinished one last edited]
    exercise: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course()?;
    let progress = Progress::new(&course, course.info()?.digest);
    let mut open = course.choose(args.exercise.as_slice())?;
    let is_chosen = open.len() == 1;
    while let Some(exercise) = progress
        .current(&open)
        .or(open.first().filter(|_| is_chosen))
        .cloned()
    {
        console::progress(&format!("grading {}", exercise.name));
        let report = progress.grade(
            &exercise,
            progress.work(&exercise)?,
            &mut (),
            &context.cancel,
        )?;
        if report.verdict != Verdict::Passed || is_chosen {
            console::out(&hint(
                &report,
                progress.next_hint(&exercise, &report).as_ref(),
            ))?;
            if let Some(build) = &report.build {
                console::out(&format!(
                    "\n{}",
                    crate::render::failure::in_full(None, report.verdict, build)
                ))?;
            }
            return Ok(Status::Passed);
        }
        open.retain(|other| other.name != exercise.name);
    }
    console::line("Every exercise passes, so you need no hint.")?;
    Ok(Status::Passed)
}
