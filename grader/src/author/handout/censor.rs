//! Rewrites the files that would tell of parts of the course that a copy lacks.

use std::path::Path;

use toml::{Table, Value};

use crate::course::Exercise;
use crate::course::layout::{EVIDENCE_FILE, EXERCISE_FILE, FIXTURES};
use crate::course::mistakes::Evidence;
use crate::course::toml_file::TomlFile;
use crate::util::error::Result;
use crate::util::files::Files;

/// All that a student may know of a hidden group.
const PUBLIC_KEYS: [&str; 9] = [
    "name",
    "kind",
    "points",
    "needs",
    "needs_passed",
    "hidden",
    "optional",
    "count",
    "scoring",
];

/// The exercise's evidence for a student, and its exercise.toml if that tells of a hidden group.
pub fn settings(exercise: &Exercise) -> Result<Files> {
    let path = |file: &str| format!("{FIXTURES}/{}/{file}", exercise.name);
    let mut files = Files::new();

    let mistakes = Evidence::load_public(exercise)?;
    if !mistakes.is_empty() {
        files.insert(
            path(EVIDENCE_FILE),
            Evidence::to_json(mistakes).into_bytes(),
        );
    }

    if exercise.groups.iter().any(|group| group.hidden) {
        let mut settings: Table =
            TomlFile::read(&exercise.root.join(path(EXERCISE_FILE)))?.parse()?;
        let groups = settings
            .get_mut("groups")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten();
        for group in groups.filter_map(Value::as_table_mut) {
            if group.get("hidden") == Some(&Value::Boolean(true)) {
                group.retain(|key, _| PUBLIC_KEYS.contains(&key));
            }
        }
        files.insert(path(EXERCISE_FILE), settings.to_string().into_bytes());
    }
    Ok(files)
}

/// Takes out of the Cargo.toml among `files` what it says of packages that are not among them.
pub fn workspace_manifest(root: &Path, files: &mut Files) -> Result<()> {
    if !files.contains_key("Cargo.toml") {
        return Ok(());
    }
    let mut manifest: Table = TomlFile::read(&root.join("Cargo.toml"))?.parse()?;
    let is_present = |member: &Value| {
        let pattern = format!(
            "{}/*",
            member.as_str().unwrap_or_default().trim_end_matches('/')
        );
        glob::Pattern::new(&pattern).is_ok_and(|own| files.keys().any(|name| own.matches(name)))
    };
    if let Some(workspace) = manifest.get_mut("workspace").and_then(Value::as_table_mut) {
        workspace.remove("default-members");
        if let Some(members) = workspace.get_mut("members").and_then(Value::as_array_mut) {
            members.retain(is_present);
        }
    }
    let manifests = files
        .iter()
        .filter(|(name, _)| name.ends_with("/Cargo.toml"));
    let manifests: String = manifests
        .map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .collect();
    let profiles = manifest
        .get_mut("profile")
        .and_then(Value::as_table_mut)
        .into_iter()
        .flatten();
    for (_, profile) in profiles {
        if let Some(packages) = profile.get_mut("package").and_then(Value::as_table_mut) {
            packages.retain(|name, _| manifests.contains(&format!("name = \"{name}\"")));
        }
    }
    files.insert("Cargo.toml".to_owned(), manifest.to_string().into_bytes());
    Ok(())
}
