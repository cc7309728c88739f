//! Tells whether students' code can be kept from the answers on this machine.

use std::path::Path;

use super::Grader;
use crate::model::{Isolation, Protections};
use crate::sandbox::{Confinement, Trust};
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files;

impl Grader {
    /// What work in the exercise's first language could reach, if anything, in words.
    ///
    /// It is an error if that language's tools are missing, or if isolation is required and fails.
    pub fn exposure(&self, cancel: &Cancel) -> Result<Option<String>> {
        let tools = self.tools(&self.suite.exercise.languages[0], cancel)?;
        let confinement = tools.builder.confinement(Trust::Student);
        Ok(exposure(&confinement, &self.secrets()?).map(|(cause, _)| cause))
    }

    /// No grade is better than one that the work could have read or written for itself.
    pub(super) fn protections(&self, confinement: &Confinement) -> Result<Protections> {
        let secrets = self.secrets()?;
        match exposure(confinement, &secrets).filter(|_| self.options.require_isolation) {
            Some((cause, remedy)) => Err(Error::Unconfined(format!("{cause}\n{remedy}"))),
            None => Ok(confinement.protections(&secrets)),
        }
    }

    fn secrets(&self) -> Result<Vec<&Path>> {
        let always = [&*self.suite.exercise.root, Store::shared()?.root()];
        let more = self.options.secrets.iter().map(AsRef::as_ref);
        Ok(always.into_iter().chain(more).collect())
    }
}

/// What is open to the work, and how to close it.
fn exposure(confinement: &Confinement, secrets: &[&Path]) -> Option<(String, &'static str)> {
    let is_open = |paths: &[&Path]| confinement.protections(paths).files == Isolation::None;
    if !is_open(secrets) {
        return None;
    }
    if is_open(&[]) {
        let cause = "this system cannot keep students' code from the answers, from other \
            students' work or from your own files";
        let remedy = "Grade on Linux with Landlock, or as root in a container whose toolchain \
            and TMPDIR are open to other users";
        return Some((cause.to_owned(), remedy));
    }
    let open = secrets.iter().filter(|path| is_open(&[path]));
    let open: Vec<String> = open.map(|path| files::shown(path)).collect();
    Some((
        format!("students' code could read {}", open.join(", ")),
        "Move that into a folder that is closed to other users, and that the language's tools \
        do not read",
    ))
}
