//! What is known of the work as a whole: its named mistakes, the conditions under which it fails,
//! and whether its output can be trusted. Each stands by the failure that it explains.

use super::failure::{self, Drawing};
use super::layout::{Layout, paragraphs};
use super::style::{self, NOTICE, PLAIN, STRONG, paint};
use super::words;
use crate::model::{CaseReport, Condition, ExerciseReport, Failure, Mistake, Verdict};

pub const MISTAKE: &str = "Likely mistake:";

const VARIES: &str = "Your output varies: the same input gave two different outputs, so your score \
    can vary too. The usual causes are random numbers without the seed that the assignment gives, \
    the clock, and threads that race.";
const ANSWER_TABLE: &str = "The expected outputs of most visible cases stand in the source. That \
    has changed no score.";

pub fn notices(exercise: &ExerciseReport) -> Vec<&'static str> {
    let all = [
        (exercise.answer_table, ANSWER_TABLE),
        (exercise.varies, VARIES),
    ];
    let holding = all.into_iter().filter(|(holds, _)| *holds);
    holding.map(|(_, words)| words).collect()
}

/// The mistakes of which `case` is the first failure.
pub fn mistakes_at<'a>(exercise: &'a ExerciseReport, case: &CaseReport) -> Vec<&'a Mistake> {
    let is_here = |mistake: &&Mistake| {
        let mut cases = exercise.cases.iter();
        let first =
            cases.find(|one| one.failure.is_some() && mistake.witnesses.contains(&one.name));
        // Under `--case`, none of its failures need be in the report.
        first
            .or(exercise.featured())
            .is_some_and(|first| first.name == case.name)
    };
    exercise.mistakes.iter().filter(is_here).collect()
}

pub fn featured_mistakes(exercise: &ExerciseReport) -> Vec<&Mistake> {
    let featured = exercise.featured();
    featured.map_or_else(Vec::new, |case| mistakes_at(exercise, case))
}

/// The mistakes that the featured failure does not show, each with a line about one that does.
pub fn other_mistakes(exercise: &ExerciseReport) -> Vec<(String, &Mistake)> {
    let mut all = Vec::new();
    for case in failure::worth_showing(&exercise.cases).skip(1) {
        let line = format!("✗ {}: {}", case.name, words::case(case));
        let own = mistakes_at(exercise, case).into_iter();
        all.extend(own.map(|mistake| (line.clone(), mistake)));
    }
    all
}

/// Whether the failure that is shown in full is the condition's example.
pub fn is_featured(exercise: &ExerciseReport, condition: &Condition) -> bool {
    let featured = exercise.featured().and_then(|case| case.failure.as_ref());
    featured.is_some_and(|failure| is_example(failure, condition))
}

fn is_example(failure: &Failure, condition: &Condition) -> bool {
    let example = &condition.failure;
    failure.input == example.input && failure.generated == example.generated
}

/// The condition's sentence, and its example if that fits in it.
pub fn with_example(condition: &Condition) -> Option<String> {
    let example = condition.failure.generated.as_ref()?.in_a_line()?;
    Some(format!("{} For example: {example}", condition.says))
}

/// What goes right below the featured failure.
pub fn of_featured(exercise: &ExerciseReport, layout: Layout) -> Vec<String> {
    let mut lines = Vec::new();
    for notice in notices(exercise) {
        lines.extend(layout.prose("", NOTICE.bold(), notice));
    }
    for own in featured_mistakes(exercise) {
        lines.extend(mistake(own, "", layout));
    }
    let conditions = exercise.conditions.iter();
    for own in conditions.filter(|own| is_featured(exercise, own)) {
        let says = with_example(own).unwrap_or_else(|| own.says.clone());
        lines.extend(layout.prose("", NOTICE.bold(), &says));
    }
    lines
}

pub fn mistake(mistake: &Mistake, indent: &str, layout: Layout) -> Vec<String> {
    let label = format!("{indent}{} ", paint(NOTICE.bold(), MISTAKE));
    layout.prose(&label, PLAIN, &mistake.says)
}

/// The conditions that [`of_featured`] leaves, each with its example.
pub fn other_conditions(exercise: &ExerciseReport, layout: Layout) -> String {
    let conditions = exercise.conditions.iter();
    let others = conditions.filter(|own| !is_featured(exercise, own));
    others.map(|own| condition(own, layout)).collect()
}

pub fn condition(condition: &Condition, layout: Layout) -> String {
    let says =
        with_example(condition).unwrap_or_else(|| format!("{} For example:", condition.says));
    let failure = &condition.failure;
    let mut head = layout.prose("", NOTICE.bold(), &says);
    head.extend(layout.prose("  ", STRONG, &failure.summary));
    head.extend(failure.location.iter().flat_map(failure::location));
    paragraphs([head]) + &Drawing::of_build(Verdict::WrongOutput, failure, layout).evidence()
}

/// A failed case and all that is known of it, for formats in which each case stands alone.
pub fn with_case(exercise: &ExerciseReport, case: &CaseReport) -> Option<String> {
    let (mut text, layout) = (failure::of_case(case)?, Layout::UNLIMITED);
    let mut lines: Vec<String> = notices(exercise).into_iter().map(String::from).collect();
    for own in &exercise.mistakes {
        if own.witnesses.contains(&case.name) {
            lines.extend(mistake(own, "", layout));
        }
    }
    text += &paragraphs([lines]);
    for own in exercise
        .conditions
        .iter()
        .filter(|own| own.case == case.name)
    {
        let is_shown = case.failure.as_ref().is_some_and(|it| is_example(it, own));
        text += &if is_shown {
            own.says.clone() + "\n\n"
        } else {
            condition(own, layout)
        };
    }
    Some(style::plain(&text))
}

/// All of it without colour, for a place that shows no failure.
pub fn summary(exercise: &ExerciseReport) -> String {
    let notices = notices(exercise)
        .into_iter()
        .map(|words| format!("{words}\n\n"));
    let mistakes = exercise
        .mistakes
        .iter()
        .map(|own| match own.witnesses.first() {
            Some(case) => format!("{MISTAKE} {} (See {case}.)\n\n", own.says),
            None => format!("{MISTAKE} {}\n\n", own.says),
        });
    let conditions = exercise.conditions.iter();
    let conditions = conditions.map(|own| style::plain(&condition(own, Layout::UNLIMITED)));
    notices.chain(mistakes).chain(conditions).collect()
}
