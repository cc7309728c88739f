//! `grader new`

use super::{Context, Status};
use crate::author::scaffold::add_exercise;
use crate::cli::console;
use crate::course::Course;
use crate::course::profile::{BuiltIn, PROFILES, Profile};
use crate::render::style::{COMMAND, paint};
use crate::util::error::Result;
use crate::util::files::shown;

#[derive(clap::Args)]
pub struct Args {
    /// The exercise's name, such as word-count
    name: String,

    /// In Rust, a library under the course's driver; in the others, a whole program
    #[arg(long, default_value = "rust", ignore_case = true, value_parser = PROFILES.map(|own| own.name))]
    language: String,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&["--instructor"])?;
    let language = Profile::named(&args.language.to_lowercase()).expect("clap has checked it");
    add_exercise(&course, &args.name, language)?;
    let exercise = Course::open(&course.root)?.exercise(&args.name)?;
    super::bless::bless(&course, &exercise, false, context)?;

    console::line("\nIt is a working exercise about reversing text. Make it your own:")?;
    let (driver, more) = if language.id == BuiltIn::Rust {
        (" the driver,", ", its generator and its mistakes")
    } else {
        ("", "")
    };
    for (folder, parts) in [
        (
            exercise.folder(),
            format!("the assignment,{driver} and the starter in .starter/"),
        ),
        (exercise.solution_folder(), format!("the reference{more}")),
        (
            exercise.fixtures_folder(),
            "the groups, and an input.txt for each case".to_owned(),
        ),
    ] {
        console::line(format!("  {}: {parts}", shown(&folder)))?;
    }
    let [bless, verify] = ["bless", "verify"]
        .map(|command| paint(COMMAND, context.grader.with([command, &args.name])));
    console::line(format!("Then run `{bless}` and `{verify}`."))?;
    Ok(Status::Passed)
}
