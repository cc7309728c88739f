//! What a marker can ask for on a student's page, and the entries that each request gives.

use std::{iter, mem};

use serde::Deserialize;

use super::history::{Action, History, Step};
use crate::class::marks::Marks;
use crate::class::marks::apply::fitted;
use crate::class::marks::entry::{Entry, GroupMark, ItemEdit, Mark, Wording};
use crate::class::marks::rubric::GroupRubric;
use crate::class::policy::overrides::whole_number;
use crate::class::results::ClassResults;
use crate::class::results::marking::{Held, LineComment};
use crate::class::results::row::StudentResult;
use crate::class::results::sources::Source;
use crate::util::digest::Digest;
use crate::util::text::count;

/// A `value` is as it was typed, and an empty one takes the earlier one away.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Change {
    /// With no `item`, it says that none applies.
    Tick {
        group: String,
        item: Option<String>,
        on: bool,
    },
    Points {
        group: String,
        value: String,
    },
    Score {
        value: String,
    },
    Adjust {
        value: String,
    },
    Comment {
        value: String,
    },
    Note {
        value: String,
    },
    Line {
        file: String,
        line: usize,
        value: String,
    },
    /// Lets one of the marks that are held count for the work as it is now, or with none, drops them.
    Keep {
        version: Option<usize>,
    },
    Cluster {
        name: String,
    },
    /// With no `item`, it adds one.
    Item {
        group: String,
        item: Option<String>,
        points: String,
        says: String,
    },
    Undo,
}

/// Why a change is not made, in words for the marker.
type Refusal = String;

const GONE: &str = "That is no longer there; load the page again.";

/// One student's page, as a change finds it.
pub struct Page<'a> {
    pub results: &'a ClassResults,
    pub row: &'a StudentResult,
    pub sources: &'a [Source],
    pub marks: &'a Marks,
    pub rubrics: &'a [GroupRubric],
    pub history: &'a History,
}

impl Page<'_> {
    /// What `change` would do, and what to tell the marker once it is done.
    pub fn plan(&self, change: &Change) -> Result<(Action, String), Refusal> {
        let (mut said, mut cluster) = ("Saved.".to_owned(), None);
        let entries = match change {
            Change::Item {
                group,
                item,
                points,
                says,
            } => {
                vec![Entry::Rubric(self.item(
                    group,
                    item.as_ref(),
                    points,
                    says,
                )?)]
            }
            Change::Cluster { name } => {
                let marks;
                (marks, said) = self.for_cluster(name)?;
                cluster = Some(name.clone());
                marks.into_iter().map(Entry::Student).collect()
            }
            Change::Keep { version } => self.keep(*version)?,
            _ => {
                let mut entries = vec![Entry::Student(self.changed(self.row, change)?)];
                if !matches!(
                    change,
                    Change::Score { .. } | Change::Adjust { .. } | Change::Note { .. }
                ) {
                    // One whose marks are held is settled on their own page.
                    let team = self.results.teammates(self.row);
                    let team = team.filter_map(|row| self.changed(row, change).ok());
                    entries.extend(team.map(Entry::Student));
                }
                entries
            }
        };
        let steps = entries
            .into_iter()
            .filter_map(|own| Step::to(own, self.marks));
        let action = Action {
            what: change.what().to_owned(),
            cluster,
            steps: steps.collect(),
        };
        Ok((action, said))
    }

    fn mark_of(&self, row: &StudentResult) -> Result<Mark, Refusal> {
        if row.held().is_some() {
            return Err("First settle the marks that are held.".to_owned());
        }
        let own = self.marks.of_student(&row.id).first().copied().cloned();
        Ok(own.unwrap_or_else(|| Mark::new(&row.id, row.work())))
    }

    fn rubric(&self, group: &str) -> Result<&GroupRubric, Refusal> {
        let found = self.rubrics.iter().find(|rubric| rubric.name == group);
        Ok(found.filter(|_| self.row.attempt.is_some()).ok_or(GONE)?)
    }

    fn changed(&self, row: &StudentResult, change: &Change) -> Result<Mark, Refusal> {
        let (mut mark, most) = (self.mark_of(row)?, row.max_score.cast_signed());
        match change {
            Change::Tick { group, item, on } => {
                let rubric = self.rubric(group)?;
                let mut items = mark.groups.remove(group).unwrap_or_default().items;
                items.retain(|own| item.as_ref().is_some_and(|item| own != item));
                if let Some(item) = item.as_ref().filter(|_| *on) {
                    items.insert(rubric.item(item).ok_or(GONE)?.name.clone());
                }
                // A slip that is taken back must not leave the group marked, with full points.
                if *on || !items.is_empty() {
                    mark.groups.insert(
                        group.clone(),
                        GroupMark {
                            items,
                            points: None,
                        },
                    );
                }
            }
            Change::Points { group, value } => {
                let most = self.rubric(group)?.points.cast_signed();
                let points = number(value, "score", 0, most)?.map(i32::cast_unsigned);
                let items = mark.groups.remove(group).unwrap_or_default().items;
                if points.is_some() || !items.is_empty() {
                    mark.groups
                        .insert(group.clone(), GroupMark { items, points });
                }
            }
            Change::Score { .. } | Change::Adjust { .. } if row.overrides().has_points() => {
                return Err(
                    "The file for --overrides decides this score; change it there.".to_owned(),
                );
            }
            Change::Score { value } => {
                mark.score = number(value, "score", 0, most)?.map(i32::cast_unsigned);
                mark.adjust = mark.adjust.filter(|_| mark.score.is_none());
            }
            Change::Adjust { value } => {
                mark.adjust = number(value, "adjustment", -most, most)?;
                mark.score = mark.score.filter(|_| mark.adjust.is_none());
            }
            Change::Comment { value } => value.trim().clone_into(&mut mark.comment),
            Change::Note { value } => value.trim().clone_into(&mut mark.note),
            Change::Line { file, line, value } => {
                let source = self.sources.iter().find(|own| own.name == *file);
                let code = source.and_then(|own| own.line(*line)).ok_or(GONE)?.clone();
                let (file, line, says) = (file.clone(), *line, value.trim().to_owned());
                mark.lines
                    .retain(|own| own.file != file || own.line != line);
                if !says.is_empty() {
                    mark.lines.push(LineComment {
                        file,
                        line,
                        code,
                        says,
                    });
                }
                mark.lines
                    .sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
            }
            Change::Keep { .. } | Change::Cluster { .. } | Change::Item { .. } | Change::Undo => {}
        }
        Ok(mark)
    }

    fn keep(&self, version: Option<usize>) -> Result<Vec<Entry>, Refusal> {
        let of_row = |row: &StudentResult| {
            let Some(version) = version else {
                return Some(Mark::new(&row.id, row.work()));
            };
            let mut mark = fitted(
                self.marks.of_student(&row.id).get(version)?,
                row,
                self.rubrics,
            );
            mark.work = row.work();
            for comment in mem::take(&mut mark.lines) {
                self.place(comment, &mut mark);
            }
            Some(mark)
        };
        let why = self.row.held().ok_or(GONE)?;
        // Two markers' versions are in another order for each member of a team.
        let team = self.results.teammates(self.row);
        let team = team.filter(|row| row.held() == Some(why) && why != Held::TwoMarkers);
        let marks = iter::once(of_row(self.row).ok_or(GONE)?).chain(team.filter_map(of_row));
        Ok(marks.map(Entry::Student).collect())
    }

    /// Moves `comment` to where its line is now. If that is gone, it joins the general comment.
    fn place(&self, mut comment: LineComment, mark: &mut Mark) {
        let source = self.sources.iter().find(|own| own.name == comment.file);
        let is_free = |line: &usize| {
            let mut placed = mark.lines.iter();
            !placed.any(|own| own.file == comment.file && own.line == *line)
        };
        if let Some(line) = source.and_then(|own| own.find(&comment)).filter(is_free) {
            comment.line = line;
            mark.lines.push(comment);
        } else {
            let (code, says) = (comment.code.trim(), comment.says);
            add_line(
                &mut mark.comment,
                &format!("On the earlier line `{code}`: {says}"),
            );
        }
    }

    /// Gives the others this student's rubric marks, adjustment and comment. Marks that a member
    /// has of their own stay, but what an earlier such action gave is replaced.
    fn for_cluster(&self, name: &str) -> Result<(Vec<Mark>, String), Refusal> {
        let mut clusters = self.results.clusters_of(&self.row.id).into_iter();
        let (_, cluster) = clusters.find(|(_, own)| own.name == name).ok_or(GONE)?;
        let given = self.mark_of(self.row)?;
        if given.groups.is_empty() && given.adjust.is_none() && given.comment.is_empty() {
            return Err("First mark this student, or write the comment.".to_owned());
        }
        let others = cluster.students.iter().filter(|id| **id != self.row.id);
        let (mut marks, mut kept) = (Vec::new(), Vec::new());
        for row in others.filter_map(|id| self.results.row(id)) {
            let Ok(mark) = self.mark_of(row) else {
                kept.push(row.called());
                continue;
            };
            let mut mark = self.before_cluster(name, mark);
            let mut differs = false;
            for (group, own) in &given.groups {
                differs |= mark
                    .groups
                    .entry(group.clone())
                    .or_insert_with(|| own.clone())
                    != own;
            }
            if given.adjust.is_some() {
                let has_score = mark.score.is_some() || row.overrides().has_points();
                mark.adjust = mark.adjust.or(given.adjust.filter(|_| !has_score));
                differs |= mark.adjust != given.adjust;
            }
            add_line(&mut mark.comment, &given.comment);
            kept.extend(differs.then(|| row.called()));
            marks.push(mark);
        }
        let given = format!("Saved for {}.", count(marks.len(), "other student"));
        let said = match &*kept.join(", ") {
            "" => given,
            names => format!("{given} These keep marks of their own: {names}."),
        };
        Ok((marks, said))
    }

    /// `mark` as it was before this page marked the cluster, unless it has been changed since.
    fn before_cluster(&self, name: &str, mut mark: Mark) -> Mark {
        let actions = self.history.actions.iter().rev();
        let actions = actions.filter(|action| action.cluster.as_deref() == Some(name));
        for step in actions.flat_map(|action| &action.steps) {
            if step.after.as_mark() == Some(&mark) {
                let before = step.before.first().and_then(Entry::as_mark).cloned();
                mark = before.unwrap_or_else(|| Mark::new(&mark.id, mark.work.clone()));
            }
        }
        mark
    }

    fn item(
        &self,
        group: &str,
        name: Option<&String>,
        points: &str,
        says: &str,
    ) -> Result<ItemEdit, Refusal> {
        let (rubric, says) = (self.rubric(group)?, says.trim().to_owned());
        let most = rubric.points.cast_signed();
        let points = number(points, "value", -most, most)?.filter(|_| !says.is_empty());
        let points = points.ok_or("An item needs both its points and its words.")?;
        let known = name.map(|name| rubric.items.iter().position(|own| own.name == *name));
        let place = known.map_or(Ok(rubric.items.len()), |place| place.ok_or(GONE))?;
        // Two markers who add different items must not give them one name.
        let new_name = || format!("added-{}", &Digest::of(&says)[..8]);
        let name = name.cloned().unwrap_or_else(new_name);
        if known.is_none() && rubric.item(&name).is_some() {
            return Err("The rubric has had this item already; change that one.".to_owned());
        }
        Ok(ItemEdit {
            group: group.to_owned(),
            name,
            place,
            was: rubric
                .items
                .get(place)
                .and_then(|own| own.in_course.clone()),
            now: Some(Wording { points, says }),
        })
    }
}

impl Change {
    fn what(&self) -> &'static str {
        match self {
            Self::Tick { .. } => "the tick",
            Self::Points { .. } => "the points",
            Self::Score { .. } => "the score",
            Self::Adjust { .. } => "the adjustment",
            Self::Comment { .. } => "the comment",
            Self::Note { .. } => "the note",
            Self::Line { .. } => "the line comment",
            Self::Keep { version: Some(_) } => "keeping the marks",
            Self::Keep { version: None } => "dropping the marks",
            Self::Cluster { .. } => "marking the cluster",
            Self::Item { .. } => "the change to the rubric",
            Self::Undo => "",
        }
    }
}

fn number(typed: &str, what: &str, least: i32, most: i32) -> Result<Option<i32>, Refusal> {
    let typed = Some(typed.trim()).filter(|own| !own.is_empty());
    let number = typed.map(|own| whole_number(own, what, least..=most));
    number
        .transpose()
        .map_err(|cause| format!("Not saved: {cause}."))
}

fn add_line(text: &mut String, more: &str) {
    if !text.contains(more) {
        format!("{text}\n{more}").trim().clone_into(text);
    }
}
