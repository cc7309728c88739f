//! An exercise's checker programs, each built when a case first needs it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::course::Exercise;
use crate::language::course_tool;
use crate::model::Case;
use crate::sandbox::Program;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};

#[derive(Default)]
pub struct Checkers(Mutex<BTreeMap<String, Program>>);

impl Checkers {
    /// None if `case` has no checker.
    pub fn of(&self, exercise: &Exercise, case: &Case, cancel: &Cancel) -> Result<Option<Program>> {
        let Some(name) = &case.compare.checker else {
            return Ok(None);
        };
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !built.contains_key(name) {
            let path = exercise.fixtures_folder().join(name);
            if !path.exists() {
                let message = format!(
                    "{} names this as its checker, and it is not there",
                    case.name
                );
                return Err(Error::in_file(&path, None, message));
            }
            built.insert(name.clone(), course_tool(&path, "the checker", cancel)?);
        }
        Ok(built.get(name).cloned())
    }
}
