//! `grader import`

use std::path::{Path, PathBuf};

use super::{Context, Status, console};
use crate::author::import::{self, Added, Projects, exercism, kattis, project, rustlings};
use crate::course::Course;
use crate::render::style::{BAD, COMMAND, GOOD, NOTICE, paint};
use crate::render::words;
use crate::util::error::{Error, Result};
use crate::util::escape;
use crate::util::text::count;

/// The most lines that are shown of why an exercise was left out.
const CAUSE_LINES: usize = 8;

#[derive(clap::Args)]
pub struct Args {
    format: Format,

    /// The folder to import. A problem package may also be a zip
    dir: PathBuf,

    /// For `project`: a second tree, in which the same projects are solved
    #[arg(long, value_name = "DIR")]
    solution: Option<PathBuf>,

    /// The exercise's name or, if there are several, the start of each name [default: its folder's]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// A Cargo, Python, Maven or Gradle project with tests, or a workspace or folder of them
    Project,
    /// An Exercism track, or one of its exercises
    Exercism,
    /// Rustlings, or a set of exercises made for it
    Rustlings,
    /// A problem package, in the legacy or the 2025-09 format
    Kattis,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    if args.solution.is_some() && args.format != Format::Project {
        return Err(Error::new(
            "--solution is for `import project`; this format has its own",
        ));
    }
    let course = context.course_on_disk(&["--instructor", "--empty"])?;
    console::progress("reading what is to be imported");
    let mut found = match args.format {
        Format::Project => project::read(&args.dir, args.solution.as_deref())?,
        Format::Exercism => exercism::read(&args.dir)?,
        Format::Rustlings => rustlings::read(&args.dir)?,
        Format::Kattis => return problem(&args.dir, args.name.clone(), &course, context),
    };
    match (&args.name, &mut found[..]) {
        (None, _) => {}
        (Some(chosen), [(name, _)]) => name.clone_from(chosen),
        (Some(start), all) => all
            .iter_mut()
            .for_each(|(name, _)| *name = format!("{start}-{name}")),
    }
    projects(found, &course, context)
}

fn projects(found: Projects, course: &Course, context: &Context) -> Result<Status> {
    let names: Vec<String> = found.iter().map(|(name, _)| name.clone()).collect();
    let (mut left_out, mut before) = (Vec::new(), 0);
    for (index, (name, project)) in found.into_iter().enumerate() {
        let shown = escape::text(&name);
        console::progress(&format!(
            "grading {shown} ({} of {})",
            index + 1,
            names.len()
        ));
        let later = &names[index + 1..];
        match project.and_then(|own| import::add(&course.root, &name, &own, later, &context.cancel))
        {
            Ok(None) => before += 1,
            Ok(Some(added)) => console::line(format!(
                "{} {shown}: {}",
                paint(GOOD, "✓"),
                described(&added)
            ))?,
            Err(error) => {
                // The signal that stops us may have reached a tool first.
                context.cancel.check()?;
                let mut cause = escape::log(&error.to_string());
                cause.truncate(CAUSE_LINES);
                console::line(format!(
                    "{} {shown}: {}",
                    paint(BAD, "✗"),
                    cause.join("\n    ")
                ))?;
                left_out.push(shown);
            }
        }
    }
    let (all, kept) = (count(names.len(), "exercise"), names.len() - left_out.len());
    let earlier = if before > 0 {
        format!(", {before} of them earlier")
    } else {
        String::new()
    };
    console::line(format!("\nImported {kept} of {all}{earlier}."))?;
    if !left_out.is_empty() {
        console::line(format!(
            "{} {}",
            paint(NOTICE.bold(), "Left out:"),
            left_out.join(", ")
        ))?;
    }
    if kept == 0 {
        return Ok(Status::Error);
    }
    let init = paint(COMMAND, context.grader.with(["init", "../students"]));
    console::line(format!("`{init}` writes a workspace for students."))?;
    Ok(if left_out.is_empty() {
        Status::Passed
    } else {
        Status::Failed
    })
}

fn described(added: &Added) -> String {
    let reference = if added.has_reference {
        "the solution earns 100"
    } else {
        "it has no solution"
    };
    let (cases, starter) = (count(added.cases, "case"), words::points(&added.starter));
    let notes = added
        .notes
        .iter()
        .map(|note| format!("\n    {}", paint(NOTICE, escape::text(note))));
    format!(
        "{cases}; {reference}, and the starter earns {starter}{}",
        notes.collect::<String>()
    )
}

fn problem(
    package: &Path,
    name: Option<String>,
    course: &Course,
    context: &Context,
) -> Result<Status> {
    let full = package.canonicalize().unwrap_or(package.to_owned());
    let name = name.unwrap_or(import::slug(
        &full.file_stem().unwrap_or_default().to_string_lossy(),
    ));
    let progress = |path: &str| console::progress(&format!("timing {}", escape::text(path)));
    let imported = kattis::import(course, package, &name, &progress, &context.cancel)?;

    console::line(format!(
        "{} {name}: {} in {}, {} s of CPU time for each, and {}",
        paint(GOOD.bold(), "Imported"),
        count(imported.cases, "case"),
        count(imported.groups, "group"),
        imported.cpu_seconds,
        count(imported.samples, "sample solution"),
    ))?;
    if let Some((time, path)) = &imported.slowest {
        console::line(format!(
            "That limit follows from the {:.1} s that {} takes here; exercise.toml sets it.",
            time.as_secs_f64(),
            escape::text(path)
        ))?;
    }
    for (heading, lines) in [
        ("Accepted by the jury, but not here", &imported.failed),
        ("Left out", &imported.left_out),
        ("Not as in the package", &imported.notes),
    ] {
        if !lines.is_empty() {
            let lines: Vec<String> = lines.iter().map(escape::text).collect();
            console::line(format!(
                "\n{}\n  {}",
                paint(NOTICE.bold(), heading),
                lines.join("\n  ")
            ))?;
        }
    }
    let verify = paint(COMMAND, context.grader.with(["verify", &name]));
    console::line(format!("\nRead its README.md, and then run `{verify}`."))?;
    Ok(Status::Passed)
}
