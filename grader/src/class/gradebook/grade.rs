//! One student's grade in one exercise, and why it is what it is.

use std::fmt;

use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;

/// A student with less than this share of the points is falling behind.
pub const ENOUGH: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    Score {
        points: u32,
        of: u32,
    },
    /// Nothing was handed in. It adds nothing to the total.
    Missing,
    /// The other exercises make up the total.
    Excused,
    /// A part has yet to be marked by hand, so the total is not known.
    Unmarked,
    /// The grader failed, so the total is not known.
    Error,
}

impl Grade {
    pub fn of(row: Option<&StudentResult>) -> Self {
        if row.is_some_and(StudentResult::is_excused) {
            return Self::Excused;
        }
        let Some(row) = row.filter(|row| row.has_grade()) else {
            return Self::Missing;
        };
        if row.tested.is_some() && row.awaits_marks() {
            return Self::Unmarked;
        }
        let of = row.max_score;
        row.score()
            .map_or(Self::Error, |points| Self::Score { points, of })
    }

    /// From 0 to 1. None if it is not known.
    pub fn share(self) -> Option<f64> {
        match self {
            Self::Score { points, of } => Some(f64::from(points) / f64::from(of.max(1))),
            Self::Missing => Some(0.0),
            Self::Excused | Self::Unmarked | Self::Error => None,
        }
    }

    pub fn is_low(self) -> bool {
        self.share().is_some_and(|share| share < ENOUGH)
    }

    /// The class that colours it on the page.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Missing | Self::Excused => "absent",
            Self::Unmarked | Self::Error => "some",
            Self::Score { .. } if self.is_low() => "none",
            Self::Score { .. } => "",
        }
    }
}

/// As a cell of the table or, with `#`, as "40 of 100".
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score { points, of } if f.alternate() => write!(f, "{points} of {of}"),
            Self::Score { points, .. } => write!(f, "{points}"),
            Self::Missing => f.write_str("missing"),
            Self::Excused => f.write_str("excused"),
            Self::Unmarked => f.write_str("unmarked"),
            Self::Error => f.write_str("error"),
        }
    }
}

/// Where the points of `row` went, a phrase for each cause.
pub fn losses(row: &StudentResult, results: &ClassResults) -> Vec<String> {
    if row.by_hand.is_some() {
        return vec!["set by hand".to_owned()];
    }
    let late = row.counted().zip(row.penalty.filter(|&points| points > 0));
    let late = late.map(|(attempt, points)| {
        let lateness = results.provenance.policy().lateness(attempt);
        format!("{lateness}, which cost {points}")
    });
    let taken = row.adjustment.as_ref().filter(|own| own.points < 0);
    let taken = taken.map(|own| format!("{} taken by hand", -own.points));
    let marked = row.marking.iter().flat_map(|own| &own.groups);
    let marked = marked.filter_map(|group| {
        let score = group.score.filter(|&score| score < group.points)?;
        Some(format!(
            "marked {score} of {} in {}",
            group.points, group.name
        ))
    });
    let causes = failure(row, results).into_iter().chain(marked);
    causes.chain(late).chain(taken).collect()
}

fn failure(row: &StudentResult, results: &ClassResults) -> Option<String> {
    if row.attempt.as_ref()?.is_starter {
        return Some("handed in the starter, unchanged".to_owned());
    }
    let result = row.verdict.is_failure().then(|| row.result())?;
    let is_short = |name: &String, points| row.groups.get(name).is_some_and(|&own| own < points);
    let short = results
        .groups
        .iter()
        .filter(|own| is_short(&own.name, own.points));
    let short: Vec<&str> = short.map(|group| &*group.name).collect();
    let place = match short.len() {
        // Work that does not compile fails them all, and their names would add nothing.
        count if count == 0 || count == row.groups.len() => String::new(),
        _ => format!(" in {}", short.join(", ")),
    };
    let clusters = results.clusters_of(&row.id).into_iter();
    let mut telling =
        clusters.filter(|(_, cluster)| !cluster.is_mixed() && !cluster.heading.is_empty());
    let detail = telling
        .next()
        .map(|(_, cluster)| format!(" ({})", cluster.heading));
    Some(format!("{result}{place}{}", detail.unwrap_or_default()))
}
