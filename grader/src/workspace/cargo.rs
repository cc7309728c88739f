//! Makes a course's Cargo.toml fit for working in, rather than for developing the course.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::course::Exercise;
use crate::course::layout::{EXERCISES, SOLUTIONS};
use crate::course::profile::RUST;
use crate::model::Audience;
use crate::util::files::Files;

const MANIFEST: &str = "Cargo.toml";
/// The grader allows `unsafe`, so cargo must too; and a beginner is not helped by pedantry.
const DROPPED_LINTS: [(&str, &str); 3] = [
    ("rust", "unsafe_code"),
    ("clippy", "undocumented_unsafe_blocks"),
    ("clippy", "pedantic"),
];

/// Whether a student can build it with cargo.
pub fn is_package(exercise: &Exercise) -> bool {
    exercise.languages[0].name() == RUST.name && exercise.folder().join(MANIFEST).is_file()
}

/// Changes the Cargo.toml among `files`, or takes it out if a student has no use for it.
pub fn adapt(files: &mut Files, edition: Audience) {
    let has_package = files.keys().any(|name| name.ends_with("/Cargo.toml"));
    if edition == Audience::Student && !has_package {
        files.remove(MANIFEST);
    }
    let manifest = files
        .get(MANIFEST)
        .map(|bytes| toml::from_slice::<Table>(bytes));
    let Some(Ok(mut manifest)) = manifest else {
        return;
    };
    // Cargo's default, with which a debugger shows variables.
    remove(&mut manifest, &["profile", "dev", "debug"]);
    if edition == Audience::Student {
        for (tool, lint) in DROPPED_LINTS {
            remove(&mut manifest, &["workspace", "lints", tool, lint]);
        }
    }
    let strangers = other_languages(files);
    if let Some(Value::Table(workspace)) = manifest.get_mut("workspace")
        && !strangers.is_empty()
        && let Value::Array(excluded) = workspace
            .entry("exclude")
            .or_insert(Value::Array(Vec::new()))
    {
        excluded.retain(|folder| !folder.as_str().is_some_and(|name| strangers.contains(name)));
        excluded.extend(strangers.into_iter().map(Value::from));
    }
    files.insert(MANIFEST.to_owned(), manifest.to_string().into_bytes());
}

/// The folders that `exercises/*` matches, and that cargo would refuse for having no manifest.
fn other_languages(files: &Files) -> BTreeSet<String> {
    let folder = |name: &String| match name.splitn(3, '/').collect::<Vec<_>>()[..] {
        [top @ (EXERCISES | SOLUTIONS), own, _] => Some(format!("{top}/{own}")),
        _ => None,
    };
    let folders = files.keys().filter_map(folder);
    folders
        .filter(|folder| !files.contains_key(&format!("{folder}/{MANIFEST}")))
        .collect()
}

fn remove(table: &mut Table, path: &[&str]) {
    match path {
        [] => {}
        [key] => table.retain(|other, _| other != *key),
        [first, rest @ ..] => {
            if let Some(Value::Table(inner)) = table.get_mut(*first) {
                remove(inner, rest);
            }
        }
    }
}
