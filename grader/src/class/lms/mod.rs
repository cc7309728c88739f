//! The learning platforms, a module for each. This one tells which of them a download is from.

mod aplus;
mod blackboard;
pub mod canvas;
mod classroom50;
pub mod export;
mod grades;
mod gradescope;
pub mod import;
pub mod moodle;
mod nesting;
mod plain;
pub mod platform_state;

use std::collections::HashSet;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::download::hand_in::{HandIn, Person, Stray};
use super::download::item::Item;
use super::download::work_path::WorkPath;
use super::download::{Download, Entry};
use super::names;
use crate::course::Exercise;
use crate::submission::archive::leads_out;
use crate::util::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    Aplus,
    Moodle,
    Canvas,
    Gradescope,
    Blackboard,
    /// A folder, an archive or a source file for each student
    Plain,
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
    /// The deadline's, for times that name none.
    pub zone: Option<&'a TimeZone>,
}

impl Layout {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Aplus => "an A+ download",
            Self::Moodle => "a Moodle download",
            Self::Canvas => "a Canvas download",
            Self::Gradescope => "a Gradescope export",
            Self::Blackboard => "a Blackboard download",
            Self::Plain => "a plain folder",
        }
    }

    /// Whether the download has every attempt. Elsewhere a second hand-in may be another person's.
    pub fn has_attempts(self) -> bool {
        matches!(self, Self::Aplus | Self::Blackboard)
    }

    /// Whether the download lists each member of a team, so that no roster needs to.
    pub fn names_members(self) -> bool {
        matches!(self, Self::Aplus | Self::Gradescope)
    }

    /// Whether the platform can take a late penalty of its own from imported grades.
    pub fn may_penalise(self) -> bool {
        matches!(self, Self::Canvas | Self::Moodle)
    }

    /// The platform whose names most of the `items` have.
    fn of(items: &[Item], exercise: &Exercise) -> Self {
        let could_be_work = items.iter().filter(|item| plain::fits(item, exercise));
        let could_be_work = could_be_work.count();
        // Of equal counts the last wins, so the loosest pattern is first.
        let layouts = [
            Self::Canvas,
            Self::Gradescope,
            Self::Aplus,
            Self::Moodle,
            Self::Blackboard,
        ];
        let counts = layouts.map(|layout| {
            let fitting = items.iter().filter(|item| layout.fits(item, exercise));
            (fitting.count(), layout)
        });
        match counts.into_iter().max_by_key(|(count, _)| *count) {
            Some((count, layout)) if 2 * count > could_be_work => layout,
            _ => Self::Plain,
        }
    }

    fn fits(self, item: &Item, exercise: &Exercise) -> bool {
        let is_file = item.file().is_some();
        match self {
            Self::Aplus => is_file && aplus::download::is_named(item.name),
            Self::Moodle => moodle::download::is_named(item.name),
            Self::Canvas => is_file && canvas::download::is_named(item.name),
            Self::Gradescope => !is_file && gradescope::download::is_named(item.name),
            Self::Blackboard => blackboard::is_named(item.name),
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

    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.hand_ins.iter().flat_map(|hand_in| &hand_in.people)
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
            Layout::Blackboard => Self::new(layout, blackboard::read(&items, download, request)?),
            Layout::Plain => plain::read(&items, exercise, request).map_err(refuse)?,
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
