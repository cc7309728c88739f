//! `grader grade-for`, which an export's entry script calls.
//!
//! On an error it writes nothing, so the error state that the script has set up stands. The cause
//! goes to standard error alone, which is for the staff: it may quote a reference or a hidden case.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::{Context, Status};
use crate::class::lms::export::Platform;
use crate::cli::console;
use crate::course::Course;
use crate::diagnose;
use crate::engine::{self, Grader, Options, TestSuite, Work};
use crate::model::{Audience, Verdict, Visible};
use crate::platform::archive;
use crate::render::{Format, github};
use crate::submission::Submission;
use crate::submission::archive::Archive;
use crate::util::cancel::Cancel;
use crate::util::error::{IoContext, Result};
use crate::util::files;

/// Grades the files in the current folder.
#[derive(clap::Args)]
pub struct Args {
    platform: Platform,

    exercise: String,

    /// The export's course.tar.gz
    #[arg(long, value_name = "FILE")]
    packed_course: PathBuf,

    /// Where the platform's files go
    #[arg(long, value_name = "DIR")]
    results: PathBuf,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let report = grade(args, &context.cancel)?;
    for (name, contents) in args.platform.results(&report) {
        files::write_atomically(&args.results.join(name), contents)?;
    }
    match args.platform {
        Platform::Aplus | Platform::Gradescope => {}
        Platform::Gitlab => console::out(&Format::Text.render(&report))?,
        // Its runner copies the release's text to the step's summary.
        Platform::Classroom50 => console::out_with_commands(&Format::Github.render(&report))?,
        Platform::Github => {
            console::out_with_commands(&Format::Github.render(&report))?;
            github::summarise(&report)?;
        }
    }
    let has_passed = report.exercises[0].verdict == Verdict::Passed;
    // Where the result is a grade, any other status would be taken for an error.
    Ok(if has_passed || args.platform.gives_grades() {
        Status::Passed
    } else {
        Status::Failed
    })
}

fn grade(args: &Args, cancel: &Cancel) -> Result<Visible> {
    let (packed, scratch) = (files::read(&args.packed_course)?, files::scratch()?);
    let unpacked = archive::open_tar_gz(&packed).unpack(scratch.path());
    unpacked.cannot("unpack", &args.packed_course)?;
    let course = Course::open(scratch.path())?;
    let mut suite = TestSuite::new(course.exercise(&args.exercise)?, course.seed)?;
    suite.leave_out_practice();

    let found = Submission::handed_in(&suite.exercise, &handed_in()?)?;
    let options = Options {
        // A container may see every core of its host, and have the memory for one case.
        jobs: NonZeroUsize::MIN,
        always_shrink: true,
        for_workspace: true,
        secrets: vec![args.packed_course.clone(), args.results.clone()],
        require_isolation: args.platform.gives_grades(),
        ..Options::default()
    };
    let grader = Grader::new(suite, options);
    let result = diagnose::grade(&grader, &Work::Source(found), &mut (), cancel)?;
    let report = engine::report(course.info()?, None, vec![result.report]);
    Ok(report.for_audience(Audience::Student))
}

/// The current folder, or the archive that is all it holds: a form with one field takes modules so.
fn handed_in() -> Result<PathBuf> {
    let mut path = PathBuf::from(".");
    while path.is_dir() && !path.is_symlink() {
        match files::list(&path)?.as_slice() {
            [only] => path.push(only),
            _ => break,
        }
    }
    let sniff = |mut file| Archive::sniff(&mut file);
    let is_archive = path.is_file()
        && !path.is_symlink()
        && matches!(fs::File::open(&path).and_then(sniff), Ok(Some(_)));
    let kept = path.strip_prefix(".").ok().filter(|_| is_archive);
    Ok(kept.unwrap_or(Path::new(".")).to_owned())
}
