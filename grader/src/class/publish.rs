//! The last step of `class` and of `merge`, and what follows a mark: writes all that people read.
//!
//! It reads each student's files back from the folder, so every command gives the same.

use std::num::NonZeroUsize;

use super::findings;
use super::lms::{feedback_zip, import};
use super::marks::Marks;
use super::marks::apply::apply;
use super::pages::{feedback, index, review};
use super::results::folder::{Folder, INDEX};
use super::results::{ClassResults, grades_csv};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// Adds the marks, the clusters and the pass rates to `results`, and writes every file.
pub fn publish(
    results: &mut ClassResults,
    folder: &Folder,
    marks: &Marks,
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<()> {
    apply(marks, results);
    findings::add(results, folder, jobs, cancel)?;
    import::supersede(results, folder.previous.as_ref());
    let all: Vec<usize> = (0..results.rows.len()).collect();
    parallel::map(&all, jobs, cancel, |&index, _| {
        student(results, index, folder)
    })?;
    grades(results, folder)?;
    overview(results, folder)
}

/// Writes what could be handed on at once, for the rows that are `changed`. [`overview`] must follow.
pub fn after_marking(results: &ClassResults, changed: &[usize], folder: &Folder) -> Result<()> {
    if changed.is_empty() {
        return Ok(());
    }
    // It is too slow to make at each save, and an old one must not be uploaded meanwhile.
    if let Some(zip) = feedback_zip::name(results) {
        folder.discard(zip)?;
    }
    let (jobs, cancel) = (parallel::all_cores(), &Cancel::default());
    parallel::map(changed, jobs, cancel, |&index, _| {
        student(results, index, folder)
    })?;
    grades(results, folder)
}

/// Writes the class page, the feedback zip and class.json.
pub fn overview(results: &ClassResults, folder: &Folder) -> Result<()> {
    folder.written.update(INDEX, index::page(results))?;
    if let Some((name, zip)) = feedback_zip::file(results, &folder.path)? {
        folder.written.update(name, zip)?;
    }
    folder.finish(results)
}

fn student(results: &ClassResults, index: usize, folder: &Folder) -> Result<()> {
    let row = &results.rows[index];
    let (record, sources) = folder.work(row)?;
    let feedback = feedback::page(row, results.provenance.policy(), record.whole(), &sources);
    let review = review::page(results, index, record.report(), &sources, None);
    folder.put_pages(&row.file, &feedback, &review, record.with_marks(row))
}

fn grades(results: &ClassResults, folder: &Folder) -> Result<()> {
    let table = (grades_csv::FILE, grades_csv::contents(results));
    let mut files = import::file(results).into_iter().chain([table]);
    files.try_for_each(|(name, contents)| folder.written.update(name, contents))
}
