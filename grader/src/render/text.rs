//! The report for a terminal: the first failure in full, and the rest a line each.

use unicode_width::UnicodeWidthStr;

use super::style::{BAD, FAINT, GOOD, NOTICE, STRONG, paint};
use super::{failure, words};
use crate::model::{CaseReport, ExerciseReport, GroupKind, GroupReport, Verdict, Visible};
use crate::util::text::count;

/// How many further failures get their line, unless all are asked for.
pub const LISTED: usize = 10;

/// The whole report, with every failure listed.
pub fn report(report: &Visible) -> String {
    let exercise = |exercise: &ExerciseReport| {
        heading(&exercise.name, &exercise.title) + &opening(exercise) + &rest(exercise, usize::MAX)
    };
    report.exercises.iter().map(exercise).collect::<String>() + &closing(report)
}

pub fn heading(name: &str, title: &str) -> String {
    format!("{}\n\n", paint(STRONG, format!("{name}: {title}")))
}

/// The first failure, below what is true of them all.
pub fn opening(exercise: &ExerciseReport) -> String {
    let cosmetic = words::cosmetic(exercise).map(|words| paint(NOTICE.bold(), words) + "\n\n");
    cosmetic
        .into_iter()
        .chain(exercise.featured().map(first_failure))
        .collect()
}

/// A case whose written code failed. A `todo!()` is left to [`rest`].
pub fn first_failure(case: &CaseReport) -> String {
    let failure = case.failure.as_ref().filter(|_| case.verdict.is_defect());
    failure
        .map(|failure| failure::in_full(Some(&case.name), case.verdict, failure))
        .unwrap_or_default()
}

/// All that follows the first failure, with at most `listed` of the others.
pub fn rest(exercise: &ExerciseReport, listed: usize) -> String {
    let build = exercise
        .build
        .iter()
        .map(|build| failure::in_full(None, exercise.verdict, build));
    let paragraphs = [
        others(exercise, listed),
        mistakes(exercise),
        unwritten(exercise),
        Vec::from_iter(words::passed_over(exercise).map(|words| paint(NOTICE, words))),
        groups(exercise),
        score(exercise),
    ];
    let paragraphs = paragraphs.into_iter().filter(|lines| !lines.is_empty());
    build
        .chain(paragraphs.map(|lines| lines.join("\n") + "\n\n"))
        .collect()
}

/// The total of several exercises, and what they were graded against.
pub fn closing(report: &Visible) -> String {
    let exercises = &report.exercises;
    let provenance = paint(FAINT, words::provenance(report));
    if exercises.len() < 2 {
        return format!("{provenance}\n");
    }
    let passed = exercises
        .iter()
        .filter(|exercise| exercise.verdict == Verdict::Passed)
        .count();
    let total = paint(
        STRONG,
        format!("{passed} of {} passed.", count(exercises.len(), "exercise")),
    );
    format!("{total}\n{provenance}\n")
}

fn others(exercise: &ExerciseReport, listed: usize) -> Vec<String> {
    let others: Vec<&CaseReport> = exercise
        .cases
        .iter()
        .filter(|case| case.verdict.is_defect())
        .skip(1)
        .collect();
    let shown = &others[..if others.len() > listed.saturating_add(1) {
        listed
    } else {
        others.len()
    }];
    let width = shown
        .iter()
        .map(|case| case.name.width())
        .max()
        .unwrap_or(0);
    let line = |case: &&CaseReport| {
        format!(
            "{} {}",
            paint(BAD, format!("✗ {:width$} ", case.name)),
            words::case(case)
        )
    };
    let mut lines: Vec<String> = shown.iter().map(line).collect();
    if others.len() > shown.len() {
        lines.push(paint(
            FAINT,
            format!(
                "  and {} more; --verbose lists them",
                others.len() - shown.len()
            ),
        ));
    }
    lines
}

pub fn mistakes(exercise: &ExerciseReport) -> Vec<String> {
    let label = paint(NOTICE.bold(), "Likely mistake:");
    exercise
        .mistakes
        .iter()
        .map(|mistake| format!("{label} {}", mistake.says))
        .collect()
}

fn unwritten(exercise: &ExerciseReport) -> Vec<String> {
    let todo = exercise
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::NotImplemented);
    let Some(failure) = todo.and_then(|case| case.failure.as_ref()) else {
        return Vec::new();
    };
    let verb = if is_untouched(exercise) {
        "start"
    } else {
        "go on"
    };
    let line = format!(
        "{} {verb} with: {}",
        paint(NOTICE.bold(), "○ not implemented yet;"),
        failure.summary
    );
    [line]
        .into_iter()
        .chain(failure.location.iter().flat_map(failure::location))
        .collect()
}

fn is_untouched(exercise: &ExerciseReport) -> bool {
    let mut verdicts = exercise.cases.iter().map(|case| case.verdict);
    exercise.verdict == Verdict::NotImplemented
        && !verdicts.any(|v| v == Verdict::Passed || v.is_defect())
}

fn groups(exercise: &ExerciseReport) -> Vec<String> {
    let has_hidden = exercise
        .groups
        .iter()
        .any(|group| group.hidden && group.verdict.is_failure());
    if exercise.build.is_some()
        || is_untouched(exercise)
        || (exercise.partial && !has_hidden && exercise.race.is_none())
    {
        return Vec::new();
    }
    let width = exercise
        .groups
        .iter()
        .map(|group| group.name.width())
        .max()
        .unwrap_or(0);
    let line = |group: &GroupReport| {
        let sign = match group.verdict {
            Verdict::Passed => paint(GOOD, "✓"),
            Verdict::NotImplemented => paint(NOTICE, "○"),
            Verdict::Skipped | Verdict::NotRun => paint(FAINT, "-"),
            _ => paint(BAD, "✗"),
        };
        let points = match group.max_score {
            0 => String::new(),
            most => format!("{:>3}/{most}", group.score),
        };
        let race = exercise
            .race
            .as_ref()
            .filter(|_| group.kind == GroupKind::Race);
        let remark = race.map_or_else(|| words::group(exercise, group), words::race);
        format!("  {sign} {:width$} {points:7} {remark}", group.name)
            .trim_end()
            .to_owned()
    };
    exercise.groups.iter().map(line).collect()
}

fn score(exercise: &ExerciseReport) -> Vec<String> {
    let has_passed = exercise.verdict == Verdict::Passed;
    let style = if has_passed { GOOD.bold() } else { STRONG };
    if let (true, Some(passed)) = (exercise.partial, exercise.score) {
        let chosen = count(exercise.max_score as usize, "chosen case");
        return vec![paint(style, format!("{passed} of {chosen} passed."))];
    }
    let mut lines = vec![paint(style, format!("Score: {}", words::score(exercise)))];
    if has_passed && !exercise.hand_in.is_empty() {
        if exercise.writes_to_stderr && exercise.points_not_run() > 0 {
            let warning = "Your code still writes to standard error. Take out each `dbg!` and \
                `eprintln!`:\nin those longer tests they can use up the time limit.";
            lines.push(paint(NOTICE, warning));
        }
        lines.push(format!(
            "Well done. Hand in {}",
            exercise.hand_in.join(", ")
        ));
    }
    lines
}
