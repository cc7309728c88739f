//! `grader class`

use super::{Context, Status, console};
use crate::class::job::Job;
use crate::class::lms::import;
use crate::class::pages::summary;
use crate::class::results::ClassResults;
use crate::class::results::folder::Folder;
use crate::util::error::{Error, Result};
use crate::util::files;
use crate::util::text::count;

pub type Args = Job;

pub fn run(job: &Job, context: &Context) -> Result<Status> {
    let course = context.course()?;
    console::progress("reading the download, and making the cases");
    let finished = job.run(&course, &console::warning, &context.cancel);
    let finished = finished.inspect_err(|error| {
        if matches!(error, Error::Cancelled) {
            console::note("interrupted; the same command goes on from here");
        }
    })?;
    let anew = count(finished.graded_anew, "submission");
    console::note(&format!("judged {anew} anew"));
    report(&finished.results, &finished.folder, context)
}

/// Prints how the class went, and fails unless every student has a score.
pub fn report(results: &ClassResults, folder: &Folder, context: &Context) -> Result<Status> {
    let previous = folder.previous.as_ref();
    console::out(&summary::summary(results, previous, &folder.path))?;
    for warning in import::advice(results, previous) {
        console::warning(&warning);
    }
    let unmarked = results.count(|row| row.awaits_marks() && !row.is_excused());
    let failed = results.count(|row| row.score().is_none() && !row.awaits_marks());
    let review = context.grader.with(["review", &files::shown(&folder.path)]);
    let advice = (unmarked > 0).then(|| format!(" yet; mark their work with `{review}`"));
    match unmarked + failed {
        0 => Ok(Status::Passed),
        unscored => Err(Error::new(format!(
            "there is no score for {}{}",
            count(unscored, "student"),
            advice.unwrap_or_default()
        ))),
    }
}
