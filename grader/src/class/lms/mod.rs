//! Tells which system a download is from, and whose work each of its files is.

mod aplus;
mod canvas;
mod gradescope;
pub mod import;
pub mod moodle;
mod nesting;
mod plain;
pub mod platform_state;

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::dates::{LateMark, Time};
pub use super::download::work_path::WorkPath;
use super::download::{Download, Entry};
use super::{dates, names};
use crate::course::Exercise;
use crate::model::Failure;
use crate::submission::archive::leads_out;
use crate::submission::tree::{Tree, is_archive, is_passed_over, is_past_limit};
use crate::submission::{Found, select};
use crate::util::error::{Error, IoContext, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Aplus,
    Moodle,
    Canvas,
    Gradescope,
    /// A folder, an archive or a source file for each student
    Plain,
}

/// One attempt, by one student or a group.
#[derive(Default)]
pub struct HandIn<'a> {
    /// What the download calls it.
    pub label: String,
    pub people: Vec<Person>,
    /// A later attempt has a larger one.
    pub order: u64,
    pub time: Option<Time>,
    pub late: LateMark,
    /// What the platform's own grader gave it.
    pub points: Option<u32>,
    /// What the download should tell of it, and does not.
    pub doubt: Option<String>,
    /// Under the names that the student gave them.
    pub files: Vec<(String, &'a Entry)>,
}

#[derive(Clone)]
pub struct Person {
    pub id: String,
    /// Empty if the download does not tell.
    pub name: String,
    pub email: Option<String>,
    /// Their student number.
    pub number: Option<String>,
}

/// Something that became nobody's row.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stray {
    pub entry: String,
    pub reason: String,
}

/// All that a download holds.
pub struct Contents<'a> {
    pub layout: Layout,
    pub hand_ins: Vec<HandIn<'a>>,
    pub strays: Vec<Stray>,
    /// The exercise's id in A+, if the download tells it.
    pub exercise_id: Option<u64>,
}

/// What the instructor has said that helps to read a download.
pub struct Request<'a> {
    pub layout: Option<Layout>,
    pub assignment: Option<&'a str>,
    pub path: Option<&'a WorkPath>,
    /// All that may be an id on the roster.
    pub listed: HashSet<String>,
}

/// A file or a folder at the top of the download, with all that is in it by path from there.
pub struct Item<'a> {
    name: &'a str,
    parts: Vec<(&'a str, &'a Entry)>,
}

impl Layout {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Aplus => "an A+ download",
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Gradescope => "a Gradescope export",
            Self::Plain => "a plain folder",
        }
    }

    /// The system whose names most of the `items` have.
    fn of(items: &[Item], exercise: &Exercise) -> Self {
        let could_be_work = items.iter().filter(|item| plain::fits(item, exercise));
        let could_be_work = could_be_work.count();
        let counts = [Self::Canvas, Self::Gradescope, Self::Aplus, Self::Moodle].map(|layout| {
            let fitting = items.iter().filter(|item| layout.fits(item, exercise));
            (fitting.count(), layout)
        });
        match counts.into_iter().max_by_key(|(count, _)| *count) {
            Some((count, layout)) if 2 * count > could_be_work => layout,
            _ => Self::Plain,
        }
    }

    fn fits(self, item: &Item, exercise: &Exercise) -> bool {
        match self {
            Self::Aplus => aplus::download::fits(item),
            Self::Moodle => moodle::download::fits(item),
            Self::Canvas => canvas::download::fits(item),
            Self::Gradescope => gradescope::download::fits(item),
            Self::Plain => plain::fits(item, exercise),
        }
    }
}

impl<'a> Contents<'a> {
    fn new(layout: Layout, hand_ins: Vec<HandIn<'a>>) -> Self {
        Self {
            layout,
            hand_ins,
            strays: Vec::new(),
            exercise_id: None,
        }
    }

    pub fn read(download: &'a Download, exercise: &Exercise, request: &Request) -> Result<Self> {
        let refuse = |cause: String| Error::in_file(&download.path, None, names::shown(&cause));
        let mut strays = Vec::new();
        let mut items = top_items(download, exercise, &mut strays);
        let layout = request
            .layout
            .unwrap_or_else(|| Layout::of(&items, exercise));
        if request.layout.is_none() && plain::is_one_submission(&items, exercise) {
            let cause = "this looks like one student's work, which `check --submission` grades; \
                if it is a class, add `--layout plain`";
            return Err(refuse(cause.to_owned()));
        }
        if request.layout.is_none() && layout == Layout::Plain {
            let flat = nesting::flatten(items, download, exercise, request, &mut strays);
            items = flat.map_err(refuse)?;
        }
        let (items, mut others): (Vec<_>, Vec<_>) = items
            .into_iter()
            .partition(|item| layout.fits(item, exercise));
        let mut take = |name: &str| {
            let index = others.iter().position(|item| item.name == name)?;
            others.remove(index).file()
        };
        let mut contents = match layout {
            Layout::Aplus => {
                let info = take(aplus::download::INFO);
                aplus::download::read(&items, info, download, exercise, request.assignment)?
            }
            Layout::Moodle => Self::new(layout, moodle::download::read(&items)),
            Layout::Canvas => Self::new(layout, canvas::download::read(&items, &request.listed)),
            Layout::Gradescope => {
                let metadata = take(gradescope::download::METADATA);
                Self::new(
                    layout,
                    gradescope::download::read(&items, metadata, download)?,
                )
            }
            Layout::Plain => plain::read(&items, request).map_err(refuse)?,
        };
        strays.append(&mut contents.strays);
        strays.extend(others.iter().map(|item| match layout {
            _ if item.file().is_some_and(Entry::is_link) => {
                item.stray("it is a link, and links are not followed")
            }
            Layout::Plain => item.stray("it is no folder, archive or source file"),
            _ => item.stray(&format!(
                "it is not named as work is in {}",
                layout.in_words()
            )),
        }));
        let hand_ins = &contents.hand_ins;
        if let Some(path) = request.path.filter(|_| !hand_ins.is_empty())
            && !hand_ins.iter().any(|hand_in| hand_in.may_have(path))
        {
            let mut files = hand_ins.iter().flat_map(HandIn::file_names);
            let example = files.next().map(|name| format!(", as `{name}` does"));
            return Err(refuse(format!(
                "no student has anything at --path `{path}`; it starts inside a student's folder{}",
                example.unwrap_or_default()
            )));
        }
        Ok(Self { strays, ..contents })
    }
}

/// What stands at the top of the download, or of the folders around the class.
fn top_items<'a>(
    download: &'a Download,
    exercise: &Exercise,
    strays: &mut Vec<Stray>,
) -> Vec<Item<'a>> {
    let (outside, inside): (Vec<_>, Vec<_>) = download
        .entries
        .iter()
        .map(|entry| (&*entry.name, entry))
        .partition(|(name, _)| leads_out(name));
    for (name, _) in outside {
        strays.push(Stray::new(name, "its path leads out of the download"));
    }
    let mut items = Item::group(&inside, strays);
    // Zipping a folder puts that folder around the class.
    let mut is_zipped = download.is_archive();
    while let Some(index) = plain::wrapper(&items, exercise, is_zipped)
        && Layout::of(&items, exercise) == Layout::Plain
    {
        let wrapper = items.remove(index);
        let beside = format!("it lies outside the class's folder, {}", wrapper.name);
        strays.extend(items.iter().map(|item| item.stray(&beside)));
        (items, is_zipped) = (Item::group(&wrapper.parts, strays), false);
    }
    items
}

impl HandIn<'_> {
    /// The files to grade. A download that cannot be read is an error, not the student's failure.
    pub fn submission(
        &self,
        download: &Download,
        exercise: &Exercise,
        path: Option<&WorkPath>,
    ) -> Result<Found> {
        let failure = |failure: Failure| Ok(Err(Box::new(failure)));
        // What lies elsewhere is not even read, so it counts toward no limit.
        let unpacked = path.and_then(|path| path.pick(&self.file_names()));
        let is_wanted = |name: &str| match &unpacked {
            Some(picked) => picked.files.contains(name),
            None => path.is_none() || is_archive(name),
        };
        let mut tree = Tree::default();
        for (name, entry) in self.files.iter().filter(|(name, _)| is_wanted(name)) {
            match download.visit(entry, |member| tree.add(exercise, name, member)) {
                Err(error) if is_past_limit(&error) => {
                    return failure(Failure::new(format!("this cannot be graded: {error}")));
                }
                other => other.cannot("read", download.path_of(entry))?,
            }
        }
        if let Some(picked) = unpacked {
            tree.chosen = picked.main.filter(|main| tree.files.contains_key(main));
        } else if let Some(path) = path {
            let names: Vec<&str> = tree.files.keys().map(String::as_str).collect();
            match path.pick(&names) {
                Some(picked) => {
                    tree.files.retain(|name, _| picked.files.contains(name));
                    tree.chosen = picked.main;
                }
                // An archive that could not be opened is the cause to report.
                None if !names.is_empty() && names.iter().all(|name| is_archive(name)) => {}
                None => {
                    let absent = Failure::new(format!("{path} was not found"));
                    return failure(absent.advise("That is where this exercise's work must be."));
                }
            }
        }
        Ok(select(exercise, &tree))
    }

    fn file_names(&self) -> Vec<&str> {
        let files = self.files.iter().filter(|(_, entry)| !entry.is_folder());
        let names = files.map(|(name, _)| name.as_str());
        names.filter(|name| !is_passed_over(name)).collect()
    }

    /// Whether something is at `path`, or could be in an archive.
    fn may_have(&self, path: &WorkPath) -> bool {
        let names = self.file_names();
        path.pick(&names).is_some() || names.into_iter().any(is_archive)
    }
}

impl Person {
    fn new(id: &str, name: &str) -> Self {
        let (id, name) = (id.trim().to_owned(), name.trim().to_owned());
        Self {
            id,
            name,
            email: None,
            number: None,
        }
    }
}

impl Stray {
    pub fn new(entry: &str, reason: &str) -> Self {
        let (entry, reason) = (entry.to_owned(), reason.to_owned());
        Self { entry, reason }
    }
}

impl<'a> Item<'a> {
    fn group(entries: &[(&'a str, &'a Entry)], strays: &mut Vec<Stray>) -> Vec<Self> {
        let mut by_name: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for &(path, entry) in entries.iter().filter(|(path, _)| !path.is_empty()) {
            let (name, rest) = path.split_once('/').unwrap_or((path, ""));
            by_name.entry(name).or_default().push((rest, entry));
        }
        let items = by_name
            .into_iter()
            .map(|(name, parts)| Self { name, parts });
        let (litter, items): (Vec<_>, _) = items.partition(|item| is_passed_over(item.name));
        let reason = "its name is that of something hidden, or left by a tool";
        strays.extend(litter.iter().map(|item| item.stray(reason)));
        items
    }

    /// None for a folder.
    fn file(&self) -> Option<&'a Entry> {
        match self.parts[..] {
            [("", entry), ..] if !entry.is_folder() => Some(entry),
            _ => None,
        }
    }

    /// A folder's files by their paths in it, or a file as `own_name`.
    fn files(&self, own_name: &str) -> impl Iterator<Item = (String, &'a Entry)> {
        self.parts.iter().map(move |&(path, entry)| match path {
            "" => (own_name.to_owned(), entry),
            path => (path.to_owned(), entry),
        })
    }

    fn stray(&self, reason: &str) -> Stray {
        Stray::new(self.name, reason)
    }
}

/// A date and a time with its offset from UTC, as platforms write them.
fn parse_time(text: &str) -> Option<Time> {
    dates::parse(text, None).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_read_in_each_spelling_but_never_without_its_zone() {
        let spellings = [
            "2026-03-01 21:59:00 +0000",
            "2026-03-01 21:59:00.000000000 Z",
            "2026-03-01 13:59:00.000000000 -08:00",
            "2026-03-01 21:59:00 UTC",
            "2026-03-01T23:59+02:00",
            "2026-03-01 23:59 +02",
        ];
        for text in spellings {
            let seconds = parse_time(text).map(|time| time.timestamp());
            assert_eq!(seconds, Some(1_772_402_340), "{text}");
        }
        assert_eq!(parse_time("2026-03-01 23:59"), None);
    }
}
