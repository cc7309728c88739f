//! Notices work whose source holds the expected outputs. It only points the instructor to it.

use std::collections::BTreeSet;

use crate::engine::TestSuite;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;

/// A shorter line, such as a small number, stands in many a source by chance.
const TELLING_LENGTH: usize = 8;

/// Whether `code` holds every line of most visible outputs, and the reference does not.
pub fn holds_answers(suite: &TestSuite, code: &Submission, cancel: &Cancel) -> Result<bool> {
    let exercise = &suite.exercise;
    if !exercise.has_reference() || suite.is_partial {
        return Ok(false);
    }
    let mut outputs = BTreeSet::new();
    for group in &suite.groups {
        if exercise.shows_cases_of(&group.config.name) {
            let cases = group.protocol.cases(parallel::all_cores(), cancel)?.iter();
            outputs.extend(cases.map(|case| String::from_utf8_lossy(case.expected.stdout())));
        }
    }
    let [source, reference] = [code, &Submission::reference(exercise)?].map(|code| {
        let files = code.files.values();
        files
            .map(|bytes| String::from_utf8_lossy(bytes))
            .collect::<String>()
    });
    let quoted = outputs.iter().filter(|output| {
        let mut lines = output.lines().map(str::trim);
        lines.clone().all(|line| source.contains(line))
            && lines.any(|line| line.len() >= TELLING_LENGTH && !reference.contains(line))
    });
    Ok(2 * quoted.count() > outputs.len().max(2))
}
