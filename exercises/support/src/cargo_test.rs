//! Makes `cargo test` in an exercise ask the grader, so that the two never disagree.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Defines the test that fails until the exercise is solved.
#[cfg(not(feature = "whole-workspace"))]
#[macro_export]
macro_rules! graded_by_cargo_test {
    () => {
        #[test]
        fn passes_the_grader() {
            $crate::grade(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

/// Defines the exercise's test as ignored: whoever tests the whole course expects unsolved starters.
#[cfg(feature = "whole-workspace")]
#[macro_export]
macro_rules! graded_by_cargo_test {
    () => {
        #[test]
        #[ignore = "fails until the exercise is solved; test that package alone to run it"]
        fn passes_the_grader() {
            $crate::grade(env!("CARGO_MANIFEST_DIR"));
        }
    };
}

/// Grades the exercise in `folder`, and panics unless it passes.
pub fn grade(folder: &str) {
    let folder = Path::new(folder);
    let output = grader(&folder.join("../.."))
        .arg("check")
        .current_dir(folder)
        .output()
        .expect("the tests need the `grader` program on the PATH");
    print!("{}", String::from_utf8_lossy(&output.stdout));
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "not solved yet: see above");
}

/// The grader in this checkout, else the one that made this workspace, else the one on the PATH.
fn grader(root: &Path) -> Command {
    if root.join("grader/Cargo.toml").is_file() {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.arg("grader");
        return cargo;
    }
    match fs::read_to_string(root.join(".grader/program")) {
        Ok(path) if Path::new(&path).is_file() => Command::new(path),
        _ => Command::new("grader"),
    }
}
