//! Facts about the items of a list.

use itertools::Itertools;

use super::fact::{Fact, Facts};
use super::single::of_value;
use crate::course::template::kind::{Field, Kind, List};
use crate::model::Value;

/// What holds of some, of all, of the first or of the last of a list's items, or of their fields.
pub fn of_items(name: &str, list: &List, column: &[&Value]) -> Vec<Fact> {
    let items = column.iter().flat_map(|value| value.items());
    let parts = match &list.item {
        Kind::Record(_, fields) => {
            let part = |(place, field): (usize, &Field)| {
                let own = items.clone().map(|item| &item.items()[place]).collect_vec();
                (field.name.clone(), of_value(&field.kind, &own, None))
            };
            fields.iter().enumerate().map(part).collect()
        }
        kind => vec![(
            format!("item of {name}"),
            of_value(kind, &items.collect_vec(), None),
        )],
    };
    let mut found = Vec::new();
    for (item, Fact { words, holds }) in parts
        .iter()
        .flat_map(|(item, own)| own.iter().map(move |fact| (item, fact)))
    {
        let mut rest = &holds[..];
        let by_trial = column
            .iter()
            .filter_map(|value| rest.split_off(..value.length()))
            .collect_vec();
        let (mut facts, [yes, no]) = (Facts::of(&by_trial), words);
        facts.add(
            &format!("some {item} {yes}"),
            &format!("no {item} {yes}"),
            |own| own.contains(&Some(true)),
        );
        facts.add(
            &format!("every {item} {yes}"),
            &format!("some {item} {no}"),
            |own| {
                own.iter()
                    .all_equal_value()
                    .map_or(own.contains(&Some(false)).then_some(false), |all| *all)
            },
        );
        facts.add(
            &format!("the first {item} {yes}"),
            &format!("the first {item} {no}"),
            |own| *own.first()?,
        );
        facts.add(
            &format!("the last {item} {yes}"),
            &format!("the last {item} {no}"),
            |own| *own.last()?,
        );
        found.extend(facts.found);
    }
    found
}
