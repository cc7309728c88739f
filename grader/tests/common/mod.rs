//! Runs the grader as a user would. Most tests start from a [`Scratch`] course.

#![allow(dead_code, unused_imports, reason = "each test program uses a part")]

pub mod archive;
pub mod double;
#[cfg(target_os = "linux")]
pub mod landlock;
pub mod review;
mod scratch;
pub mod tally;

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

pub use self::scratch::Scratch;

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

/// Standard output, and then standard error.
pub fn printed(assert: &Assert) -> String {
    let output = assert.get_output();
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// The first exercise of the JSON report that `command`, a `check`, gives.
pub fn report(command: &mut Command) -> Value {
    let output = command.args(["--format", "json"]).output().unwrap();
    let mut report: Value = serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("no report: {}", String::from_utf8_lossy(&output.stderr)));
    report["exercises"][0].take()
}

/// Grades `source` as the one file of a submission to an `exercise` of this repository's course.
pub fn grade(exercise: &str, source: &str) -> Value {
    grade_cases(exercise, source, &[])
}

/// The same, on only the cases that `patterns` pick, if there are any.
pub fn grade_cases(exercise: &str, source: &str, patterns: &[&str]) -> Value {
    let folder = TempDir::new().unwrap();
    let mut check = grader();
    check.args(["check", exercise, "--submission"]);
    check.arg(write(folder.path(), "lib.rs", source));
    report(check.args(patterns.iter().flat_map(|pattern| ["--case", pattern])))
}

/// The names of the groups that lost points.
pub fn groups_that_lost(report: &Value) -> Vec<&str> {
    let groups = report["groups"].as_array().unwrap().iter();
    let lost = groups.filter(|group| group["score"] != group["max_score"]);
    lost.map(|group| group["name"].as_str().unwrap()).collect()
}

/// The verdict of each case.
pub fn verdicts(report: &Value) -> Vec<&str> {
    let cases = report["cases"].as_array().unwrap().iter();
    cases
        .map(|case| case["verdict"].as_str().unwrap())
        .collect()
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
