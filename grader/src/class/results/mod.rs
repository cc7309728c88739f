//! class.json: the results of a whole class. The class page, grades.csv and the import file are
//! all made from it.

pub mod catches;
pub mod clusters;
pub mod folder;
pub mod grades_csv;
pub mod marking;
pub mod place;
pub mod rates;
pub mod record;
pub mod row;
pub mod shard;
pub mod sources;
mod symptom;
pub mod written;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::catches::Catch;
use self::clusters::Cluster;
use self::marking::Rubric;
use self::rates::CaseRate;
use self::row::StudentResult;
use self::shard::Shard;
use super::download::hand_in::Stray;
use super::lms::Layout;
use super::lms::canvas::gradebook::Column;
use super::lms::moodle::worksheet::Worksheet;
use super::lms::platform_state::PlatformState;
use super::policy::Policy;
use super::settings::{Setting, Settings};
use super::{grouped, median, names};
use crate::model::{CaseReport, CourseInfo};
use crate::util::error::{Error, Result};
use crate::util::files;

pub const FILE: &str = "class.json";
pub const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ClassResults {
    pub version: u32,
    #[serde(rename = "basis")]
    pub provenance: Provenance,
    /// The path to each table's file, from the folder of results.
    #[serde(default)]
    pub files: BTreeMap<Setting, String>,
    pub shard: Shard,
    pub title: String,
    /// The groups of cases that have points.
    pub groups: Vec<Group>,
    /// The catalogue's sentence for each mistake's name.
    pub mistakes: BTreeMap<String, String>,
    /// Sorted by id.
    pub rows: Vec<StudentResult>,
    /// Largest first.
    #[serde(default)]
    pub clusters: Vec<ClusterResult>,
    #[serde(default)]
    pub cases: Vec<CaseRate>,
    #[serde(default)]
    pub catches: Vec<Catch>,
    pub strays: Vec<Stray>,
    /// The ids that have marks, but are not in the class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marked_but_absent: Vec<String>,
    pub worksheet: Option<Worksheet>,
    /// The assignment in Canvas's gradebook, if that was the roster.
    pub column: Option<Column>,
    #[serde(default)]
    pub platform: PlatformState,
}

/// The inputs and settings that gave the grades. The shards of one class must agree in all of them.
#[derive(Serialize, Deserialize)]
pub struct Provenance {
    pub exercise: String,
    pub grader: String,
    pub course: CourseInfo,
    /// Only the earliest results have this, in place of each row's toolchain.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rustc: Option<String>,
    pub layout: Layout,
    /// The digests of the download and of the three tables.
    pub download: String,
    pub roster: Option<String>,
    pub overrides: Option<String>,
    pub extensions: Option<String>,
    #[serde(flatten)]
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    pub points: u32,
    /// As exercise.toml has it, if the group is marked by hand.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rubric: Option<Rubric>,
}

/// A cluster, with what its representative's report says.
#[derive(Serialize, Deserialize)]
pub struct ClusterResult {
    #[serde(flatten)]
    pub cluster: Cluster,
    /// The failure that shows the cause best.
    pub example: Option<CaseReport>,
    /// The representative's files, as submissions/ has them.
    pub files: Vec<String>,
    /// Whether it fails a stored case that students see. Only such a case can show a named mistake.
    pub is_visible: bool,
}

impl Provenance {
    pub fn policy(&self) -> &Policy {
        &self.settings.policy
    }

    pub fn digest_of(&self, table: Setting) -> Option<&String> {
        match table {
            Setting::Roster => self.roster.as_ref(),
            Setting::Overrides => self.overrides.as_ref(),
            Setting::Extensions => self.extensions.as_ref(),
            _ => None,
        }
    }
}

impl ClassResults {
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let path = folder.join(FILE);
        let bytes = files::read(&path)?;
        let broken = |cause: String| Error::in_file(&path, None, cause);
        let unreadable = |error| broken(format!("{error}; remove it and grade again"));
        let Head { version } = serde_json::from_slice(&bytes).map_err(unreadable)?;
        if version > VERSION {
            let cause = format!("its version is {version}, which needs a newer grader");
            return Err(broken(cause));
        }
        let results: Self = serde_json::from_slice(&bytes).map_err(unreadable)?;
        let mut files = results.rows.iter().map(|row| &row.file);
        match files.find(|file| !names::is_safe_stem(file)) {
            Some(file) => Err(broken(format!("{file:?} is not a plain file name"))),
            None => Ok(results.migrated()),
        }
    }

    /// Fills in what version 0.1.0 stored elsewhere.
    fn migrated(mut self) -> Self {
        let mut emails = self
            .worksheet
            .as_ref()
            .map(Worksheet::emails)
            .unwrap_or_default();
        for row in &mut self.rows {
            if let Some(language) = &row.language {
                row.verdict = row.verdict.in_language(language);
            }
            row.email = row.email.take().or_else(|| emails.remove(&row.id));
            for attempt in &mut row.attempts {
                attempt.extension = attempt.extension.take().or_else(|| row.extension.clone());
            }
        }
        self
    }

    pub fn has(&self, table: Setting) -> bool {
        self.provenance.digest_of(table).is_some()
    }

    /// The file that `table` was read from, if it is still there. These results are in `folder`.
    pub fn file_of(&self, table: Setting, folder: &Path) -> Option<PathBuf> {
        folder.join(self.files.get(&table)?).canonicalize().ok()
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("it is plain data") + "\n"
    }

    pub fn max_score(&self) -> u32 {
        self.groups.iter().map(|group| group.points).sum()
    }

    pub fn row(&self, id: &str) -> Option<&StudentResult> {
        let index = self.rows.binary_search_by(|row| row.id.as_str().cmp(id));
        self.rows.get(index.ok()?)
    }

    /// The others who handed in the work of `row`.
    pub fn teammates<'a>(
        &'a self,
        row: &'a StudentResult,
    ) -> impl Iterator<Item = &'a StudentResult> {
        let label = |row: &'a StudentResult| row.attempt.as_ref().map(|own| &own.label);
        let others = self.present().filter(|other| other.id != row.id);
        others.filter(move |other| label(other) == label(row) && other.work() == row.work())
    }

    /// The clusters that the student with this `id` is in, each with its number from 1.
    pub fn clusters_of(&self, id: &str) -> Vec<(usize, &Cluster)> {
        let has = |own: &Cluster| own.students.binary_search_by(|one| one.as_str().cmp(id));
        let numbered = (1..).zip(self.clusters.iter().map(|own| &own.cluster));
        numbered.filter(|(_, own)| has(own).is_ok()).collect()
    }

    /// The version of each language's compiler or interpreter, by the language.
    pub fn toolchains(&self) -> BTreeMap<&str, &str> {
        let rows = self.rows.iter();
        let used = rows.filter_map(|row| row.language.as_deref().zip(row.toolchain.as_deref()));
        let rust = self.provenance.rustc.as_deref().map(|own| ("rust", own));
        rust.into_iter().chain(used).collect()
    }

    /// Those who handed something in.
    pub fn present(&self) -> impl Iterator<Item = &StudentResult> + Clone {
        self.rows.iter().filter(|row| row.attempt.is_some())
    }

    /// The scores of those who handed something in, out of [`Self::max_score`].
    pub fn scores(&self) -> Vec<u32> {
        let most = self.max_score();
        let scaled =
            |row: &StudentResult| Some((row.score()? * most / row.max_score.max(1)).min(most));
        self.present().filter_map(scaled).collect()
    }

    pub fn median(&self) -> Option<f64> {
        median(self.scores().into_iter().map(f64::from).collect())
    }

    pub fn count(&self, is_meant: impl Fn(&StudentResult) -> bool) -> usize {
        self.rows.iter().filter(|row| is_meant(row)).count()
    }

    /// Each named mistake with those who made it, commonest first.
    pub fn by_mistake(&self) -> Vec<(&String, Vec<&StudentResult>)> {
        let rows = self.rows.iter();
        let pairs = rows.flat_map(|row| row.mistakes.iter().map(move |one| (one, row)));
        let mut having = Vec::from_iter(grouped(pairs));
        having.sort_by_key(|(_, rows)| Reverse(rows.len()));
        having
    }

    /// The sets of students whose files are the same, though they did not hand them in together.
    pub fn identical(&self) -> Vec<Vec<&StudentResult>> {
        let by_content = grouped(self.rows.iter().filter_map(|row| {
            let attempt = row.attempt.as_ref().filter(|own| !own.is_starter)?;
            Some((attempt.digest.as_ref()?, row))
        }));
        let are_apart = |rows: &Vec<&StudentResult>| {
            let attempts = rows.iter().flat_map(|row| &row.attempt);
            !attempts.map(|own| &own.label).all_equal()
        };
        let sets = by_content.into_values().filter(are_apart);
        sets.sorted_by_key(|rows| &rows[0].id).collect()
    }
}
