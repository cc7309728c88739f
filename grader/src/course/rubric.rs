//! Checks a group that is marked by hand, and its rubric.

use toml::Spanned;

use super::config::{Group, RubricItem};
use super::toml_file::TomlFile;
use crate::model::{GroupKind, Scoring};
use crate::util::error::Result;

pub fn check(source: &TomlFile, group: &Spanned<Group>, earlier: &[Group]) -> Result<()> {
    let (own, name) = (group.get_ref(), &group.get_ref().name);
    for (index, item) in own.rubric.iter().enumerate() {
        if let Some(cause) = item_error(item.get_ref(), &own.rubric[..index], own.points) {
            let cause = format!("the rubric item `{}` {cause}", item.get_ref().name);
            return Err(source.error(&item.span(), cause));
        }
    }
    match group_error(own, earlier) {
        Some(cause) => Err(source.error(&group.span(), format!("group `{name}` {cause}"))),
        None => Ok(()),
    }
}

fn item_error(item: &RubricItem, earlier: &[Spanned<RubricItem>], most: u16) -> Option<String> {
    if earlier.iter().any(|own| own.get_ref().name == item.name) {
        Some("is declared twice".to_owned())
    } else if item.says.trim().is_empty() {
        Some("says nothing; students are shown its `says`".to_owned())
    } else if item.points.unsigned_abs() > most.into() {
        Some(format!("is worth more than its group's {most} points"))
    } else {
        None
    }
}

fn group_error(group: &Group, earlier: &[Group]) -> Option<String> {
    let mut needs = group.needs.iter().chain(&group.needs_passed);
    if group.kind != GroupKind::Manual {
        let is_manual = |need: &&String| {
            let mut groups = earlier.iter();
            groups.any(|own| own.kind == GroupKind::Manual && *own.name == **need)
        };
        let waits = |need| format!("needs `{need}`, which is marked only after the tests");
        let misplaced = "has a `rubric`, which is for `kind = \"manual\"`";
        let misplaced = (!group.rubric.is_empty()).then(|| misplaced.to_owned());
        return misplaced.or(needs.find(is_manual).map(waits));
    }
    let (added, points) = (group.rubric_adds(), u32::from(group.points));
    let takes = group.rubric.iter().any(|item| item.get_ref().points < 0);
    if points == 0 {
        Some("is marked by hand, so it needs `points`".to_owned())
    } else if needs.next().is_some() || group.scoring != Scoring::Share {
        Some("is marked by hand, so it has no `needs`, `needs_passed` or `scoring`".to_owned())
    } else if !takes && (1..points).contains(&added) {
        Some(format!(
            "has a rubric that adds only {added} of its {points} points; \
            to take points away, write them with a minus"
        ))
    } else {
        None
    }
}
