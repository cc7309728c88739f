//! The web pages: the instructor's view of the class, and the frame of a student's feedback.

use std::collections::HashMap;

use askama::Template;

use super::layout::Stray;
use super::names::{in_url, shown};
use super::results::{ClassResults, StudentResult};
use super::shard::Shard;
use crate::model::{Verdict, Visible};
use crate::render::html::{self, STYLESHEET, prose};
use crate::util::text::count;

/// The histogram has this many bars below that of full marks.
const BARS: u32 = 10;

#[derive(Template)]
#[template(path = "class/index.html")]
struct Index<'a> {
    results: &'a ClassResults,
    /// Each with its value.
    facts: Vec<(&'static str, String)>,
    histogram: Vec<Bar>,
    rates: Vec<Bar>,
    causes: Vec<Cause<'a>>,
    identical: Vec<Vec<&'a StudentResult>>,
    /// The number of each student's set among `identical`, from 1.
    sets: HashMap<&'a str, usize>,
    doubtful: Vec<&'a StudentResult>,
    strays: &'a [Stray],
    has_race: bool,
    has_names: bool,
}

struct Bar {
    label: String,
    count: usize,
    percent: usize,
}

/// Something that cost points, with those whom it did.
struct Cause<'a> {
    name: &'a str,
    says: &'a str,
    rows: Vec<&'a StudentResult>,
}

#[derive(Template)]
#[template(path = "class/feedback.html")]
struct Feedback<'a> {
    row: &'a StudentResult,
    title: &'a str,
    report: String,
}

#[derive(Template)]
#[template(path = "class/short-feedback.html")]
struct ShortFeedback<'a> {
    results: &'a ClassResults,
    row: &'a StudentResult,
}

pub fn index(results: &ClassResults) -> String {
    let identical = results.identical();
    let sets = identical.iter().zip(1..);
    let sets = sets.flat_map(|(rows, number)| rows.iter().map(move |row| (&*row.id, number)));
    html::filled(&Index {
        results,
        facts: facts(results),
        histogram: histogram(results),
        rates: rates(results),
        causes: causes(results),
        sets: sets.collect(),
        identical,
        doubtful: results.rows.iter().filter(|r| r.needs_a_look()).collect(),
        strays: &results.strays,
        has_race: results.rows.iter().any(|row| row.race.is_some()),
        has_names: results.rows.iter().any(|row| !row.name.is_empty()),
    })
}

/// It tells neither who else is in the group, nor why a score was set by hand: that may name others.
pub fn feedback(row: &StudentResult, report: &Visible) -> String {
    html::filled(&Feedback {
        row,
        title: &report.exercises[0].title,
        report: html::fragment(report),
    })
}

/// A few lines of feedback, for a system that takes a whole class's in one request.
pub fn short_feedback(results: &ClassResults, row: &StudentResult) -> String {
    html::filled(&ShortFeedback { results, row })
}

fn facts(results: &ClassResults) -> Vec<(&'static str, String)> {
    let (scores, most) = (results.scores(), results.max_score());
    let full = scores.iter().filter(|&&score| score == most).count();
    let late = results.rows.iter().filter(|row| row.late).count();
    let present = results.present().count();
    let median = results.median();
    vec![
        ("Handed in", format!("{present} of {}", results.rows.len())),
        (
            "Median",
            median.map_or("–".into(), |m| format!("{m} of {most}")),
        ),
        ("Full marks", full.to_string()),
        ("Late", late.to_string()),
    ]
}

fn histogram(results: &ClassResults) -> Vec<Bar> {
    let (scores, most) = (results.scores(), results.max_score());
    let start = |bar: u32| (bar * most).div_ceil(BARS);
    let ranges = (0..BARS).map(|bar| start(bar)..start(bar + 1));
    let ranges = ranges.chain(std::iter::once(most..most + 1));
    let counted = ranges.filter(|range| !range.is_empty()).map(|range| {
        let label = match range.end - 1 {
            last if last == range.start => last.to_string(),
            last => format!("{}–{last}", range.start),
        };
        (label, scores.iter().filter(|s| range.contains(s)).count())
    });
    let counted: Vec<_> = counted.collect();
    let tallest = counted.iter().map(|(_, count)| *count).max().unwrap_or(0);
    let bar = |(label, count)| Bar::new(label, count, tallest);
    counted.into_iter().map(bar).collect()
}

/// For each group, how many of those who were graded earned all its points.
fn rates(results: &ClassResults) -> Vec<Bar> {
    let graded = results.present().filter(|row| row.tested.is_some());
    let bars = results.groups.iter().map(|group| {
        let passed = |row: &&StudentResult| row.groups.get(&group.name) == Some(&group.points);
        let passed = graded.clone().filter(passed).count();
        Bar::new(group.name.clone(), passed, graded.clone().count())
    });
    bars.collect()
}

/// The named mistakes, and then by their verdicts all the others who lost points.
fn causes(results: &ClassResults) -> Vec<Cause<'_>> {
    let named = results.by_mistake().into_iter().map(|(name, rows)| Cause {
        name,
        says: results.mistakes.get(name).map_or("", String::as_str),
        rows,
    });
    let mut others: Vec<Cause> = Vec::new();
    let failed = results.present().filter(|row| row.verdict.is_failure());
    for row in failed.filter(|row| row.mistakes.is_empty()) {
        let name = row.verdict.in_words();
        match others.iter_mut().find(|cause| cause.name == name) {
            Some(cause) => cause.rows.push(row),
            None => others.push(Cause {
                name,
                says: "",
                rows: vec![row],
            }),
        }
    }
    others.sort_by_key(|cause| usize::MAX - cause.rows.len());
    named.chain(others).collect()
}

impl Bar {
    fn new(label: String, count: usize, of: usize) -> Self {
        let percent = (100 * count + of / 2).checked_div(of).unwrap_or(0);
        Self {
            label,
            count,
            percent,
        }
    }
}

impl StudentResult {
    fn result(&self) -> &'static str {
        match self.attempt {
            Some(_) => self.verdict.in_words(),
            None => "handed in nothing",
        }
    }

    fn tone(&self) -> &'static str {
        html::tone(
            self.attempt
                .as_ref()
                .map_or(Verdict::NotRun, |_| self.verdict),
        )
    }

    fn called(&self) -> String {
        shown(if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        })
    }
}
