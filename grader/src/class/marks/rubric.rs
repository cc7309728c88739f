//! The rubrics in force: those of exercise.toml, with what markers have changed and added.

use itertools::Itertools;

use super::Marks;
use super::entry::{Entry, GroupMark, ItemEdit, Wording};
use crate::class::results::Group;
use crate::class::results::marking::{Item, MarkedGroup};

/// A manual group.
pub struct GroupRubric {
    pub name: String,
    pub points: u32,
    pub start: u32,
    pub items: Vec<ItemInForce>,
}

pub struct ItemInForce {
    pub name: String,
    /// What exercise.toml says, unless a marker added the item.
    pub in_course: Option<Wording>,
    /// Never empty. There are several if markers disagree.
    pub wordings: Vec<Wording>,
}

pub fn in_force(groups: &[Group], marks: &Marks) -> Vec<GroupRubric> {
    let edits = marks.entries().filter_map(Entry::as_edit);
    let edits: Vec<&ItemEdit> = edits.sorted_by_key(|edit| edit.place).collect();
    let of_group = |group: &Group| {
        let rubric = group.rubric.as_ref()?;
        let edits = edits.iter().filter(|edit| edit.group == group.name);
        let added = edits.clone().map(|edit| &edit.name);
        let names = rubric.items.iter().map(|item| &item.name).chain(added);
        let item = |name: &String| {
            let in_course = rubric.items.iter().find(|item| item.name == *name);
            let in_course = in_course.map(|item| Wording {
                points: item.points,
                says: item.says.clone(),
            });
            let own = edits.clone().filter(|edit| edit.name == *name);
            let own = own.filter(|edit| edit.was == in_course);
            let mut wordings: Vec<_> = own.filter_map(|edit| edit.now.clone()).dedup().collect();
            if wordings.is_empty() {
                wordings.push(in_course.clone()?);
            }
            Some(ItemInForce {
                name: name.clone(),
                in_course,
                wordings,
            })
        };
        Some(GroupRubric {
            name: group.name.clone(),
            points: group.points,
            start: rubric.start,
            items: names.unique().filter_map(item).collect(),
        })
    };
    groups.iter().filter_map(of_group).collect()
}

impl GroupRubric {
    pub fn item(&self, name: &str) -> Option<&ItemInForce> {
        self.items.iter().find(|item| item.name == name)
    }

    /// What `mark` earns, which stays between nothing and the group's points.
    pub fn marked(&self, mark: Option<&GroupMark>) -> MarkedGroup {
        let applies = |item: &&ItemInForce| mark.is_some_and(|own| own.items.contains(&item.name));
        let item = |item: &ItemInForce| Item {
            name: item.name.clone(),
            points: item.wordings[0].points,
            says: item.wordings[0].says.clone(),
        };
        let items: Vec<Item> = self.items.iter().filter(applies).map(item).collect();
        let change = items.iter().map(|item| item.points);
        let sum = (self.start).saturating_add_signed(change.fold(0, i32::saturating_add));
        MarkedGroup {
            name: self.name.clone(),
            points: self.points,
            score: mark.map(|own| own.points.unwrap_or(sum).min(self.points)),
            items,
            is_typed: mark.is_some_and(|own| own.points.is_some()),
        }
    }
}
