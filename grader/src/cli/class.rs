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

/// Prints how the class went, and fails if the grader has left a student without a score.
pub fn report(results: &ClassResults, folder: &Folder, context: &Context) -> Result<Status> {
    let previous = folder.previous.as_ref();
    console::out(&summary::summary(results, previous, &folder.path))?;
    for warning in import::advice(results, previous) {
        console::warning(&warning);
    }
    let unmarked = results.count(|row| row.awaits_marks() && !row.is_excused());
    if unmarked > 0 {
        let review = context.grader.with(["review", &files::shown(&folder.path)]);
        let students = count(unmarked, "student");
        console::note(&format!(
            "there is no score for {students} yet; mark their work with `{review}`"
        ));
    }
    match results.count(|row| row.score().is_none() && row.tested.is_none()) {
        0 => Ok(Status::Passed),
        unscored => Err(Error::new(format!(
            "there is no score for {}",
            count(unscored, "student")
        ))),
    }
}
