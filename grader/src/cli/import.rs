//! `grader import`

use std::path::PathBuf;

use super::{Context, Status, console};
use crate::author::kattis;
use crate::render::style::{COMMAND, GOOD, NOTICE, paint};
use crate::util::error::Result;
use crate::util::escape;
use crate::util::text::count;

#[derive(clap::Args)]
pub struct Args {
    format: Format,

    /// The package's folder, or a zip of it
    package: PathBuf,

    /// The exercise's name [default: the package's]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A problem package, in the legacy or the 2025-09 format
    Kattis,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let Format::Kattis = args.format;
    let course = context.course_on_disk(&["--instructor", "--empty"])?;
    let full = args.package.canonicalize().unwrap_or(args.package.clone());
    let own = full.file_stem().unwrap_or_default().to_string_lossy();
    let name = args
        .name
        .clone()
        .unwrap_or(own.to_lowercase().replace(['_', ' '], "-"));
    let progress = |path: &str| console::progress(&format!("timing {}", escape::text(path)));
    let imported = kattis::import(&course, &args.package, &name, &progress, &context.cancel)?;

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
