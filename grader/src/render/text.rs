//! The report for a terminal: the first failure in full, and the rest a line each.

use unicode_width::UnicodeWidthStr;

use super::failure::{self, Drawing};
use super::layout::{Layout, columns, paragraphs};
use super::style::{BAD, FAINT, GOOD, NOTICE, PLAIN, STRONG, paint};
use super::{findings, words};
use crate::model::{CaseReport, ExerciseReport, GroupKind, GroupReport, Verdict, Visible};
use crate::util::text::count;

/// How many further failures get their line, unless all are asked for.
pub const LISTED: usize = 10;

/// The whole report, with every failure listed.
pub fn report(report: &Visible) -> String {
    let layout = Layout::UNLIMITED;
    let exercise = |exercise: &ExerciseReport| {
        heading(&exercise.name, &exercise.title)
            + &opening(exercise, layout)
            + &rest(exercise, usize::MAX, layout)
    };
    report.exercises.iter().map(exercise).collect::<String>() + &closing(report)
}

pub fn heading(name: &str, title: &str) -> String {
    format!("{}\n\n", paint(STRONG, format!("{name}: {title}")))
}

/// The first failure, below what is true of them all.
pub fn opening(exercise: &ExerciseReport, layout: Layout) -> String {
    let first = exercise.featured().map(|case| first_failure(case, layout));
    paragraphs([cosmetic(exercise, layout)]) + &first.unwrap_or_default()
}

pub fn cosmetic(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let words = words::cosmetic(exercise);
    words.map_or_else(Vec::new, |words| layout.prose("", NOTICE.bold(), &words))
}

/// A case whose written code failed. Unwritten code is left to [`rest`].
pub fn first_failure(case: &CaseReport, layout: Layout) -> String {
    let drawing = Drawing::of_case(case, layout).filter(|_| case.verdict.is_defect());
    drawing.map(Drawing::in_full).unwrap_or_default()
}

/// All that follows the first failure, with at most `listed` of the others.
pub fn rest(exercise: &ExerciseReport, listed: usize, layout: Layout) -> String {
    let build = exercise.build.as_ref();
    let build = build.map(|build| Drawing::of_build(exercise.verdict, build, layout).in_full());
    // Those of failing work are part of the diagnosis.
    let last_warnings = (exercise.verdict == Verdict::Passed).then(|| warnings(exercise, layout));
    build.unwrap_or_default()
        + &paragraphs([diagnosis(exercise, layout)])
        + &overview(exercise, listed, layout)
        + &paragraphs([last_warnings.unwrap_or_default(), score(exercise, layout)])
}

/// The other failures, and how each group went.
pub fn overview(exercise: &ExerciseReport, listed: usize, layout: Layout) -> String {
    let passed_over = words::passed_over(exercise);
    findings::other_conditions(exercise, layout)
        + &paragraphs([
            others(exercise, listed, layout),
            unwritten(exercise, layout),
            passed_over.map_or_else(Vec::new, |words| layout.prose("", NOTICE, &words)),
            groups(exercise, layout),
        ])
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

fn others(exercise: &ExerciseReport, listed: usize, layout: Layout) -> Vec<String> {
    let mut failed = exercise
        .cases
        .iter()
        .filter(|case| case.verdict.is_defect());
    // All the tests of a file that does not compile have the very same failure.
    let first = failed.next().map(|case| &case.failure);
    let is_new =
        |case: &&CaseReport| case.verdict != Verdict::ApiMismatch || Some(&case.failure) != first;
    let others: Vec<&CaseReport> = failed.filter(is_new).collect();
    // A failure that has a name is always listed, with the name below it.
    let is_listed = |(index, case): &(usize, &&CaseReport)| {
        let fits = *index < listed || others.len() <= listed.saturating_add(1);
        fits || !findings::mistakes_at(exercise, case).is_empty()
    };
    let shown = others.iter().enumerate().filter(is_listed);
    let shown: Vec<&CaseReport> = shown.map(|(_, case)| *case).collect();
    let width = shown
        .iter()
        .map(|case| case.name.width())
        .max()
        .unwrap_or(0);
    let line = |case: &&CaseReport| {
        let name = paint(BAD, format!("✗ {:width$} ", case.name)) + " ";
        let mut lines = layout.hanging([&name, "    "], PLAIN, &words::case(case));
        for mistake in findings::mistakes_at(exercise, case) {
            lines.extend(findings::mistake(mistake, "  ", layout));
        }
        lines
    };
    let mut lines: Vec<String> = shown.iter().flat_map(line).collect();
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

/// What is known of the cause. `watch` keeps the start of it on its first screen.
pub fn diagnosis(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let mut lines = findings::of_featured(exercise, layout);
    if exercise.verdict != Verdict::Passed {
        lines.extend(warnings(exercise, layout));
    }
    lines
}

/// The first `todo!()` that a case reached, with when to turn to it.
pub fn unwritten(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let todo = exercise
        .cases
        .iter()
        .find(|case| case.verdict == Verdict::NotImplemented);
    let Some(failure) = todo.and_then(|case| case.failure.as_ref()) else {
        return Vec::new();
    };
    let is_defect = |case: &CaseReport| case.verdict.is_defect();
    let verb = if is_untouched(exercise) {
        "start"
    } else if exercise.next_step().is_some_and(is_defect) {
        "once the above passes, go on"
    } else {
        "go on"
    };
    let label = paint(NOTICE.bold(), "○ not implemented yet;") + " ";
    let mut lines = layout.prose(&label, PLAIN, &format!("{verb} with: {}", failure.summary));
    lines.extend(failure.location.iter().flat_map(failure::location));
    lines
}

fn is_untouched(exercise: &ExerciseReport) -> bool {
    let mut verdicts = exercise.cases.iter().map(|case| case.verdict);
    exercise.verdict == Verdict::NotImplemented
        && !verdicts.any(|v| v == Verdict::Passed || v.is_defect())
}

fn groups(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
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
        let lead = format!("  {sign} {:width$} {points:7} ", group.name);
        let lines = layout.hanging([&lead, &" ".repeat(columns(&lead))], PLAIN, &remark);
        lines.into_iter().map(|line| line.trim_end().to_owned())
    };
    exercise.groups.iter().flat_map(line).collect()
}

pub fn warnings(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let Some(heading) = words::warnings(exercise) else {
        return Vec::new();
    };
    let mut lines = layout.prose("", NOTICE, &format!("{heading}:"));
    for warning in &exercise.warnings {
        lines.extend(layout.hanging(["  ", "      "], PLAIN, &words::warning(warning)));
    }
    lines
}

/// The score and, for work that passes, what is left to do.
pub fn score(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let has_passed = exercise.verdict == Verdict::Passed;
    let style = if has_passed { GOOD.bold() } else { STRONG };
    let mut lines = layout.prose("", style, &words::outcome(exercise));
    if exercise.stopped_early {
        lines.extend(layout.prose("", NOTICE, words::STOPPED_EARLY));
    }
    // Where a checker scores the answers, work may pass and still have points to gain.
    let has_all_points = exercise.score == Some(exercise.max_score);
    if has_passed && has_all_points && !exercise.hand_in.is_empty() {
        if exercise.writes_to_stderr && exercise.points_not_run() > 0 {
            let warning = "Your code still writes to standard error. Take out what you print for \
                debugging: in those longer tests it can use up the time limit.";
            lines.extend(layout.prose("", NOTICE, warning));
        }
        let files = exercise.hand_in.join(", ");
        lines.extend(layout.prose("", PLAIN, &format!("Well done. Hand in {files}")));
    }
    lines
}
