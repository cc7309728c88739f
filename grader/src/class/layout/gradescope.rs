//! Gradescope: `submission_<id>/`, with its submitters in a YAML file beside the folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read};

use yaml_rust2::parser::{Event, Parser};

use super::{HandIn, Item, LateMark, Person, Time, parse_time};
use crate::class::download::{Download, Entry};
use crate::class::names;
use crate::util::error::Result;

pub const METADATA: &str = "submission_metadata.yml";

/// By keys such as `:sid`.
type Submitter = BTreeMap<String, String>;

#[derive(Default)]
struct About {
    submitters: Vec<Submitter>,
    time: Option<Time>,
}

pub fn fits(item: &Item) -> bool {
    item.file().is_none() && number(item.name).is_some()
}

fn number(folder: &str) -> Option<u64> {
    folder.strip_prefix("submission_")?.parse().ok()
}

pub fn read<'a>(
    items: &[Item<'a>],
    metadata: Option<&Entry>,
    download: &Download,
) -> Result<Vec<HandIn<'a>>> {
    let known = metadata.map(|entry| download.read(entry, parse));
    let mut known = known.transpose()?.unwrap_or_default();
    let folders: BTreeMap<&str, &Item> = items.iter().map(|item| (item.name, item)).collect();
    for item in items {
        known.entry(item.name.to_owned()).or_default();
    }
    let shared = shared_ids(known.values().flat_map(|about| &about.submitters));
    let hand_in = |(label, about): (String, About)| {
        let submitters = about.submitters.iter();
        let mut people: Vec<Person> = submitters.filter_map(|s| person(s, &shared)).collect();
        let is_unknown = people.is_empty() && metadata.is_some();
        if people.is_empty() {
            people.push(Person::new(&label, ""));
        }
        let folder = folders.get(&*label).into_iter();
        HandIn {
            people,
            order: number(&label).unwrap_or(0),
            time: about.time,
            files: folder.flat_map(|item| item.files(item.name)).collect(),
            late: LateMark::Untold,
            doubt: is_unknown.then(|| format!("{METADATA} does not tell whose this is")),
            label,
        }
    };
    Ok(known.into_iter().map(hand_in).collect())
}

/// The student ids that several people have: they type their own, and some type a 0.
fn shared_ids<'a>(submitters: impl Iterator<Item = &'a Submitter>) -> HashSet<String> {
    let mut emails = HashMap::new();
    let pairs = submitters.filter_map(|keys| value(keys, ":sid").zip(value(keys, ":email")));
    let again = pairs.filter(|&(id, email)| *emails.entry(id).or_insert(email) != email);
    again.map(|(id, _)| id.to_owned()).collect()
}

fn person(keys: &Submitter, shared_ids: &HashSet<String>) -> Option<Person> {
    let [id, email, name] = [":sid", ":email", ":name"].map(|key| value(keys, key));
    let id = id
        .filter(|id| !shared_ids.contains(*id))
        .or(email)
        .or(name)?;
    Some(Person {
        email: email.map(str::to_lowercase),
        ..Person::new(id, name.unwrap_or_default())
    })
}

fn value<'a>(keys: &'a Submitter, key: &str) -> Option<&'a str> {
    let value = keys.get(key).map(String::as_str);
    value.filter(|value| !["", "~"].contains(value))
}

/// Goes event by event: the file also holds every autograder's output for every attempt.
fn parse(file: &mut dyn Read) -> io::Result<BTreeMap<String, About>> {
    let mut failure = None;
    let lines = BufReader::new(file).split(b'\n');
    let lines = lines.map_while(|line| line.map_err(|error| failure = Some(error)).ok());
    let characters = lines.flat_map(|line| {
        let text = String::from_utf8_lossy(&line);
        text.trim_start_matches('\u{FEFF}')
            .chars()
            .chain(['\n'])
            .collect::<Vec<_>>()
    });
    let known = gather(Parser::new(characters));
    failure.map_or(known, Err)
}

/// A mapping or a sequence that has begun.
enum Open {
    Mapping { key: Option<String> },
    Sequence,
}

fn gather(mut parser: Parser<impl Iterator<Item = char>>) -> io::Result<BTreeMap<String, About>> {
    let mut known: BTreeMap<String, About> = BTreeMap::new();
    let mut open = Vec::new();
    loop {
        let (event, _) = parser.next_token().map_err(|error| {
            io::Error::other(format!("line {}: {}", error.marker().line(), error.info()))
        })?;
        let keys: Vec<&str> = open.iter().filter_map(Open::key).collect();
        let about = keys.first().map(|folder| (*folder).to_owned());
        let about = about.map(|folder| known.entry(folder).or_default());
        match (&event, keys.get(1..).unwrap_or_default(), about) {
            (Event::MappingStart(..), [":submitters"], Some(about)) => {
                about.submitters.push(BTreeMap::new());
            }
            (Event::Scalar(value, ..), [":submitters", key], Some(about)) => {
                if let Some(submitter) = about.submitters.last_mut() {
                    submitter.insert((*key).to_owned(), names::tidy(value));
                }
            }
            (Event::Scalar(value, ..), [":created_at"], Some(about)) => {
                about.time = parse_time(value);
            }
            _ => {}
        }
        let ended = match event {
            Event::StreamEnd => return Ok(known),
            Event::MappingStart(..) => {
                open.push(Open::Mapping { key: None });
                continue;
            }
            Event::SequenceStart(..) => {
                open.push(Open::Sequence);
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop();
                String::new()
            }
            Event::Scalar(text, ..) => text,
            _ => String::new(),
        };
        // In a mapping, keys and values take turns.
        if let Some(Open::Mapping { key }) = open.last_mut() {
            *key = key.is_none().then_some(ended);
        }
    }
}

impl Open {
    fn key(&self) -> Option<&str> {
        match self {
            Self::Mapping { key } => key.as_deref(),
            Self::Sequence => None,
        }
    }
}
