//! The file that takes the grades back to the platform that the class came from, and warnings
//! about what that platform will do with it.

use std::fmt::Write;

use super::Layout;
use super::aplus::import as aplus;
use super::canvas::import as canvas;
use super::moodle::import as moodle;
use crate::class::names;
use crate::class::results::ClassResults;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::sheet::decimal;

pub const FILES: [&str; 3] = [aplus::FILE, canvas::FILE, moodle::FILE];

/// Reads the value of --max-points.
pub fn parse_max_points(text: &str) -> Result<f64, &'static str> {
    let points = decimal(text).filter(|points| (0.01..=1e6).contains(points));
    points.ok_or("write it as a number above 0, such as 20")
}

/// Why --max-points cannot be right, given the maximum that the roster `states`.
pub fn max_points_fault(points: f64, layout: Layout, states: Option<f64>) -> Option<String> {
    match (layout, states) {
        (Layout::Aplus, _) if points.fract() > 0.0 => {
            Some("A+ takes whole points only, so --max-points must be a whole number".to_owned())
        }
        (_, Some(worth)) if differ(worth, points) => Some(format!(
            "--max-points is {points}, but the roster says that the assignment is worth {worth}; \
            leave it out, or download the roster again"
        )),
        _ => None,
    }
}

/// None for a shard, whose file could be taken for the whole class's.
pub fn name(results: &ClassResults) -> Option<&'static str> {
    match results.provenance.layout {
        _ if results.shard != Shard::WHOLE => None,
        Layout::Aplus => Some(aplus::FILE),
        Layout::Canvas => Some(canvas::FILE),
        Layout::Moodle => results.worksheet.as_ref().map(|_| moodle::FILE),
        Layout::Gradescope | Layout::Plain => None,
    }
}

/// Its name and its contents.
pub fn file(results: &ClassResults) -> Option<(&'static str, String)> {
    let contents = match name(results)? {
        aplus::FILE => aplus::file(results),
        canvas::FILE => canvas::file(results),
        _ => moodle::file(results, results.worksheet.as_ref()?),
    };
    Some((name(results)?, contents))
}

/// Makes a changed aplus.json later than the one before it, so that a second import counts too.
pub fn supersede(results: &mut ClassResults, previous: Option<&ClassResults>) {
    if let Some(previous) = previous.filter(|_| name(results) == Some(aplus::FILE)) {
        results.platform.revision = previous.platform.revision;
        if file(results) != file(previous) {
            results.platform.revision += 1;
        }
    }
}

/// What the instructor must still do or know before the grades go back.
pub fn advice(results: &ClassResults, previous: Option<&ClassResults>) -> Vec<String> {
    let previous = previous.filter(|old| name(old).is_some() && name(old) == name(results));
    let warnings = match results.provenance.layout {
        Layout::Aplus => aplus::advice(results, previous),
        Layout::Canvas => canvas::advice(results),
        Layout::Moodle => moodle::advice(results, previous),
        layout @ (Layout::Gradescope | Layout::Plain) => {
            let unused = format!(
                "--max-points scales the import file, and there is none for {}",
                layout.in_words()
            );
            vec![results.provenance.max_points.map(|_| unused)]
        }
    };
    warnings.into_iter().flatten().collect()
}

/// Nobody gets a zero for handing in nothing: they may be excused, or graded elsewhere.
pub fn graded(results: &ClassResults) -> impl Iterator<Item = (&StudentResult, u32)> {
    let rows = results.rows.iter().filter(|row| row.has_grade());
    rows.filter_map(|row| Some((row, row.score()?)))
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
    let mut text = format!("{warning}:");
    let length = text.len();
    for line in lines {
        let _ = write!(text, "\n  {}", names::shown(&line));
    }
    (text.len() > length).then_some(text)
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
