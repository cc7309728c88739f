//! Moodle: `<name>_<id>_assignsubmission_<plugin>`, as a folder or before each file's name.

use std::collections::BTreeMap;

use crate::class::download::hand_in::{HandIn, Person};
use crate::class::download::item::Item;

const MARK: &str = "_assignsubmission_";

pub fn is_named(name: &str) -> bool {
    name.contains(MARK)
}

pub fn read<'a>(items: &[Item<'a>]) -> Vec<HandIn<'a>> {
    let mut by_owner: BTreeMap<&str, HandIn> = BTreeMap::new();
    for item in items {
        let (owner, rest) = item.name.split_once(MARK).unwrap_or_default();
        // The default group, of those who are in no other, has no number.
        let (name, id) = owner
            .rsplit_once('_')
            .filter(|(_, id)| id.parse::<u64>().is_ok())
            .unwrap_or((owner, owner));
        let hand_in = by_owner.entry(owner).or_insert_with(|| HandIn {
            label: owner.to_owned(),
            people: vec![Person::new(id, name)],
            address: (id != owner).then(|| format!("feedback_{id}{MARK}file_feedback.html")),
            ..HandIn::default()
        });
        let own_name = rest.split_once('_').map_or(rest, |(_plugin, file)| file);
        hand_in.files.extend(item.files(own_name));
    }
    by_owner.into_values().collect()
}
