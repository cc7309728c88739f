//! The gradebook itself: each student's grade in each exercise, and what they add up to.

use std::collections::HashSet;
use std::path::PathBuf;

use itertools::Itertools;

use super::grade::{self, ENOUGH, Grade};
use super::join::{Identity, List, Person};
use super::weights::Weight;
use super::{excused, join, weights};
use crate::class::lms::Layout;
use crate::class::results::ClassResults;
use crate::class::results::folder::Folder;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::{names, sheet};
use crate::util::error::{Error, Result};
use crate::util::files;

/// How the exercises make up the total.
#[derive(clap::Args)]
pub struct Rules {
    /// How much each exercise counts, for a total out of 100 [default: add up the points]
    #[arg(long, value_name = "NAME=N,…", value_delimiter = ',')]
    weights: Vec<Weight>,

    /// Leave out each student's N lowest exercises, by their share of the points
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    drop_lowest: usize,

    /// A table of who need not do what, with the columns id and exercise
    #[arg(long, value_name = "FILE")]
    excused: Option<PathBuf>,
}

pub struct Gradebook {
    pub exercises: Vec<Exercise>,
    /// Sorted by id.
    pub people: Vec<Person>,
    /// Each exercise's share of the total, in percent. Without them, the points are added up.
    pub weights: Option<Vec<f64>>,
    pub drop_lowest: usize,
    /// Each as a person's id and an exercise's index.
    excused: HashSet<(String, usize)>,
}

pub struct Exercise {
    pub folder: PathBuf,
    pub results: ClassResults,
}

/// One student in one exercise.
pub struct Entry<'a> {
    pub exercise: &'a Exercise,
    pub row: Option<&'a StudentResult>,
    pub grade: Grade,
    /// What it adds to the total at most, before any scaling.
    worth: f64,
    pub is_dropped: bool,
}

impl Gradebook {
    pub fn read(folders: &[PathBuf], rules: &Rules) -> Result<Self> {
        let mut exercises: Vec<Exercise> = Vec::new();
        for folder in folders {
            let results = Folder::finished(folder)?;
            let name = &results.provenance.exercise;
            let cause = if results.shard != Shard::WHOLE {
                let shard = results.shard;
                format!("this is shard {shard} alone; join the shards with `grader merge` first")
            } else if let Some(same) = exercises.iter().find(|other| other.name() == name) {
                let other = files::shown(&same.folder);
                format!("this has the grades of `{name}`, as {other} has; give only one of them")
            } else {
                let folder = folder.clone();
                exercises.push(Exercise { folder, results });
                continue;
            };
            return Err(Error::in_file(folder, None, cause));
        }
        let names: Vec<&str> = exercises.iter().map(Exercise::name).collect();
        let lists: Vec<List> = exercises.iter().map(Exercise::list).collect();
        let people = join::join(&lists);
        let excused = rules
            .excused
            .as_ref()
            .map(|path| excused::read(path, &people, &names));
        let book = Self {
            weights: weights::percentages(&rules.weights, &names)?,
            drop_lowest: rules.drop_lowest,
            excused: excused.transpose()?.unwrap_or_default(),
            people,
            exercises,
        };
        let counted = (0..folders.len())
            .filter(|&at| book.worth(at) > 0.0)
            .count();
        if book.drop_lowest >= counted.max(1) {
            let cause =
                format!("--drop-lowest must be under {counted}, or no exercise would count");
            return Err(Error::new(cause));
        }
        Ok(book)
    }

    /// Their grade in each exercise. An excuse uses up no drop, and one exercise is always kept.
    pub fn entries<'a>(&'a self, person: &Person) -> Vec<Entry<'a>> {
        let entry = |(at, (exercise, row)): (usize, (&'a Exercise, &Option<usize>))| {
            let row = row.map(|row| &exercise.results.rows[row]);
            let is_excused = self.excused.contains(&(person.id.clone(), at));
            Entry {
                exercise,
                row,
                grade: if is_excused {
                    Grade::Excused
                } else {
                    Grade::of(row)
                },
                worth: self.worth(at),
                is_dropped: false,
            }
        };
        let both = self.exercises.iter().zip(&person.rows);
        let mut entries: Vec<Entry> = both.enumerate().map(entry).collect();
        // Which is the lowest cannot be told while a score is not known.
        let due = entries.iter_mut().filter(|own| own.is_due());
        let shares = due.map(|own| Some((own.grade.share()?, own)));
        let mut ranked = shares.collect::<Option<Vec<_>>>().unwrap_or_default();
        // Of two that are as low, it helps more to drop the one that is worth more.
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.worth.total_cmp(&a.1.worth)));
        ranked.pop();
        for (_, entry) in ranked.into_iter().take(self.drop_lowest) {
            entry.is_dropped = true;
        }
        entries
    }

    /// What the exercise at `index` adds to the total at most.
    pub fn worth(&self, index: usize) -> f64 {
        let points = || self.exercises[index].results.max_score().into();
        self.weights.as_ref().map_or_else(points, |all| all[index])
    }

    pub fn max_total(&self) -> f64 {
        rounded((0..self.exercises.len()).map(|at| self.worth(at)).sum())
    }

    /// None if a score that counts is not known, or none counts. It goes by shares, since work in
    /// another language may have fewer points to earn.
    pub fn total(&self, person: &Person) -> Option<f64> {
        let (mut earned, mut possible) = (0.0, 0.0);
        for entry in self.entries(person) {
            if entry.is_due() && !entry.is_dropped {
                earned += entry.grade.share()? * entry.worth;
                possible += entry.worth;
            }
        }
        (possible > 0.0).then(|| rounded(earned / possible * self.max_total()))
    }

    /// Those with under half of the total, or of each of the last two exercises, each with the
    /// exercises in which they have under half. The lowest total is first.
    pub fn behind(&self) -> Vec<(&Person, Vec<Entry<'_>>)> {
        let mut found = Vec::new();
        for person in &self.people {
            let (mut entries, total) = (self.entries(person), self.total(person));
            entries.retain(Entry::is_due);
            let is_fading =
                matches!(&entries[..], [.., a, b] if a.grade.is_low() && b.grade.is_low());
            if is_fading || total.is_some_and(|total| total < ENOUGH * self.max_total()) {
                entries.retain(|entry| entry.grade.is_low());
                found.push((total.unwrap_or(f64::INFINITY), person, entries));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, who, low)| (who, low)).collect()
    }

    /// Those who could not be matched for certain, with the reason.
    pub fn unmatched(&self) -> Vec<(&Person, &str)> {
        let people = self.people.iter();
        let doubts = people.filter_map(|person| Some((person, person.doubt.as_deref()?)));
        doubts.collect()
    }

    /// Those who have a score that counts and is not known, with which it is and why.
    pub fn without_total(&self) -> Vec<(&Person, String)> {
        let cause = |entry: &Entry| {
            let is_unknown = entry.is_due() && entry.grade.share().is_none();
            is_unknown.then(|| format!("{}: {}", entry.exercise.name(), entry.why()))
        };
        let causes = |person| self.entries(person).iter().filter_map(cause).join("; ");
        let people = self.people.iter().map(|person| (person, causes(person)));
        people.filter(|(_, causes)| !causes.is_empty()).collect()
    }

    /// The exercise with the lowest mean, if there are several.
    pub fn hardest(&self) -> Option<&str> {
        let means = self.exercises.iter();
        let means: Vec<_> = means.filter_map(|e| Some((e.mean()?, e.name()))).collect();
        let (lowest, name) = means.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        means.iter().any(|(mean, _)| mean > lowest).then_some(name)
    }

    /// What may make a total wrong, besides a student who could not be matched.
    pub fn warnings(&self) -> Vec<String> {
        let by_name = self.people.iter().filter(|own| own.is_matched_by_name);
        let by_name = Some(by_name.count()).filter(|&count| count > 0);
        let by_name = by_name.map(|count| {
            format!(
                "{count} of the students could be matched by name alone; for a surer match, \
                grade each exercise with a --roster, such as Moodle's grading worksheet"
            )
        });
        let in_doubt = self.exercises.iter().filter_map(|exercise| {
            let count = exercise.results.count(StudentResult::needs_a_look);
            let name = exercise.name();
            (count > 0).then(|| format!("the page of {name} has {count} under \"Needs a look\""))
        });
        by_name.into_iter().chain(in_doubt).collect()
    }

    pub fn to_csv(&self) -> String {
        let exercises = self.exercises.iter().map(Exercise::name);
        let header = ["id", "name"].into_iter().chain(exercises).chain(["total"]);
        let has_drops = self.drop_lowest > 0;
        let header = header.chain(has_drops.then_some("dropped"));
        let line = |person: &Person| {
            let mut cells = vec![names::shown(&person.id), names::shown(&person.name)];
            let entries = self.entries(person);
            cells.extend(entries.iter().map(|entry| entry.grade.to_string()));
            cells.push(self.total(person).map_or(String::new(), |n| n.to_string()));
            let dropped = entries.iter().filter(|entry| entry.is_dropped);
            cells.extend(has_drops.then(|| dropped.map(|own| own.exercise.name()).join(" ")));
            cells
        };
        let header = [header.map(String::from).collect()];
        sheet::write(header.into_iter().chain(self.people.iter().map(line)))
    }
}

impl Exercise {
    pub fn name(&self) -> &str {
        &self.results.provenance.exercise
    }

    /// The mean score of those who handed something in, in percent.
    pub fn mean(&self) -> Option<f64> {
        let shares = self.results.present().map(|row| Grade::of(Some(row)));
        let (sum, count) = (shares.filter_map(Grade::share))
            .fold((0.0, 0.0), |(sum, count), share| (sum + share, count + 1.0));
        (count > 0.0).then(|| 100.0 * sum / count)
    }

    fn list(&self) -> List<'_> {
        let provenance = &self.results.provenance;
        let identity = |row: &StudentResult| Identity {
            id: row.id.clone(),
            is_temporary: provenance.layout == Layout::Moodle,
            email: row.email.clone(),
            number: row.number.clone(),
            name: row.name.clone(),
        };
        List {
            exercise: self.name(),
            has_roster: provenance.roster.is_some(),
            students: self.results.rows.iter().map(identity).collect(),
        }
    }
}

impl Entry<'_> {
    /// Whether it is asked of them, and counts unless it is dropped.
    fn is_due(&self) -> bool {
        self.worth > 0.0 && self.grade != Grade::Excused
    }

    /// Why the grade is not full marks, in a few words. Empty if there is nothing to say.
    pub fn why(&self) -> String {
        let mut causes = match (self.grade, self.row) {
            (Grade::Score { .. }, Some(row)) => grade::losses(row, &self.exercise.results),
            (Grade::Missing, Some(_)) => vec!["handed in nothing".to_owned()],
            (Grade::Missing, None) => vec!["not found in its results".to_owned()],
            (Grade::Unmarked, _) => vec!["not marked yet".to_owned()],
            (Grade::Error, _) => vec!["the grader failed".to_owned()],
            _ => Vec::new(),
        };
        causes.extend(self.is_dropped.then(|| "dropped from the total".to_owned()));
        causes.join("; ")
    }
}

/// To two decimals, and never the -0 that an empty sum is.
pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round().abs() / 100.0
}
