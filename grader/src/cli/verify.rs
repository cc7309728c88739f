//! `grader verify`

use super::{Context, Status, console};
use crate::author::verify::{Finding, Verifier};
use crate::render::style::{BAD, GOOD, STRONG, paint};
use crate::util::error::Result;
use crate::util::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else all]
    #[arg(value_name = "EXERCISE")]
    exercises: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let (course, mut failed) = (context.course()?, 0);
    let mut tell = |finding| {
        match finding {
            Finding::Progress(doing) => console::progress(&doing),
            Finding::Note(note) => console::note(&note),
            Finding::Examples(heading, lines) => {
                console::line(format!("  {heading}\n      {}", lines.join("\n      ")))?;
            }
            Finding::Claim(claim, problems) if problems.is_empty() => {
                console::line(format!("  {} {claim}", paint(GOOD, "✓")))?;
            }
            Finding::Claim(claim, problems) => {
                failed += 1;
                let problems = problems.join("\n").replace('\n', "\n      ");
                console::line(format!(
                    "  {} {claim}\n      {problems}",
                    paint(BAD, "✗ not so:")
                ))?;
            }
        }
        Ok(())
    };
    let mut verifier = Verifier {
        course: &course,
        grader: &context.grader,
        cancel: &context.cancel,
        tell: &mut tell,
    };
    if args.exercises.is_empty() {
        verifier.listing()?;
    }
    for exercise in course.choose(&args.exercises)? {
        console::line(paint(STRONG, &exercise.name))?;
        verifier.exercise(&exercise)?;
    }
    if failed > 0 {
        let verdict = format!(
            "The course is not sound: {} failed.",
            count(failed, "check")
        );
        console::line(paint(BAD.bold(), verdict))?;
        return Ok(Status::Error);
    }
    console::line(paint(GOOD.bold(), "All is sound."))?;
    Ok(Status::Passed)
}
