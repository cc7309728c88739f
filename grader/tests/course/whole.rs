//! The course as a whole: in this repository, built into the grader, and in a workspace.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::common::{self, Scratch, grader, grader_in, report, stdout, write};
use crate::sudoku::PLAIN;

const EXERCISES: [&str; 5] = ["warm-up", "valid-sudoku", "sudoku", "solver", "fast-solver"];

#[test]
#[ignore = "slow: builds every catalogued mistake"]
fn is_sound() {
    grader().arg("verify").assert().success();
}

#[test]
#[ignore = "slow: builds every exercise"]
fn each_reference_passes_every_case() {
    grader().args(["check", "--solution"]).assert().success();
}

/// The README shows this one, so a change here calls for a change there.
#[test]
fn the_sample_is_as_the_readme_shows_it() {
    let sample = "grader/tests/submissions/sudoku/first-repeat.rs";
    let text = stdout(grader().args(["check", "sudoku", "--submission", sample]));
    let readme = common::read(common::root().join("README.md"));
    let shown = readme
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    for line in shown.lines().filter(|line| line.trim() != "…") {
        assert!(
            text.contains(line),
            "the README has {line:?}, but the grader prints:\n{text}"
        );
    }
    insta::assert_snapshot!(common::tidy(&text));
}

#[test]
fn advice_that_other_languages_get_too_is_not_in_the_words_of_rust() {
    let rust = [
        "::", "!(", "0..", "'..", "is_", "to_digit", "`i32`", "`pub`", "HashSet", "struct.",
    ];
    for exercise in ["valid-sudoku", "sudoku"] {
        let files = common::files_below(&common::root().join("fixtures").join(exercise));
        for file in files
            .iter()
            .filter(|file| file.extension().is_some_and(|it| it != "txt" && it != "gz"))
        {
            let text = common::read(file);
            // Only work in Rust gets a hint for an error of rustc's.
            let paragraphs = text.split("\n\n");
            let shared = paragraphs.filter(|own| !own.starts_with("[[compile_hints]]"));
            let text: String = shared.collect();
            let found = rust.iter().find(|word| text.contains(**word));
            assert_eq!(found, None, "in {}", file.display());
        }
    }
}

#[test]
fn the_built_in_course_works_in_an_empty_folder() {
    let folder = Scratch::empty();
    write(folder.root(), "answer.rs", PLAIN);
    let mut check = grader_in(folder.root());
    let checked = check
        .args(["check", "sudoku", "--submission", "answer.rs"])
        .assert()
        .success();
    checked
        .stdout(contains("Score: 100 of 100"))
        .stderr(contains("using the built-in one"));
    grader_in(folder.root())
        .args(["reset", "sudoku"])
        .assert()
        .code(2)
        .stderr(contains("grader init"));
}

#[test]
#[ignore = "fails after a change to an exercise, until `grader bless` has run"]
fn init_needs_no_compiler_and_hands_out_no_reference() {
    let folder = Scratch::empty();
    // In the checkout, and from the copy that is built in.
    for (place, name) in [(common::root(), "one"), (folder.path(""), "other")] {
        let (mut init, mine) = (grader_in(&place), folder.path(name));
        init.env_clear().env("GRADER_CACHE", folder.path("cache"));
        init.arg("init").arg(&mine).assert().success();
        assert!(
            mine.join("fixtures/solver/generated.practice.json")
                .exists()
        );
        assert!(mine.join("fixtures/warm-up/grid.tests.json").exists());
        assert!(!mine.join("fixtures/solver/prepared.json.gz").exists());
        assert!(!mine.join("solutions").exists());
    }
    let cached = std::fs::read_dir(folder.path("cache/sudoku-grader")).unwrap();
    let names: Vec<_> = cached.map(|entry| entry.unwrap().file_name()).collect();
    let is_built = |name: &str| name.starts_with("program") || name.starts_with("crate");
    assert!(!names.iter().any(|name| is_built(&name.to_string_lossy())));
}

#[test]
#[ignore = "slow: builds every exercise"]
fn the_built_in_course_makes_a_workspace_and_updates_it() {
    let folder = Scratch::empty();
    grader_in(folder.root())
        .args(["init", "course"])
        .assert()
        .success();
    let exercise = folder.path("course/exercises/sudoku");
    grader_in(&exercise)
        .arg("check")
        .assert()
        .code(1)
        .stdout(contains("not implemented yet; start with"));
    grader_in(&exercise)
        .args(["init", "../..", "--update"])
        .assert()
        .success()
        .stdout("Nothing to update.\n");
}

#[test]
#[ignore = "slow: runs cargo"]
fn a_workspace_gains_the_warm_up_by_an_update_and_cargo_runs_its_tests() {
    let (folder, older) = (Scratch::empty(), Scratch::shipped("valid-sudoku"));
    older.write(
        "Cargo.toml",
        common::read(common::root().join("Cargo.toml")),
    );
    older.edit("fixtures/course.toml", "Test course", "Sudoku in Rust");
    older.grader("init").arg(folder.root()).assert().success();
    grader()
        .arg("init")
        .arg(folder.root())
        .arg("--update")
        .assert()
        .success();
    folder
        .run("check warm-up")
        .code(1)
        .stdout(contains("start with: give the cell (0, 0)"));

    let right = common::read(common::root().join("solutions/warm-up/src/lib.rs"));
    folder.write("exercises/warm-up/src/lib.rs", right);
    folder.run("check warm-up").success();
    let mut cargo = assert_cmd::Command::new(env!("CARGO"));
    cargo
        .current_dir(folder.path("exercises/warm-up"))
        .env_remove("CARGO_TARGET_DIR");
    cargo
        .args(["test", "--offline"])
        .assert()
        .success()
        .stdout(contains("10 passed"));
}

#[test]
#[ignore = "slow: runs cargo"]
fn cargo_test_in_a_workspace_fails_until_the_work_is_right() {
    let course = Scratch::shipped("sudoku");
    course.write(
        "Cargo.toml",
        common::read(common::root().join("Cargo.toml")),
    );
    course.run("init mine").success();
    let mine = course.path("mine");
    let cargo_test = || {
        let mut cargo = assert_cmd::Command::new(env!("CARGO"));
        cargo
            .current_dir(&mine)
            .env("GRADER_CACHE", common::cache())
            .env("CARGO_TARGET_DIR", mine.join("target"));
        cargo
            .args(["test", "--offline", "-p", "sudoku", "--test", "graded"])
            .assert()
    };
    cargo_test()
        .failure()
        .stdout(contains("not implemented yet"))
        .stderr(contains("warning").not());
    write(&mine, "exercises/sudoku/src/lib.rs", PLAIN);
    cargo_test().success();
}

#[test]
#[ignore = "slow: builds every exercise"]
fn a_copy_of_the_whole_course_earns_nothing_by_its_references() {
    let folder = Scratch::empty();
    let course = folder.path("course");
    let mut init = grader();
    init.args(["init", "--instructor"]).arg(&course);
    init.assert().success();
    for exercise in EXERCISES {
        let mut check = grader();
        let report = report(check.args(["check", exercise, "--submission"]).arg(&course));
        assert_eq!(report["verdict"], "not_implemented", "{exercise}");
        assert_eq!(report["passed_over"], Value::Null, "{exercise}");
    }
}

#[test]
fn grades_from_a_course_of_ones_own_are_not_replaced_by_the_built_in_ones() {
    let folder = Scratch::empty();
    folder.write("in/ann.rs", PLAIN);
    let class = || folder.grader("class sudoku in --out out --allow-unconfined");
    class()
        .arg("--course")
        .arg(common::root())
        .assert()
        .success();
    class()
        .assert()
        .code(2)
        .stderr(contains("these grades rest on a course of your own"));
}
