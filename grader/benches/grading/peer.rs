//! The peers: the least that a course without this grader would do with the same code.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use crate::common::Scratch;
use crate::cost::measure;

const MANIFEST: &str = "[package]\nname = 'sudoku'\nedition = '2024'\n[workspace]\n";
const RUST_MAIN: &str = "fn main() { let mut s = sudoku::Sudoku::new(); \
    for (j, c) in (0..).zip(\"1122\".chars()) { s.set(0, j, c) } s.print(); s.check(); }";
const RUST_TEST: &str = r#"#[test]
fn cases() {
    for _ in 0..50 {
        let run = std::process::Command::new(env!("CARGO_BIN_EXE_sudoku")).output().unwrap();
        assert!(run.stdout.ends_with(b"Row 0 has multiple 1's!\n"));
    }
}"#;
const JAVA_MAIN: &str = "package fi.example.sudoku; public class Main { \
    public static void main(String[] words) { Sudoku s = new Sudoku(); \
    s.set(0, 0, '1'); s.set(0, 1, '1'); s.set(9, 9, '1'); s.print(); s.check(); } }";

/// A package of the student's code, a one-line driver, and a test that runs it 50 times.
pub struct Cargo(Scratch);

impl Cargo {
    pub fn new(work: &str) -> Self {
        let peer = Self(Scratch::empty());
        peer.0.write("Cargo.toml", MANIFEST);
        peer.0.write("src/main.rs", RUST_MAIN);
        peer.0.write("tests/graded.rs", RUST_TEST);
        peer.save(work);
        peer
    }

    pub fn save(&self, work: &str) {
        self.0.write("src/lib.rs", work);
    }

    /// The CPU time of a `cargo test` that passes, with nothing built.
    pub fn cold(&self) -> Duration {
        let _ = fs::remove_dir_all(self.0.path("target"));
        measure(&mut self.test(), 0).cpu
    }

    pub fn test(&self) -> Command {
        let mut cargo = Command::new("cargo");
        cargo.args(["test", "--offline"]).current_dir(self.0.root());
        as_from_a_shell(&mut cargo).env("CARGO_TARGET_DIR", "target");
        cargo
    }
}

/// The CPU time of `javac *.java` on `work` and a one-line driver, and of one run.
pub fn javac(work: &str) -> Duration {
    let folder = Scratch::empty();
    folder.write("Sudoku.java", work);
    folder.write("Main.java", JAVA_MAIN);
    let time = |program, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder.root());
        measure(as_from_a_shell(&mut command), 0).cpu
    };
    time("javac", &["-d", ".", "Sudoku.java", "Main.java"])
        + time("java", &["fi.example.sudoku.Main"])
}

/// Without what cargo set for the benchmark itself: its library path slows each program's start.
pub fn as_from_a_shell(command: &mut Command) -> &mut Command {
    for (name, _) in env::vars_os() {
        if name.to_string_lossy().starts_with("CARGO_") && name != "CARGO_HOME" {
            command.env_remove(name);
        }
    }
    command.env_remove("LD_LIBRARY_PATH")
}
