//! Where a generated group's inputs and answers come from.

use std::path::PathBuf;

use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::layout::COURSE_FILE;
use crate::course::trials::Practice;
use crate::util::error::{Error, Result};

/// For practice trials. No course has this seed: a number in TOML is below 2^63.
pub const PRACTICE_SEED: u64 = 1 << 63;

pub enum Source {
    Seed(u64),
    /// A workspace has no reference, but may have a file of trials with their answers.
    Practice(PathBuf),
    Nothing,
}

impl Source {
    pub fn find(exercise: &Exercise, group: &Group, seed: Option<u64>) -> Result<Self> {
        let practice = Practice::file_name(&exercise.name, &group.name);
        let practice = exercise.root.join(practice);
        Ok(if exercise.has_reference() {
            let cause = format!("group `{}` needs a `seed` here", group.name);
            let missing = || Error::in_file(&exercise.root.join(COURSE_FILE), None, cause);
            Self::Seed(seed.ok_or_else(missing)?)
        } else if group.has_trials() && practice.is_file() {
            Self::Practice(practice)
        } else {
            Self::Nothing
        })
    }

    /// Those of the cases of `group`, if they can be had.
    pub fn names(&self, group: &Group) -> Vec<String> {
        match self {
            Self::Nothing => Vec::new(),
            _ => group.generated_names(),
        }
    }
}
