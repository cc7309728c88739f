//! Adapts the course's Cargo.toml to a student's work: full debug information, and fewer lints.

use toml::{Table, Value};

use crate::course::Exercise;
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
    manifest.retain(|key, value| key != "profile" || !is_empty(value));
    if edition == Audience::Student {
        for (tool, lint) in DROPPED_LINTS {
            remove(&mut manifest, &["workspace", "lints", tool, lint]);
        }
    }
    files.insert(MANIFEST.to_owned(), manifest.to_string().into_bytes());
}

fn is_empty(value: &Value) -> bool {
    value
        .as_table()
        .is_some_and(|table| table.values().all(is_empty))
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
