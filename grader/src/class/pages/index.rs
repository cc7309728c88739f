//! index.html: the instructor's view of the class.

use std::collections::HashMap;

use askama::Template;

use super::catches;
use crate::class::lms::import;
use crate::class::names::{in_url, shown};
use crate::class::results::rates::CaseRate;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::results::{ClassResults, ClusterResult};
use crate::render::html::{self, STYLESHEET, in_full, prose};
use crate::util::text::count;

/// The histogram has this many bars below that of full marks.
const BARS: u32 = 10;
/// A longer list of clusters has the rest folded away.
const UNFOLDED: usize = 10;
/// So many clusters are shown with their failure. The members' own pages have it for the rest.
const MAX_EXAMPLES: usize = 100;

#[derive(Template)]
#[template(path = "class/index.html")]
struct Index<'a> {
    results: &'a ClassResults,
    histogram: Vec<Bar>,
    rates: Vec<Bar>,
    suspects: Vec<&'a CaseRate>,
    clusters: Vec<ClusterView<'a>>,
    /// Those who fail, and are in no cluster.
    alone: Vec<&'a StudentResult>,
    identical: Vec<Vec<&'a StudentResult>>,
    /// The number of each student's set among `identical`, from 1.
    sets: HashMap<&'a str, usize>,
    doubtful: Vec<&'a StudentResult>,
    has_penalty: bool,
    has_race: bool,
    has_names: bool,
}

struct Bar {
    label: String,
    count: usize,
    of: usize,
}

struct ClusterView<'a> {
    result: &'a ClusterResult,
    representative: &'a StudentResult,
    /// The members, in sets that behave alike.
    sets: Vec<Vec<&'a StudentResult>>,
    /// The members who behave like no other.
    others: Vec<&'a StudentResult>,
}

pub fn page(results: &ClassResults) -> String {
    let clusters = results.clusters.iter();
    let failed = results.present().filter(|row| row.verdict.is_failure());
    let alone = failed.filter(|row| results.clusters_of(&row.id).is_empty());
    let identical = results.identical();
    let sets = identical.iter().zip(1..);
    let sets = sets.flat_map(|(rows, number)| rows.iter().map(move |row| (&*row.id, number)));
    html::filled(&Index {
        results,
        histogram: histogram(results),
        rates: rates(results),
        suspects: results.cases.iter().filter(|r| r.is_suspect()).collect(),
        clusters: clusters
            .filter_map(|own| ClusterView::new(results, own))
            .collect(),
        alone: alone.collect(),
        sets: sets.collect(),
        identical,
        doubtful: results.rows.iter().filter(|r| r.needs_a_look()).collect(),
        has_penalty: results.provenance.policy().has_penalty(),
        has_race: results.rows.iter().any(|row| row.race.is_some()),
        has_names: results.rows.iter().any(|row| !row.name.is_empty()),
    })
}

fn histogram(results: &ClassResults) -> Vec<Bar> {
    let (scores, most) = (results.scores(), results.max_score());
    let start = |bar: u32| (bar * most).div_ceil(BARS);
    let ranges = (0..BARS).map(|bar| start(bar)..start(bar + 1));
    let ranges = ranges.chain(std::iter::once(most..most + 1));
    let counted = ranges.filter(|range| !range.is_empty()).map(|range| {
        let label = match range.end - 1 {
            last if last == range.start => last.to_string(),
            last => format!("{}–{last}", range.start),
        };
        (label, scores.iter().filter(|s| range.contains(s)).count())
    });
    let counted: Vec<_> = counted.collect();
    let of = counted.iter().map(|(_, count)| *count).max().unwrap_or(0);
    let bar = |(label, count)| Bar { label, count, of };
    counted.into_iter().map(bar).collect()
}

/// For each group of tests, how many of those who were graded earned all its points.
fn rates(results: &ClassResults) -> Vec<Bar> {
    let graded = results.present().filter(|row| row.tested.is_some());
    let tested = results.groups.iter().filter(|own| own.rubric.is_none());
    let bars = tested.map(|group| {
        let passed = |row: &&StudentResult| row.groups.get(&group.name) == Some(&group.points);
        let count = graded.clone().filter(passed).count();
        let (label, of) = (group.name.clone(), graded.clone().count());
        Bar { label, count, of }
    });
    bars.collect()
}

/// Rounded to the nearest, but 0 only for none and 100 only for all.
fn percent(count: usize, of: usize) -> usize {
    match (100 * count + of / 2).checked_div(of).unwrap_or(0) {
        rounded if count == 0 || count == of => rounded,
        rounded => rounded.clamp(1, 99),
    }
}

impl<'a> ClusterView<'a> {
    fn new(results: &'a ClassResults, result: &'a ClusterResult) -> Option<Self> {
        let rows = |ids: &Vec<String>| {
            ids.iter()
                .filter_map(|id| results.row(id))
                .collect::<Vec<_>>()
        };
        let alike = result.cluster.alike.iter().map(rows);
        let (sets, others): (Vec<_>, Vec<_>) = alike.partition(|set| set.len() > 1);
        Some(Self {
            result,
            representative: results.row(&result.cluster.representative)?,
            sets,
            others: others.concat(),
        })
    }

    /// The representative's work among the results, and where mistakes.toml would have it.
    fn paths(&self) -> (String, String) {
        let from = format!("submissions/{}", self.representative.file);
        let to = format!("mistakes/{}", self.result.cluster.name);
        match &self.result.files[..] {
            [only] => {
                let extension = only.rfind('.').map_or("", |dot| &only[dot..]);
                (shown(&format!("{from}/{only}")), shown(&(to + extension)))
            }
            _ => (from, to),
        }
    }
}

impl Bar {
    fn percent(&self) -> usize {
        percent(self.count, self.of)
    }
}
