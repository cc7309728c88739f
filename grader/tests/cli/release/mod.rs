//! What was written for version 0.1.0, or by it, still works. A later grader may add, but not take away.
//!
//! 0.1.0.tar.gz holds what that version wrote, and must never be made anew. `tar xf` shows it:
//!
//! | In it | Written by |
//! |---|---|
//! | `course/` | `init --instructor`, from a course with one exercise, `words`, in Rust and in `sh` |
//! | `workspace/` | `init`, and then `check` and `hint` on work that has the catalogued mistake |
//! | `download/`, `roster.csv`, `overrides.csv` | A model: none of it is a student's |
//! | `results/`, `shard1/`, `shard2/` | `class`, with the arguments of [`Stored::class`] |
//! | `reports/` | `check --format json`, on each piece of the download and on a solved workspace |
//!
//! Only `.grader/program` is left out, which names the place where the grader was.

mod interface;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::common;

/// A scratch copy of the archive.
struct Stored(TempDir);

impl Stored {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let packed = flate2::read::GzDecoder::new(&include_bytes!("0.1.0.tar.gz")[..]);
        tar::Archive::new(packed).unpack(folder.path()).unwrap();
        Self(folder)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        common::read(self.path(name))
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The grader in `folder`, with `arguments` split at spaces.
    fn grader(&self, folder: &str, arguments: &str) -> Command {
        let mut command = common::grader_in(&self.path(folder));
        command.args(arguments.split_whitespace());
        command
    }

    fn class(&self, more: &str) -> Command {
        let arguments = "class words download --course course --roster roster.csv \
            --overrides overrides.csv --allow-unconfined";
        self.grader("", &format!("{arguments} {more}"))
    }

    /// The rows of a results folder's grades.csv, as cells by their headings.
    fn grades(&self, folder: &str) -> Vec<BTreeMap<String, String>> {
        let table = csv::Reader::from_path(self.path(folder).join("grades.csv"));
        let rows = table.unwrap().into_deserialize();
        rows.collect::<Result<_, _>>().unwrap()
    }
}

/// Every value in `json` as its path and type, such as `.exercises[].score: number`.
fn keys(json: &Value) -> BTreeSet<String> {
    let below = |step: &str, value| -> Vec<String> {
        let paths = keys(value).into_iter();
        paths.map(|path| format!("{step}{path}")).collect()
    };
    let (kind, inner): (_, Vec<String>) = match json {
        Value::Null => ("", Vec::new()),
        Value::Bool(_) => (": boolean", Vec::new()),
        Value::Number(_) => (": number", Vec::new()),
        Value::String(_) => (": string", Vec::new()),
        Value::Array(items) => (
            ": array",
            items.iter().flat_map(|item| below("[]", item)).collect(),
        ),
        Value::Object(fields) => (
            ": object",
            (fields.iter())
                .flat_map(|(key, value)| below(&format!(".{key}"), value))
                .collect(),
        ),
    };
    // The bare path is all that a null promises.
    let own = [String::new(), kind.to_owned()];
    own.into_iter().chain(inner).collect()
}

fn assert_keeps_keys(what: &str, old: &Value, new: &Value) {
    let (old, new) = (keys(old), keys(new));
    // These have an upgrade step in the changelog.
    let is_dropped = |key: &str| key.contains(".rustc") || key.ends_with(".late: boolean");
    let lost = old.difference(&new).filter(|key| !is_dropped(key));
    let lost: Vec<_> = lost.collect();
    assert!(lost.is_empty(), "{what} has lost {lost:#?}");
}

/// `new` is a JSON report with every key of `old`, and the same scores, verdicts and mistakes.
fn assert_same_report(what: &str, old: &Value, new: &Value) {
    assert_keeps_keys(what, old, new);
    assert_eq!(new["version"], old["version"], "{what}");
    let grades = |report: &Value| -> Vec<String> {
        let exercise = &report["exercises"][0];
        let parts = ["groups", "cases", "mistakes"].map(|key| exercise[key].as_array().unwrap());
        let fields = ["name", "score", "max_score", "points", "verdict"];
        let line = |part: &Value| fields.map(|key| part[key].to_string()).join(" ");
        let parts = parts.into_iter().flatten().chain([exercise]);
        parts.map(line).collect()
    };
    assert_eq!(grades(new), grades(old), "{what}");
}
