//! Gradescope: `submission_<id>/`, with its submitters in a YAML file beside the folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{self, BufRead, BufReader, Read};

use itertools::Itertools;
use yaml_rust2::parser::{Event, Parser};

use crate::class::dates::Time;
use crate::class::download::hand_in::{HandIn, Person};
use crate::class::download::item::Item;
use crate::class::download::{Download, Entry};
use crate::class::names;
use crate::util::error::Result;

pub const METADATA: &str = "submission_metadata.yml";
/// Ruby writes YAML 1.1, in which each of these ends a line too.
const LINE_BREAKS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// By keys such as `:sid`.
type Submitter = BTreeMap<String, String>;

/// The YAML of the two keys that we need of a submission.
#[derive(Default)]
struct Metadata {
    submitters: String,
    created_at: String,
}

pub fn is_named(name: &str) -> bool {
    number(name).is_some()
}

fn number(folder: &str) -> Option<u64> {
    folder.strip_prefix("submission_")?.parse().ok()
}

pub fn read<'a>(
    items: &[Item<'a>],
    metadata: Option<&Entry>,
    download: &Download,
) -> Result<Vec<HandIn<'a>>> {
    let known = metadata.map(|entry| download.read(entry, extract));
    let mut known = known.transpose()?.unwrap_or_default();
    let folders: BTreeMap<&str, &Item> = items.iter().map(|item| (item.name, item)).collect();
    for item in items {
        known.entry(item.name.to_owned()).or_default();
    }
    let submitters: Vec<_> = known.values().map(Metadata::submitters).collect();
    let shared = shared_ids(submitters.iter().flatten());
    let hand_in = |((label, about), submitters): ((String, Metadata), &Vec<Submitter>)| {
        let people = submitters
            .iter()
            .filter_map(|keys| person(keys, &shared, &label));
        let mut people: Vec<Person> = people.collect();
        let is_unknown = people.is_empty();
        if people.is_empty() {
            people.push(Person::new(&label, ""));
        }
        let folder = folders.get(&*label).into_iter();
        HandIn {
            people,
            order: number(&label).unwrap_or(0),
            time: about.time(),
            files: folder.flat_map(|item| item.files(item.name)).collect(),
            doubt: is_unknown.then(|| format!("{METADATA} does not tell whose this is")),
            label,
            ..HandIn::default()
        }
    };
    Ok(known.into_iter().zip(&submitters).map(hand_in).collect())
}

/// The ids that several people would get: they type their own, and some type a 0.
fn shared_ids<'a>(submitters: impl Iterator<Item = &'a Submitter>) -> HashSet<&'a str> {
    let (mut owners, mut shared) = (HashMap::new(), HashSet::new());
    for keys in submitters {
        let [id, email, name] = [":sid", ":email", ":name"].map(|key| value(keys, key));
        let owner = email.or(name);
        shared.extend(id.filter(|id| *owners.entry(*id).or_insert(owner) != owner));
        // Somebody who has only a name cannot be told from a namesake.
        shared.extend(name.filter(|name| email.is_none() && owners.insert(name, None).is_some()));
    }
    shared
}

fn person(keys: &Submitter, shared_ids: &HashSet<&str>, label: &str) -> Option<Person> {
    let [id, email, name] = [":sid", ":email", ":name"].map(|key| value(keys, key));
    let number = id.filter(|id| !shared_ids.contains(id));
    let id = match number.or(email) {
        Some(id) => id.to_owned(),
        None if shared_ids.contains(name?) => format!("{} {label}", name?),
        None => name?.to_owned(),
    };
    Some(Person {
        email: email.map(str::to_lowercase),
        number: number.map(str::to_owned),
        ..Person::new(&id, name.unwrap_or_default())
    })
}

fn value<'a>(keys: &'a Submitter, key: &str) -> Option<&'a str> {
    let value = keys.get(key).map(String::as_str);
    value.filter(|value| !["", "~"].contains(value))
}

/// Picks lines by their indentation, and parses none. The file also holds what every autograder
/// printed for every attempt, which is large and not always valid YAML.
fn extract(file: &mut dyn Read) -> io::Result<BTreeMap<String, Metadata>> {
    let mut known: BTreeMap<String, Metadata> = BTreeMap::new();
    let (mut folder, mut key, mut key_indent) = (None, String::new(), None);
    for bytes in BufReader::new(file).split(b'\n') {
        let bytes = bytes?;
        let text = String::from_utf8_lossy(&bytes);
        for line in text.trim_start_matches('\u{FEFF}').split(LINE_BREAKS) {
            let content = line.trim_start_matches(' ');
            let indent = line.len() - content.len();
            let name = content.trim_end().strip_suffix(':');
            if let Some(name) = name.filter(|name| indent == 0 && number(name).is_some()) {
                (folder, key_indent) = (Some(known.entry(name.to_owned()).or_default()), None);
            }
            let is_inside = indent > 0 && !content.is_empty();
            let Some(about) = folder.as_mut().filter(|_| is_inside) else {
                continue;
            };
            if indent == *key_indent.get_or_insert(indent) && !content.starts_with('-') {
                key = content.chars().take_while(|&c| c != ' ').collect();
            }
            match &*key {
                ":submitters:" => about.submitters.extend([line, "\n"]),
                ":created_at:" => about.created_at.extend([line, "\n"]),
                _ => {}
            }
        }
    }
    if known.is_empty() {
        return Err(io::Error::other(
            "it lists no submission; export them again",
        ));
    }
    Ok(known)
}

impl Metadata {
    /// Goes by events, since a loader would turn the id 007 into the number 7.
    fn submitters(&self) -> Vec<Submitter> {
        let mut parser = Parser::new(self.submitters.chars());
        let (mut submitters, mut scalars, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            match parser.next_token().map(|(event, _)| event) {
                Err(_) => return Vec::new(),
                Ok(Event::StreamEnd) => return submitters,
                Ok(Event::MappingStart(..) | Event::SequenceStart(..)) => depth += 1,
                Ok(Event::Scalar(text, ..)) if depth == 3 => scalars.push(names::tidy(&text)),
                Ok(Event::Alias(_)) if depth == 3 => scalars.push(String::new()),
                Ok(Event::MappingEnd | Event::SequenceEnd) => {
                    depth -= 1;
                    // Keys and values take turns, and a nested value counts as an empty one.
                    if depth == 3 {
                        scalars.push(String::new());
                    } else if depth == 2 {
                        submitters.push(scalars.drain(..).tuples().collect());
                    }
                }
                Ok(_) => {}
            }
        }
    }

    /// Ruby may put a tag, an anchor or a quote before the time, so each word is tried as its start.
    fn time(&self) -> Option<Time> {
        self.created_at.lines().find_map(|line| {
            let line = line.trim_end_matches(['\'', '"']);
            let mut starts = line.match_indices([' ', '\'', '"']);
            starts.find_map(|(at, _)| line[at + 1..].parse().ok())
        })
    }
}
