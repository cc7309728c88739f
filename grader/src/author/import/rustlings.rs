//! Rustlings, or a set of exercises made for it. Each file becomes a package.

use std::path::Path;

use serde::Deserialize;
use toml::{Table, Value};

use super::statement::{self, Statement};
use super::{Project, Projects, cargo, slug, tree};
use crate::course::manifest::MANIFEST;
use crate::course::profile::RUST;
use crate::course::toml_file::TomlFile;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

/// The list and the manifest: in Rustlings' own repository, and in any other set.
const LAYOUTS: [(&str, &str); 2] = [
    ("rustlings-macros/info.toml", "dev/Cargo.toml"),
    ("info.toml", MANIFEST),
];

#[derive(Deserialize)]
struct Info {
    exercises: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    #[serde(default)]
    dir: String,
    #[serde(default)]
    strict_clippy: bool,
    #[serde(default)]
    hint: String,
}

pub fn read(folder: &Path) -> Result<Projects> {
    let root = tree::open(folder)?;
    let Some((list, manifest)) = LAYOUTS.iter().find(|(list, _)| root.join(list).is_file()) else {
        let cause = format!(
            "this has no {} or {}, which lists the exercises",
            LAYOUTS[0].0, LAYOUTS[1].0
        );
        return Err(Error::in_file(folder, None, cause));
    };
    let info: Info = TomlFile::read(&root.join(list))?.parse()?;
    let mut shared = cargo::parsed(&root.join(manifest))?;
    shared.retain(|key, _| ["package", "dependencies", "dev-dependencies", "lints"].contains(&key));
    let read = |entry: &Entry| (slug(&entry.name), entry.project(&root, shared.clone()));
    Ok(info.exercises.iter().map(read).collect())
}

impl Entry {
    fn project(&self, root: &Path, mut manifest: Table) -> Result<Project> {
        let path = |top: &str| {
            root.join(top)
                .join(&self.dir)
                .join(format!("{}.rs", self.name))
        };
        let read = |path: &Path| {
            if !path.canonicalize().cannot("read", path)?.starts_with(root) {
                return Err(Error::in_file(path, None, "this lies outside the course"));
            }
            Ok(Files::from([(
                RUST.usual_file.to_owned(),
                files::read(path)?,
            )]))
        };
        let (starter, solution) = (path("exercises"), path("solutions"));
        let solution = solution.is_file().then(|| read(&solution)).transpose()?;
        let mut project = Project::new(&RUST, read(&starter)?, solution);
        project.lint = self.strict_clippy.then(|| lint_flags(&manifest));
        if let Some(Value::Table(package)) = manifest.get_mut("package") {
            package.insert("name".to_owned(), self.name.clone().into());
        }
        project
            .files
            .insert(MANIFEST.to_owned(), cargo::as_root(manifest));
        let topic =
            Statement::of(tree::text(&starter.with_file_name("README.md")).unwrap_or_default());
        project.statement = Statement {
            title: topic.title,
            text: format!(
                "The comments in `{}` tell what to do.\n{}",
                RUST.usual_file, topic.text
            ),
            hints: Vec::from_iter(Some(self.hint.trim().to_owned()).filter(|own| !own.is_empty())),
            credits: Vec::new(),
            licences: statement::licences(root, root),
        };
        Ok(project)
    }
}

/// The manifest's `[lints]`, as cargo hands them to clippy.
fn lint_flags(manifest: &Table) -> Vec<String> {
    let mut flags = Vec::new();
    for (tool, prefix) in [("rust", ""), ("clippy", "clippy::")] {
        let lints = manifest
            .get("lints")
            .and_then(|own| own.get(tool)?.as_table());
        for (lint, level) in lints.into_iter().flatten() {
            let level = level.get("level").unwrap_or(level).as_str();
            flags.extend(level.map(|level| format!("--{level}={prefix}{lint}")));
        }
    }
    flags
}
