//! A+: `<id>[+<id>]_file<i>_submission<n>`, with the files' own names in info.csv.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use super::{HandIn, Item, Person, Stray, Time, parse_time};
use crate::class::download::{Download, Entry};
use crate::class::names;
use crate::course::Exercise;
use crate::submission::archive::Archive;
use crate::submission::tree::extension;
use crate::util::error::Result;
use crate::util::text;

pub const INFO: &str = "info.csv";
const MAX_INFO: u64 = 128 << 20;
/// What A+ writes for a user who has no student id. Several may share it.
const NO_ID: &str = "None";

/// A line of info.csv.
#[derive(Default)]
struct Info {
    time: Option<Time>,
    original_name: String,
    submission_id: Option<u64>,
    names: String,
}

pub fn fits(item: &Item) -> bool {
    item.file().is_some() && split(item.name).is_some()
}

/// The ids, the file's number and the attempt's.
fn split(name: &str) -> Option<(&str, u64, u64)> {
    let (rest, attempt) = name.rsplit_once("_submission")?;
    let (ids, file) = rest.rsplit_once("_file")?;
    Some((ids, file.parse().ok()?, attempt.parse().ok()?))
}

pub fn read<'a>(
    items: &[Item<'a>],
    info: Option<&Entry>,
    download: &Download,
    exercise: &Exercise,
    strays: &mut Vec<Stray>,
) -> Result<Vec<HandIn<'a>>> {
    let mut bytes = Vec::new();
    if let Some(entry) = info {
        download.read(entry, |file| file.take(MAX_INFO).read_to_end(&mut bytes))?;
    }
    let text = names::tidy(&text::decode_to_string(&bytes));
    let mut infos: HashMap<&str, Info> = text.lines().filter_map(Info::parse).collect();

    let mut attempts: BTreeMap<(&str, u64), HandIn> = BTreeMap::new();
    for item in items {
        let (Some((ids, number, attempt)), Some(entry)) = (split(item.name), item.file()) else {
            continue;
        };
        let info = infos.remove(item.name).unwrap_or_default();
        let people = people(ids, &info.names);
        if people.len() < ids.split('+').count() {
            let reason = format!("A+ has no student id for one of: {}", info.names);
            strays.push(item.stray(&reason));
        }
        if people.is_empty() {
            continue;
        }
        let hand_in = attempts.entry((ids, attempt)).or_insert_with(|| HandIn {
            label: format!("{ids}_submission{attempt}"),
            people,
            // Attempts are numbered for each group anew, but A+'s own ids only grow.
            order: info.submission_id.unwrap_or(attempt),
            time: info.time,
            ..HandIn::default()
        });
        let name = match info.original_name {
            name if name.is_empty() => format!("file{number}.{}", kind(entry, download, exercise)),
            name if hand_in.files.iter().any(|(other, _)| *other == name) => {
                format!("file{number}/{name}")
            }
            name => name,
        };
        hand_in.files.push((name, entry));
    }
    let mut missing: Vec<&str> = infos.into_keys().collect();
    missing.sort_unstable();
    let reason = "info.csv lists it, but the download lacks it";
    strays.extend(missing.into_iter().map(|name| Stray::new(name, reason)));
    Ok(attempts.into_values().collect())
}

/// A group's names are not in the order of its ids, so each member goes by them all.
fn people(ids: &str, names: &str) -> Vec<Person> {
    let ids = ids.split('+').filter(|id| !["", NO_ID].contains(id));
    let names = names.replace(';', " / ");
    ids.map(|id| Person::new(id, &names)).collect()
}

/// The extension for a file whose name is lost.
fn kind(entry: &Entry, download: &Download, exercise: &Exercise) -> String {
    match download.read(entry, Archive::at_start_of) {
        Ok(Some(_)) => "zip".to_owned(),
        _ => extension(exercise.languages[0].main_file()),
    }
}

impl Info {
    /// Nothing is quoted, so the two numbers in a row tell where a name with commas ends.
    fn parse(line: &str) -> Option<(&str, Self)> {
        let cells: Vec<&str> = line.split(',').collect();
        split(cells[0])?;
        let mut info = Self {
            time: cells.get(2).copied().and_then(parse_time),
            ..Self::default()
        };
        let number = |at: usize| cells[at].parse::<u64>().ok();
        let mut ends = (4..cells.len().saturating_sub(4)).rev();
        if let Some(end) = ends.find(|&at| number(at).and(number(at + 1)).is_some()) {
            info.original_name = cells[3..end].join(",");
            info.submission_id = number(end + 1);
            info.names = cells[end + 2..cells.len() - 2].join(",");
        }
        Some((cells[0], info))
    }
}
