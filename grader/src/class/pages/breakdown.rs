//! The steps from the tested score to the final one, in words.

use askama::Template;

use crate::class::names::shown;
use crate::class::policy::Policy;
use crate::class::results::row::StudentResult;
use crate::render::html;

#[derive(Template)]
#[template(path = "class/breakdown.html")]
struct Breakdown {
    /// Each with its points.
    steps: Vec<(String, String)>,
    comment: Vec<String>,
}

/// The student sees this too, so it never has the private reason for an override. It is empty if
/// the tests alone gave the score, and there is no comment.
pub fn html(row: &StudentResult, policy: &Policy) -> String {
    let comment = row.comment.iter().flat_map(|text| text.lines());
    html::filled(&Breakdown {
        steps: steps(row, policy),
        comment: comment.map(shown).collect(),
    })
}

fn steps(row: &StudentResult, policy: &Policy) -> Vec<(String, String)> {
    let Some(score) = row.score() else {
        return Vec::new();
    };
    let tested = row.tested.filter(|_| row.attempt.is_some());
    let mut steps = Vec::from_iter(tested.map(|n| ("From the tests".to_owned(), n.to_string())));
    if let Some(set) = &row.by_hand {
        let change = i64::from(set.score) - i64::from(tested.unwrap_or(0));
        steps.push((format!("Set by hand to {score}"), signed(change)));
        return steps;
    }
    let refused = policy.explain_refused(&row.attempts);
    let refused = refused.map(|words| (words, String::new()));
    let changes = [refused, penalty(row, policy), adjustment(row, score)];
    if changes.iter().all(Option::is_none) {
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
    let change = i64::from(score) + i64::from(row.penalty.unwrap_or(0)) - i64::from(row.tested?);
    let words = if change == asked {
        "Adjusted by hand".to_owned()
    } else {
        format!("Adjusted by hand by {}, as far as {score}", signed(asked))
    };
    Some((words, signed(change)))
}

fn signed(points: i64) -> String {
    match points {
        0 => "0".to_owned(),
        _ => format!("{points:+}").replace('-', "−"),
    }
}
