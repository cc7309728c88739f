//! A+'s batch assessment. It adds each object as a new submission, with its points as they are.

use std::cmp::Reverse;

use itertools::Itertools;
use jiff::SignedDuration;
use serde_json::json;

use crate::class::dates::Time;
use crate::class::grouped;
use crate::class::lms::grades::{graded, naming, scaled};
use crate::class::names;
use crate::class::pages::feedback;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::settings::Settings;

pub const FILE: &str = "aplus.json";
/// The largest form that Django takes, unless a site has raised it.
const MAX_REQUEST: usize = 2_621_440;
/// How many of those who have a late penalty are named.
const LATEST: usize = 10;

pub fn check(settings: &Settings) -> Result<(), &'static str> {
    let (id, points) = (settings.assignment.as_ref(), settings.max_points);
    if id.is_some_and(|id| id.parse::<u64>().is_err()) {
        Err("this is an A+ download, so --assignment is the exercise's id there, a number")
    } else if points.is_some_and(|points| points.fract() > 0.0) {
        Err("A+ takes whole points only, so --max-points must be a whole number")
    } else {
        Ok(())
    }
}

/// One object is one submission, which a group shares.
pub fn file(results: &ClassResults) -> String {
    let submissions = grouped(graded(results).map(|(row, score)| {
        let label = row.attempt.as_ref().map_or(&row.id, |own| &own.label);
        ((label, score, feedback::short(results, row)), row)
    }));
    let last_in_class = results.rows.iter().filter_map(last_attempt).max();
    let fallback = last_in_class.cloned().unwrap_or_else(Time::now);
    // Where the last submission counts, ours must be it, even if an earlier attempt was graded.
    let delay = SignedDuration::from_secs(1 + i64::from(results.platform.revision));
    let objects = submissions.into_iter().map(|((_, score, feedback), rows)| {
        let last = rows.iter().copied().filter_map(last_attempt).max();
        let time = Time(&last.unwrap_or(&fallback).0 + delay);
        json!({
            "exercise_id": exercise_id(results),
            "students_by_student_id": rows.iter().map(|row| &row.id).collect::<Vec<_>>(),
            "points": points(results, score),
            "feedback": feedback,
            "submission_time": time.rfc3339(),
        })
    });
    format!("{:#}\n", json!({ "objects": objects.collect::<Vec<_>>() }))
}

pub fn advice(results: &ClassResults, previous: Option<&ClassResults>) -> Vec<Option<String>> {
    let no_id = format!("A+ needs the exercise's id in {FILE}: grade again with --assignment ID");
    let unscaled = format!(
        "{FILE} has points out of {}, which A+ takes as they are; \
        give the exercise's maximum there as --max-points",
        results.max_score()
    );
    let rows = graded(results).map(|(row, _)| row);
    let unconfirmed = rows.filter(|row| results.platform.unconfirmed.contains(&row.id));
    let too_large = format!(
        "{FILE} is larger than the 2.5 MiB that A+ takes by default; import its objects in parts"
    );
    let attempts = results.rows.iter().filter_map(|row| row.attempt.as_ref());
    let has_groups = !attempts.map(|attempt| &attempt.label).all_unique();
    let settings = &results.provenance.settings;
    let broken_download = "once a group's grade is imported, A+ 1.31 fails to zip this exercise's \
        submissions; download them from the course's page of all submissions";
    vec![
        exercise_id(results).is_none().then_some(no_id),
        settings.max_points.is_none().then_some(unscaled),
        lateness(results),
        lowered(results),
        previous.and_then(|previous| lowered_since(results, previous)),
        naming(
            &format!(
                "these ids in {FILE} are not from A+'s download; \
                if A+ does not know one, it refuses the whole file"
            ),
            unconfirmed.map(StudentResult::who),
        ),
        has_groups.then(|| broken_download.to_owned()),
        (names::in_url(&file(results)).len() > MAX_REQUEST).then_some(too_large),
    ]
}

fn exercise_id(results: &ClassResults) -> Option<u64> {
    let named = results.provenance.settings.assignment.as_ref();
    named.map_or(results.platform.exercise_id, |id| id.parse().ok())
}

fn last_attempt(row: &StudentResult) -> Option<&Time> {
    let times = row.attempts.iter().map(|attempt| &attempt.time);
    // The earliest results have only the attempt that counts.
    let counted = row.attempt.as_ref().map(|attempt| &attempt.time);
    times.chain(counted).flatten().max()
}

fn most(results: &ClassResults) -> f64 {
    let own = results.max_score().into();
    results.provenance.settings.max_points.unwrap_or(own)
}

#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is a whole number from 0 to --max-points"
)]
fn points(results: &ClassResults, score: u32) -> u32 {
    scaled(score, results.max_score(), most(results), 1.0) as u32
}

/// The late students who get points. With a penalty, only those who may have missed the closing.
fn lateness(results: &ClassResults) -> Option<String> {
    let fact = "A+ takes no late penalty from an import, and counts work that came after closing";
    let policy = results.provenance.policy();
    if policy.deadline.is_none() {
        return Some(format!("{fact}; give --deadline to see who was late"));
    }
    if policy.cutoff.is_some() && policy.late_penalty.is_some() {
        return None;
    }
    let mut late: Vec<_> = graded(results)
        .filter(|(row, score)| {
            row.is_late() && row.by_hand.is_none() && points(results, *score) > 0
        })
        .filter_map(|(row, score)| Some((row.counted()?, row, points(results, score))))
        .collect();
    let mut warning = format!("{fact}; without --late-penalty, these lose nothing");
    if policy.late_penalty.is_some() {
        warning = format!("{fact}; the latest, who lose only what --late-penalty took, are");
        late.sort_by_key(|(attempt, ..)| Reverse(&attempt.time));
        late.truncate(LATEST);
    }
    let line = |(attempt, row, points): (_, &StudentResult, u32)| {
        format!("{}: {points}, {}", row.who(), policy.lateness(attempt))
    };
    naming(&warning, late.into_iter().map(line))
}

/// Those who may have more points in A+ already. info.csv has each attempt's points before any
/// penalty, on a scale that it does not state.
fn lowered(results: &ClassResults) -> Option<String> {
    let theirs = &results.platform.points;
    let highest = f64::from(*theirs.values().max()?);
    // The smallest likely scale gives the highest estimate, so no lowered grade is missed.
    let scales = [results.max_score().into(), most(results)].into_iter();
    let scale = scales.filter(|scale| *scale >= highest).reduce(f64::min);
    let scale = scale.unwrap_or(highest);
    let lines = graded(results).filter_map(|(row, score)| {
        let old = (f64::from(*theirs.get(&row.id)?) * most(results) / scale).round();
        let new = points(results, score);
        (old > new.into()).then(|| format!("{}: up to {old} in A+, {new} here", row.who()))
    });
    naming(
        "under the grading mode \"best\", A+'s default, an import lowers no grade; \
        set the mode to \"last\", or assess these by hand",
        lines,
    )
}

fn lowered_since(results: &ClassResults, previous: &ClassResults) -> Option<String> {
    let lines = graded(previous).filter_map(|(old, old_score)| {
        let new_score = results.row(&old.id)?.score()?;
        let (was, is) = (points(previous, old_score), points(results, new_score));
        (was > is && old_score > new_score).then(|| format!("{}: {was} → {is}", old.who()))
    });
    let warning = format!(
        "if you have imported the earlier {FILE}, the mode \"best\" keeps its higher points"
    );
    naming(&warning, lines)
}
