//! Sentences that every format shares.

use crate::model::{
    CaseReport, Channel, Cosmetic, Difference, Excerpt, ExerciseReport, Failure, GroupReport,
    Problem, Race, Report, Row, Verdict,
};
use crate::util::text::count;

pub const FOR_STAFF: &str = "The checker's note, which students do not see";
pub const STOPPED_EARLY: &str = "Grading stopped at the third time-out, to spare you the wait. \
    `grader check --keep-going` runs the rest, as your instructor's grader will.";
const YOUR_SCREEN: &str = "The screen, with your program's input in [[double brackets]]";
const YOUR_OUTPUT: &str = "Your output";

/// "85 of 100".
pub fn points(exercise: &ExerciseReport) -> String {
    let bound = if exercise.stopped_early {
        "at least "
    } else {
        ""
    };
    let score = exercise.score.unwrap_or(0);
    format!("{bound}{score} of {}", exercise.max_score)
}

/// "85 of 100", or what stands in its place.
pub fn score(exercise: &ExerciseReport) -> String {
    if exercise.score.is_none() {
        return "none: the grader failed".to_owned();
    }
    let (points, elsewhere) = (points(exercise), exercise.points_not_run());
    let mut not_run = exercise
        .groups
        .iter()
        .filter(|group| group.verdict == Verdict::NotRun);
    let tested = match elsewhere {
        0 => points,
        _ if not_run
            .any(|group| group.points > 0 && group.kind == crate::model::GroupKind::Api) =>
        {
            format!("{points} here; {elsewhere} more cannot be tested this way")
        }
        _ => format!("{points} here; {elsewhere} more are tested when you hand in"),
    };
    match exercise.points_unmarked() {
        0 => tested,
        unmarked => format!("{tested}; {unmarked} more are marked by hand"),
    }
}

/// The score as a sentence. Under `--case` and `--fixtures` it counts cases.
pub fn outcome(exercise: &ExerciseReport) -> String {
    match exercise.score.filter(|_| exercise.partial) {
        Some(passed) => {
            let chosen = count(exercise.max_score as usize, "chosen case");
            format!("{passed} of {chosen} passed.")
        }
        None => format!("Score: {}", score(exercise)),
    }
}

/// The heading over the compiler's warnings. Work that is only unfinished is spared them.
pub fn warnings(exercise: &ExerciseReport) -> Option<String> {
    let remark = match exercise.verdict {
        _ if exercise.warnings.is_empty() => return None,
        Verdict::Passed => "at no cost in points",
        _ if exercise.cases.iter().any(|case| case.verdict.is_defect()) => {
            "which may show the cause"
        }
        _ => return None,
    };
    let warnings = count(exercise.warnings.len(), "warning");
    Some(format!(
        "The compiler has {warnings} about your code, {remark}"
    ))
}

/// A warning after its place, as compilers write it and editors find it.
pub fn warning(warning: &Problem) -> String {
    let place = warning.location.as_ref();
    let place = place.map(|at| format!("{}:{}: ", at.file, at.line));
    format!("{}warning: {}", place.unwrap_or_default(), warning.message)
}

/// Says that work was handed in twice, if it was.
pub fn passed_over(exercise: &ExerciseReport) -> Option<String> {
    let others = exercise.passed_over.join(", ");
    (!others.is_empty())
        .then(|| format!("Not graded, though it looks like an answer too: {others}"))
}

pub fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "✓",
        Verdict::NotImplemented => "○",
        Verdict::Skipped | Verdict::NotRun => "-",
        _ => "✗",
    }
}

/// "7 / 10", or nothing for a group that has no points here.
pub fn share(group: &GroupReport) -> String {
    match group.max_score {
        0 => String::new(),
        most => format!("{} / {most}", group.score),
    }
}

/// How a group went, for a column that is never empty.
pub fn result(exercise: &ExerciseReport, of: &GroupReport) -> String {
    match &exercise.race {
        Some(times) if of.kind == crate::model::GroupKind::Race => race(times),
        _ if of.verdict == Verdict::Passed => format!("passed {}", group(exercise, of))
            .trim_end()
            .to_owned(),
        _ => group(exercise, of),
    }
}

/// What there is to say of a group besides its score; empty if it passed.
pub fn group(exercise: &ExerciseReport, group: &GroupReport) -> String {
    let having = |verdict| {
        exercise
            .cases_of(&group.name)
            .filter(|case| case.verdict == verdict)
            .count()
    };
    let total = exercise.cases_of(&group.name).count();
    let (passed, skipped) = (having(Verdict::Passed), having(Verdict::Skipped));
    let hidden = match (group.hidden, group.practice) {
        (true, _) => " (hidden)",
        (_, true) => " (practice trials; your grade rests on others like them)",
        _ => "",
    };
    let waits = |case: &CaseReport| {
        let mut skipped = exercise
            .groups
            .iter()
            .filter(|own| own.verdict == Verdict::Skipped);
        skipped.any(|own| case.name == format!("{}/{}", group.name, own.name))
    };
    let words = match (&group.reason, group.verdict) {
        (Some(reason), Verdict::Skipped) => format!("skipped: {reason}"),
        (Some(reason), _) => reason.clone(),
        (None, Verdict::Passed) => String::new(),
        (None, verdict) if total <= 1 || having(Verdict::NotImplemented) == total => {
            let failure = exercise
                .cases_of(&group.name)
                .find_map(|case| case.failure.as_ref());
            match failure {
                Some(failure) => failure.title(verdict).to_owned(),
                None => verdict.in_words().to_owned(),
            }
        }
        (None, _) if exercise.cases_of(&group.name).any(waits) => {
            format!("{passed} of {total} cases passed; {skipped} skipped with their groups")
        }
        (None, _) if skipped > 0 => {
            let cause = if group.all_or_nothing {
                "a time-out"
            } else {
                "two time-outs"
            };
            format!("{passed} of {total} cases passed; {skipped} skipped after {cause}")
        }
        (None, _) => format!("{passed} of {total} cases passed"),
    };
    let is_short =
        group.all_or_nothing && group.points > 0 && group.verdict.is_failure() && passed > 0;
    let rule = if is_short {
        "; the points need all"
    } else {
        ""
    };
    format!("{words}{rule}{hidden}").trim_start().to_owned()
}

/// Where one problem is all there is, the summary is its message.
pub fn is_said_by_a_problem(failure: &Failure) -> bool {
    let mut problems = failure.problems.iter();
    problems.any(|problem| problem.message == failure.summary)
}

/// The sentences that follow the summary of a case's failure.
pub fn remarks(failure: &Failure) -> impl Iterator<Item = String> {
    let told = [&failure.progress, &failure.advice, &failure.afterwards];
    let told = told.into_iter().flatten().cloned();
    failure.refusal().into_iter().chain(told)
}

/// The commands that repeat a failure, each with its label.
pub fn commands(failure: &Failure) -> impl Iterator<Item = (&'static str, &String)> {
    let both = [("Rerun", &failure.rerun), ("See it run", &failure.run)];
    both.into_iter()
        .filter_map(|(label, command)| Some((label, command.as_ref()?)))
}

/// A failed case in one line, without its name.
pub fn case(case: &CaseReport) -> String {
    let Some(failure) = &case.failure else {
        return case.verdict.in_words().to_owned();
    };
    let verdict = failure.title(case.verdict);
    match (case.verdict, &failure.location) {
        _ if failure.afterwards.is_some() => failure.summary.clone(),
        (Verdict::Panicked | Verdict::Exception, Some(at)) => {
            format!("{verdict} at line {}: {}", at.line, failure.summary)
        }
        (Verdict::Panicked | Verdict::Exception | Verdict::NotImplemented, _) => {
            format!("{verdict}: {}", failure.summary)
        }
        _ => failure.summary.clone(),
    }
}

/// Says once, for the top of a report, that every failure is a small one.
pub fn cosmetic(exercise: &ExerciseReport) -> Option<String> {
    let what = match exercise.cosmetic? {
        Cosmetic::WhiteSpace => "white space (spaces, line breaks)",
        Cosmetic::LetterCase => "letter case",
        Cosmetic::Both => "white space and letter case",
    };
    Some(format!(
        "Every failure is only in {what}. The rest is right."
    ))
}

/// What a failure shows before its difference, each part with its heading.
pub fn listings(failure: &Failure) -> Vec<(String, &[Row])> {
    let input = failure
        .input
        .iter()
        .map(|input| (input_heading(input), &input.rows[..]));
    let files = failure.files.iter().map(|file| {
        let path = file.file.as_deref().unwrap_or_default();
        (format!("In its folder, a copy of {path}"), &file.rows[..])
    });
    let output =
        (!failure.output.is_empty()).then(|| (YOUR_OUTPUT.to_owned(), &failure.output[..]));
    let test = failure.test.iter().map(|test| {
        let path = test.file.as_deref().unwrap_or_default();
        (format!("The test, in {path}"), &test.rows[..])
    });
    let screen =
        (!failure.screen.is_empty()).then(|| (YOUR_SCREEN.to_owned(), &failure.screen[..]));
    let given = test.chain(input).chain(files);
    given.chain(screen).chain(output).collect()
}

/// One of our headings or labels for staff, whose work it is not.
pub fn for_staff(heading: &str) -> &str {
    match heading {
        "yours" => "actual",
        YOUR_OUTPUT => "Output",
        YOUR_SCREEN => "The screen, with the program's input in [[double brackets]]",
        other => other,
    }
}

/// What a case's `log` is. A unit test's two streams are kept together.
pub fn log_heading(failure: &Failure) -> &'static str {
    match failure.test {
        Some(_) => "It printed",
        None => "Standard error",
    }
}

fn input_heading(input: &Excerpt) -> String {
    match (&input.file, input.shrunk_from) {
        (Some(file), _) => format!("Input, from {file}"),
        (None, Some(lines)) => format!("Input, cut down from {} generated", count(lines, "line")),
        (None, None) => "Input, generated".to_owned(),
    }
}

pub fn difference_heading(failure: &Failure, difference: &Difference) -> String {
    let of = failure
        .command
        .as_ref()
        .map(|command| format!(" of `{command}`"))
        .unwrap_or_default();
    let what = match &difference.channel {
        Channel::Stdout if !failure.screen.is_empty() => "The screen".to_owned(),
        Channel::Stdout => format!("Output{of}"),
        Channel::Value => return "The two values".to_owned(),
        Channel::Stderr => "Standard error".to_owned(),
        Channel::File(name) => format!("The file {name}"),
    };
    format!(
        "{what} first differs at line {}, column {}",
        difference.line, difference.column
    )
}

pub fn race(race: &Race) -> String {
    let Race {
        ratio,
        cpu_seconds,
        reference_cpu_seconds,
    } = race;
    format!(
        "{ratio:.2} times the reference's CPU time ({cpu_seconds:.3} s against {reference_cpu_seconds:.3} s)"
    )
}

/// What was graded against, and with what.
pub fn provenance(report: &Report) -> String {
    let course = &report.course;
    let built_in = if course.built_in { "built in, " } else { "" };
    let digest = course.digest.get(..12).unwrap_or(&course.digest);
    let mut parts = vec![format!("{} ({built_in}{digest})", course.title)];
    parts.extend(report.toolchains().into_iter().map(String::from));
    parts.join(", ")
}
