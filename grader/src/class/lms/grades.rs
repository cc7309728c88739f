//! Which grades go back to a platform, and on what scale.

use itertools::Itertools;

use crate::class::names;
use crate::class::policy::PenaltyBy;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;

/// Why a student who has a score is left out of the import file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Withheld {
    Excused,
    InDoubt,
    /// They have a late penalty, and the platform may take another.
    Penalised,
}

pub fn withheld(results: &ClassResults, row: &StudentResult) -> Option<Withheld> {
    let provenance = &results.provenance;
    let may_be_twice = provenance.layout.may_penalise() && provenance.policy().penalty_by.is_none();
    if !row.has_grade() || row.score().is_none() || row.by_hand.is_some() {
        None
    } else if row.excused {
        Some(Withheld::Excused)
    } else if row.is_in_doubt() {
        Some(Withheld::InDoubt)
    } else {
        (may_be_twice && row.penalty > Some(0)).then_some(Withheld::Penalised)
    }
}

/// The students in the import file, each with the score that goes there.
///
/// Nobody gets a zero for handing in nothing: they may be excused, or graded elsewhere.
pub fn graded(results: &ClassResults) -> impl Iterator<Item = (&StudentResult, u32)> {
    let is_platforms = results.provenance.policy().penalty_by == Some(PenaltyBy::Platform);
    let score = move |row: &StudentResult| row.score_after(row.penalty.filter(|_| !is_platforms));
    let rows = results.rows.iter();
    let rows = rows.filter(|row| row.has_grade() && withheld(results, row).is_none());
    rows.filter_map(move |row| Some((row, score(row)?)))
}

/// `score` out of `most`, to the nearest of so many `steps` in a point. Only a full score becomes
/// full marks.
pub fn scaled(score: u32, max_score: u32, most: f64, steps: f64) -> f64 {
    if score >= max_score {
        return most;
    }
    let exact = f64::from(score) * most * steps / f64::from(max_score);
    exact.round().min((most * steps).round() - 1.0).max(0.0) / steps
}

pub fn differ(one: f64, other: f64) -> bool {
    (one - other).abs() > 0.001
}

/// `warning` above a line for each student whom it concerns. None if it concerns nobody.
pub fn naming(warning: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines = lines.map(|line| names::shown(&line)).join("\n  ");
    (!lines.is_empty()).then(|| format!("{warning}:\n  {lines}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scaling_rounds_to_the_nearest_but_never_up_to_full_marks() {
        for (score, most, steps, points) in [
            (100, 200.0, 1.0, "200"),
            (60, 200.0, 1.0, "120"),
            (63, 20.0, 1.0, "13"),
            (62, 20.0, 1.0, "12"),
            (99, 20.0, 1.0, "19"),
            (99, 1.0, 1.0, "0"),
            (0, 20.0, 1.0, "0"),
            (33, 12.5, 100.0, "4.13"),
            (100, 12.5, 100.0, "12.5"),
        ] {
            assert_eq!(scaled(score, 100, most, steps).to_string(), points);
        }
    }
}
