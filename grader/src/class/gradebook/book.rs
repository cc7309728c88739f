//! The gradebook itself: each student's grade in each exercise, and what they add up to.

use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;

use super::join::{Identity, List, Person};
use super::weights::Weight;
use super::{join, weights};
use crate::class::lms::Layout;
use crate::class::results::ClassResults;
use crate::class::results::folder::Folder;
use crate::class::results::row::StudentResult;
use crate::class::results::shard::Shard;
use crate::class::{names, sheet};
use crate::util::error::{Error, Result};
use crate::util::files;

/// A student with less than this share of the points is falling behind.
const ENOUGH: f64 = 0.5;

pub struct Gradebook {
    pub exercises: Vec<Exercise>,
    /// Sorted by id.
    pub people: Vec<Person>,
    /// Each exercise's share of the total, in percent. Without them, the points are added up.
    pub weights: Option<Vec<f64>>,
}

pub struct Exercise {
    pub folder: PathBuf,
    pub results: ClassResults,
}

#[derive(Clone, Copy)]
pub enum Grade {
    Score {
        points: u32,
        of: u32,
    },
    /// Nothing was handed in. It adds nothing to the total.
    Missing,
    /// The other exercises make up the total.
    Excused,
    /// The grader failed, so the total is not known.
    Error,
}

impl Gradebook {
    pub fn read(folders: &[PathBuf], weights: &[Weight]) -> Result<Self> {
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
        Ok(Self {
            weights: weights::percentages(weights, &names)?,
            people: join::join(&lists),
            exercises,
        })
    }

    /// Their result in each exercise.
    pub fn rows<'a>(
        &'a self,
        person: &'a Person,
    ) -> impl Iterator<Item = Option<&'a StudentResult>> {
        let both = self.exercises.iter().zip(&person.rows);
        both.map(|(exercise, row)| exercise.results.rows.get((*row)?))
    }

    /// What the exercise at `index` adds to the total at most.
    pub fn worth(&self, index: usize) -> f64 {
        let points = || self.exercises[index].results.max_score().into();
        self.weights.as_ref().map_or_else(points, |all| all[index])
    }

    pub fn max_total(&self) -> f64 {
        rounded((0..self.exercises.len()).map(|at| self.worth(at)).sum())
    }

    /// Their grades in the exercises that count, each with the exercise's index.
    fn counted(&self, person: &Person) -> Vec<(usize, Grade)> {
        let grades = self.rows(person).map(Grade::of).enumerate();
        let counts = |(at, grade): &(usize, Grade)| {
            self.worth(*at) > 0.0 && !matches!(grade, Grade::Excused)
        };
        grades.filter(counts).collect()
    }

    /// None if the grader failed on work that counts. It goes by shares, since work in another
    /// language may have fewer points to earn.
    pub fn total(&self, person: &Person) -> Option<f64> {
        let (mut earned, mut possible) = (0.0, 0.0);
        for (at, grade) in self.counted(person) {
            earned += grade.share()? * self.worth(at);
            possible += self.worth(at);
        }
        let share = (possible > 0.0).then(|| earned / possible);
        Some(rounded(share.unwrap_or(0.0) * self.max_total()))
    }

    /// Those with under half of the total, or of each of the last two exercises, with the reason.
    /// The lowest total is first.
    pub fn behind(&self) -> Vec<(&Person, String)> {
        let mut found = Vec::new();
        for person in &self.people {
            let (grades, total) = (self.counted(person), self.total(person));
            let is_low = |grade: Grade| grade.share().is_some_and(|share| share < ENOUGH);
            let is_fading = matches!(grades[..], [.., (_, a), (_, b)] if is_low(a) && is_low(b));
            if is_fading || total.is_some_and(|total| total < ENOUGH * self.max_total()) {
                let low = grades.into_iter().filter(|(_, grade)| is_low(*grade));
                let mut low =
                    low.map(|(at, grade)| format!("{} {grade:#}", self.exercises[at].name()));
                let total = total.unwrap_or(f64::INFINITY);
                found.push((total, person, low.join(", ")));
            }
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, who, why)| (who, why)).collect()
    }

    /// Those who could not be matched for certain, with the reason.
    pub fn unmatched(&self) -> Vec<(&Person, &str)> {
        let people = self.people.iter();
        let doubts = people.filter_map(|person| Some((person, person.doubt.as_deref()?)));
        doubts.collect()
    }

    pub fn without_total(&self) -> Vec<&Person> {
        let people = self.people.iter();
        people.filter(|own| self.total(own).is_none()).collect()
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
        let line = |person: &Person| {
            let mut cells = vec![names::shown(&person.id), names::shown(&person.name)];
            cells.extend(self.rows(person).map(|row| Grade::of(row).to_string()));
            cells.push(self.total(person).map_or(String::new(), |n| n.to_string()));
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

impl Grade {
    pub fn of(row: Option<&StudentResult>) -> Self {
        if row.is_some_and(StudentResult::is_excused) {
            return Self::Excused;
        }
        let Some(row) = row.filter(|row| row.has_grade()) else {
            return Self::Missing;
        };
        let of = row.max_score;
        row.score()
            .map_or(Self::Error, |points| Self::Score { points, of })
    }

    /// From 0 to 1. None if it is not known.
    fn share(self) -> Option<f64> {
        match self {
            Self::Score { points, of } => Some(f64::from(points) / f64::from(of.max(1))),
            Self::Missing => Some(0.0),
            Self::Excused | Self::Error => None,
        }
    }

    /// The class that colours it on the page.
    pub fn tone(self) -> &'static str {
        match self {
            Self::Missing | Self::Excused => "absent",
            Self::Error => "some",
            _ if self.share() < Some(ENOUGH) => "none",
            Self::Score { .. } => "",
        }
    }
}

/// As a cell of the table or, with `#`, as "40 of 100".
impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Score { points, of } if f.alternate() => write!(f, "{points} of {of}"),
            Self::Score { points, .. } => write!(f, "{points}"),
            Self::Missing => f.write_str("missing"),
            Self::Excused => f.write_str("excused"),
            Self::Error => f.write_str("error"),
        }
    }
}

/// To two decimals, and never the -0 that an empty sum is.
pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round().abs() / 100.0
}
