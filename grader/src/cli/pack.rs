//! `grader pack`

use std::path::PathBuf;

use super::{Context, Status, console};
use crate::model::Verdict;
use crate::platform::archive;
use crate::render::failure::Drawing;
use crate::render::layout::paragraphs;
use crate::render::text;
use crate::submission::Submission;
use crate::util::error::{Error, Result};
use crate::util::{escape, files};
use crate::workspace::progress::Progress;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else the one last edited]
    exercise: Option<String>,

    /// The zip to write [default: EXERCISE.zip]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course_on_disk(&[])?;
    let exercise = super::one_exercise(&course, args.exercise.as_ref())?;
    let (name, layout) = (&exercise.name, console::layout());
    let out = args
        .out
        .clone()
        .unwrap_or_else(|| format!("{name}.zip").into());
    if !out
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip"))
    {
        return Err(Error::in_file(&out, None, "the name must end in .zip"));
    }
    let progress = Progress::new(&course, course.info()?.digest);
    let own = match progress.work(&exercise)? {
        Ok(own) => own,
        Err(failure) => {
            console::out(&Drawing::of_build(Verdict::MissingFile, &failure, layout).in_full())?;
            return Ok(Status::Failed);
        }
    };

    // Read back as an instructor's grader will read it. Until then an earlier zip stays.
    let (zip, scratch) = (archive::zip(&own.files), files::scratch()?);
    let draft = scratch.path().join("work.zip");
    files::write(&draft, &zip)?;
    let unpacked = match Submission::handed_in(&exercise, &draft)? {
        Ok(unpacked) if unpacked.files == own.files => Submission {
            paths: own.paths,
            ..unpacked
        },
        Ok(_) => {
            return Err(Error::new(
                "a zip of these files would be graded without some of them",
            ));
        }
        Err(failure) => {
            return Err(Error::new(format!(
                "a zip of these files is refused: {failure}"
            )));
        }
    };
    console::progress(&format!("grading {name}"));
    let mut report = progress.grade_in_full(&exercise, Ok(unpacked), &context.cancel)?;
    files::write_atomically(&out, zip)?;

    let out = files::shown(&out);
    let names: Vec<String> = own.files.keys().map(escape::text).collect();
    console::line(format!(
        "Wrote {out}, with {}, and graded it.",
        names.join(", ")
    ))?;
    if report.verdict == Verdict::Passed {
        report.hand_in = vec![out];
        console::line(text::score(&report, layout).join("\n"))?;
        return Ok(Status::Passed);
    }
    let check = context.grader.with(["check", name]);
    console::out(&paragraphs([text::score(&report, layout)]))?;
    console::line(format!("It does not pass yet; `{check}` says why."))?;
    Ok(Status::Failed)
}
