//! What `grader review` adds to a student's page: the rubric, the fields and the earlier comments.

use std::cmp::Reverse;

use itertools::Itertools;

use super::breakdown::signed;
use crate::class::marks::Marks;
use crate::class::marks::entry::{Entry, GroupMark, Mark, Wording};
use crate::class::marks::rubric::{self, GroupRubric};
use crate::class::names::{in_url, shown};
use crate::class::results::ClassResults;
use crate::class::results::marking::Held;
use crate::class::results::row::StudentResult;
use crate::util::digest::Digest;

/// For the rubric's items, in order. review.js and marking.js use none of them.
const KEYS: &str = "123456789qwerio";
/// So many earlier comments of each kind are offered.
const MAX_OFFERED: usize = 200;

pub struct Editing<'a> {
    pub seen: String,
    /// What counts. It is empty while marks are held.
    pub mark: Mark,
    /// Each version of the marks that are held, in words.
    pub held: Vec<Vec<String>>,
    pub rubrics: Vec<GroupRubric>,
    /// What would be undone.
    pub undo: Option<String>,
    /// The pages of all who are still to be marked, from this one on, with spaces between them.
    pub unmarked: String,
    pub comments: Vec<&'a str>,
    pub line_comments: Vec<&'a str>,
    pub is_coloured: bool,
}

/// A digest of all that a change on the page of `row` rests on.
pub fn seen(row: &StudentResult, marks: &Marks, rubrics: &[GroupRubric]) -> String {
    let items = rubrics.iter().flat_map(|rubric| &rubric.items);
    let items: Vec<_> = items.map(|item| (&item.name, &item.wordings)).collect();
    let all = (row.work(), marks.of_student(&row.id), items);
    Digest::of(serde_json::to_vec(&all).expect("it is plain data"))
}

impl<'a> Editing<'a> {
    pub fn new(
        results: &ClassResults,
        row: &StudentResult,
        marks: &'a Marks,
        undo: Option<String>,
        is_coloured: bool,
    ) -> Self {
        let (rubrics, own) = (
            rubric::in_force(&results.groups, marks),
            marks.of_student(&row.id),
        );
        let (mark, held) = match row.held() {
            None | Some(Held::TwoWordings) => (own.first().copied().cloned(), Vec::new()),
            Some(_) => (
                None,
                own.iter().map(|mark| in_words(mark, &rubrics)).collect(),
            ),
        };
        let all: Vec<&Mark> = marks.entries().filter_map(Entry::as_mark).collect();
        let lines = all.iter().flat_map(|mark| &mark.lines);
        let (before, rest) = results
            .rows
            .split_at(results.rows.partition_point(|own| own.id < row.id));
        let unmarked = rest.iter().chain(before).filter(|row| row.is_to_mark());
        Self {
            seen: seen(row, marks, &rubrics),
            mark: mark.unwrap_or_default(),
            held,
            rubrics,
            undo,
            unmarked: unmarked.map(|row| in_url(&row.file) + ".html").join(" "),
            comments: commonest(all.iter().flat_map(|mark| mark.comment.lines())),
            line_comments: commonest(lines.map(|comment| &*comment.says)),
            is_coloured,
        }
    }

    /// The key of the item at `index` in `group`, if there are enough.
    pub fn key(&self, group: &GroupRubric, index: usize) -> Option<char> {
        let earlier = self.rubrics.iter().take_while(|own| own.name != group.name);
        let before: usize = earlier.map(|own| own.items.len()).sum();
        KEYS.chars().nth(before + index)
    }

    pub fn of(&self, group: &GroupRubric) -> Option<&GroupMark> {
        self.mark.groups.get(&group.name)
    }

    pub fn has(&self, group: &GroupRubric, item: &str) -> bool {
        self.of(group).is_some_and(|own| own.items.contains(item))
    }

    /// Whether the marker has said that no item of `group` applies.
    pub fn has_none(&self, group: &GroupRubric) -> bool {
        self.of(group) == Some(&GroupMark::default())
    }

    pub fn typed(&self, group: &GroupRubric) -> Option<u32> {
        self.of(group)?.points
    }
}

impl Wording {
    pub fn signed(&self) -> String {
        signed(self.points.into())
    }
}

fn commonest<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let counts = texts.filter(|text| !text.trim().is_empty()).counts();
    let sorted = counts
        .into_iter()
        .sorted_by_key(|&(text, uses)| (Reverse(uses), text));
    sorted.map(|(text, _)| text).take(MAX_OFFERED).collect()
}

fn in_words(mark: &Mark, rubrics: &[GroupRubric]) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, own) in &mark.groups {
        let rubric = rubrics.iter().find(|rubric| rubric.name == *name);
        let item = |item: &String| match rubric.and_then(|rubric| rubric.item(item)) {
            Some(own) => format!("{} {}", own.wordings[0].signed(), own.wordings[0].says),
            None => format!("`{item}`, which the rubric no longer has"),
        };
        let typed = own.points.map(|points| format!("{points} points"));
        let said = typed.into_iter().chain(own.items.iter().map(item));
        lines.extend(
            said.pad_using(1, |_| "no item applies".to_owned())
                .map(|own| format!("{name}: {own}")),
        );
    }
    lines.extend(mark.score.map(|score| format!("Final score: {score}")));
    lines.extend(
        mark.adjust
            .map(|points| format!("Adjustment: {}", signed(points.into()))),
    );
    for (what, text) in [("Comment", &mark.comment), ("Note", &mark.note)] {
        lines.extend(text.lines().map(|line| format!("{what}: {line}")));
    }
    let on_lines = mark.lines.iter();
    lines.extend(
        on_lines.map(|own| format!("On `{}`: {}", own.code.trim(), own.says.replace('\n', " "))),
    );
    lines.iter().map(|line| shown(line)).collect()
}
