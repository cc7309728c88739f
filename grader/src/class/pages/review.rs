//! review/ID.html: the instructor's page about one student, with the code beside every failure.

use askama::Template;
use itertools::Itertools;

use super::breakdown;
use super::listing::{Listing, listings};
use super::marking::Editing;
use crate::class::download::others::OtherFile;
use crate::class::names::{in_url, shown};
use crate::class::policy::{AttemptRecord, Policy};
use crate::class::results::ClassResults;
use crate::class::results::marking::Held;
use crate::class::results::row::{StudentResult, UNMARKED};
use crate::class::results::sources::Source;
use crate::model::{CaseReport, ExerciseReport, GroupKind};
use crate::render::html::{self, STYLESHEET, in_full, prose, tone};
use crate::render::words;
use crate::util::text::count;

#[derive(Template)]
#[template(path = "class/review.html")]
struct Review<'a> {
    results: &'a ClassResults,
    row: &'a StudentResult,
    /// From 1.
    position: usize,
    previous: Option<&'a StudentResult>,
    next: Option<&'a StudentResult>,
    policy: &'a Policy,
    report: &'a ExerciseReport,
    failed: Vec<&'a CaseReport>,
    listings: Vec<Listing<'a>>,
    editing: Option<&'a Editing<'a>>,
}

/// The page of the student at `index` among the rows.
pub fn page(
    results: &ClassResults,
    index: usize,
    report: &ExerciseReport,
    sources: &[Source],
    editing: Option<&Editing>,
) -> String {
    let row = &results.rows[index];
    let failed = report.cases.iter().filter(|case| case.failure.is_some());
    html::filled(&Review {
        results,
        row,
        position: index + 1,
        previous: results.rows[..index].last(),
        next: results.rows.get(index + 1),
        policy: results.provenance.policy(),
        report,
        failed: failed.collect(),
        listings: listings(
            row,
            report,
            sources,
            editing.is_some_and(|own| own.is_coloured),
        ),
        editing,
    })
}

impl Review<'_> {
    fn is_hidden(&self, case: &CaseReport) -> bool {
        let mut groups = self.report.groups.iter();
        groups.any(|group| group.name == case.group && group.hidden)
    }

    /// The files that were handed in, and are not among the listings.
    fn unlisted(&self) -> Vec<&OtherFile> {
        let is_listed = |file: &OtherFile| {
            let mut listed = self.listings.iter();
            listed.any(|own| own.source.other.as_ref() == Some(&file.file))
        };
        let files = self.row.others().into_iter().flat_map(|own| &own.files);
        files.filter(|file| !is_listed(file)).collect()
    }

    /// Whether the score's line or the marking panel has this `note` already.
    fn is_said_above(&self, note: &str) -> bool {
        let in_panel = self.editing.is_some_and(|own| !own.held.is_empty());
        note == UNMARKED || (in_panel && self.row.held().map(Held::in_words) == Some(note))
    }

    fn team(&self) -> String {
        let team = self.results.teammates(self.row);
        team.map(StudentResult::called).join(", ")
    }

    /// For the attempt that counts, that is what was taken from the score.
    fn penalty(&self, number: usize, attempt: &AttemptRecord) -> Option<u32> {
        if self.counted() == Some(number) {
            self.row.penalty_taken()
        } else {
            self.policy.penalty(attempt)
        }
    }

    fn counted(&self) -> Option<usize> {
        self.row.attempt.as_ref().map(|own| own.number)
    }

    fn extension(&self) -> Option<String> {
        let shared = self.row.counted().and_then(|own| own.extension.as_ref());
        Some(shared.or(self.row.extension.as_ref())?.shown_as_deadline())
    }

    /// In the deadline's zone, so that the two can be compared at a glance.
    fn time(&self, attempt: &AttemptRecord) -> Option<String> {
        let time = attempt.time.as_ref()?;
        let zoned = self.policy.deadline.as_ref().unwrap_or(time);
        Some(time.in_zone_of(zoned).shown())
    }

    /// Whether the table of attempts is worth showing.
    fn has_history(&self) -> bool {
        self.row.attempts.len() > 1 || self.row.attempts.iter().any(|own| own.time.is_some())
    }
}
