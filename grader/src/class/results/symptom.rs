//! What went wrong first in one student's work, in words that others' failures may share.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::model::{CaseReport, ExerciseReport, Failure, RowKind};
use crate::util::text::regex;

/// As rustc, gcc and javac write it.
static ERROR: LazyLock<Regex> = LazyLock::new(|| regex(r"\berror(?:\[\w+\])?: (.+)"));
/// One student's names and values.
static PARTICULAR: LazyLock<Regex> =
    LazyLock::new(|| regex(r#"".*?"\B|‘.*?’|`.*?`|\B'.*?'\B|\b\d+\b"#));
/// The most characters of an input that a heading quotes.
const QUOTED: usize = 40;

pub struct Symptom {
    /// The first case that failed. None if the work was not built.
    pub case: Option<String>,
    /// That case's input, if it is one short line.
    pub input: Option<String>,
    pub verdict: &'static str,
    pub says: String,
}

impl Symptom {
    /// `failed` is the first case that failed. None if nothing did.
    pub fn of(report: &ExerciseReport, failed: Option<&CaseReport>) -> Option<Self> {
        if let Some(build) = &report.build {
            return report.verdict.is_failure().then(|| Self {
                case: None,
                input: None,
                verdict: report.verdict.in_words(),
                says: first_error(build).to_owned(),
            });
        }
        let (case, failure) = (failed?, failed?.failure.as_ref()?);
        Some(Self {
            case: Some(case.name.clone()),
            input: short_input(failure),
            verdict: failure.title(case.verdict),
            says: failure.summary.clone(),
        })
    }

    /// What two students must have in common to fail alike.
    pub fn pattern(&self) -> String {
        // Without its values, "expected …, got …" would say nothing.
        if self.says.starts_with("expected \"") {
            self.says.clone()
        } else {
            PARTICULAR.replace_all(&self.says, "…").into_owned()
        }
    }
}

/// The sentence of `symptoms` that have one pattern, without the particulars in which they differ.
pub fn shared(symptoms: &[&Symptom]) -> String {
    let particulars = |text| PARTICULAR.find_iter(text).map(|own| own.as_str()).collect();
    let all: Vec<Vec<&str>> = symptoms.iter().map(|own| particulars(&own.says)).collect();
    let mut sentence = String::new();
    for (index, words) in PARTICULAR.split(&symptoms[0].says).enumerate() {
        sentence += words;
        if let Some(first) = all[0].get(index) {
            let is_shared = all.iter().all(|own| own.get(index) == Some(first));
            sentence += if is_shared { first } else { "…" };
        }
    }
    sentence
}

fn short_input(failure: &Failure) -> Option<String> {
    match &failure.input.as_ref()?.rows[..] {
        [only] if only.kind != RowKind::Note && only.text.chars().count() <= QUOTED => {
            let text = only.text.trim_end_matches("⟨no newline⟩");
            failure.command_line.is_none().then(|| text.to_owned())
        }
        _ => None,
    }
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
    use crate::model::Verdict;

    fn of_log(line: &str) -> Symptom {
        let build = Some(Failure {
            log: vec![line.to_owned()],
            ..Failure::new(r#"line 12 has "two words" too many"#)
        });
        let report = ExerciseReport {
            build,
            verdict: Verdict::CompileError,
            ..ExerciseReport::default()
        };
        Symptom::of(&report, None).unwrap()
    }

    #[test]
    fn a_pattern_has_no_names_or_values() {
        for (line, pattern) in [
            (
                "a.c:3:7: error: unused variable ‘n’ [-Werror]",
                "unused variable … [-Werror]",
            ),
            ("a.c:1:1: error: ISO C90 forbids it", "ISO C90 forbids it"),
            ("error[E0425]: can't find `x` or `y`", "can't find … or …"),
            ("A.java:4: error: ';' expected", "… expected"),
            ("nothing of the kind", "line … has … too many"),
        ] {
            assert_eq!(of_log(line).pattern(), pattern);
        }
        assert!(Symptom::of(&ExerciseReport::default(), None).is_none());
    }

    #[test]
    fn a_shared_sentence_keeps_the_values_that_all_have() {
        let [one, other] = ["x", "y"].map(|name| of_log(&format!("error: `{name}` is no `u8`.")));
        assert_eq!(shared(&[&one, &other]), "… is no `u8`.");
        assert_eq!(shared(&[&one, &one]), "`x` is no `u8`.");
    }
}
