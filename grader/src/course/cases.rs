//! Finds and reads the cases on disk.

use std::path::{Path, PathBuf};

use super::config::{CaseFile, Group};
use super::exercise::Exercise;
use super::layout::is_litter;
use super::toml_file::TomlFile;
use crate::model::{Case, Expected, Input, Limits};
use crate::util::error::{Error, Result};
use crate::util::{files, text};

pub const INPUT: &str = "input.txt";
pub const OUTPUT: &str = "output.txt";
pub const SETTINGS: &str = "case.toml";

/// A folder that holds some part of a case.
pub struct CaseFolder {
    pub name: String,
    pub path: PathBuf,
    base_limits: Limits,
}

impl CaseFolder {
    /// The cases of `group`, sorted by name.
    pub fn in_group(exercise: &Exercise, group: &Group) -> Result<Vec<Self>> {
        let folder = exercise.fixtures_folder().join(&*group.name);
        let mut found = Vec::new();
        if folder.is_dir() {
            collect(
                &folder,
                &group.name,
                group.limits.over(exercise.limits),
                &mut found,
            )?;
        }
        Ok(found)
    }

    /// The cases in `folder` and below, named by their paths from it.
    pub fn below(folder: &Path, limits: Limits) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        collect(folder, "", limits, &mut found)?;
        if let Some(case) = found.first_mut().filter(|case| case.name.is_empty()) {
            let full = folder.canonicalize().unwrap_or(folder.to_owned());
            case.name = full
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
        }
        Ok(found)
    }

    pub fn read(&self) -> Result<Case> {
        let case = self.read_without_output()?;
        let advice = "; `grader bless` writes it from the reference";
        Ok(Case {
            expected: Expected {
                stdout: self.read_file(OUTPUT, advice)?,
            },
            ..case
        })
    }

    pub fn read_without_output(&self) -> Result<Case> {
        let settings = self.path.join(SETTINGS);
        let settings: CaseFile = if settings.exists() {
            TomlFile::read(&settings)?.parse()?
        } else {
            CaseFile::default()
        };
        Ok(Case {
            name: self.name.clone(),
            folder: Some(self.path.clone()),
            input: Input {
                stdin: self.read_file(INPUT, "")?,
            },
            expected: Expected::default(),
            limits: settings.limits.over(self.base_limits),
            hint: settings.hint,
        })
    }

    fn read_file(&self, name: &str, advice: &str) -> Result<Vec<u8>> {
        let path = self.path.join(name);
        if !path.is_file() {
            let cause = format!("this case has no {name}{advice}");
            return Err(Error::in_file(&self.path, None, cause));
        }
        Ok(text::decode(&files::read(&path)?))
    }
}

fn collect(
    path: &Path,
    name: &str,
    base_limits: Limits,
    found: &mut Vec<CaseFolder>,
) -> Result<()> {
    let entries = files::list(path)?;
    let is_part = |entry: &String| [INPUT, OUTPUT, SETTINGS].contains(&entry.as_str());
    if entries.iter().any(is_part) {
        found.push(CaseFolder {
            name: name.to_owned(),
            path: path.to_owned(),
            base_limits,
        });
    }
    for entry in entries.iter().filter(|entry| !is_part(entry)) {
        let inner = path.join(entry);
        if inner.is_dir() && (entry == "target" || !is_litter(entry)) {
            let name = format!("{name}/{entry}");
            collect(&inner, name.trim_start_matches('/'), base_limits, found)?;
        }
    }
    Ok(())
}
