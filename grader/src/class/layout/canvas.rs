//! Canvas: `<name>[_LATE]_<user>_<attachment>_<file>`, all in one folder.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::{HandIn, Item, LateMark, Person};

/// Under anonymous grading there is no name, and `anon_…` stands for the user.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let owner = r"(?:(?<name>.*?)_)??(?<late>LATE_)?(?<id>\d+|anon_[[:alnum:]]+)";
    let file = r"(?:(?<attachment>\d+)_(?<file>.+)|(?<typed>text\.html|link\.html))";
    Regex::new(&format!("(?s)^(?<owner>{owner})_{file}$")).expect("the pattern is valid")
});

/// What Canvas adds to a name that the student has used before.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| {
    let uuid = "[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}";
    Regex::new(&format!(r"(?:-{uuid}|-\d+)+(\.[^.]+)$")).expect("the pattern is valid")
});

pub fn fits(item: &Item) -> bool {
    item.file().is_some() && NAME.is_match(item.name)
}

pub fn read<'a>(items: &[Item<'a>]) -> Vec<HandIn<'a>> {
    let mut by_id: BTreeMap<&str, Vec<(&Item, Captures)>> = BTreeMap::new();
    for item in items {
        if let Some(parts) = NAME.captures(item.name) {
            let uploads = by_id.entry(part(&parts, "id")).or_default();
            uploads.push((item, parts));
        }
    }
    let own_name = |parts: &Captures| {
        REPEAT.replace(part(parts, "file"), "$1").into_owned() + part(parts, "typed")
    };
    let hand_in = |(id, uploads): (&str, Vec<(&Item<'a>, Captures)>)| {
        let names: Vec<String> = uploads.iter().map(|(_, parts)| own_name(parts)).collect();
        let mut files = Vec::new();
        for ((item, parts), name) in uploads.iter().zip(&names) {
            // lib.rs and lib-1.rs both stay, so that neither is taken for the other.
            let path = match names.iter().filter(|other| *other == name).count() {
                1 => name.clone(),
                _ => format!("{}/{name}", part(parts, "attachment")),
            };
            files.extend(item.files(&path));
        }
        let first = &uploads[0].1;
        HandIn {
            label: part(first, "owner").to_owned(),
            people: vec![Person::new(id, part(first, "name"))],
            late: first
                .name("late")
                .map_or(LateMark::OnTime, |_| LateMark::Late),
            files,
            ..HandIn::default()
        }
    };
    by_id.into_iter().map(hand_in).collect()
}

fn part<'a>(parts: &Captures<'a>, name: &str) -> &'a str {
    parts.name(name).map_or("", |found| found.as_str())
}
