//! The gradebook's index.html: who is falling behind, and which exercise was hard.

use std::path::Path;

use askama::Template;
use itertools::Itertools;

use super::book::{Entry, Exercise, Gradebook, rounded};
use super::join::Person;
use crate::class::median;
use crate::class::names::{in_url, shown};
use crate::class::results::folder::INDEX;
use crate::class::results::place;
use crate::class::results::row::StudentResult;
use crate::render::html::{self, STYLESHEET};
use crate::util::text::count;

pub const CSV: &str = "gradebook.csv";
/// In the page, so that a later run knows that it may replace it.
pub const SIGNATURE: &str = r#"<meta name="generator" content="grader gradebook">"#;

#[derive(Template)]
#[template(path = "class/gradebook.html")]
struct Page<'a> {
    book: &'a Gradebook,
    title: &'a str,
    columns: Vec<Column<'a>>,
    behind: Vec<(&'a Person, Vec<Entry<'a>>)>,
    unmatched: Vec<(&'a Person, &'a str)>,
    without_total: Vec<(&'a Person, String)>,
    has_names: bool,
}

struct Column<'a> {
    exercise: &'a Exercise,
    /// Of its folder, from the gradebook's.
    url: String,
    /// The folder with a page for each student. The earliest results have no review pages.
    pages: &'static str,
    worth: f64,
    is_hardest: bool,
}

/// `out` is the folder that the page goes into, which must exist.
pub fn page<'a>(book: &'a Gradebook, out: &Path) -> String {
    let hardest = book.hardest();
    let column = |(index, exercise): (usize, &'a Exercise)| {
        let has_reviews = exercise.folder.join("review").is_dir();
        let path = place::relative(out, &exercise.folder).unwrap_or_default();
        let mut parts = path.iter().map(|part| in_url(&part.to_string_lossy()));
        Column {
            exercise,
            url: parts.join("/"),
            pages: if has_reviews { "review" } else { "feedback" },
            worth: rounded(book.worth(index)),
            is_hardest: hardest == Some(exercise.name()),
        }
    };
    html::filled(&Page {
        book,
        title: &book.exercises[0].results.provenance.course.title,
        columns: book.exercises.iter().enumerate().map(column).collect(),
        behind: book.behind(),
        unmatched: book.unmatched(),
        without_total: book.without_total(),
        has_names: book.people.iter().any(|person| !person.name.is_empty()),
    })
}

impl Page<'_> {
    fn median(&self) -> Option<f64> {
        let people = self.book.people.iter();
        median(people.filter_map(|own| self.book.total(own)).collect()).map(rounded)
    }

    /// Of the student's page, if they have a grade.
    fn url(&self, entry: &Entry) -> Option<String> {
        let file = in_url(&entry.row.filter(|row| row.has_grade())?.file);
        let mut columns = self.columns.iter();
        let column = columns.find(|own| own.exercise.name() == entry.exercise.name())?;
        Some(format!("{}/{}/{file}.html", column.url, column.pages))
    }
}

/// With its maximum, if that is not the exercise's.
fn cell(entry: &Entry) -> String {
    let grade = match entry.row {
        Some(row) if row.max_score != entry.exercise.results.max_score() => {
            format!("{:#}", entry.grade)
        }
        _ => entry.grade.to_string(),
    };
    if entry.is_dropped {
        format!("{grade}, dropped")
    } else {
        grade
    }
}

impl Column<'_> {
    /// The group of cases in which the most students lost points, and how many did.
    fn hardest_group(&self) -> Option<(&str, usize)> {
        let results = &self.exercise.results;
        let losers = results.groups.iter().rev().map(|group| {
            let scores = results.present().filter_map(|r| r.groups.get(&group.name));
            (&*group.name, scores.filter(|n| **n < group.points).count())
        });
        losers.filter(|(_, n)| *n > 0).max_by_key(|(_, n)| *n)
    }
}
