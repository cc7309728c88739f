//! Blackboard: `<assignment>_<user>_attempt_<time>_<file>`, all in one folder.
//!
//! Each attempt also has a receipt, `<assignment>_<user>_attempt_<time>.txt`, which starts with
//! `Name: Pia Oak (poak)`. The times are in the course's zone, which they do not name.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::Request;
use crate::class::download::Download;
use crate::class::download::hand_in::{HandIn, Person};
use crate::class::download::item::Item;
use crate::class::{dates, names};
use crate::util::error::Result;
use crate::util::text::{self, regex};

/// Any word may stand for `attempt`, since it is translated.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?<day>\d{4}-\d\d-\d\d)-(?<clock>\d\d-\d\d-\d\d)";
    let label = format!(r"(?<label>(?<owner>.+?_.+?)_[^_\d]+_{time})");
    regex(&format!(r"(?s)^{label}(?:\.txt|_(?<file>.+))$"))
});

pub fn is_named(name: &str) -> bool {
    NAME.is_match(name)
}

pub fn read<'a>(
    items: &[Item<'a>],
    download: &Download,
    request: &Request,
) -> Result<Vec<HandIn<'a>>> {
    // An owner is `<assignment>_<user>`.
    let mut attempts: BTreeMap<String, (String, HandIn)> = BTreeMap::new();
    let mut receipts: BTreeMap<String, Person> = BTreeMap::new();
    for item in items {
        let Some(parts) = NAME.captures(item.name) else {
            continue;
        };
        let (label, owner) = (&parts["label"], &parts["owner"]);
        let time = format!("{} {}", &parts["day"], parts["clock"].replace('-', ":"));
        let hand_in = HandIn {
            label: label.to_owned(),
            order: time.replace(['-', ' ', ':'], "").parse().unwrap_or(0),
            time: dates::moment(&time, request.zone).ok(),
            ..HandIn::default()
        };
        let attempt = attempts.entry(label.to_owned());
        let (_, hand_in) = attempt.or_insert((owner.to_owned(), hand_in));
        if let Some(file) = parts.name("file") {
            hand_in.files.extend(item.files(file.as_str()));
        } else if let Some(person) = submitter(item, download) {
            receipts.insert(owner.to_owned(), person);
        }
    }

    let owners = attempts.values().map(|(owner, _)| &**owner).collect();
    let prefix = assignment_prefix(&owners, &receipts).map_err(|cause| download.error(cause))?;
    let named = |(owner, hand_in): (String, HandIn<'a>)| {
        let id = &owner[prefix.len()..];
        // A group's work is under the group's name, but its receipt may name a member.
        let known = receipts.get(&owner).filter(|person| person.id == id);
        let people = vec![known.cloned().unwrap_or_else(|| Person::new(id, ""))];
        HandIn { people, ..hand_in }
    };
    Ok(attempts.into_values().map(named).collect())
}

/// Whom the first line of a receipt names.
fn submitter(receipt: &Item, download: &Download) -> Option<Person> {
    let mut bytes = Vec::new();
    let start = |file: &mut dyn Read| file.take(1000).read_to_end(&mut bytes);
    download.read(receipt.file()?, start).ok()?;
    let text = names::tidy(&text::decode_to_string(&bytes));
    let (_, person) = text.lines().next()?.split_once(':')?;
    let (name, id) = person.trim().strip_suffix(')')?.rsplit_once('(')?;
    Some(Person::new(id, name))
}

/// The assignment's name with the `_` after it. Both it and a user's name may hold more of those,
/// so a receipt tells where it ends, or else the start that all `owners` share.
fn assignment_prefix(
    owners: &BTreeSet<&str>,
    receipts: &BTreeMap<String, Person>,
) -> Result<String, String> {
    let (Some(first), Some(last)) = (owners.first(), owners.last()) else {
        return Ok(String::new());
    };
    let told = receipts.iter();
    let told = told.filter_map(|(owner, person)| owner.strip_suffix(&person.id));
    let told: BTreeSet<&str> = told.filter(|prefix| prefix.ends_with('_')).collect();
    // The owners are sorted, so what the first and the last start with, all do.
    let is_shared = |prefix: &&str| first.starts_with(prefix) && last.starts_with(prefix);
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let prefix = told.first().copied().or_else(|| starts.find(is_shared));
    match prefix.filter(is_shared) {
        Some(prefix) if told.len() <= 1 => Ok(prefix.to_owned()),
        _ => Err(format!(
            "this holds several assignments ({first}, {last}); download each on its own"
        )),
    }
}
