//! What only the whole class shows: its clusters, its pass rates, and the inputs worth storing.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::results::clusters::{self, Cluster, Member};
use super::results::folder::Folder;
use super::results::record::Record;
use super::results::row::StudentResult;
use super::results::{ClassResults, ClusterResult, catches, rates};
use crate::model::GroupKind;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::files::Files;
use crate::util::parallel;

/// Works them out from the students' files in `folder`, and puts them in `results`.
pub fn add(
    results: &mut ClassResults,
    folder: &Folder,
    jobs: NonZeroUsize,
    cancel: &Cancel,
) -> Result<()> {
    let (mut rates, mut catches) = (rates::Tally::default(), catches::Tally::default());
    let mut members = Vec::new();
    let read = |row: &StudentResult, _: &Cancel| folder.graded(&row.file);
    let add = |row: &StudentResult, (record, source): (Record, Files)| {
        if let Some(attempt) = &row.attempt {
            let (report, cases) = (record.report(), record.behaviours(&row.id));
            let size = source.values().map(Vec::len).sum();
            rates.add(&row.id, &cases);
            catches.add(&row.id, report);
            members.extend(Member::new((&row.id, &attempt.label), size, report, &cases));
        }
        Ok(ControlFlow::Continue(()))
    };
    parallel::in_order(&results.rows, jobs, cancel, read, add)?;
    let describe = |cluster: &Cluster, _: &Cancel| describe(cluster, results, folder);
    results.clusters = parallel::map(&clusters::find(&members), jobs, cancel, describe)?;
    results.cases = rates.finish();
    results.catches = catches.finish(&folder.path);
    Ok(())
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
        example: cluster.cause.as_ref().and_then(|own| own.example(report)),
        files: source.into_keys().collect(),
        is_visible: visible.any(|case| case.verdict.is_defect()),
    })
}
