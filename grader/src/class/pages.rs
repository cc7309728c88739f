//! The web pages: the instructor's view of the class, and the frame of a student's feedback.

use std::collections::HashMap;

use askama::Template;

use super::layout::Stray;
use super::ledger::{Ledger, Row};
use super::names::{in_url, shown};
use super::shard::Shard;
use crate::render::html::{self, STYLESHEET, prose};
use crate::report::{Verdict, Visible};
use crate::text::count;

/// The histogram has this many bars below that of full marks.
const BARS: u32 = 10;

#[derive(Template)]
#[template(path = "class/index.html")]
struct Index<'a> {
    ledger: &'a Ledger,
    /// Each with its value.
    facts: Vec<(&'static str, String)>,
    histogram: Vec<Bar>,
    rates: Vec<Bar>,
    causes: Vec<Cause<'a>>,
    identical: Vec<Vec<&'a Row>>,
    /// The number of each student's set among `identical`, from 1.
    sets: HashMap<&'a str, usize>,
    doubtful: Vec<&'a Row>,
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
    rows: Vec<&'a Row>,
}

#[derive(Template)]
#[template(path = "class/feedback.html")]
struct Feedback<'a> {
    row: &'a Row,
    title: &'a str,
    report: String,
}

#[derive(Template)]
#[template(path = "class/digest.html")]
struct Digest<'a> {
    ledger: &'a Ledger,
    row: &'a Row,
}

pub fn index(ledger: &Ledger) -> String {
    let identical = ledger.identical();
    let sets = identical.iter().zip(1..);
    let sets = sets.flat_map(|(rows, number)| rows.iter().map(move |row| (&*row.id, number)));
    html::filled(&Index {
        ledger,
        facts: facts(ledger),
        histogram: histogram(ledger),
        rates: rates(ledger),
        causes: causes(ledger),
        sets: sets.collect(),
        identical,
        doubtful: ledger.rows.iter().filter(|r| r.needs_a_look()).collect(),
        strays: &ledger.strays,
        has_race: ledger.rows.iter().any(|row| row.race.is_some()),
        has_names: ledger.rows.iter().any(|row| !row.name.is_empty()),
    })
}

/// It tells neither who else is in the group, nor why a score was set by hand: that may name others.
pub fn feedback(row: &Row, report: &Visible) -> String {
    html::filled(&Feedback {
        row,
        title: &report.exercises[0].title,
        report: html::fragment(report),
    })
}

/// A few lines of feedback, for a system that takes a whole class's in one request.
pub fn digest(ledger: &Ledger, row: &Row) -> String {
    html::filled(&Digest { ledger, row })
}

fn facts(ledger: &Ledger) -> Vec<(&'static str, String)> {
    let (scores, most) = (ledger.scores(), ledger.max_score());
    let full = scores.iter().filter(|&&score| score == most).count();
    let late = ledger.rows.iter().filter(|row| row.late).count();
    let present = ledger.present().count();
    let median = ledger.median();
    vec![
        ("Handed in", format!("{present} of {}", ledger.rows.len())),
        (
            "Median",
            median.map_or("–".into(), |m| format!("{m} of {most}")),
        ),
        ("Full marks", full.to_string()),
        ("Late", late.to_string()),
    ]
}

fn histogram(ledger: &Ledger) -> Vec<Bar> {
    let (scores, most) = (ledger.scores(), ledger.max_score());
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
fn rates(ledger: &Ledger) -> Vec<Bar> {
    let graded = ledger.present().filter(|row| row.tested.is_some());
    let bars = ledger.groups.iter().map(|group| {
        let passed = |row: &&Row| row.groups.get(&group.name) == Some(&group.points);
        let passed = graded.clone().filter(passed).count();
        Bar::new(group.name.clone(), passed, graded.clone().count())
    });
    bars.collect()
}

/// The named mistakes, and then by their verdicts all the others who lost points.
fn causes(ledger: &Ledger) -> Vec<Cause<'_>> {
    let named = ledger.by_mistake().into_iter().map(|(name, rows)| Cause {
        name,
        says: ledger.mistakes.get(name).map_or("", String::as_str),
        rows,
    });
    let mut others: Vec<Cause> = Vec::new();
    let failed = ledger.present().filter(|row| row.verdict.is_failure());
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

impl Row {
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
