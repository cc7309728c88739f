//! `grader add-case`

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;

use super::{Context, Status, bless, console};
use crate::class::results::ClassResults;
use crate::course::config::Group;
use crate::course::{Exercise, cases};
use crate::model::{Case, Generated, GroupKind};
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

#[derive(clap::Args)]
pub struct Args {
    /// The --out folder of `grader class`
    results: PathBuf,

    /// The input's id, as the class page gives it
    id: String,

    /// The group of stored cases to add it to [default: the first that students see]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&["--instructor"])?;
    let results = ClassResults::read(&args.results)?;
    let Some(catch) = results.catches.iter().find(|own| own.id == args.id) else {
        let cause = format!("its class page lists no input `{}`", args.id);
        return Err(Error::in_file(&args.results, None, cause));
    };
    let exercise = course.exercise(&results.provenance.exercise)?;
    let group = stored_group(&exercise, args.group.as_deref())?;
    let name = format!("{}/caught-{}", group.name, catch.id);
    let folder = exercise.fixtures_folder().join(&name);
    if folder.exists() {
        return Err(Error::in_file(
            &folder,
            None,
            "this case has been added already",
        ));
    }
    let add = || {
        for (file, contents) in unanswered(&exercise, group, &catch.given) {
            files::write_atomically(&folder.join(file), contents)?;
        }
        bless::bless(&course, &exercise, false, context)
    };
    // A case without an answer would stop all grading.
    if let Err(error) = add() {
        if folder.exists() {
            fs::remove_dir_all(&folder).cannot("remove", &folder)?;
        }
        return Err(error);
    }
    console::line(format!(
        "Added {name}. It counts toward the scores once you grade the class again."
    ))?;
    Ok(Status::Passed)
}

fn stored_group<'a>(exercise: &'a Exercise, named: Option<&str>) -> Result<&'a Group> {
    let stored = exercise
        .groups
        .iter()
        .filter(|own| own.kind == GroupKind::Cases);
    let found = stored.clone().find(|group| match named {
        Some(name) => *group.name == *name,
        None => !group.hidden && !group.optional,
    });
    found.ok_or_else(|| {
        let (name, groups) = (&exercise.name, stored.map(|group| &group.name).join(", "));
        Error::new(match &*groups {
            "" => format!("`{name}` has no group of stored cases; add one to its exercise.toml"),
            _ => format!("give --group one of the groups of stored cases in `{name}`: {groups}"),
        })
    })
}

/// The files of a case that `bless` has yet to fill in.
fn unanswered(exercise: &Exercise, group: &Group, given: &Generated) -> Files {
    let (stdin, compare) = (given.input.clone().into(), exercise.compare_in(group));
    let mut case = Case::generated(String::new(), stdin, exercise.limits, compare);
    case.input.args.clone_from(&given.args);
    case.expected.typed_at = given.typed.then(|| vec![0; given.input.lines().count()]);
    let mut files = cases::files_of(&case, &case.compare);
    files.remove(cases::OUTPUT);
    files
}
