//! The last step of `class` and of `merge`: all that needs the whole class to be known.
//!
//! It reads each student's files back from the folder, so both commands give the same.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::lms::import;
use super::pages::{index, review};
use super::results::clusters::{self, Cluster, Tally};
use super::results::folder::{Folder, INDEX};
use super::results::record::Record;
use super::results::row::StudentResult;
use super::results::{ClassResults, ClusterResult, grades_csv};
use crate::model::GroupKind;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::Files;
use crate::util::parallel;

/// Adds the clusters and the pass rates to `results`, and writes the instructor's files.
pub fn publish(
    results: &mut ClassResults,
    folder: &Folder,
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<()> {
    let mut tally = Tally::default();
    let read = |row: &StudentResult, _: &Cancel| folder.graded(&row.file);
    let add = |row: &StudentResult, (record, source): (Record, Files)| {
        let size = source.values().map(Vec::len).sum();
        if let Some(observed) = record.observed(row, size) {
            tally.add(&observed);
        }
        Ok(ControlFlow::Continue(()))
    };
    parallel::in_order(&results.rows, jobs, cancel, read, add)?;
    let (clusters, cases) = tally.finish();
    let describe = |cluster: &Cluster, _: &Cancel| describe(cluster, results, folder);
    results.clusters = parallel::map(&clusters, jobs, cancel, describe)?;
    results.cases = cases;

    let indices: Vec<usize> = (0..results.rows.len()).collect();
    let clusters = results.cluster_numbers();
    parallel::map(&indices, jobs, cancel, |&index, _| {
        let row = &results.rows[index];
        let (record, source) = folder.graded(&row.file)?;
        let cluster = clusters.get(&*row.id).copied();
        let page = review::page(results, index, cluster, record.report(), &source);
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
    folder.finish(results)
}

fn describe(cluster: &Cluster, results: &ClassResults, folder: &Folder) -> Result<ClusterResult> {
    let row = results.row(&cluster.representative);
    let (record, source) = folder.graded(&row.expect("a member has a row").file)?;
    let report = record.report();
    let groups = report.groups.iter();
    let visible = groups.filter(|own| own.kind == GroupKind::Cases && !own.hidden && !own.optional);
    let mut visible = visible.flat_map(|group| report.cases_of(&group.name));
    Ok(ClusterResult {
        cluster: cluster.clone(),
        example: clusters::smallest_failure(&report.cases).cloned(),
        conditions: report.conditions.clone(),
        files: source.into_keys().collect(),
        is_visible: visible.any(|case| case.verdict.is_defect()),
    })
}
