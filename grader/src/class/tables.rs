//! The roster, the overrides and the extensions that are in force for a run.
//!
//! A table that a later run leaves out is read again from its file, so that changes to it count.
//! If that is gone, or the results are from version 0.1.0, which stored no paths, the rows of
//! class.json tell what it said.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;

use super::dates::Time;
use super::grouped;
use super::lms::Contents;
use super::people::matching::loosely;
use super::people::member::Member;
use super::people::roster::{self, Roster};
use super::people::students::Student;
use super::policy::extensions;
use super::policy::overrides::{self, Decision};
use super::results::row::StudentResult;
use super::results::shard::Shard;
use super::results::{self, ClassResults};
use super::settings::Setting;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::files;

#[derive(clap::Args)]
pub struct TableFlags {
    /// A table of everybody in the class, or Moodle's grading worksheet: CSV, .xlsx or .ods
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// A table of decisions by hand, with the columns id, score or adjust, reason, and comment
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,

    /// A table of students' own deadlines, with the columns id and deadline
    #[arg(long, value_name = "FILE")]
    extensions: Option<PathBuf>,
}

pub struct Tables<'a> {
    sources: BTreeMap<Setting, Source<'a>>,
}

enum Source<'a> {
    File(PathBuf),
    Recorded(&'a ClassResults),
}

impl<'a> Tables<'a> {
    /// Those that the `flags` name, and those of the `previous` results in `out` but the `unset`.
    pub fn new(
        flags: &TableFlags,
        unset: &[Setting],
        previous: Option<&'a ClassResults>,
        out: &Path,
    ) -> Result<Self> {
        let mut sources = BTreeMap::new();
        let given = [&flags.roster, &flags.overrides, &flags.extensions];
        for (table, given) in Setting::TABLES.into_iter().zip(given) {
            let kept = previous.filter(|old| old.has(table) && !unset.contains(&table));
            let file = given.clone().or_else(|| kept?.file_of(table, out));
            let source = match (file, kept) {
                (Some(path), _) => Source::File(path),
                (None, Some(old)) if old.shard == Shard::WHOLE => Source::Recorded(old),
                // A shard has the rows of only some of the students.
                (None, Some(_)) => {
                    let cause =
                        format!("this shard's {} is not found; give it again", table.flag());
                    return Err(Error::in_file(out, None, cause));
                }
                (None, None) => continue,
            };
            sources.insert(table, source);
        }
        Ok(Self { sources })
    }

    pub fn has(&self, table: Setting) -> bool {
        self.sources.contains_key(&table)
    }

    pub fn files(&self) -> BTreeMap<Setting, PathBuf> {
        let file = |(&table, source): (&Setting, &Source)| match source {
            Source::File(path) => Some((table, path.clone())),
            Source::Recorded(_) => None,
        };
        self.sources.iter().filter_map(file).collect()
    }

    pub fn digest(&self, table: Setting) -> Result<Option<String>> {
        Ok(match self.sources.get(&table) {
            None => None,
            Some(Source::File(path)) => Some(Digest::of(files::read(path)?)),
            Some(Source::Recorded(old)) => old.provenance.digest_of(table).cloned(),
        })
    }

    /// All that may be an id on the roster, as [`loosely`] leaves it.
    pub fn possible_ids(&self) -> HashSet<String> {
        match self.sources.get(&Setting::Roster) {
            None => HashSet::new(),
            Some(Source::File(path)) => roster::possible_ids(path),
            Some(Source::Recorded(old)) => listed(old).map(|row| loosely(&row.id)).collect(),
        }
    }

    /// `assignment` is its name or id in Canvas.
    pub fn roster(&self, contents: &Contents, assignment: &str) -> Result<Option<Roster>> {
        let read = |source: &Source| match source {
            Source::File(path) => Roster::read(path, contents, assignment),
            Source::Recorded(old) => recorded_roster(old, contents, assignment),
        };
        self.sources.get(&Setting::Roster).map(read).transpose()
    }

    /// By the student's id.
    pub fn overrides(&self, students: &[Student], most: u32) -> Result<HashMap<String, Decision>> {
        match self.sources.get(&Setting::Overrides) {
            None => Ok(HashMap::new()),
            Some(Source::File(path)) => overrides::read(path, students, most),
            Some(Source::Recorded(old)) => Ok(by_id(old, |row| Some(row.overrides()))),
        }
    }

    /// By the student's id.
    pub fn extensions(
        &self,
        students: &[Student],
        zone: &TimeZone,
    ) -> Result<HashMap<String, Time>> {
        match self.sources.get(&Setting::Extensions) {
            None => Ok(HashMap::new()),
            Some(Source::File(path)) => extensions::read(path, students, zone),
            Some(Source::Recorded(old)) => Ok(by_id(old, |row| row.extension.clone())),
        }
    }
}

fn by_id<T>(old: &ClassResults, of: impl Fn(&StudentResult) -> Option<T>) -> HashMap<String, T> {
    let entry = |row: &StudentResult| Some((row.id.clone(), of(row)?));
    old.rows.iter().filter_map(entry).collect()
}

fn listed(old: &ClassResults) -> impl Iterator<Item = &StudentResult> {
    old.rows.iter().filter(|row| !row.unlisted)
}

fn recorded_roster(old: &ClassResults, contents: &Contents, assignment: &str) -> Result<Roster> {
    let worksheet = old.worksheet.as_ref();
    if let Some(sheet) = worksheet.and_then(|own| own.to_table(Path::new(results::FILE))) {
        return Roster::from_worksheet(&sheet);
    }
    let groups = recorded_groups(old, contents);
    let member = |row: &StudentResult| Member {
        id: row.id.clone(),
        lacks_account: old.platform.unconfirmed.contains(&row.id),
        name: row.name.clone(),
        group: (row.group.clone().or(groups.get(&row.id).cloned())).unwrap_or_default(),
        section: row.section.clone(),
        email: row.email.clone(),
        number: row.number.clone(),
        identifiers: row.identifiers.clone(),
        ..Member::default()
    };
    let earlier = old.provenance.settings.assignment.as_ref();
    let is_same_assignment = earlier.unwrap_or(&old.title) == assignment;
    Ok(Roster {
        members: listed(old).map(member).collect(),
        column: old.column.clone().filter(|_| is_same_assignment),
        ..Roster::default()
    })
}

/// Version 0.1.0 stored no groups, but a group's work is under its name, and its members share it.
fn recorded_groups(old: &ClassResults, contents: &Contents) -> HashMap<String, String> {
    if contents.layout.names_members() {
        return HashMap::new();
    }
    let authors = listed(old).filter_map(|row| Some((&row.attempt.as_ref()?.label, &row.id)));
    let (authors, mut groups) = (grouped(authors), HashMap::new());
    for hand_in in &contents.hand_ins {
        let owner = &hand_in.people[0];
        if let Some(ids) = authors
            .get(&hand_in.label)
            .filter(|ids| **ids != [&owner.id])
        {
            groups.extend(ids.iter().map(|&id| (id.clone(), owner.title().to_owned())));
        }
    }
    groups
}
