//! Runs the grader as a user would, on this repository's course or on a scratch one.

#![allow(dead_code, unused_imports, reason = "each test file uses a part")]

mod bench;
#[cfg(target_os = "linux")]
pub mod landlock;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

pub use self::bench::Bench;

/// A right solution of `sudoku`.
pub const PLAIN: &str = include_str!("../submissions/sudoku/plain.rs");

/// A path that cargo gave the build, unless .ci/checks/users.sh has moved it for another user.
macro_rules! built {
    ($name:literal) => {
        PathBuf::from(std::env::var_os($name).unwrap_or(env!($name).into()))
    };
}

pub fn grader_path() -> PathBuf {
    built!("CARGO_BIN_EXE_grader")
}

/// The `GRADER_CACHE` that all tests share.
pub fn cache() -> PathBuf {
    built!("CARGO_TARGET_TMPDIR")
}

/// The repository's root.
pub fn root() -> PathBuf {
    built!("CARGO_MANIFEST_DIR").parent().unwrap().to_owned()
}

/// The grader in `folder`, named `grader`, with nothing that cargo or the terminal set.
pub fn process_in(folder: &Path) -> std::process::Command {
    let mut command = std::process::Command::new(grader_path());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "grader");
    command.current_dir(folder).env("GRADER_CACHE", cache());
    for name in [
        "CARGO_PKG_NAME",
        "CLICOLOR_FORCE",
        "NO_COLOR",
        "GITHUB_ACTIONS",
        "GITHUB_STEP_SUMMARY",
    ] {
        command.env_remove(name);
    }
    command
}

pub fn grader_in(folder: &Path) -> Command {
    Command::from_std(process_in(folder))
}

/// The grader at the repository's root.
pub fn grader() -> Command {
    grader_in(&root())
}

pub fn stdout(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

/// The first exercise of the JSON report that `command`, a `check`, gives.
pub fn report(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    let mut report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)));
    report["exercises"][0].take()
}

/// Grades `source` as the one file of a submission to `exercise`.
pub fn grade(exercise: &str, source: &str) -> Value {
    let folder = TempDir::new().unwrap();
    let file = write(folder.path(), "lib.rs", source);
    report(grader().args(["check", exercise, "--submission"]).arg(file))
}

/// The names of the groups that lost points.
pub fn groups_that_lost(report: &Value) -> Vec<&str> {
    let groups = report["groups"].as_array().unwrap().iter();
    let lost = groups.filter(|group| group["score"] != group["max_score"]);
    lost.map(|group| group["name"].as_str().unwrap()).collect()
}

pub fn mistakes(report: &Value) -> Vec<&str> {
    let named = report["mistakes"].as_array().unwrap().iter();
    named
        .map(|mistake| mistake["name"].as_str().unwrap())
        .collect()
}

/// `source` with each `find`, which must stand once, replaced.
pub fn edited(source: &str, edits: &[(&str, &str)]) -> String {
    edits
        .iter()
        .fold(source.to_owned(), |source, (find, replace)| {
            assert_eq!(source.matches(find).count(), 1, "{find:?} must stand once");
            source.replace(find, replace)
        })
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// Writes `name` in `folder`, with the folders above it, and returns its path.
pub fn write(folder: &Path, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path
}

/// Every file in `folder` and below.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = paths
        .flat_map(|path| {
            if path.is_dir() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect();
    files.sort();
    files
}

pub fn copy_folder(from: &Path, to: &Path) {
    for file in files_below(from) {
        write(
            to,
            file.strip_prefix(from).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
}

/// A scratch course with the `sudoku` exercise alone, and its starter in the student's place.
pub fn sudoku_course() -> TempDir {
    let course = TempDir::new().unwrap();
    for folder in [
        "exercises/support",
        "exercises/sudoku",
        "solutions/support",
        "solutions/sudoku",
        "fixtures/sudoku",
    ] {
        copy_folder(&root().join(folder), &course.path().join(folder));
    }
    let exercise = course.path().join("exercises/sudoku");
    copy_folder(&exercise.join(".starter"), &exercise);
    let settings =
        "version = 1\ntitle = \"Test course\"\nexercises = [\"sudoku\"]\nseed = 20060403\n";
    write(course.path(), "fixtures/course.toml", settings);
    course
}

/// A text report without its last line, which names the course's digest and rustc's version.
pub fn tidy(text: &str) -> String {
    let (body, last) = text.trim_end().rsplit_once('\n').unwrap();
    assert!(last.contains(" ("), "{text}");
    body.to_owned()
}

/// Waits for something that must happen. The deadline is only there so that a failure ends.
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed().as_secs() < 120,
            "waited in vain until {what}"
        );
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
