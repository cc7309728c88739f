//! `grader bless`

use super::{Context, Status};
use crate::cli::console;
use crate::course::Exercise;
use crate::course::mistakes::Evidence;
use crate::engine::evidence::try_catalogue;
use crate::engine::snapshot::{Stale, stale_outputs};
use crate::render::failure;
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
        if bless(&exercise, args.check, context)? > 0 && args.check {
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
pub fn bless(exercise: &Exercise, only_check: bool, context: &Context) -> Result<usize> {
    let (name, cancel) = (&exercise.name, &context.cancel);
    let label = |verb| paint(NOTICE.bold(), if only_check { "stale" } else { verb });
    console::progress(&format!("{name}: running the reference"));
    let (cases, outputs) = stale_outputs(exercise, cancel)?;
    for (
        index,
        Stale {
            path,
            output,
            change,
        },
    ) in outputs.iter().enumerate()
    {
        if !only_check {
            files::write_atomically(path, output)?;
        }
        let path = files::shown(path);
        let Some(difference) = change.as_ref().map(|change| &change.difference) else {
            let lines = count(text::lines(output).count(), "line");
            console::line(format!("{} {path}: new, {lines}", label("wrote")))?;
            continue;
        };
        console::line(format!(
            "{} {path}: line {}",
            label("changed"),
            difference.line
        ))?;
        if index < DRAWN {
            let rows = failure::rows(
                &difference.rows,
                failure::digits(&difference.rows),
                ["was", "now"],
            );
            console::line(rows.join("\n"))?;
        }
    }

    let mut stale = outputs.len();
    // Evidence gathered against stale outputs would mean nothing.
    if outputs.is_empty() || !only_check {
        console::progress(&format!("{name}: running the catalogued mistakes"));
        let fresh: Vec<Evidence> = try_catalogue(exercise, cancel)?
            .into_iter()
            .map(|trial| trial.evidence)
            .collect();
        let stored = Evidence::load(exercise).ok();
        if stored.as_ref() != Some(&fresh) {
            let stored = stored.unwrap_or_default();
            let differing = fresh.iter().filter(|e| !stored.contains(e)).chain(
                stored
                    .iter()
                    .filter(|e| fresh.iter().all(|f| f.name != e.name)),
            );
            let names: Vec<&str> = differing.map(|evidence| evidence.name.as_str()).collect();
            let which = if names.len() > DRAWN {
                count(names.len(), "mistake")
            } else {
                format!("`{}`", names.join("`, `"))
            };
            let line = format!(
                "{} {}: the evidence for {which}",
                label("wrote"),
                files::shown(&Evidence::path(exercise))
            );
            if !only_check {
                files::write_atomically(&Evidence::path(exercise), Evidence::to_json(fresh))?;
            }
            console::line(line)?;
            stale += 1;
        }
    }
    let outcome = match (stale, only_check) {
        (0, _) => "all up to date".to_owned(),
        (_, true) => format!("{} stale", count(stale, "file")),
        (_, false) => format!("{} written", count(stale, "file")),
    };
    console::line(format!("{name}: {}, {outcome}", count(cases, "case")))?;
    Ok(stale)
}
