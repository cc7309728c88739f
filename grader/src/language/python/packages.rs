//! The packages that an exercise's requirements.txt offers, and pytest and ruff. pip installs them once.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::interpreter;
use crate::course::Exercise;
use crate::course::layout::{PIP_LOCK, REQUIREMENTS, VENDORED};
use crate::language::tool::ask;
use crate::model::GroupKind;
use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::{files, text};

/// What the exercise asks pip for.
pub struct Wanted<'a> {
    exercise: &'a Exercise,
    requirements: String,
    lock: String,
}

impl<'a> Wanted<'a> {
    /// A student may edit the requirements.txt of a workspace, so unless it `is_trusted`, only
    /// the packages count that the course has locked.
    pub fn new(exercise: &'a Exercise, is_trusted: bool) -> Self {
        let read = |path: PathBuf| text::decode_to_string(&fs::read(path).unwrap_or_default());
        let lock = read(exercise.fixtures_folder().join(PIP_LOCK));
        let mut requirements = if is_trusted {
            read(exercise.folder().join(REQUIREMENTS))
        } else {
            lock.clone()
        };
        for (kind, package) in [(GroupKind::Tests, "\npytest"), (GroupKind::Lint, "\nruff")] {
            let mut groups = exercise.groups.iter();
            if groups.any(|group| group.kind == kind && group.command.is_none()) {
                requirements += package;
            }
        }
        Self {
            exercise,
            requirements,
            lock,
        }
    }

    /// The folder that holds them, if there are any.
    pub fn install(&self) -> Result<Option<PathBuf>> {
        if self.requirements.trim().is_empty() {
            return Ok(None);
        }
        let key = Digest::default().with(interpreter()?.fingerprint()?);
        let key = key.with(&self.requirements).with(&self.lock);
        let fill = |folder: &Path| self.pip(&["install", "--target"], folder);
        Store::shared()?.folder("packages", key, fill).map(Some)
    }

    /// The versions that pip picks, if there is any package. Those locked already stay.
    pub fn lock(&self) -> Result<Option<Vec<u8>>> {
        let Some(folder) = self.install()? else {
            return Ok(None);
        };
        let names = files::list(&folder)?;
        let line = |name: &String| Some(name.strip_suffix(".dist-info")?.replace('-', "==") + "\n");
        Ok(Some(
            names
                .iter()
                .filter_map(line)
                .collect::<String>()
                .into_bytes(),
        ))
    }

    /// Writes the packages' wheels to `folder`, for a machine that has no network.
    pub fn vendor(&self, folder: &Path) -> Result<()> {
        if self.requirements.trim().is_empty() {
            return Ok(());
        }
        self.pip(&["download", "--dest"], folder)
    }

    fn pip(&self, arguments: &[&str], folder: &Path) -> Result<()> {
        let scratch = files::scratch()?;
        files::write(&scratch.path().join(REQUIREMENTS), &self.requirements)?;
        files::write(&scratch.path().join(PIP_LOCK), &self.lock)?;
        let mut pip = Command::new(interpreter()?.path);
        pip.args(["-m", "pip"]).args(arguments).arg(folder);
        pip.args(["--quiet", "--no-input", "--disable-pip-version-check"]);
        pip.args(["-r", REQUIREMENTS, "-c", PIP_LOCK]);
        let vendored = self
            .exercise
            .fixtures_folder()
            .join(VENDORED)
            .join("python");
        if vendored.is_dir() {
            pip.args(["--retries=0", "--find-links"]).arg(vendored);
        }
        ask(pip.current_dir(scratch.path()))
            .map(drop)
            .map_err(|error| {
                let names: Vec<&str> = self.requirements.split_whitespace().collect();
                let (exercise, names) = (&self.exercise.name, names.join(" "));
                Error::new(format!(
                    "`{exercise}` needs {names}, which pip cannot install: {error}"
                ))
            })
    }
}
