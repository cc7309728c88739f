//! `grader reset`

use super::{Context, Status, console};
use crate::util::error::Result;
use crate::util::files::shown;
use crate::workspace::progress::Progress;
use crate::workspace::reset::reset;

#[derive(clap::Args)]
pub struct Args {
    exercise: String,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&[])?;
    let exercise = course.exercise(&args.exercise)?;
    let (done, name) = (reset(&exercise)?, &exercise.name);
    if done.written.is_empty() {
        console::line(format!(
            "{name} is as it was at the start; nothing to reset."
        ))?;
    }
    for backup in &done.backups {
        console::line(format!("Your work is kept in {}", shown(backup)))?;
    }
    for file in &done.written {
        console::line(format!("Reset {}", shown(file)))?;
    }
    Progress::new(&course, String::new()).forget_hints(&exercise);
    Ok(Status::Passed)
}
