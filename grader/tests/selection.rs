//! Which of the files that were handed in is graded. Where two could be meant, that is said.

mod common;

use std::fs;

use common::{Bench, PLAIN, grader, report, root, stdout, write};
use predicates::str::contains;
use serde_json::{Value, json};
use tempfile::TempDir;

const STARTER: &str = include_str!("../../exercises/sudoku/.starter/src/lib.rs");
const OLDER: &str = include_str!("submissions/sudoku/first-repeat.rs");
const OTHER_PROJECT: &str = "pub struct Stack;\nimpl Stack { pub fn new() -> Self { Self } }\n";

fn graded(files: &[(&str, &str)]) -> Value {
    let bench = Bench::new();
    for (name, text) in files {
        write(&bench.path().join("in"), name, text);
    }
    // The whole course, so that its other exercises are known.
    let line = ["check", "sudoku", "--submission", "in", "--course"];
    report(bench.grader().args(line).arg(root()))
}

#[test]
fn a_folders_name_does_not_decide_between_two_attempts() {
    let in_modules = "mod board;\npub use board::Sudoku;\n";
    for files in [
        &[("old/sudoku/src/lib.rs", OLDER), ("src/lib.rs", PLAIN)][..],
        &[("sudoku/src/lib.rs", OLDER), ("lib.rs", PLAIN)],
        &[
            ("sudoku/src/lib.rs", OLDER),
            ("new/lib.rs", in_modules),
            ("new/board.rs", PLAIN),
        ],
    ] {
        let summary = &graded(files)["build"]["summary"];
        assert_eq!(summary, "it is unclear which of 2 files is meant");
    }
}

#[test]
fn the_one_attempt_is_graded_whatever_lies_beside_it() {
    for (attempt, beside) in [
        ("sudoku/src/lib.rs", ("week1/src/lib.rs", OTHER_PROJECT)),
        ("sudoku/src/lib.rs", ("solver/src/lib.rs", OLDER)),
        ("sudoku.rs", ("lib.rs", STARTER)),
        ("lib.rs", ("exercises/sudoku/src/lib.rs", STARTER)),
        ("src/main.rs", ("src/lib.rs", STARTER)),
        ("lib.rs", ("copy of lib.rs", PLAIN)),
    ] {
        let report = graded(&[(attempt, PLAIN), beside]);
        assert_eq!(report["score"], 100, "{attempt}, beside {}", beside.0);
        assert_eq!(report["passed_over"], Value::Null, "{attempt}");
    }
}

#[test]
fn an_attempt_that_is_passed_over_is_named() {
    for (taken, other) in [
        (("lib.rs", OLDER), "lib (1).rs"),
        (("exercises/sudoku/src/lib.rs", OLDER), "backup/lib.rs"),
        (("src/lib.rs", OTHER_PROJECT), "src/main.rs"),
    ] {
        let report = graded(&[taken, (other, PLAIN)]);
        assert_eq!(report["passed_over"], json!([format!("in/{other}")]));
    }
}

#[test]
fn the_student_and_the_instructor_are_both_told_of_a_second_attempt() {
    let bench = Bench::new();
    write(bench.path(), "in/ann/lib.rs", OLDER);
    write(bench.path(), "in/ann/final.rs", PLAIN);
    let told = "Not graded, though it looks like an answer too: in/ann/final.rs";
    for format in ["text", "html", "github"] {
        let line = ["check", "--submission", "in/ann", "--format", format];
        assert!(stdout(bench.grader().args(line)).contains(told), "{format}");
    }
    let line = "class sudoku in --out out --layout plain --allow-unconfined";
    let said = stdout(bench.grader().args(line.split(' ')));
    assert!(said.contains("Needs a look\n  ann: graded from "), "{said}");
    assert!(
        said.contains("looks like an answer too: final.rs"),
        "{said}"
    );
}

#[test]
fn a_copy_of_the_whole_course_earns_nothing_by_its_references() {
    let folder = TempDir::new().unwrap();
    let course = folder.path().join("course");
    let mut init = grader();
    init.args(["init", "--instructor"]).arg(&course);
    init.assert().success();
    for exercise in ["valid-sudoku", "sudoku", "solver", "fast-solver"] {
        let mut check = grader();
        let report = report(check.args(["check", exercise, "--submission"]).arg(&course));
        assert_eq!(report["verdict"], "not_implemented", "{exercise}");
        assert_eq!(report["passed_over"], Value::Null, "{exercise}");
    }
}

#[test]
fn a_submission_may_be_a_folder_or_an_archive_with_modules() {
    let bench = Bench::new();
    let lib = "mod board;\npub use board::Sudoku;\n";
    let files = [
        ("hw/src/lib.rs", lib),
        ("hw/src/board.rs", PLAIN),
        ("hw/src/main.rs", "broken"),
        ("hw/target/lib.rs", ""),
    ];
    let mut zip = zip::ZipWriter::new(fs::File::create(bench.path().join("work.zip")).unwrap());
    for (name, text) in files {
        write(&bench.path().join("work"), name, text);
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    for path in ["work", "work.zip", "work/hw/src/lib.rs"] {
        let report = report(bench.grader().args(["check", "--submission", path]));
        assert_eq!(
            (&report["score"], report["files"].as_array().unwrap().len()),
            (&100.into(), 2),
            "{path}"
        );
    }
    write(bench.path(), "work/old/lib.rs", PLAIN);
    bench
        .grader()
        .args(["check", "--submission", "work"])
        .assert()
        .code(1)
        .stdout(contains("it is unclear which of 2 files"));
}
