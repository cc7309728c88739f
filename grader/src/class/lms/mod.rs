//! The learning platforms, a module for each. This one tells which of them a download is from.

mod aplus;
mod blackboard;
pub mod canvas;
mod classroom50;
pub mod export;
pub mod feedback_zip;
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

use super::download::Download;
use super::download::hand_in::{HandIn, Person, Stray};
use super::download::item::Item;
use super::download::work_path::WorkPath;
use crate::course::Exercise;
use crate::submission::archive::leads_out;
use crate::util::error::Result;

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
        let fitting = |layout: &Self| {
            items
                .iter()
                .filter(|item| layout.fits(item, exercise))
                .count()
        };
        // Of equal counts the last wins, so the loosest pattern is first.
        let layouts = [
            Self::Canvas,
            Self::Gradescope,
            Self::Aplus,
            Self::Moodle,
            Self::Blackboard,
        ];
        let best = layouts.into_iter().max_by_key(fitting);
        best.filter(|best| 2 * fitting(best) > fitting(&Self::Plain))
            .unwrap_or(Self::Plain)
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
    pub fn people(&self) -> impl Iterator<Item = &Person> {
        self.hand_ins.iter().flat_map(|hand_in| &hand_in.people)
    }

    pub fn read(download: &'a Download, exercise: &Exercise, request: &Request) -> Result<Self> {
        let refuse = |cause: String| download.error(cause);
        let mut strays = Vec::new();
        let mut items = top_items(download, exercise, &mut strays);
        let layout = request
            .layout
            .unwrap_or_else(|| Layout::of(&items, exercise));
        if request.layout.is_none() && plain::is_one_submission(&items, exercise) {
            let cause = "this looks like one student's work, which `check --submission` grades; \
                if it is a class, add `--layout plain`";
            return Err(download.error(cause));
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
        let mut exercise_id = None;
        let hand_ins = match layout {
            Layout::Aplus => {
                let info = take(aplus::download::INFO);
                let found =
                    aplus::download::read(&items, info, download, exercise, request, &mut strays)?;
                exercise_id = found.1;
                found.0
            }
            Layout::Moodle => moodle::download::read(&items),
            Layout::Canvas => canvas::download::read(&items, &request.listed),
            Layout::Gradescope => {
                let metadata = take(gradescope::download::METADATA);
                gradescope::download::read(&items, metadata, download)?
            }
            Layout::Blackboard => blackboard::read(&items, download, request)?,
            Layout::Plain => plain::read(&items, exercise, request, &mut strays).map_err(refuse)?,
        };
        let misnamed = format!("it is not named as work is in {}", layout.in_words());
        for item in others {
            strays.push(item.stray(match (item.file(), layout) {
                (Some(file), _) if file.is_link() => "it is a link, and links are not followed",
                (_, Layout::Plain) => "it is no folder, archive or source file",
                _ => &misnamed,
            }));
        }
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
        Ok(Self {
            layout,
            hand_ins,
            strays,
            exercise_id,
        })
    }
}

/// What stands at the top of the download, or of the folders around the class.
fn top_items<'a>(
    download: &'a Download,
    exercise: &Exercise,
    strays: &mut Vec<Stray>,
) -> Vec<Item<'a>> {
    let named = download.entries.iter().map(|entry| (&*entry.name, entry));
    let (outside, inside): (Vec<_>, Vec<_>) = named.partition(|(name, _)| leads_out(name));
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
