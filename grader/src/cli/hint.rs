//! `grader hint`

use super::{Context, Status};
use crate::cli::console;
use crate::model::Verdict;
use crate::render::failure::Drawing;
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
            let (hints, layout) = (progress.next_hint(&exercise, &report), console::layout());
            console::line(hint(&report, hints.as_ref(), layout).concat().join("\n"))?;
            if let Some(build) = &report.build {
                let build = Drawing::of_build(report.verdict, build, layout);
                console::out(&format!("\n{}", build.in_full()))?;
            }
            return Ok(Status::Passed);
        }
        open.retain(|other| other.name != exercise.name);
    }
    console::line("Every exercise passes, so you need no hint.")?;
    Ok(Status::Passed)
}
