//! `grader new`

use super::{Context, Status};
use crate::author::scaffold::add_exercise;
use crate::cli::console;
use crate::course::Course;
use crate::render::style::{COMMAND, paint};
use crate::util::error::Result;
use crate::util::files::shown;

#[derive(clap::Args)]
pub struct Args {
    /// The exercise's name, such as word-count
    name: String,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&["--instructor"])?;
    add_exercise(&course, &args.name)?;
    let exercise = Course::open(&course.root)?.exercise(&args.name)?;
    super::bless::bless(&exercise, false, context)?;

    console::line("\nIt is a working exercise about reversing text. Make it your own:")?;
    for (folder, parts) in [
        (
            exercise.folder(),
            "the assignment, the driver, and the starter in .starter/",
        ),
        (
            exercise.solution_folder(),
            "the reference, its generator and its mistakes",
        ),
        (
            exercise.fixtures_folder(),
            "the groups, and an input.txt for each case",
        ),
    ] {
        console::line(format!("  {}: {parts}", shown(&folder)))?;
    }
    let [bless, verify] = ["bless", "verify"]
        .map(|command| paint(COMMAND, context.grader.with([command, &args.name])));
    console::line(format!("Then run `{bless}` and `{verify}`."))?;
    Ok(Status::Passed)
}
