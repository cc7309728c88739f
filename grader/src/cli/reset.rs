//! `grader reset`

use std::fs;

use super::{Context, Status};
use crate::cli::console;
use crate::util::error::{IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;
use crate::workspace::back_up;
use crate::workspace::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    exercise: String,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&[])?;
    let exercise = course.exercise(&args.exercise)?;
    let folder = exercise.folder();
    let (mut fresh, mut replaced) = (Files::new(), Files::new());
    for (name, starter) in files::read_all(&exercise.starter_folder(), "")? {
        let path = folder.join(&name);
        if fs::exists(&path).cannot("read", &path)? {
            let own = files::read(&path)?;
            if text::decode(&own) == text::decode(&starter) {
                continue;
            }
            replaced.insert(name.clone(), own);
        }
        fresh.insert(name, starter);
    }

    if fresh.is_empty() {
        console::line(format!(
            "{} is as it was at the start; nothing to reset.",
            exercise.name
        ))?;
    }
    if !replaced.is_empty() {
        let backup = back_up(&course.root, &exercise.name, &replaced)?;
        for name in replaced.keys() {
            console::line(format!(
                "Your work is kept in {}",
                files::shown(&backup.join(name))
            ))?;
        }
    }
    for (name, starter) in &fresh {
        files::write_atomically(&folder.join(name), starter)?;
        console::line(format!("Reset {}", files::shown(&folder.join(name))))?;
    }
    Progress::new(&course, String::new()).forget_hints(&exercise);
    Ok(Status::Passed)
}
