//! The cases on which an exercise is graded. One test suite serves any number of submissions.

use std::num::NonZeroUsize;
use std::path::Path;

use glob::Pattern;
use once_cell::sync::OnceCell;

use super::checkers::Checkers;
use super::reference::{Reference, generated_names};
use crate::course::Exercise;
use crate::course::cases::{Listing, StoredCase};
use crate::course::config::Group;
use crate::course::layout::COURSE_FILE;
use crate::course::mistakes::Evidence;
use crate::model::{Case, ExerciseReport, Failure, GroupKind, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::escape;

pub struct TestSuite {
    pub exercise: Exercise,
    pub groups: Vec<TestGroup>,
    pub evidence: Vec<Evidence>,
    /// Whether the user chose the cases. Each is then worth a point, and none waits for another.
    pub is_partial: bool,
    pub checkers: Checkers,
    seed: Option<u64>,
    reference: OnceCell<Reference>,
}

/// A group with its cases.
pub struct TestGroup {
    pub config: Group,
    /// Known even before the cases are generated.
    pub names: Vec<String>,
    pub points: u32,
    /// Why it is not run, whoever is graded.
    pub unavailable: Option<&'static str>,
    cases: OnceCell<Vec<Case>>,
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
        let groups = exercise.groups.iter();
        let groups = groups.map(|config| TestGroup::load(&exercise, config, seed));
        Ok(Self {
            groups: groups.collect::<Result<_>>()?,
            exercise,
            evidence: Vec::new(),
            is_partial: false,
            checkers: Checkers::default(),
            seed,
            reference: OnceCell::new(),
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
        suite
            .groups
            .push(TestGroup::stored(&suite.exercise, config, &found)?);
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
            group.names.retain(&is_chosen);
            group.points = group.names.len().try_into().unwrap_or(u32::MAX);
        }
        self.groups.retain(|group| !group.names.is_empty());
    }

    pub fn reference(&self, cancel: &Cancel) -> Result<&Reference> {
        self.reference
            .get_or_try_init(|| Reference::build(&self.exercise, cancel))
    }

    /// The group's cases, which are generated when they are first needed.
    pub fn cases<'a>(
        &self,
        group: &'a TestGroup,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<&'a Case>> {
        let generate = || match self.seed.filter(|_| group.config.count.is_some()) {
            Some(seed) => self
                .reference(cancel)?
                .generate(&group.config, seed, jobs, cancel),
            None => Ok(Vec::new()),
        };
        let cases = group.cases.get_or_try_init(generate)?.iter();
        Ok(cases
            .filter(|case| group.names.contains(&case.name))
            .collect())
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
    pub fn new(config: Group, names: Vec<String>) -> Self {
        Self {
            points: config.points.into(),
            config,
            names,
            unavailable: None,
            cases: OnceCell::new(),
        }
    }

    fn load(exercise: &Exercise, config: &Group, seed: Option<u64>) -> Result<Self> {
        let (name, own) = (&config.name, config.clone());
        let mut group = match config.kind {
            GroupKind::Cases => {
                Self::stored(exercise, own, &Listing::of_group(exercise, config)?.cases)?
            }
            GroupKind::Api => Self::new(own, vec![format!("{name}/public-items")]),
            GroupKind::Generated | GroupKind::Race => Self::new(own, generated_names(config)),
        };
        let (is_generated, has_reference) = (config.count.is_some(), exercise.has_reference());
        if group.names.is_empty() && (!config.hidden || has_reference) {
            let cause = format!("group `{name}` has no case");
            return Err(Error::in_file(
                &exercise.fixtures_folder().join(&**name),
                None,
                cause,
            ));
        }
        if is_generated && has_reference && seed.is_none() {
            let cause = format!("group `{name}` needs a `seed` here");
            return Err(Error::in_file(
                &exercise.root.join(COURSE_FILE),
                None,
                cause,
            ));
        }
        if group.names.is_empty() || (is_generated && !has_reference) {
            group.names.clear();
            group.unavailable = Some("tested when you hand in");
        }
        Ok(group)
    }

    /// Reads the cases now, so that a broken one is found before anything is graded.
    fn stored(exercise: &Exercise, config: Group, found: &[StoredCase]) -> Result<Self> {
        let cases = found.iter().map(|case| case.read(exercise, &config));
        let cases: Vec<Case> = cases.collect::<Result<_>>()?;
        let names = cases.iter().map(|case| case.name.clone()).collect();
        Ok(Self {
            cases: cases.into(),
            ..Self::new(config, names)
        })
    }
}
