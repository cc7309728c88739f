//! The steps from the tested score to the final one, in words.

use askama::Template;

use crate::class::names::shown;
use crate::class::policy::Policy;
use crate::class::results::marking::MarkedGroup;
use crate::class::results::row::StudentResult;
use crate::render::html::{self, prose};

#[derive(Template)]
#[template(path = "class/breakdown.html")]
struct Breakdown<'a> {
    /// Each with its points.
    steps: Vec<(String, String)>,
    /// Each rubric item that applies: its group, its words, and its points unless they were typed over.
    items: Vec<(&'a str, String, String)>,
    is_pending: bool,
    comment: Vec<String>,
}

/// The student sees this too, so it never has the private reason for an override. It is empty if
/// the tests alone gave the score, and there is no comment.
pub fn html(row: &StudentResult, policy: &Policy) -> String {
    let comment = row.comment.iter().flat_map(|text| text.lines());
    html::filled(&Breakdown {
        steps: steps(row, policy),
        items: marked(row).flat_map(items).collect(),
        is_pending: row.awaits_marks(),
        comment: comment.map(shown).collect(),
    })
}

fn marked(row: &StudentResult) -> impl Iterator<Item = &MarkedGroup> {
    let groups = row.marking.iter().flat_map(|own| &own.groups);
    groups.filter(|group| group.score.is_some())
}

fn items(group: &MarkedGroup) -> impl Iterator<Item = (&str, String, String)> {
    group.items.iter().map(|item| {
        let points = (!group.is_typed).then(|| signed(item.points.into()));
        let says = shown(&item.says.replace('\n', " "));
        (&*group.name, says, points.unwrap_or_default())
    })
}

fn steps(row: &StudentResult, policy: &Policy) -> Vec<(String, String)> {
    let Some(score) = row.score() else {
        return Vec::new();
    };
    let tested = row.tested.filter(|_| row.attempt.is_some());
    let mut steps = Vec::from_iter(tested.map(|n| ("From the tests".to_owned(), n.to_string())));
    steps.extend(marked(row).filter_map(|group| {
        let (name, most, score) = (&group.name, group.points, group.score?);
        let words = format!("For {name}, out of {most}");
        Some((words, signed(score.into())))
    }));
    if let Some(set) = &row.by_hand {
        let change = i64::from(set.score) - i64::from(row.earned().unwrap_or(0));
        steps.push((format!("Set by hand to {score}"), signed(change)));
        return steps;
    }
    let refused = policy.explain_refused(&row.attempts);
    let refused = refused.map(|words| (words, String::new()));
    let changes = [refused, penalty(row, policy), adjustment(row, score)];
    if changes.iter().all(Option::is_none) && marked(row).next().is_none() {
        return Vec::new();
    }
    steps.extend(changes.into_iter().flatten());
    steps
}

fn penalty(row: &StudentResult, policy: &Policy) -> Option<(String, String)> {
    let points = row.penalty.map(|points| signed(-i64::from(points)));
    Some((policy.explain(row.counted()?)?, points.unwrap_or_default()))
}

/// It shows the points that took effect, so that the steps add up to the score.
fn adjustment(row: &StudentResult, score: u32) -> Option<(String, String)> {
    let asked = i64::from(row.adjustment.as_ref()?.points);
    let change = i64::from(score) + i64::from(row.penalty.unwrap_or(0)) - i64::from(row.earned()?);
    let words = if change == asked {
        "Adjusted by hand".to_owned()
    } else {
        format!("Adjusted by hand by {}, as far as {score}", signed(asked))
    };
    Some((words, signed(change)))
}

pub fn signed(points: i64) -> String {
    match points {
        0 => "0".to_owned(),
        _ => format!("{points:+}").replace('-', "−"),
    }
}
