//! `grader export`

use std::fs;
use std::path::{Path, PathBuf};

use super::{Context, Status};
use crate::class::lms::export::Platform;
use crate::cli::console;
use crate::course::layout::FOLDERS;
use crate::platform::{Bundle, Export, Request};
use crate::render::style::{GOOD, STRONG, paint};
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

#[derive(clap::Args)]
pub struct Args {
    platform: Platform,

    exercise: String,

    /// The folder to write: for gradescope also a .zip; for github and gitlab the repository, or a .yml in it
    #[arg(long, value_name = "PATH")]
    out: PathBuf,

    /// For aplus: the name under which you will push the container's image
    #[arg(long, value_name = "NAME")]
    image: Option<String>,

    /// Replace files that are there already
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    if args.image.is_some() && args.platform != Platform::Aplus {
        return Err(Error::new("--image is for aplus alone"));
    }
    let course = context.course()?;
    let exercise = course.exercise(&args.exercise)?;
    let handout = super::init::hand_out(&course, args.platform.edition(), context)?;
    console::progress("packing the course and its libraries");
    let bundle = Bundle::new(&course, exercise, handout)?;
    let request = Request {
        out: std::path::absolute(&args.out).cannot("write", &args.out)?,
        image: args.image.clone(),
    };
    let export = args.platform.export(&bundle, &request)?;
    refuse_inside(&course.root, &export.folder)?;
    if !args.force {
        refuse_to_replace(&export)?;
    }
    for (name, contents) in &export.files {
        write(&export.folder.join(name), contents)?;
    }
    console::out(&summary(&bundle, &export))?;
    Ok(Status::Passed)
}

/// Inside the course, an export could be taken for a part of it, and be handed out with its secrets.
fn refuse_inside(course: &Path, out: &Path) -> Result<()> {
    let existing = out.ancestors().find_map(|step| step.canonicalize().ok());
    let existing = existing.unwrap_or_default();
    let mut folders = FOLDERS.into_iter();
    match folders.find(|folder| existing.starts_with(course.join(folder))) {
        Some(folder) => Err(Error::new(format!(
            "{} is among the course's own files; export to a place outside {folder}/",
            files::shown(out)
        ))),
        None => Ok(()),
    }
}

fn refuse_to_replace(export: &Export) -> Result<()> {
    let differing = export.files.iter().filter_map(|(name, contents)| {
        let path = export.folder.join(name);
        (fs::read(&path).ok()? != *contents).then(|| files::shown(&path))
    });
    let differing: Vec<String> = differing.collect();
    if differing.is_empty() {
        return Ok(());
    }
    Err(Error::new(format!(
        "nothing was written, since that would replace:\n  {}\nAdd --force, or choose another --out.",
        differing.join("\n  ")
    )))
}

fn write(path: &Path, contents: &[u8]) -> Result<()> {
    files::write_atomically(path, contents)?;
    #[cfg(unix)]
    if crate::platform::archive::is_script(contents) {
        let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        fs::set_permissions(path, executable).cannot("write", path)?;
    }
    Ok(())
}

fn summary(bundle: &Bundle, export: &Export) -> String {
    let titles = bundle
        .toolchains()
        .map(|profile| [", ", profile.title].concat());
    let others: String = titles.collect();
    let mut lines = vec![format!(
        "{} {}, for {} points, with Rust {}{others}:",
        paint(GOOD.bold(), "Exported"),
        bundle.exercise.name,
        bundle.points,
        bundle.rust
    )];
    let paths = export.files.keys().map(|name| export.folder.join(name));
    lines.extend(paths.map(|path| format!("  {}", files::shown(&path))));
    if !bundle.left_out.is_empty() {
        lines.push(format!(
            "\nNot graded there, as their cases are not in the export: {}.",
            bundle.left_out.join(", ")
        ));
    }

    lines.push(format!("\n{}", paint(STRONG, "Left for you to do:")));
    let languages = bundle.other_languages();
    let tools = languages.map(|name| format!("Add to install.sh the tools that {name} needs."));
    let trial = "Try it with a solution that you know is right.".to_owned();
    let steps = tools.chain(export.steps.clone()).chain([trial]).zip(1..);
    lines.extend(steps.map(|(step, n)| format!("  {n}. {}", step.replace('\n', "\n     "))));
    lines.join("\n") + "\n"
}
