//! Makes a Python project stand alone: its helpers, its requirements and pytest's settings.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::parts::CONFTEST;
use super::{Project, tree};
use crate::course::layout::REQUIREMENTS;
use crate::course::profile::{PYTHON, found};
use crate::course::toml_file::TomlFile;
use crate::submission::imports::{imported, reachable};
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::text;

pub const PYTEST_SETTINGS: &str = "pytest.ini";
const LISTS: [&str; 3] = [
    REQUIREMENTS,
    "requirements-dev.txt",
    "requirements-test.txt",
];

/// Copies in what the project takes from `folders`, which are its own and those above it. `shared`
/// are the course's files that belong to no exercise.
pub fn detach(project: &mut Project, folders: &[&Path], shared: &[PathBuf]) -> Result<()> {
    if let Some(package) = own_package(project, folders) {
        let nested = |(name, bytes): (String, _)| {
            if name == REQUIREMENTS {
                return (name, bytes);
            }
            (format!("{package}/{name}"), bytes)
        };
        for files in project.solution.iter_mut().chain([&mut project.files]) {
            *files = std::mem::take(files).into_iter().map(nested).collect();
        }
    }
    let mut roots: Vec<String> = project.files.keys().cloned().collect();
    roots.retain(|name| PYTHON.is_source(name));
    roots.push(CONFTEST.to_owned());
    let mut helpers = Files::new();
    reachable(&PYTHON, &roots, |name| {
        if let Some(own) = project.files.get(name) {
            return Some(own.clone());
        }
        let folder = folders
            .iter()
            .find(|own| shared.contains(&own.join(name)))?;
        // A package comes whole, since it may hold data and load modules by their names.
        let top = folder.join(name.split('/').next()?);
        for path in shared.iter().filter(|path| path.starts_with(&top)) {
            helpers.insert(files::name_in(folder, path), files::read(path).ok()?);
        }
        helpers.get(name).cloned()
    });
    helpers.retain(|name, _| !project.files.contains_key(name));
    project.given.extend(helpers.keys().cloned());
    project.files.extend(helpers);

    let mut lines = Vec::new();
    for folder in folders {
        if lines.is_empty() {
            lines = requirements(folder)?;
        }
    }
    let solved = project
        .solution
        .as_ref()
        .and_then(|own| own.get(REQUIREMENTS));
    lines.extend(packages(&text::decode_to_string(
        solved.map_or(&[], Vec::as_slice),
    )));
    lines.sort();
    lines.dedup();
    project.files.retain(|name, _| !LISTS.contains(&&**name));
    if !lines.is_empty() {
        project.files.insert(
            REQUIREMENTS.to_owned(),
            (lines.join("\n") + "\n").into_bytes(),
        );
    }
    Ok(())
}

/// The path of the project's own folder, if its code imports that as a package. The exercise's
/// folder has another name, so the package must lie inside it.
fn own_package(project: &Project, folders: &[&Path]) -> Option<String> {
    let sources = project
        .files
        .iter()
        .filter(|(name, _)| PYTHON.is_source(name));
    let sources: String = sources
        .map(|(_, own)| text::decode_to_string(own) + "\n")
        .collect();
    let imported = imported(&PYTHON, "", sources.as_bytes());
    let is_relative = project.files.contains_key("__init__.py")
        && !found(r"(?m)^\s*(from \.)", &sources).is_empty();
    let paths = folders
        .iter()
        .filter_map(|own| Some(files::name_in(own.parent()?, folders[0])));
    let is_imported = |path: &&String| {
        // `from leap import leap` may as well mean a function in leap.py.
        let is_module = project.files.keys().any(|name| {
            name.ends_with(&format!("{path}.py")) || name.contains(&format!("{path}/"))
        });
        let mut own = project.files.keys().map(|name| format!("{path}/{name}"));
        !is_module && own.any(|name| imported.contains(&name))
    };
    let paths: Vec<String> = paths.collect();
    let package = paths
        .iter()
        .find(is_imported)
        .or(paths.first().filter(|_| is_relative))?;
    Some(package.replace('-', "_"))
}

fn requirements(folder: &Path) -> Result<Vec<String>> {
    let lists = LISTS
        .iter()
        .filter_map(|name| tree::text(&folder.join(name)));
    let mut all: Vec<String> = lists.flat_map(|list| packages(&list)).collect();
    let path = folder.join("pyproject.toml");
    if path.is_file() {
        let settings = Value::from(TomlFile::read(&path)?.parse::<Table>()?);
        for keys in [
            &["project", "dependencies"][..],
            &["project", "optional-dependencies", "test"],
            &["dependency-groups", "test"],
        ] {
            let list = keys.iter().try_fold(&settings, |table, key| table.get(key));
            let list = list.and_then(Value::as_array).into_iter().flatten();
            all.extend(list.filter_map(Value::as_str).map(String::from));
        }
    }
    Ok(all)
}

/// The lines that name a package. Options and paths would mean nothing in another folder.
fn packages(list: &str) -> Vec<String> {
    let lines = list.lines().map(|line| line.trim_end_matches('\\').trim());
    let lines = lines.filter(|line| line.starts_with(char::is_alphanumeric));
    lines.map(String::from).collect()
}

/// A pytest.ini by which a plain `pytest` finds the `tests` and the work as the grader does.
pub fn pytest_settings(tests: &[String]) -> String {
    let tests = shlex::try_join(tests.iter().map(String::as_str)).unwrap_or_default();
    format!(
        "[pytest]\ntestpaths = {tests}\npythonpath = . src\n\
        filterwarnings = ignore::pytest.PytestUnknownMarkWarning\n"
    )
}
