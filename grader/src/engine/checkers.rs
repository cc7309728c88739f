//! An exercise's checkers and interactors, each built when a case first needs it.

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
    /// None if `case` has neither.
    pub fn of(&self, exercise: &Exercise, case: &Case, cancel: &Cancel) -> Result<Option<Program>> {
        let Some(name) = case.compare.program() else {
            return Ok(None);
        };
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !built.contains_key(name) {
            let (path, role) = (exercise.fixtures_folder().join(name), case.compare.role());
            if !path.exists() {
                let message = format!(
                    "{} names this as its {role}, and it is not there",
                    case.name
                );
                return Err(Error::in_file(&path, None, message));
            }
            built.insert(
                name.clone(),
                course_tool(&path, &format!("the {role}"), cancel)?,
            );
        }
        Ok(built.get(name).cloned())
    }
}
