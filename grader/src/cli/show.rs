//! `grader show`

use super::{Context, Status, console};
use crate::course::{Course, Exercise};
use crate::model::Verdict;
use crate::render::assignment::assignment;
use crate::render::style::{STRONG, paint};
use crate::util::error::{Error, Result};
use crate::workspace::progress::Progress;
use crate::workspace::{self, solution};

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else the one that you are at]
    exercise: Option<String>,

    /// Print the reference solution, if you have passed and the course publishes it
    #[arg(long)]
    solution: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course()?;
    let progress = Progress::new(&course, course.info()?.digest);
    if args.solution {
        let exercise = super::one_exercise(&course, args.exercise.as_ref())?;
        return show_solution(&course, &exercise, &progress, context);
    }
    let chosen = course.choose(args.exercise.as_slice())?;
    let exercise = progress.current(&chosen).or(chosen.last());
    let exercise = exercise.ok_or_else(|| Error::new("the course has no exercise"))?;
    let text = workspace::assignment(exercise)?;
    console::line(assignment(&text, console::layout()).join("\n"))?;
    Ok(Status::Passed)
}

fn show_solution(
    course: &Course,
    exercise: &Exercise,
    progress: &Progress,
    context: &Context,
) -> Result<Status> {
    let (name, files) = (&exercise.name, solution::published(course, exercise)?);
    if !progress.is_done(exercise) {
        console::progress(&format!("grading {name}"));
        let work = progress.work(exercise)?;
        if progress
            .grade(exercise, work, &mut (), &context.cancel)?
            .verdict
            != Verdict::Passed
        {
            let hint = context.grader.with(["hint", name]);
            console::aside(&format!(
                "The solution of {name} is shown once your own passes. `{hint}` gives a hint."
            ));
            return Ok(Status::Failed);
        }
    }
    for (index, (file, source)) in files.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n" };
        let heading = paint(STRONG, format!("── {file} ──"));
        console::verbatim(&format!("{gap}{heading}\n{}\n", source.trim_end()))?;
    }
    Ok(Status::Passed)
}
