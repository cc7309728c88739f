//! The little that the grader needs from a Cargo.toml, since it calls rustc itself.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::toml_file::TomlFile;
use crate::util::error::{Error, Result};

pub const MANIFEST: &str = "Cargo.toml";

pub struct Manifest {
    pub edition: String,
    /// The library's name, as code spells it.
    pub crate_name: String,
    /// The folders of its `path` dependencies, each with the name that code uses for it.
    pub dependencies: Vec<(String, PathBuf)>,
}

impl Manifest {
    /// For code that has no Cargo.toml.
    pub fn plain(name: &str) -> Self {
        let word = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        Self {
            edition: "2024".to_owned(),
            crate_name: name.chars().map(word).collect(),
            dependencies: Vec::new(),
        }
    }

    /// Reads the package in `folder`, of the workspace at `root`.
    pub fn read(folder: &Path, root: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let table: Table = TomlFile::read(&path)?.parse()?;
        let fault = |cause: String| Error::in_file(&path, None, cause);
        let inherited = |section: &str, key: &str| -> Result<Option<Value>> {
            let workspace: Table = TomlFile::read(&root.join(MANIFEST))?.parse()?;
            Ok(lookup(&workspace, &["workspace", section, key]).cloned())
        };

        let crate_name =
            library_name(&table).ok_or_else(|| fault("it has no package.name".into()))?;
        let edition = match lookup(&table, &["package", "edition"]) {
            Some(Value::Table(_)) => inherited("package", "edition")?,
            other => other.cloned(),
        };

        let mut dependencies = Vec::new();
        for (name, own) in table
            .get("dependencies")
            .and_then(Value::as_table)
            .into_iter()
            .flatten()
        {
            let (base, source) = match own.get("workspace") {
                Some(_) => (root, inherited("dependencies", name)?),
                None => (folder, Some(own.clone())),
            };
            // Any other kind is left out: rustc then names the line that tries to use it.
            if let Some(path) = source
                .as_ref()
                .and_then(|source| source.get("path")?.as_str())
            {
                dependencies.push((name.replace('-', "_"), base.join(path)));
            }
        }
        Ok(Self {
            edition: edition
                .as_ref()
                .and_then(Value::as_str)
                .unwrap_or("2015")
                .to_owned(),
            crate_name,
            dependencies,
        })
    }
}

/// The name by which code uses the library of the package with this `manifest`.
pub fn library_name(manifest: &Table) -> Option<String> {
    let name = lookup(manifest, &["lib", "name"]).or(lookup(manifest, &["package", "name"]));
    Some(name?.as_str()?.replace('-', "_"))
}

fn lookup<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}
