//! The page that shows how the work did. What matters most comes first, and is made to fit.

use crate::model::{CaseReport, ExerciseReport, Verdict};
use crate::render::card::card;
use crate::render::failure::Drawing;
use crate::render::layout::{Layout, paragraphs};
use crate::render::style::{BAD, PLAIN, paint};
use crate::render::text;

pub enum Outcome {
    Nothing,
    /// Of a run that is still going on.
    FirstFailure(Box<CaseReport>),
    Report(Box<ExerciseReport>),
    Error(String),
}

impl Outcome {
    pub fn report(&self) -> Option<&ExerciseReport> {
        match self {
            Self::Report(report) => Some(report),
            _ => None,
        }
    }

    pub fn has_passed(&self) -> bool {
        self.report()
            .is_some_and(|report| report.verdict == Verdict::Passed)
    }

    /// The first `height` lines are seen without scrolling. `next` is what to do after a pass.
    pub fn draw(&self, heading: &str, next: Vec<String>, layout: Layout, height: usize) -> String {
        let fits = |text: &str| text.trim_end().lines().count() <= height;
        let (top, below) = match self {
            Self::Nothing => Default::default(),
            Self::Error(error) => {
                let label = paint(BAD.bold(), "error:") + " ";
                let leads = [&*label].into_iter().chain(std::iter::repeat(""));
                let lines = leads.zip(error.lines());
                let lines = lines.flat_map(|(lead, line)| layout.prose(lead, PLAIN, line));
                (paragraphs([lines.collect()]), String::new())
            }
            Self::FirstFailure(case) => failed(case, None, layout, height),
            Self::Report(report) if self.has_passed() => (
                paragraphs([
                    [text::score(report, layout), next].concat(),
                    text::warnings(report, layout),
                ]),
                text::overview(report, usize::MAX, layout),
            ),
            Self::Report(report) => match report.featured().filter(|one| one.verdict.is_defect()) {
                Some(case) => {
                    let lead = paragraphs([unwritten_before(report, layout)]);
                    let height = height.saturating_sub(lead.lines().count());
                    let (top, below) = failed(case, Some(report), layout, height);
                    (lead + &top, below)
                }
                None => (text::rest(report, usize::MAX, layout), String::new()),
            },
        };
        let titled = format!("{heading}{top}");
        (if fits(&titled) { titled } else { top }) + &below
    }
}

/// Unwritten code that the assignment puts before the failure, and which so comes first here.
fn unwritten_before(report: &ExerciseReport, layout: Layout) -> Vec<String> {
    match report.next_step() {
        Some(case) if !case.verdict.is_defect() => text::unwritten(report, layout),
        _ => Vec::new(),
    }
}

/// What must be on the first screen, and what may be below it.
fn failed(
    case: &CaseReport,
    report: Option<&ExerciseReport>,
    layout: Layout,
    height: usize,
) -> (String, String) {
    let Some(drawing) = Drawing::of_case(case, layout) else {
        return Default::default();
    };
    let diagnosis = |layout| {
        let lines = |report| {
            [
                text::cosmetic(report, layout),
                text::diagnosis(report, layout),
            ]
        };
        report.map(lines).unwrap_or_default().concat()
    };
    let rest = report.map(|report| {
        text::overview(report, usize::MAX, layout) + &paragraphs([text::score(report, layout)])
    });
    let rest = rest.unwrap_or_default();
    let whole = drawing.in_full() + &paragraphs([diagnosis(layout)]);
    if whole.trim_end().lines().count() <= height {
        return (whole, rest);
    }
    let card = paragraphs([card(drawing, diagnosis, height)]);
    let evidence = match drawing.evidence() {
        evidence if evidence.is_empty() => evidence,
        evidence => format!("The first failure again, with more around it:\n\n{evidence}"),
    };
    (card, drawing.details() + &rest + &evidence)
}
