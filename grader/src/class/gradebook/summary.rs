//! What is printed once the gradebook is written.

use std::path::Path;

use itertools::Itertools;

use super::book::{Entry, Exercise, Gradebook};
use super::page::CSV;
use crate::class::pages::summary::Lists;
use crate::class::results::folder::INDEX;
use crate::render::style::{BAD, NOTICE, STRONG};
use crate::util::text::count;

pub fn summary(book: &Gradebook, out: &Path) -> String {
    let (students, exercises) = (book.people.len(), book.exercises.len());
    let heading = format!(
        "{} in {}, for a total of {}",
        count(students, "student"),
        count(exercises, "exercise"),
        book.max_total()
    );
    let width = book.exercises.iter().map(|own| own.name().len()).max();
    let (width, hardest) = (width.unwrap_or(0), book.hardest());
    let line = |exercise: &Exercise| {
        let (name, present) = (exercise.name(), exercise.results.present().count());
        let mean = exercise.mean().map(|mean| format!(", mean {mean:.0}%"));
        let remark = (hardest == Some(name)).then_some(", the hardest");
        let (mean, remark) = (mean.unwrap_or_default(), remark.unwrap_or_default());
        format!("{name:width$}  {present} handed in{mean}{remark}")
    };
    let heading = match book.drop_lowest {
        0 => heading,
        dropped => format!("{heading}, without each student's lowest {dropped}"),
    };
    let mut lists = Lists::default();
    lists.all(STRONG, &heading, book.exercises.iter().map(line));
    let behind = book.behind().into_iter();
    let told = |low: &Entry| {
        format!(
            "\n    {} {:#}: {}",
            low.exercise.name(),
            low.grade,
            low.why()
        )
    };
    let behind = behind.map(|(person, low)| person.who() + &low.iter().map(told).join(""));
    lists.first(STRONG, "Falling behind", behind);
    let unknown = book.without_total().into_iter();
    let unknown = unknown.map(|(person, why)| format!("{} in {why}", person.who()));
    lists.first(BAD, "No total", unknown);
    let unmatched = book.unmatched().into_iter();
    let unmatched = unmatched.map(|(person, why)| format!("{} {why}", person.who()));
    lists.first(NOTICE, "Not matched for certain", unmatched);
    lists.written(out, [(INDEX, "the term at a glance"), (CSV, "every score")]);
    lists.text
}
