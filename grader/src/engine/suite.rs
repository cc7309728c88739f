//! The cases on which an exercise is graded. One test suite serves any number of submissions.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use glob::Pattern;
use once_cell::sync::OnceCell;

use super::checkers::Checkers;
use super::reference::{Reference, generated_names};
use crate::compare::stray::Shapes;
use crate::course::Exercise;
use crate::course::cases::{Listing, StoredCase};
use crate::course::config::Group;
use crate::course::layout::COURSE_FILE;
use crate::course::mistakes::Evidence;
use crate::course::trials::Practice;
use crate::model::{Case, ExerciseReport, Failure, GroupKind, Trial, Verdict};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::escape;

/// How many further seeds give the trials on which conditions are tested.
pub const SPARE_SEEDS: usize = 10;

pub struct TestSuite {
    pub exercise: Exercise,
    pub groups: Vec<TestGroup>,
    pub evidence: Vec<Evidence>,
    /// Whether the user chose the cases. Each is then worth a point, and none waits for another.
    pub is_partial: bool,
    pub checkers: Checkers,
    /// Of the visible outputs' lines, read when a stray line is first suspected.
    pub(super) shapes: OnceCell<Shapes>,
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
    /// Whether a workspace's practice trials stand in for the course's own.
    pub is_practice: bool,
    cases: OnceCell<Vec<Case>>,
    trials: OnceCell<Vec<Trial>>,
    spare: [OnceCell<Vec<Trial>>; SPARE_SEEDS],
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
            shapes: OnceCell::new(),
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
            _ if !group.config.topics.is_empty() => {
                let trials = self.trials(group, jobs, cancel)?;
                let case = |topic: &str| {
                    let mut own = trials.clone();
                    own.retain(|trial| trial.topic == topic);
                    self.exercise.case_of_trials(&group.config, &own)
                };
                Ok(group.chosen_topics().map(case).collect())
            }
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

    /// The trials of the group's chosen topics.
    pub fn trials<'a>(
        &self,
        group: &'a TestGroup,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<&'a Trial>> {
        let make = || {
            if !group.is_practice {
                return self.generate_trials(group, 0, jobs, cancel);
            }
            let path = practice_file(&self.exercise, &group.config);
            let practice = Practice::read(&path, &group.config.topics)?;
            let _ = group.spare[0].set(practice.spare);
            Ok(practice.trials)
        };
        let topics: Vec<&str> = group.chosen_topics().collect();
        let trials = group.trials.get_or_try_init(make)?.iter();
        Ok(trials.filter(|one| topics.contains(&&*one.topic)).collect())
    }

    /// The trials of the further seed at `index`, which only wrong work needs and which count for no
    /// score. A workspace has those of the first alone.
    pub fn spare_trials<'a>(
        &self,
        group: &'a TestGroup,
        index: usize,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<&'a [Trial]> {
        if group.is_practice && index > 0 {
            return Ok(&[]);
        }
        let make = || self.generate_trials(group, index as u64 + 1, jobs, cancel);
        Ok(group.spare[index].get_or_try_init(make)?)
    }

    fn generate_trials(
        &self,
        group: &TestGroup,
        round: u64,
        jobs: NonZeroUsize,
        cancel: &Cancel,
    ) -> Result<Vec<Trial>> {
        let Some(seed) = self.seed else {
            return Ok(Vec::new());
        };
        // Far from the seeds that an author would try next.
        let seed = seed ^ (round << 48);
        let reference = self.reference(cancel)?;
        reference.trials(&group.config, seed, jobs, cancel)
    }

    /// For grades, which must not rest on trials whose answers every student has.
    pub fn leave_out_practice(&mut self) {
        let groups = self.groups.iter_mut();
        groups
            .filter(|group| group.is_practice)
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

fn practice_file(exercise: &Exercise, group: &Group) -> PathBuf {
    let name = Practice::file_name(&exercise.name, &group.name);
    exercise.root.join(name)
}

impl TestGroup {
    pub fn new(config: Group, names: Vec<String>) -> Self {
        Self {
            points: config.points.into(),
            config,
            names,
            unavailable: None,
            is_practice: false,
            cases: OnceCell::new(),
            trials: OnceCell::new(),
            spare: Default::default(),
        }
    }

    /// The topics whose cases are to be run.
    pub fn chosen_topics(&self) -> impl Iterator<Item = &str> {
        let topics = self.config.topics.iter().map(|topic| &**topic);
        topics.filter(|topic| self.names.contains(&self.config.case_of_topic(topic)))
    }

    fn leave_out(&mut self) {
        self.names.clear();
        (self.unavailable, self.is_practice) = (Some("tested when you hand in"), false);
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
        group.is_practice = !has_reference
            && !config.topics.is_empty()
            && practice_file(exercise, config).is_file();
        if group.names.is_empty() || (is_generated && !has_reference && !group.is_practice) {
            group.leave_out();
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
