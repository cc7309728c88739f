//! The last step of `class` and of `merge`: all that needs the whole class to be known.
//!
//! It reads each student's files back from the folder, so both commands give the same.

use std::num::NonZeroUsize;

use super::findings;
use super::lms::{feedback_zip, import};
use super::pages::{index, review};
use super::results::folder::{Folder, INDEX};
use super::results::{ClassResults, grades_csv};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// Adds the clusters and the pass rates to `results`, and writes the instructor's files.
pub fn publish(
    results: &mut ClassResults,
    folder: &Folder,
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<()> {
    findings::add(results, folder, jobs, cancel)?;
    let indices: Vec<usize> = (0..results.rows.len()).collect();
    parallel::map(&indices, jobs, cancel, |&index, _| {
        let row = &results.rows[index];
        let (record, source) = folder.graded(&row.file)?;
        let page = review::page(results, index, record.report(), &source);
        folder.put_review(&row.file, &page)
    })?;
    import::supersede(results, folder.previous.as_ref());
    let always = [
        (grades_csv::FILE, grades_csv::contents(results)),
        (INDEX, index::page(results)),
    ];
    for (name, contents) in import::file(results).into_iter().chain(always) {
        folder.written.update(name, contents)?;
    }
    if let Some((name, zip)) = feedback_zip::file(results, &folder.path)? {
        folder.written.update(name, zip)?;
    }
    folder.finish(results)
}
