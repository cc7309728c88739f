//! The report for GitHub Actions: the text for the log, and annotations for the source.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

use super::{failure, findings, markdown, style, text, words};
use crate::model::{ExerciseReport, Failure, GroupReport, Visible};
use crate::util::error::{IoContext, Result};

/// GitHub shows no more errors than this for a step.
const MAX_ANNOTATIONS: usize = 10;
/// Half of what a step's summary may hold: the step may write more.
const MAX_SUMMARY: usize = 512 << 10;

pub fn report(report: &Visible) -> String {
    // The exercises take turns, so that one's failures cannot crowd out another's.
    let numbered = |exercise| annotations(exercise).into_iter().enumerate();
    let mut annotations: Vec<_> = report.exercises.iter().flat_map(numbered).collect();
    annotations.sort_by_key(|(turn, _)| *turn);
    let commands = annotations.into_iter().take(MAX_ANNOTATIONS);
    let log = defused(&style::plain(&text::report(report)));
    commands.fold(log, |log, (_, command)| log + &command)
}

/// Adds the report to the summary of the step that we run in, if there is one.
pub fn summarise(report: &Visible) -> Result<()> {
    let named = env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty());
    let Some(path) = named.map(PathBuf::from) else {
        return Ok(());
    };
    let summary = markdown::report(report, MAX_SUMMARY);
    let file = fs::File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(summary.as_bytes()))
        .cannot("write", &path)
}

/// `text` with nothing in it that the runner would obey.
///
/// It obeys a line that starts with `::` after any white space, and `##[` anywhere in a line.
pub fn defused(text: &str) -> String {
    let defuse = |line: &str| {
        if line.trim_start().starts_with("::") {
            line.replacen(':', "⟨U+003A⟩", 1)
        } else {
            line.to_owned()
        }
    };
    let lines: String = text.split_inclusive(['\n', '\r']).map(defuse).collect();
    lines.replace("##[", "##⟨U+005B⟩")
}

/// The failure of the build, or else the first of each group.
fn annotations(exercise: &ExerciseReport) -> Vec<String> {
    if let Some(build) = &exercise.build {
        let message = failure::plain(None, exercise.verdict, build);
        return vec![annotation(exercise, "build", Some(build), &message)];
    }
    let of_group = |group: &GroupReport| {
        let mut cases = exercise.cases_of(&group.name);
        match cases.find_map(|case| Some((case, findings::with_case(exercise, case)?))) {
            Some((case, text)) => annotation(exercise, &case.name, case.failure.as_ref(), &text),
            None => annotation(exercise, &group.name, None, &words::group(exercise, group)),
        }
    };
    let groups = exercise.groups.iter();
    let failed = groups.filter(|group| group.verdict.is_failure());
    failed.map(of_group).collect()
}

fn annotation(
    exercise: &ExerciseReport,
    name: &str,
    failure: Option<&Failure>,
    message: &str,
) -> String {
    let at = failure.and_then(|failure| {
        let problems = failure.problems.iter().map(|problem| &problem.location);
        [&failure.location]
            .into_iter()
            .chain(problems)
            .flatten()
            .next()
    });
    let place = match (at, exercise.files.first()) {
        (Some(at), _) => format!("file={},line={},", property(&at.file), at.line),
        (None, Some(file)) => format!("file={},", property(file)),
        (None, None) => String::new(),
    };
    let title = property(&format!("{}: {name}", exercise.name));
    format!(
        "::error {place}title={title}::{}\n",
        data(message.trim_end())
    )
}

fn data(text: &str) -> String {
    defused(text)
        .replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_defused_and_paths_are_not() {
        assert_eq!(
            defused("a::b\n \t::error::x\r::y\nz ###[group]"),
            "a::b\n \t⟨U+003A⟩:error::x\r⟨U+003A⟩:y\nz ###⟨U+005B⟩group]"
        );
    }

    #[test]
    fn a_property_cannot_end_early() {
        assert_eq!(property("a,b::c%0A\n"), "a%2Cb%3A%3Ac%250A%0A");
    }
}
