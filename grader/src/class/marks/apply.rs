//! Puts the marks into the rows, from which every page and table is made.

use itertools::Itertools;

use super::Marks;
use super::entry::{Entry, Mark};
use super::rubric::{self, GroupRubric};
use crate::class::policy::overrides::{Adjustment, Decision, Override};
use crate::class::policy::{AttemptRecord, Policy};
use crate::class::results::ClassResults;
use crate::class::results::marking::{Held, Marking};
use crate::class::results::row::StudentResult;

/// The note, if there is one, stands beside this.
const REASON: &str = "typed in the browser";

/// Returns the indices of the rows that this changed.
pub fn apply(marks: &Marks, results: &mut ClassResults) -> Vec<usize> {
    let rubrics = rubric::in_force(&results.groups, marks);
    let ids = marks
        .entries()
        .filter_map(Entry::as_mark)
        .map(|own| &own.id);
    let departed = ids.dedup().filter(|id| results.row(id).is_none());
    results.marked_but_absent = departed.cloned().collect();

    let (policy, mut changed) = (results.provenance.policy(), Vec::new());
    for (index, row) in results.rows.iter_mut().enumerate() {
        let before = (row.marking.clone(), row.decision());
        to_row(row, &marks.of_student(&row.id), &rubrics, policy);
        if before != (row.marking.clone(), row.decision()) {
            changed.push(index);
        }
    }
    changed
}

fn to_row(row: &mut StudentResult, marks: &[&Mark], rubrics: &[GroupRubric], policy: &Policy) {
    let (overrides, held) = (row.overrides(), held(row, marks, rubrics));
    let counted = marks.first().filter(|_| held.is_none());
    let mark = counted.map(|&own| own.clone()).unwrap_or_default();

    let decision = joined(&overrides, &mark);
    (row.by_hand, row.adjustment) = (decision.score, decision.adjustment);
    row.comment = decision.comment;

    let to_mark = rubrics.iter().filter(|_| row.attempt.is_some());
    let groups = to_mark.map(|rubric| rubric.marked(mark.groups.get(&rubric.name)));
    let marking = Marking {
        held,
        groups: groups.collect(),
        lines: mark.lines,
        note: mark.note,
        overrides,
    };
    for group in &marking.groups {
        match group.score {
            Some(score) => row.groups.insert(group.name.clone(), score),
            None => row.groups.remove(&group.name),
        };
    }
    let has_groups = !marking.groups.is_empty();
    row.marking = (has_groups || !marks.is_empty()).then_some(marking);
    // Late work loses its share of the points that are given by hand too.
    if let Some(attempt) = row.counted().filter(|_| has_groups) {
        row.penalty = policy.penalty(&AttemptRecord {
            tested: row.earned(),
            ..attempt.clone()
        });
    }
}

/// A score or an adjustment in `--overrides` wins, as the page can then say. Both comments count.
fn joined(overrides: &Decision, mark: &Mark) -> Decision {
    let mut decision = overrides.clone();
    if !overrides.has_points() {
        let reason = REASON.to_owned();
        match (mark.score, mark.adjust) {
            (Some(score), _) => decision.score = Some(Override { score, reason }),
            (None, Some(points)) => decision.adjustment = Some(Adjustment { points, reason }),
            (None, None) => {}
        }
    }
    let own = Some(&mark.comment).filter(|own| !own.is_empty());
    let comment = overrides.comment.iter().chain(own).dedup().join("\n");
    decision.comment = Some(comment).filter(|all| !all.is_empty());
    decision
}

fn held(row: &StudentResult, marks: &[&Mark], rubrics: &[GroupRubric]) -> Option<Held> {
    let mark = match marks {
        [] => return None,
        [only] => *only,
        _ => return Some(Held::TwoMarkers),
    };
    let is_disputed = |rubric: &GroupRubric| {
        let names = mark.groups.get(&rubric.name).into_iter();
        let mut items = (names.flat_map(|own| &own.items)).filter_map(|name| rubric.item(name));
        items.any(|item| item.wordings.len() > 1)
    };
    if mark.work != row.work() {
        Some(Held::WorkChanged)
    } else if fitted(mark, row, rubrics) != *mark {
        Some(Held::RubricChanged)
    } else {
        rubrics.iter().any(is_disputed).then_some(Held::TwoWordings)
    }
}

/// `mark` without what the exercise has no place for any more.
pub fn fitted(mark: &Mark, row: &StudentResult, rubrics: &[GroupRubric]) -> Mark {
    let mut mark = mark.clone();
    mark.score = mark.score.filter(|score| *score <= row.max_score);
    mark.groups.retain(|name, own| {
        let Some(rubric) = rubrics.iter().find(|rubric| rubric.name == *name) else {
            return false;
        };
        own.items.retain(|item| rubric.item(item).is_some());
        own.points <= Some(rubric.points)
    });
    mark
}
