//! The little that the grader needs from a Cargo.toml, since it calls rustc itself.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::Exercise;
use super::toml_file::TomlFile;
use crate::util::error::{Error, Result};

pub const MANIFEST: &str = "Cargo.toml";
/// That of a package that names none.
const FIRST_EDITION: &str = "2015";

pub struct Manifest {
    pub package: String,
    pub edition: String,
    /// The library's name, as code spells it.
    pub crate_name: String,
    /// The features that a plain `cargo test` turns on.
    pub features: Vec<String>,
    /// The folders of its `path` dependencies, each with the name that code uses for it.
    pub dependencies: Vec<(String, PathBuf)>,
    /// Its `[dependencies]`, with nothing inherited and no path relative.
    pub declared: Table,
    /// Its `[dev-dependencies]`, likewise.
    pub declared_for_tests: Table,
}

impl Manifest {
    /// For code that has no Cargo.toml.
    pub fn plain(name: &str) -> Self {
        let word = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        Self {
            package: name.to_owned(),
            edition: "2024".to_owned(),
            crate_name: name.chars().map(word).collect(),
            features: Vec::new(),
            dependencies: Vec::new(),
            declared: Table::new(),
            declared_for_tests: Table::new(),
        }
    }

    pub fn of(exercise: &Exercise) -> Result<Self> {
        if exercise.folder().join(MANIFEST).exists() {
            Self::read(&exercise.folder(), &exercise.root)
        } else {
            Ok(Self::plain(&exercise.name))
        }
    }

    /// Reads the package in `folder`, of the workspace at `root`.
    pub fn read(folder: &Path, root: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let table: Table = TomlFile::read(&path)?.parse()?;
        let crate_name = library_name(&table)
            .ok_or_else(|| Error::in_file(&path, None, "it has no package.name"))?;
        let member = Member { folder, root };
        let edition = match lookup(&table, &["package", "edition"]) {
            Some(own) if inherits(own) => member.inherited(&["package", "edition"])?,
            other => other.cloned().unwrap_or_else(|| FIRST_EDITION.into()),
        };
        let enabled = enabled_by_default(&table);
        let declared = member.used(table.get("dependencies"), &enabled)?;
        let by_path = |(name, source): (&String, &Value)| {
            Some((name.replace('-', "_"), source.get("path")?.as_str()?.into()))
        };
        let package = lookup(&table, &["package", "name"]).and_then(Value::as_str);
        let own_features = enabled.iter().filter(|one| !one.contains([':', '/']));
        Ok(Self {
            package: package.unwrap_or(&crate_name).to_owned(),
            features: own_features.map(|one| (*one).to_owned()).collect(),
            dependencies: declared.iter().filter_map(by_path).collect(),
            declared_for_tests: member.used(table.get("dev-dependencies"), &enabled)?,
            declared,
            edition: edition.as_str().unwrap_or(FIRST_EDITION).to_owned(),
            crate_name,
        })
    }
}

/// The package in `folder`, as a part of the workspace at `root`.
pub struct Member<'a> {
    pub folder: &'a Path,
    pub root: &'a Path,
}

impl Member<'_> {
    /// What the workspace has under these `keys`.
    pub fn inherited(&self, keys: &[&str]) -> Result<Value> {
        let root: Table = TomlFile::read(&self.root.join(MANIFEST))?.parse()?;
        let found = lookup(&root, &[&["workspace"], keys].concat());
        found.cloned().ok_or_else(|| {
            let key = keys.join(".");
            let cause = format!("no workspace above has the {key} that it inherits");
            Error::in_file(&self.folder.join(MANIFEST), None, cause)
        })
    }

    /// The dependency that it declares as `own`, with nothing inherited and no path relative.
    pub fn dependency(&self, name: &str, own: &Value) -> Result<Table> {
        let (mut source, mut base) = (as_table(own), self.folder);
        if inherits(own) {
            let shared = as_table(&self.inherited(&["dependencies", name])?);
            let features: Vec<Value> = features_of(&shared).cloned().collect();
            for (key, value) in shared.into_iter().filter(|(key, _)| key != "features") {
                source.entry(key).or_insert(value);
            }
            add_features(&mut source, features);
            source.remove("workspace");
            base = self.root;
        }
        if let Some(Value::String(path)) = source.get_mut("path") {
            *path = base.join(&path).to_string_lossy().into_owned();
        }
        Ok(source)
    }

    /// The dependencies in `section` that a build with the `enabled` features has.
    fn used(&self, section: Option<&Value>, enabled: &BTreeSet<&str>) -> Result<Table> {
        let mut all = Table::new();
        for (name, own) in section.and_then(Value::as_table).into_iter().flatten() {
            let mut source = self.dependency(name, own)?;
            let of_crates = enabled.iter().filter_map(|one| one.split_once('/'));
            let of_this = of_crates.filter(|(owner, _)| owner.trim_end_matches('?') == name);
            add_features(
                &mut source,
                of_this.map(|(_, feature)| feature.into()).collect(),
            );
            let asks = |one: &&str| one.trim_start_matches("dep:").split('/').next() == Some(name);
            if source.remove("optional") != Some(true.into()) || enabled.iter().any(asks) {
                all.insert(name.clone(), source.into());
            }
        }
        Ok(all)
    }
}

/// Whether `value` stands for the workspace's.
pub fn inherits(value: &Value) -> bool {
    value.get("workspace") == Some(&true.into())
}

fn add_features(source: &mut Table, more: Vec<Value>) {
    if !more.is_empty() {
        let all: Vec<Value> = features_of(source).cloned().chain(more).collect();
        source.insert("features".into(), all.into());
    }
}

/// The name by which code uses the library of the package with this `manifest`.
pub fn library_name(manifest: &Table) -> Option<String> {
    let name = lookup(manifest, &["lib", "name"]).or(lookup(manifest, &["package", "name"]));
    Some(name?.as_str()?.replace('-', "_"))
}

/// `default`, and all that it leads to: `FEATURE`, `dep:CRATE` or `CRATE/FEATURE`.
fn enabled_by_default(manifest: &Table) -> BTreeSet<&str> {
    let list = |name: &str| lookup(manifest, &["features", name]).and_then(Value::as_array);
    let mut enabled = BTreeSet::new();
    let mut pending = Vec::from_iter(list("default").map(|_| "default"));
    while let Some(name) = pending.pop() {
        if enabled.insert(name) {
            pending.extend(list(name).into_iter().flatten().filter_map(Value::as_str));
        }
    }
    enabled
}

fn features_of(source: &Table) -> impl Iterator<Item = &Value> {
    source
        .get("features")
        .and_then(Value::as_array)
        .into_iter()
        .flatten()
}

/// A dependency may be just its version.
fn as_table(source: &Value) -> Table {
    let version = || Table::from_iter([("version".to_owned(), source.clone())]);
    source.as_table().cloned().unwrap_or_else(version)
}

fn lookup<'a>(table: &'a Table, keys: &[&str]) -> Option<&'a Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter()
        .try_fold(table.get(*first)?, |value, key| value.get(key))
}
