//! What went wrong, without one student's names and values. It groups those who are in no cluster:
//! work that does not compile, and mistakes that each student makes in words of their own.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::{ExerciseReport, Failure};
use crate::util::text::regex;

/// As rustc, gcc and javac write it.
static ERROR: LazyLock<Regex> = LazyLock::new(|| regex(r"\berror(?:\[\w+\])?: (.+)"));
static PARTICULAR: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"".*?"\B|‘.*?’|`.*?`|\B'.*?'\B|\b\d+\b"#));

/// The compiler's first error, or else the first failure. None if the work passed.
pub fn of(report: &ExerciseReport) -> Option<String> {
    let of_case = || report.featured()?.failure.as_ref().map(|own| &*own.summary);
    let said = report.build.as_ref().map(first_error).or_else(of_case)?;
    Some(PARTICULAR.replace_all(said, "…").into_owned())
}

fn first_error(build: &Failure) -> &str {
    let mut errors = build
        .log
        .iter()
        .filter_map(|line| ERROR.captures(line)?.get(1));
    errors.next().map_or(&build.summary, |found| found.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_values_are_left_out() {
        for (line, symptom) in [
            (
                "a.c:3:7: error: unused variable ‘n’ [-Werror]",
                "unused variable … [-Werror]",
            ),
            ("a.c:1:1: error: ISO C90 forbids it", "ISO C90 forbids it"),
            ("error[E0425]: can't find `x` or `y`", "can't find … or …"),
            ("A.java:4: error: ';' expected", "… expected"),
            ("nothing of the kind", "line … has … too many"),
        ] {
            let build = Some(Failure {
                log: vec![line.to_owned()],
                ..Failure::new(r#"line 12 has "two words" too many"#)
            });
            let report = ExerciseReport {
                build,
                ..ExerciseReport::default()
            };
            assert_eq!(of(&report).as_deref(), Some(symptom));
        }
        assert_eq!(of(&ExerciseReport::default()), None);
    }
}
