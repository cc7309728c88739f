//! A+: `<id>[+<id>]_file<i>_submission<n>`, with the files' own names in info.csv.
//!
//! The download from a course's page of all submissions puts `exercise<id>_` before each name.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;

use itertools::Itertools;

use crate::class::dates::Time;
use crate::class::download::hand_in::{HandIn, Person, Stray};
use crate::class::download::item::Item;
use crate::class::download::{Download, Entry};
use crate::class::lms::Request;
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

/// The parts of a file's name.
#[derive(Clone, Copy)]
struct Name<'a> {
    exercise: Option<u64>,
    ids: &'a str,
    file: u64,
    attempt: u64,
}

/// A line of info.csv.
#[derive(Clone, Default)]
struct Info<'a> {
    time: Option<Time>,
    original_name: String,
    points: Option<u32>,
    submission_id: Option<u64>,
    /// The cells with the submitters' names, and then those about the exercise.
    rest: Vec<&'a str>,
    submitters: String,
    exercise_name: &'a str,
}

pub fn is_named(name: &str) -> bool {
    Name::parse(name).is_some()
}

/// The attempts, and the exercise's id if the files' names have one.
pub fn read<'a>(
    items: &[Item<'a>],
    info: Option<&Entry>,
    download: &Download,
    exercise: &Exercise,
    request: &Request,
    strays: &mut Vec<Stray>,
) -> Result<(Vec<HandIn<'a>>, Option<u64>)> {
    let mut bytes = Vec::new();
    if let Some(entry) = info {
        download.read(entry, |file| file.take(MAX_INFO).read_to_end(&mut bytes))?;
    }
    let text = names::tidy(&text::decode_to_string(&bytes));
    let mut index = read_index(&text);
    let entries: HashMap<&str, _> = items.iter().map(|item| (item.name, item.file())).collect();
    for item in items {
        index
            .entry(item.name)
            .or_insert_with(|| vec![Info::default()]);
    }
    let exercise_id = choose_exercise(&index, request.assignment).map_err(|e| download.error(e))?;

    let mut attempts: BTreeMap<(&str, u64), HandIn> = BTreeMap::new();
    for (&file_name, lines) in &index {
        let Some(name) = Name::parse(file_name).filter(|name| name.exercise == exercise_id) else {
            continue;
        };
        // Of files with one name, the last is the one that can be read.
        let Some((info, shadowed)) = lines.split_last() else {
            continue;
        };
        let people = people(name.ids, &info.submitters);
        let entry = entries.get(file_name).copied().flatten();
        let mut report = |cause: &str, info: &Info| {
            strays.push(Stray::new(file_name, &format!("{cause}{}", info.whose())));
        };
        let (cause, lost) = match people.len() {
            0 => (
                "A+ has no student id for its author, so assess it there",
                &lines[..],
            ),
            known if known < name.ids.split('+').count() => {
                ("A+ has no student id for one of the group", &lines[..])
            }
            _ => ("a later file has the same name", shadowed),
        };
        for info in lost {
            report(cause, info);
        }
        if people.is_empty() {
            continue;
        }
        let Some(entry) = entry else {
            report("info.csv lists it, but the download lacks it", info);
            continue;
        };
        let hand_in = attempts
            .entry((name.ids, name.attempt))
            .or_insert_with(|| HandIn {
                label: format!("{}_submission{}", name.ids, name.attempt),
                people,
                // Attempts are numbered anew for each group, but A+'s own ids only grow.
                order: info.submission_id.unwrap_or(name.attempt),
                time: info.time.clone(),
                points: info.points,
                doubt: shadowed.first().map(|other| {
                    format!(
                        "A+ has the same student id for {} and {}",
                        other.submitters, info.submitters
                    )
                }),
                ..HandIn::default()
            });
        let own_name = match &*info.original_name {
            "" => format!("file{}.{}", name.file, kind(entry, download, exercise)),
            own if hand_in.files.iter().any(|(other, _)| other == own) => {
                format!("file{}/{own}", name.file)
            }
            own => own.to_owned(),
        };
        hand_in.files.push((own_name, entry));
    }
    Ok((attempts.into_values().collect(), exercise_id))
}

/// The lines about each file.
type Index<'a> = BTreeMap<&'a str, Vec<Info<'a>>>;

fn read_index(text: &str) -> Index<'_> {
    let lines: Vec<(&str, Name, Info)> = text.lines().filter_map(Info::parse).collect();
    // The form's labels follow the submitters' names, and both may hold commas. The labels are the
    // cells at the end that are the same on every line.
    let has_several = lines.iter().any(|(_, name, _)| name.ids != lines[0].1.ids);
    let is_label = |&back: &usize| {
        let mut cells = lines
            .iter()
            .map(|(.., info)| info.rest.iter().skip(1).nth_back(back));
        has_several && matches!(cells.all_equal_value(), Ok(Some(_)))
    };
    let labels = (0..usize::MAX).take_while(is_label).count().max(1);
    let mut index = Index::new();
    for (file_name, name, mut info) in lines {
        let id = name.exercise.map(|id| id.to_string());
        let id_at = id.and_then(|id| info.rest.iter().position(|cell| *cell == id));
        let end = id_at.unwrap_or(info.rest.len().saturating_sub(labels));
        info.submitters = info.rest[..end].join(",");
        info.exercise_name = id_at.and_then(|at| info.rest.get(at + 1)).unwrap_or(&"");
        index.entry(file_name).or_default().push(info);
    }
    index
}

/// The id of the exercise to grade, if the files' names have one.
fn choose_exercise(index: &Index, assignment: Option<&str>) -> Result<Option<u64>, String> {
    let named = index
        .iter()
        .filter_map(|(name, lines)| Some((Name::parse(name)?, &lines[0])));
    let has_plain = named.clone().any(|(name, _)| name.exercise.is_none());
    let exercises = named.filter_map(|(name, info)| Some((name.exercise?, info.exercise_name)));
    let exercises: BTreeMap<u64, &str> = exercises.collect();
    let mut listed = exercises.iter().map(|(id, name)| match *name {
        "" => id.to_string(),
        name => format!("{id} ({name})"),
    });
    let listed = listed.join(", ");
    match (assignment.and_then(|id| id.parse().ok()), exercises.len()) {
        (_, 0) => Ok(None),
        _ if has_plain => Err("this mixes two downloads from A+; grade each on its own".to_owned()),
        (Some(id), _) if exercises.contains_key(&id) => Ok(Some(id)),
        (Some(id), _) => Err(format!(
            "this has no exercise {id}, which --assignment names, but only {listed}"
        )),
        (None, 1) => Ok(exercises.into_keys().next()),
        (None, _) => Err(format!(
            "this holds several exercises; choose one with --assignment ID: {listed}"
        )),
    }
}

/// A group's names are not in the order of its ids, so each member goes by them all.
fn people(ids: &str, names: &str) -> Vec<Person> {
    let ids = ids.split('+').filter(|id| !["", NO_ID].contains(id));
    let names = names.replace(';', " / ");
    let person = |id: &str| Person {
        number: Some(id.to_owned()),
        ..Person::new(id, &names)
    };
    ids.sorted().dedup().map(person).collect()
}

/// The extension for a file whose name is lost.
fn kind(entry: &Entry, download: &Download, exercise: &Exercise) -> String {
    match download.read(entry, Archive::at_start_of) {
        Ok(Some(_)) => "zip".to_owned(),
        _ => extension(exercise.languages[0].main_file()),
    }
}

impl<'a> Name<'a> {
    fn parse(name: &'a str) -> Option<Self> {
        let (rest, attempt) = name.rsplit_once("_submission")?;
        let (owner, file) = rest.rsplit_once("_file")?;
        let prefixed = owner
            .strip_prefix("exercise")
            .and_then(|rest| rest.split_once('_'));
        let prefixed = prefixed.and_then(|(id, ids)| Some((Some(id.parse().ok()?), ids)));
        let (exercise, ids) = prefixed.unwrap_or((None, owner));
        Some(Self {
            exercise,
            ids,
            file: file.parse().ok()?,
            attempt: attempt.parse().ok()?,
        })
    }
}

impl<'a> Info<'a> {
    /// No cell is quoted. The file's own name ends where two numbers follow: points and submission.
    fn parse(line: &'a str) -> Option<(&'a str, Name<'a>, Self)> {
        let cells: Vec<&str> = line.split(',').collect();
        let name = Name::parse(cells[0])?;
        let mut info = Self {
            time: cells.get(2).and_then(|cell| cell.parse().ok()),
            ..Self::default()
        };
        let number = |at: usize| cells[at].parse::<u64>().ok();
        let mut ends = 4..cells.len().saturating_sub(4);
        if let Some(end) = ends.find(|&at| number(at).and(number(at + 1)).is_some()) {
            info.original_name = cells[3..end].join(",");
            info.points = cells[end].parse().ok();
            info.submission_id = number(end + 1);
            info.rest = cells[end + 2..cells.len() - 1].to_vec();
        }
        Some((cells[0], name, info))
    }

    /// ": NAMES (submission ID)", by which the instructor can find it in A+.
    fn whose(&self) -> String {
        let whose = |id| format!(": {} (submission {id})", self.submitters);
        self.submission_id.map_or_else(String::new, whose)
    }
}
