//! Makes a Cargo package stand alone: nothing inherited, and the crates beside it copied in.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::tree;
use crate::course::layout::CARGO_LOCK;
use crate::course::manifest::{MANIFEST, Member, inherits};
use crate::course::toml_file::TomlFile;
use crate::util::error::{IoContext, Result};
use crate::util::files::{self, Files};

/// In an exercise's folder. With a dot, so that none of them is taken for the work.
pub const HELPERS: &str = ".helpers";
const SECTIONS: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// True also if it cannot be read, so that the error is told.
pub fn is_package(manifest: &Path) -> bool {
    parsed(manifest).map_or(true, |own| own.contains_key("package"))
}

/// The folders of the crates that the package in `folder` names by their paths.
pub fn helpers(folder: &Path) -> Vec<PathBuf> {
    let mut manifest = resolved(&folder.join(MANIFEST)).unwrap_or_default();
    paths(&mut manifest)
        .map(|path| PathBuf::from(&*path))
        .collect()
}

/// The manifest, the helpers and the lock file of the package in `folder`. Work may also use the
/// crates that the `reference`'s manifest names.
pub fn detached(folder: &Path, reference: Option<&Path>) -> Result<Files> {
    let mut manifest = resolved(&folder.join(MANIFEST))?;
    if let Some(path) = reference.filter(|path| path.is_file()) {
        for (section, more) in resolved(path)? {
            let (true, Value::Table(mut more)) = (SECTIONS.contains(&&*section), more) else {
                continue;
            };
            if let Value::Table(own) = manifest.entry(section).or_insert(Table::new().into()) {
                // A helper in the solutions' tree may be solved too.
                more.retain(|name, source| source.get("path").is_none() || !own.contains_key(name));
                own.extend(more);
            }
        }
    }
    let (mut all, mut helpers) = (Files::new(), Vec::new());
    relocate(&mut manifest, HELPERS, &mut helpers);
    all.insert(MANIFEST.to_owned(), as_root(manifest));
    let mut next = 0;
    while let Some(helper) = helpers.get(next).cloned() {
        let (mut own, mut manifest) = (
            tree::read(&helper, &helper)?,
            resolved(&helper.join(MANIFEST))?,
        );
        // Its own tests are not the exercise's.
        own.retain(|name, _| !name.starts_with("tests/"));
        manifest.retain(|key, _| !["dev-dependencies", "test"].contains(&key));
        relocate(&mut manifest, "..", &mut helpers);
        own.insert(MANIFEST.to_owned(), manifest.to_string().into_bytes());
        let place = format!("{HELPERS}/{}", place(&helpers, next));
        all.extend(
            own.into_iter()
                .map(|(name, bytes)| (format!("{place}/{name}"), bytes)),
        );
        next += 1;
    }
    let lock = workspace(folder)?.join(CARGO_LOCK);
    all.extend(
        files::read(&lock)
            .ok()
            .map(|lock| (CARGO_LOCK.to_owned(), lock)),
    );
    Ok(all)
}

/// The text of a manifest that cargo takes for no part of a workspace around it.
pub fn as_root(mut manifest: Table) -> Vec<u8> {
    manifest.insert("workspace".to_owned(), Table::new().into());
    manifest.to_string().into_bytes()
}

pub fn parsed(manifest: &Path) -> Result<Table> {
    TomlFile::read(manifest)?.parse()
}

/// Points each path at a folder in `base`, and adds the crate to `helpers`.
fn relocate(manifest: &mut Table, base: &str, helpers: &mut Vec<PathBuf>) {
    for path in paths(manifest) {
        let known = helpers.iter().position(|own| own == Path::new(path));
        let index = known.unwrap_or(helpers.len());
        helpers.extend(known.is_none().then(|| PathBuf::from(&*path)));
        *path = format!("{base}/{}", place(helpers, index));
    }
}

/// The name of a helper's folder, with a number if an earlier one has it.
fn place(helpers: &[PathBuf], index: usize) -> String {
    let name = helpers[index].file_name().unwrap_or_default();
    if helpers[..index].iter().any(|own| own.ends_with(name)) {
        return format!("{}-{index}", name.display());
    }
    name.display().to_string()
}

/// Each dependency, those of a platform too, with its name.
fn dependencies(table: &mut Table) -> Vec<(&String, &mut Value)> {
    let mut all = Vec::new();
    for (key, value) in table.iter_mut() {
        let entries = value.as_table_mut().into_iter().flatten();
        if SECTIONS.contains(&&**key) {
            all.extend(entries);
        } else if key == "target" {
            let platforms = entries.filter_map(|(_, own)| own.as_table_mut());
            all.extend(platforms.flat_map(dependencies));
        }
    }
    all
}

fn paths(manifest: &mut Table) -> impl Iterator<Item = &mut String> {
    dependencies(manifest)
        .into_iter()
        .filter_map(|(_, source)| match source.get_mut("path") {
            Some(Value::String(path)) => Some(path),
            _ => None,
        })
}

/// The nearest workspace at or above `folder`, or else that folder.
fn workspace(folder: &Path) -> Result<&Path> {
    for above in folder
        .ancestors()
        .filter(|own| own.join(MANIFEST).is_file())
    {
        if parsed(&above.join(MANIFEST))?.contains_key("workspace") {
            return Ok(above);
        }
    }
    Ok(folder)
}

/// The manifest at `path`, with nothing inherited and each dependency's path in full.
fn resolved(path: &Path) -> Result<Table> {
    let (mut manifest, folder) = (parsed(path)?, path.parent().unwrap_or(path));
    let root = workspace(folder)?;
    let member = Member { folder, root };
    manifest.remove("workspace");
    if let Some(lints) = manifest.get_mut("lints").filter(|own| inherits(own)) {
        *lints = member.inherited(&["lints"])?;
    }
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.retain(|key, _| !["workspace", "readme", "license-file"].contains(&key));
        for (key, value) in package.iter_mut().filter(|(_, value)| inherits(value)) {
            *value = member.inherited(&["package", key])?;
        }
    }
    for (name, source) in dependencies(&mut manifest) {
        if source.is_table() {
            *source = member.dependency(name, source)?.into();
        }
    }
    for path in paths(&mut manifest) {
        let full = Path::new(path).canonicalize();
        let full = full.cannot("find the crate", &*path)?;
        *path = full.to_string_lossy().into_owned();
    }
    Ok(manifest)
}
