//! `grader init`

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Context, Status};
use crate::author::handout::{self, Handout};
use crate::author::scaffold::blank_course;
use crate::cli::console;
use crate::course::Course;
use crate::course::layout::COURSE_FILE;
use crate::model::Audience;
use crate::render::style::{COMMAND, paint};
use crate::util::error::{Error, Result};
use crate::util::escape;
use crate::util::files::{self, Files};
use crate::util::invocation::{Invocation, quote};
use crate::util::text::count;
use crate::workspace::contents::contents;
use crate::workspace::install::{Changes, Record};

/// How many files of each kind of change are named.
const LISTED: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    /// Where to write the workspace
    dir: PathBuf,

    /// Write the whole course, with its references, its hidden cases and a fresh seed
    #[arg(long)]
    instructor: bool,

    /// With --instructor: a course with no exercise yet
    #[arg(long, requires = "instructor", conflicts_with = "update")]
    empty: bool,

    /// Bring corrected fixtures and new exercises to a workspace, and leave its owner's files alone
    #[arg(long)]
    update: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let blank = args.empty.then(|| blank_course(&args.dir)).transpose()?;
    let (course, record) = if args.update {
        for_update(args, context)?
    } else {
        for_new(args, context, blank.as_ref().map(TempDir::path))?
    };
    let edition = record.edition;
    let mut handout = hand_out(&course, edition, context)?;
    if edition == Audience::Student {
        console::progress("making the practice trials");
        handout.extend(handout::practice(&course, &context.cancel)?);
    }
    console::progress("writing the files");
    let mut contents = contents(&course, handout, &record)?;
    if edition == Audience::Instructor {
        if let Some(exercise) = course
            .all_exercises()?
            .iter()
            .find(|exercise| !exercise.has_reference())
        {
            let cause = "an instructor's copy needs the references, and this course is a student's";
            return Err(Error::in_file(&exercise.solution_folder(), None, cause));
        }
        let own_seed = Course::open(&args.dir).ok().and_then(|own| own.seed);
        contents.insert(
            COURSE_FILE.to_owned(),
            course
                .settings(own_seed.or_else(|| Some(fresh_seed())))
                .into_bytes(),
        );
    }
    let changes = record.install(&args.dir, &contents)?;
    list("kept your own", &changes.kept)?;
    if args.update {
        return describe_update(&changes).map(|()| Status::Passed);
    }

    let (whose, first) = if args.empty {
        ("an instructor's copy", &["new", "my-exercise"][..])
    } else if args.instructor {
        ("an instructor's copy", &["verify"][..])
    } else {
        ("a workspace", &["watch"][..])
    };
    let (folder, exercises) = (
        files::shown(&args.dir),
        count(course.exercise_names.len(), "exercise"),
    );
    console::line(format!(
        "Wrote {whose} of \"{}\", with {exercises}, in {folder}\nStart with:\n",
        course.title
    ))?;
    if folder != "." {
        console::line(paint(COMMAND, format!("    cd {}", quote(&folder))))?;
    }
    console::line(paint(
        COMMAND,
        format!(
            "    {}",
            Invocation::from_anywhere().with(first.iter().copied())
        ),
    ))?;
    Ok(Status::Passed)
}

/// The files of `course` for `audience`. Says what is left out, and why.
pub fn hand_out(course: &Course, audience: Audience, context: &Context) -> Result<Files> {
    console::progress("trying the starters, and choosing the files");
    let handout = Handout::new(course, audience, &context.cancel)?;
    let undeclared = "Left out, since the course does not declare them. To hand one out, put it in \
        its exercise's .starter/, or link to it from the README.md:";
    for (heading, names) in [
        (undeclared, &handout.undeclared),
        (
            "Left out, since they pass their exercise:",
            &handout.answers.files,
        ),
    ] {
        if !names.is_empty() {
            let names: Vec<String> = names.iter().map(escape::text).collect();
            console::line(format!("{heading}\n  {}\n", names.join("\n  ")))?;
        }
    }
    for cause in &handout.answers.untried {
        console::note(cause);
    }
    Ok(handout.files)
}

fn for_new(args: &Args, context: &Context, blank: Option<&Path>) -> Result<(Course, Record)> {
    if args.dir.join(COURSE_FILE).exists() {
        let update = context
            .grader
            .with(["init", &files::shown(&args.dir), "--update"]);
        return Err(Error::in_file(
            &args.dir,
            None,
            format!("a course is here already; `{update}` updates it"),
        ));
    }
    let course = blank.map_or_else(|| context.course(), Course::open)?;
    let digest = |course: &Course| course.info().ok().map(|info| info.digest);
    let is_built_in =
        course.is_built_in || Course::built_in().is_ok_and(|own| digest(&own) == digest(&course));
    let edition = if args.instructor {
        Audience::Instructor
    } else {
        Audience::Student
    };
    Ok((course, Record::new(edition, is_built_in)))
}

fn for_update(args: &Args, context: &Context) -> Result<(Course, Record)> {
    let mut record = Record::read(&args.dir)?;
    if args.instructor && record.edition == Audience::Student {
        return Err(Error::in_file(
            &args.dir,
            None,
            "this is a student's workspace; leave out --instructor",
        ));
    }
    let mut course = Course::locate(context.chosen_course.as_deref())?;
    if is_same_folder(&course.root, &args.dir) {
        course = Course::built_in()?;
    }
    if course.is_built_in && !record.built_in {
        let cause = "this workspace is not of the built-in course; name a newer copy of its course with --course";
        return Err(Error::in_file(&args.dir, None, cause));
    }
    record.built_in &=
        course.is_built_in || Course::built_in().is_ok_and(|own| own.title == course.title);
    let source = if course.is_built_in {
        "the built-in course".to_owned()
    } else {
        files::shown(&course.root)
    };
    console::note(&format!("updating from {source}"));
    Ok((course, record))
}

fn is_same_folder(a: &Path, b: &Path) -> bool {
    a.canonicalize().ok() == b.canonicalize().ok()
}

/// `RandomState` is seeded by the system, so it serves as a random number. TOML holds only 63 bits.
fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 1
}

fn describe_update(changes: &Changes) -> Result<()> {
    list("added", &changes.added)?;
    list("updated", &changes.replaced)?;
    list("removed", &changes.removed)?;
    if let Some(backup) = &changes.backup {
        console::line(format!(
            "You had changed some of those; your versions are in {}",
            files::shown(backup)
        ))?;
    }
    let total = changes.added.len() + changes.replaced.len() + changes.removed.len();
    console::line(if total == 0 {
        "Nothing to update.".to_owned()
    } else {
        format!("{} changed.", count(total, "file"))
    })
}

fn list(verb: &str, names: &[String]) -> Result<()> {
    names
        .iter()
        .take(LISTED)
        .try_for_each(|name| console::line(format!("{verb} {name}")))?;
    if names.len() > LISTED {
        console::line(format!("{verb} {} more", names.len() - LISTED))?;
    }
    Ok(())
}
