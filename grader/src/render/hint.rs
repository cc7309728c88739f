//! Hints, for `grader hint` and the watch screen.

use super::layout::Layout;
use super::style::{FAINT, NOTICE, PLAIN, paint};
use crate::model::{ExerciseReport, Hints};

/// `hints` are those of the group that fails in `report`, if one does. The newest comes last.
pub fn hint(report: &ExerciseReport, hints: Option<&Hints>, layout: Layout) -> Vec<Vec<String>> {
    let name = &report.name;
    let say = |sentence: String| vec![layout.prose("", PLAIN, &sentence)];
    let Some(Hints {
        group,
        given,
        total,
    }) = hints
    else {
        return say(match &report.build {
            Some(build) if build.hint.is_some() => {
                format!("{name} does not build. The hint for that stands with the error.")
            }
            Some(_) => {
                format!("Hints are for failing cases, and {name} must build before any can run.")
            }
            None => format!("{name} passes, so you need no hint."),
        });
    };
    let Some((newest, earlier)) = given.split_last() else {
        return say(format!(
            "Group `{group}` of {name} fails, and it has no hints."
        ));
    };
    let old = |(number, hint): (usize, &String)| {
        layout.prose(&paint(FAINT, format!("Hint {number}: ")), FAINT, hint)
    };
    let label = format!("Hint {} of {total} for `{group}` in {name}: ", given.len());
    let newest = layout.prose(&paint(NOTICE.bold(), label), PLAIN, newest);
    (1..).zip(earlier).map(old).chain([newest]).collect()
}
