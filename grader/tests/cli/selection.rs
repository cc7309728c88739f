//! Which of the files that were handed in is graded. Where two could be meant, that is said.

use crate::common::archive::zip;
use crate::common::tally::{RIGHT, STARTER};
use crate::common::{Scratch, assert_has};
use predicates::str::contains;
use serde_json::{Value, json};

const OLDER: &str = "pub struct Tally;\nimpl Tally {\n\
    pub fn new() -> Self { Self }\n\
    pub fn add(&mut self, _: i32) {}\n\
    pub fn check(&self) -> bool { true }\n\
    pub fn print(&self) {}\n}\n";
const OTHER_PROJECT: &str = "pub struct Stack;\nimpl Stack { pub fn new() -> Self { Self } }\n";

fn graded(files: &[(&str, &str)]) -> Value {
    let course = Scratch::tally();
    // A second exercise, whose folder holds no attempt at this one.
    course.edit("fixtures/course.toml", "\"tally\"", "\"tally\", \"other\"");
    course.write(
        "fixtures/other/exercise.toml",
        course.read(&course.settings()),
    );
    course.write("exercises/other/README.md", "");
    for (name, text) in files {
        course.write(&format!("in/{name}"), text);
    }
    course.report("check tally --submission in")
}

#[test]
fn a_folders_name_does_not_decide_between_two_attempts() {
    let in_modules = "mod board;\npub use board::Tally;\n";
    for files in [
        &[("old/tally/src/lib.rs", OLDER), ("src/lib.rs", RIGHT)][..],
        &[("tally/src/lib.rs", OLDER), ("lib.rs", RIGHT)],
        &[
            ("tally/src/lib.rs", OLDER),
            ("new/lib.rs", in_modules),
            ("new/board.rs", RIGHT),
        ],
    ] {
        let summary = &graded(files)["build"]["summary"];
        assert_eq!(summary, "it is unclear which of 2 files is meant");
    }
}

#[test]
fn a_file_that_is_absent_is_called_absent_with_advice_that_fits() {
    let (one, other) = (OTHER_PROJECT, "fn main() {}\n");
    for (files, advice) in [
        (
            &[("a/stack.rs", one), ("b/hello.rs", other)][..],
            "Check the file's name",
        ),
        (
            &[("a/src/lib.rs", one), ("b/src/lib.rs", other)],
            "seem to be other work",
        ),
        (
            &[("lib.rs.txt", RIGHT)],
            "Save in/lib.rs.txt as plain text, named just lib.rs.",
        ),
        (&[("src/Lib.rs.txt", RIGHT)], "named just lib.rs."),
        (
            &[("work.7z", "7z")],
            "in/work.7z could not be opened. Hand in the files themselves",
        ),
        (&[("work.RAR", "Rar!")], "or a zip without a password"),
        (&[("work.zip", "Rar!")], "or a zip without a password"),
    ] {
        let failure = &graded(files)["build"];
        assert_eq!(failure["summary"], "src/lib.rs was not found");
        assert!(failure.to_string().contains(advice), "{failure}");
    }
}

#[test]
fn the_one_attempt_is_graded_whatever_lies_beside_it() {
    for (attempt, beside) in [
        ("tally/src/lib.rs", ("week1/src/lib.rs", OTHER_PROJECT)),
        ("tally/src/lib.rs", ("other/src/lib.rs", OLDER)),
        ("tally.rs", ("lib.rs", STARTER)),
        ("lib.rs", ("exercises/tally/src/lib.rs", STARTER)),
        ("src/main.rs", ("src/lib.rs", STARTER)),
        ("lib.rs", ("copy of lib.rs", RIGHT)),
    ] {
        let report = graded(&[(attempt, RIGHT), beside]);
        assert_eq!(report["score"], 100, "{attempt}, beside {}", beside.0);
        assert_eq!(report["passed_over"], Value::Null, "{attempt}");
    }
}

#[test]
fn work_that_lies_in_a_build_folder_is_still_found() {
    let other = ("a/lib.rs", OTHER_PROJECT);
    for files in [
        &[("pyvenv.cfg", ""), ("tally/src/lib.rs", RIGHT)][..],
        &[
            ("tally/pyvenv.cfg", ""),
            ("tally/tally.rs", RIGHT),
            ("a/other.rs", other.1),
        ],
        &[
            ("tally/CMakeLists.txt", ""),
            ("tally/CMakeCache.txt", ""),
            ("tally/src/lib.rs", RIGHT),
            other,
        ],
    ] {
        assert_eq!(graded(files)["score"], 100, "{}", files[0].0);
    }
}

#[test]
fn an_attempt_that_is_passed_over_is_named() {
    for (taken, other) in [
        (("lib.rs", OLDER), "lib (1).rs"),
        (("exercises/tally/src/lib.rs", OLDER), "backup/lib.rs"),
        (("src/lib.rs", OTHER_PROJECT), "src/main.rs"),
    ] {
        let report = graded(&[taken, (other, RIGHT)]);
        assert_eq!(report["passed_over"], json!([format!("in/{other}")]));
    }
}

#[test]
fn the_student_and_the_instructor_are_both_told_of_a_second_attempt() {
    let course = Scratch::tally();
    course.write("in/ann/lib.rs", OLDER);
    course.write("in/ann/final.rs", RIGHT);
    let told = "Not graded, though it looks like an answer too: in/ann/final.rs";
    let line = "check --submission in/ann --report html=page --report github=log";
    for report in [course.stdout(line), course.read("page"), course.read("log")] {
        assert_has(&report, told);
    }
    let line = "class tally in --out out --layout plain --allow-unconfined";
    let said = course.stdout(line);
    assert!(said.contains("Needs a look\n  ann: graded from "), "{said}");
    assert!(
        said.contains("looks like an answer too: final.rs"),
        "{said}"
    );
}

#[test]
fn a_submission_may_be_a_folder_or_an_archive_with_modules() {
    let course = Scratch::tally();
    let lib = "mod board;\npub use board::Tally;\n";
    let files = [
        ("hw/src/lib.rs", lib),
        ("hw/src/board.rs", RIGHT),
        ("hw/src/main.rs", "broken"),
        ("hw/target/lib.rs", ""),
    ];
    course.write("work.zip", zip(&files));
    for (name, text) in files {
        course.write(&format!("work/{name}"), text);
    }
    for path in ["work", "work.zip", "work/hw/src/lib.rs"] {
        let report = course.report(&format!("check --submission {path}"));
        assert_eq!(
            (&report["score"], report["files"].as_array().unwrap().len()),
            (&100.into(), 2),
            "{path}"
        );
    }
}

#[test]
fn two_different_files_of_the_right_name_are_unclear() {
    let course = Scratch::tally();
    course.write("work/new/lib.rs", OLDER);
    course.write("work/old/lib.rs", RIGHT);
    course
        .run("check --submission work")
        .code(1)
        .stdout(contains("it is unclear which of 2 files"));
}
