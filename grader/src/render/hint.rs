//! Hints, for `grader hint` and the watch screen.

use std::fmt::Write;

use super::style::{FAINT, NOTICE, paint};
use crate::model::{ExerciseReport, Hints};

/// `hints` are those of the group that fails in `report`, if one does.
pub fn hint(report: &ExerciseReport, hints: Option<&Hints>) -> String {
    let name = &report.name;
    let Some(Hints {
        group,
        given,
        total,
    }) = hints
    else {
        return match report.build {
            Some(_) => {
                format!("Hints are for failing cases, and {name} must build before any can run.\n")
            }
            None => format!("{name} passes, so you need no hint.\n"),
        };
    };
    let Some((newest, earlier)) = given.split_last() else {
        return format!("Group `{group}` of {name} fails, and it has no hints.\n");
    };
    let mut text = String::new();
    for (hint, number) in earlier.iter().zip(1..) {
        let _ = writeln!(text, "{}", paint(FAINT, format!("Hint {number}: {hint}")));
    }
    let label = format!("Hint {} of {total} for `{group}` in {name}:", given.len());
    let _ = writeln!(text, "{} {newest}", paint(NOTICE.bold(), label));
    text
}
