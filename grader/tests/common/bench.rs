//! A scratch folder with one submission, graded against this repository's `sudoku`.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// The folder is also the grader's current and temporary one, so whatever it leaves can be found.
pub struct Bench(TempDir);

impl Bench {
    pub fn new() -> Self {
        let course = super::sudoku_course();
        fs::create_dir(course.path().join("tmp")).unwrap();
        Self(course)
    }

    pub fn with(source: &str) -> Self {
        let bench = Self::new();
        super::write(bench.path(), "mine.rs", source);
        bench
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn process(&self) -> std::process::Command {
        let mut command = super::process_in(self.path());
        command.env("TMPDIR", self.path().join("tmp"));
        command
    }

    pub fn check_process(&self) -> std::process::Command {
        let mut command = self.process();
        command.args(["check", "sudoku", "--submission", "mine.rs"]);
        command
    }

    pub fn grader(&self) -> Command {
        Command::from_std(self.process())
    }

    pub fn check(&self) -> Command {
        Command::from_std(self.check_process())
    }

    /// What `--report json=report.json` wrote of the first exercise.
    pub fn saved_report(&self) -> Value {
        let mut report: Value =
            serde_json::from_str(&super::read(self.path().join("report.json"))).unwrap();
        report["exercises"][0].take()
    }

    /// The programs that are running in the grader's scratch folders. Only Linux can tell.
    pub fn processes(&self) -> Vec<PathBuf> {
        let processes = fs::read_dir("/proc")
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_ours = |process: &PathBuf| {
            process
                .join("cwd")
                .read_link()
                .is_ok_and(|cwd| cwd.starts_with(self.path().join("tmp")))
        };
        processes
            .filter(is_ours)
            .filter_map(|process| process.join("exe").read_link().ok())
            .collect()
    }

    pub fn assert_nothing_is_left(&self) {
        assert_eq!(self.processes(), Vec::<PathBuf>::new());
        assert_eq!(fs::read_dir(self.path().join("tmp")).unwrap().count(), 0);
    }
}
