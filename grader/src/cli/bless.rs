//! `grader bless`

use super::{Context, Status};
use crate::author::bless::{Change, Outputs, Stale, stale_evidence, stale_prepared};
use crate::cli::console;
use crate::course::{Course, Exercise};
use crate::model::Difference;
use crate::render::layout::Layout;
use crate::render::rows::Margin;
use crate::render::style::{COMMAND, NOTICE, paint};
use crate::util::error::Result;
use crate::util::text::count;
use crate::util::{files, text};

/// How many changes are drawn; the rest get a line each.
const DRAWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else all]
    #[arg(value_name = "EXERCISE")]
    exercises: Vec<String>,

    /// Write nothing, and fail if anything would change
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = if args.check {
        context.course()?
    } else {
        context.course_on_disk(&["--instructor"])?
    };
    let mut stale = Vec::new();
    for exercise in course.choose(&args.exercises)? {
        if bless(&course, &exercise, args.check, context)? > 0 && args.check {
            stale.push(exercise.name);
        }
    }
    if stale.is_empty() {
        return Ok(Status::Passed);
    }
    let command = context.grader.with(["bless"]).with(stale);
    console::line(format!(
        "If the reference is right, update them with: {}",
        paint(COMMAND, command)
    ))?;
    Ok(Status::Failed)
}

/// Returns how many files were stale.
pub fn bless(
    course: &Course,
    exercise: &Exercise,
    only_check: bool,
    context: &Context,
) -> Result<usize> {
    let (name, cancel) = (&exercise.name, &context.cancel);
    console::progress(&format!("{name}: running the reference"));
    let outputs = Outputs::find(exercise, cancel)?;
    if !only_check {
        outputs.write()?;
    }
    let mut stale = 0;
    let mut tell = |file: &Stale| {
        stale += 1;
        console::line(describe(file, only_check, stale <= DRAWN))
    };
    outputs.stale.iter().try_for_each(&mut tell)?;
    if outputs.stale.is_empty() || !only_check {
        console::progress(&format!("{name}: running the catalogued mistakes"));
        let mut renew = |file: Option<Stale>| match file {
            Some(file) if only_check => tell(&file),
            Some(file) => file.write().and_then(|()| tell(&file)),
            None => Ok(()),
        };
        renew(stale_evidence(exercise, cancel)?)?;
        console::progress(&format!("{name}: preparing for `init`"));
        renew(stale_prepared(course, exercise, cancel)?)?;
    }
    let outcome = match (stale, only_check) {
        (0, _) => "all up to date".to_owned(),
        (_, true) => format!("{} stale", count(stale, "file")),
        (_, false) => format!("{} written", count(stale, "file")),
    };
    console::line(format!(
        "{name}: {}, {outcome}",
        count(outputs.cases, "case")
    ))?;
    Ok(stale)
}

fn describe(file: &Stale, only_check: bool, in_full: bool) -> String {
    let (verb, what) = match &file.change {
        Change::New => {
            let lines = count(text::lines(&file.contents).count(), "line");
            ("wrote", format!("new, {lines}"))
        }
        Change::Differs(Difference { line, rows, .. }) if in_full => {
            let mut margin = Margin::new(rows, Layout::UNLIMITED);
            margin.sides = ["was", "now"];
            let rows = margin.difference(rows);
            ("changed", format!("line {line}\n{}", rows.join("\n")))
        }
        Change::Differs(difference) => ("changed", format!("line {}", difference.line)),
        Change::Evidence(names) if names.len() > DRAWN => (
            "wrote",
            format!("the evidence for {}", count(names.len(), "mistake")),
        ),
        Change::Evidence(names) => (
            "wrote",
            format!("the evidence for `{}`", names.join("`, `")),
        ),
        Change::Prepared => ("wrote", "what `init` takes ready-made".to_owned()),
    };
    let label = paint(NOTICE.bold(), if only_check { "stale" } else { verb });
    format!("{label} {}: {what}", files::shown(&file.path))
}
