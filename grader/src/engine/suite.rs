//! The cases on which an exercise is graded. One suite serves any number of submissions.

use std::path::Path;

use regex_lite::Regex;

use super::reference::{Reference, generated_names};
use crate::course::Exercise;
use crate::course::cases::CaseFolder;
use crate::course::config::Group;
use crate::course::mistakes::Evidence;
use crate::model::{Case, GroupKind};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::parallel::Lazy;

pub struct TestSuite {
    pub exercise: Exercise,
    pub sections: Vec<Section>,
    pub evidence: Vec<Evidence>,
    /// Whether the cases were chosen by hand. Each is then worth a point, and none waits for another.
    pub is_partial: bool,
    seed: Option<u64>,
    reference: Lazy<Reference>,
}

/// A group with its cases.
pub struct Section {
    pub group: Group,
    /// Known even before the cases are generated.
    pub names: Vec<String>,
    /// Why it is not run, whoever is graded.
    pub unavailable: Option<&'static str>,
    cases: Lazy<Vec<Case>>,
}

const ON_HAND_IN: &str = "tested when you hand in";

impl TestSuite {
    /// The exercise's own groups.
    pub fn new(exercise: Exercise, seed: Option<u64>) -> Result<Self> {
        let evidence = Evidence::load_public(&exercise)?;
        Ok(Self {
            evidence,
            ..Self::without_evidence(exercise, seed)?
        })
    }

    pub(super) fn without_evidence(exercise: Exercise, seed: Option<u64>) -> Result<Self> {
        let can_generate = seed.is_some() && exercise.has_reference();
        let section = |group: &Group| -> Result<Section> {
            let mut section = match group.kind {
                GroupKind::Cases => {
                    Section::stored(group.clone(), &CaseFolder::in_group(&exercise, group)?)?
                }
                GroupKind::Api => {
                    Section::named(group, vec![format!("{}/public-items", group.name)])
                }
                GroupKind::Generated | GroupKind::Race => {
                    Section::named(group, generated_names(group))
                }
            };
            if section.names.is_empty() && (!group.hidden || exercise.has_reference()) {
                let folder = exercise.fixtures_folder().join(&*group.name);
                return Err(Error::in_file(
                    &folder,
                    None,
                    format!("group `{}` has no case", group.name),
                ));
            }
            if group.count.is_some() && exercise.has_reference() && seed.is_none() {
                let file = exercise.root.join(crate::course::layout::COURSE_FILE);
                return Err(Error::in_file(
                    &file,
                    None,
                    format!("group `{}` needs a `seed` here", group.name),
                ));
            }
            if section.names.is_empty() || (group.count.is_some() && !can_generate) {
                section.names.clear();
                section.unavailable = Some(ON_HAND_IN);
            }
            Ok(section)
        };
        let sections = exercise.groups.iter().map(section).collect::<Result<_>>()?;
        Ok(Self {
            exercise,
            sections,
            evidence: Vec::new(),
            is_partial: false,
            seed,
            reference: Lazy::new(),
        })
    }

    /// The cases in `folder` and below, in place of the exercise's own.
    pub fn from_folder(exercise: Exercise, folder: &Path) -> Result<Self> {
        let found = CaseFolder::below(folder, exercise.limits)?;
        if found.is_empty() {
            return Err(Error::in_file(
                folder,
                None,
                "no case here: a case is a folder with an input.txt and an output.txt",
            ));
        }
        let name = "fixtures".to_owned().try_into().expect("that is a name");
        let sections = vec![Section::stored(
            Group {
                name,
                ..Group::default()
            },
            &found,
        )?];
        Ok(Self {
            exercise,
            sections,
            evidence: Vec::new(),
            is_partial: true,
            seed: None,
            reference: Lazy::new(),
        })
    }

    /// The names of the cases that `pattern` picks: a case, a group, or else a part of a name.
    pub fn matching(&self, pattern: &str) -> Vec<String> {
        let pattern = pattern.trim_end_matches('/');
        let names = || {
            self.sections
                .iter()
                .flat_map(|section| &section.names)
                .cloned()
        };
        let is_exact = |name: &String| {
            name.strip_prefix(pattern)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        if names().any(|name| is_exact(&name)) {
            return names().filter(is_exact).collect();
        }
        let wildcards = regex_lite::escape(pattern)
            .replace(r"\*", ".*")
            .replace(r"\?", ".");
        let anchored = if pattern.contains(['*', '?']) {
            format!("^{wildcards}$")
        } else {
            wildcards
        };
        let regex = Regex::new(&anchored);
        names()
            .filter(|name| regex.as_ref().is_ok_and(|regex| regex.is_match(name)))
            .collect()
    }

    /// Drops every case but those `chosen`.
    pub fn keep_only(&mut self, chosen: &[String]) {
        self.is_partial = true;
        for section in &mut self.sections {
            section.names.retain(|name| chosen.contains(name));
        }
        self.sections.retain(|section| !section.names.is_empty());
    }

    pub fn reference(&self, cancel: &Cancel) -> Result<&Reference> {
        self.reference
            .get(|| Reference::build(&self.exercise, cancel))
    }

    /// The section's cases, which are generated when they are first needed.
    pub fn cases<'a>(&self, section: &'a Section, cancel: &Cancel) -> Result<Vec<&'a Case>> {
        let cases =
            section.cases.get(
                || match self.seed.filter(|_| section.group.count.is_some()) {
                    Some(seed) => self.reference(cancel)?.generate(
                        &self.exercise,
                        &section.group,
                        seed,
                        cancel,
                    ),
                    None => Ok(Vec::new()),
                },
            )?;
        Ok(cases
            .iter()
            .filter(|case| section.names.contains(&case.name))
            .collect())
    }
}

impl Section {
    fn named(group: &Group, names: Vec<String>) -> Self {
        Self {
            group: group.clone(),
            names,
            unavailable: None,
            cases: Lazy::new(),
        }
    }

    /// Reads the cases now, so that a broken one is found before anything is graded.
    fn stored(group: Group, folders: &[CaseFolder]) -> Result<Self> {
        let names = folders.iter().map(|folder| folder.name.clone()).collect();
        let section = Self {
            group,
            names,
            unavailable: None,
            cases: Lazy::new(),
        };
        section
            .cases
            .get(|| folders.iter().map(CaseFolder::read).collect())?;
        Ok(section)
    }
}
