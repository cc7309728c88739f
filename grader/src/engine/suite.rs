//! The cases on which an exercise is graded. One test suite serves any number of submissions.

use std::path::Path;
use std::sync::Arc;

use glob::Pattern;

use super::checkers::Checkers;
use super::protocol::{self, Batch, Protocol};
use super::reference::Reference;
use crate::course::Exercise;
use crate::course::cases::Listing;
use crate::course::config::Group;
use crate::course::mistakes::Evidence;
use crate::model::{ExerciseReport, Failure, Verdict};
use crate::util::error::{Error, Result};
use crate::util::escape;

pub struct TestSuite {
    pub exercise: Exercise,
    pub groups: Vec<TestGroup>,
    pub evidence: Vec<Evidence>,
    /// Whether the user chose the cases. Each is then worth a point, and none waits for another.
    pub is_partial: bool,
    /// Whether a few time-outs end the grading, for a student who is waiting. Never for a grade.
    pub stops_early: bool,
    pub checkers: Checkers,
    pub reference: Arc<Reference>,
}

/// A group with its cases.
pub struct TestGroup {
    pub config: Group,
    pub protocol: Box<dyn Protocol>,
    /// Those of its cases that are to be run.
    pub names: Vec<String>,
    pub points: u32,
    /// Whether the user chose its cases, so that each that passes is simply worth a point.
    pub is_chosen: bool,
    /// Why it is not run, whoever is graded.
    pub unavailable: Option<&'static str>,
}

impl TestSuite {
    /// The exercise's own groups.
    pub fn new(exercise: Exercise, seed: Option<u64>) -> Result<Self> {
        let evidence = Evidence::load_public(&exercise)?;
        Ok(Self {
            evidence,
            ..Self::without_evidence(exercise, seed)?
        })
    }

    pub fn without_evidence(exercise: Exercise, seed: Option<u64>) -> Result<Self> {
        let reference = Arc::new(Reference::new(&exercise));
        let load = |config: &Group| {
            let protocol = protocol::load(config, &reference, seed)?;
            Ok(TestGroup::new(config.clone(), protocol))
        };
        let groups = exercise.groups.iter().map(load).collect::<Result<_>>()?;
        Ok(Self {
            groups,
            exercise,
            evidence: Vec::new(),
            is_partial: false,
            stops_early: false,
            checkers: Checkers::default(),
            reference,
        })
    }

    /// The cases in `folder` and below, in place of the exercise's own.
    pub fn from_folder(mut exercise: Exercise, folder: &Path) -> Result<Self> {
        let found = Listing::below(folder)?.cases;
        if found.is_empty() {
            let cause = "no case here: a case is a folder with an input.txt and an output.txt, \
                or a pair of files such as 1.in and 1.ans";
            return Err(Error::in_file(folder, None, cause));
        }
        let config = Group {
            name: "fixtures".to_owned().try_into().expect("that is a name"),
            ..Group::default()
        };
        exercise.groups.clear();
        let mut suite = Self::without_evidence(exercise, None)?;
        let batch = Batch::read(&suite.exercise, &config, &found)?;
        suite.groups.push(TestGroup::new(config, Box::new(batch)));
        suite.keep_only(|_| true);
        Ok(suite)
    }

    /// The names of the cases that `pattern` picks: a case, a group, or else a part of a name.
    pub fn matching(&self, pattern: &str) -> Vec<String> {
        let pattern = pattern.trim_end_matches('/');
        let names = self.groups.iter().flat_map(|group| &group.names);
        let is_exact = |name: &str| *name == *pattern || name.starts_with(&format!("{pattern}/"));
        let has_exact = names.clone().any(|name| is_exact(name));
        // Only `*` and `?` are wildcards here.
        let glob = Pattern::new(&pattern.replace('[', "[[]").replace("**", "*"));
        let fits = |name: &&String| match &glob {
            _ if has_exact => is_exact(name),
            Ok(glob) if pattern.contains(['*', '?']) => glob.matches(name),
            _ => name.contains(pattern),
        };
        names.filter(fits).cloned().collect()
    }

    /// Drops every case but those that are chosen.
    pub fn keep_only(&mut self, is_chosen: impl Fn(&String) -> bool) {
        self.is_partial = true;
        for group in &mut self.groups {
            group.is_chosen = true;
            group.names.retain(&is_chosen);
            group.points = group.names.len().try_into().unwrap_or(u32::MAX);
        }
        self.groups.retain(|group| !group.names.is_empty());
    }

    /// For grades, which must not rest on trials whose answers every student has.
    pub fn leave_out_practice(&mut self) {
        let groups = self.groups.iter_mut();
        groups
            .filter(|group| group.protocol.is_practice())
            .for_each(TestGroup::leave_out);
    }

    /// The points of the groups that this copy of the course can run.
    pub fn points_here(&self) -> u32 {
        let here = self
            .groups
            .iter()
            .filter(|group| group.unavailable.is_none());
        here.map(|group| group.points).sum()
    }

    pub(super) fn blank_report(&self) -> ExerciseReport {
        ExerciseReport {
            name: self.exercise.name.clone(),
            title: self.exercise.title.clone(),
            partial: self.is_partial,
            ..ExerciseReport::default()
        }
    }

    pub(super) fn error_report(&self, cause: &str) -> ExerciseReport {
        let mut lines = escape::log(cause).into_iter();
        let mut failure = Failure::new(lines.next().unwrap_or_default());
        failure.log.extend(lines);
        ExerciseReport {
            max_score: self.points_here(),
            verdict: Verdict::GraderError,
            build: Some(failure),
            ..self.blank_report()
        }
    }
}

impl TestGroup {
    pub fn new(config: Group, protocol: Box<dyn Protocol>) -> Self {
        let mut group = Self {
            points: config.points.into(),
            config,
            names: protocol.names(),
            protocol,
            is_chosen: false,
            unavailable: None,
        };
        if group.names.is_empty() {
            group.leave_out();
        }
        group
    }

    fn leave_out(&mut self) {
        self.names.clear();
        self.unavailable = Some(self.protocol.why_no_cases());
    }
}
