//! The student's loop: init, list, hint, reset and completions.

mod common;

use std::fs;
use std::path::PathBuf;

use common::{PLAIN, edited, files_below, grader_in, read, report, stdout, sudoku_course, write};
use predicates::prelude::*;
use predicates::str::contains;
use tempfile::TempDir;

const LIB: &str = "exercises/sudoku/src/lib.rs";
const FIRST_REPEAT: &str = include_str!("submissions/sudoku/first-repeat.rs");

/// A course, and a student's workspace made from it.
fn workspace() -> (TempDir, PathBuf) {
    let course = sudoku_course();
    fs::copy(
        common::root().join("Cargo.toml"),
        course.path().join("Cargo.toml"),
    )
    .unwrap();
    grader_in(course.path())
        .args(["init", "mine"])
        .assert()
        .success();
    let mine = course.path().join("mine");
    (course, mine)
}

#[test]
fn the_built_in_course_works_in_an_empty_folder() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "answer.rs", PLAIN);
    let mut check = grader_in(folder.path());
    let checked = check
        .args(["check", "sudoku", "--submission", "answer.rs"])
        .assert()
        .success();
    checked
        .stdout(contains("Score: 100 of 100"))
        .stderr(contains("using the built-in one"));
    grader_in(folder.path())
        .args(["reset", "sudoku"])
        .assert()
        .code(2)
        .stderr(contains("grader init"));

    grader_in(folder.path())
        .args(["init", "course"])
        .assert()
        .success();
    let exercise = folder.path().join("course/exercises/sudoku");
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
fn a_workspace_grades_and_names_mistakes_without_the_reference() {
    let (_course, mine) = workspace();
    assert!(!mine.join("solutions").exists());
    write(&mine, LIB, FIRST_REPEAT);
    assert_eq!(
        common::mistakes(&report(grader_in(&mine).arg("check"))),
        ["first-repeat"]
    );
    write(&mine, LIB, PLAIN);
    let passed = grader_in(&mine).arg("check").assert().success();
    passed.stdout(contains("85 of 85 here; 15 more are tested when you hand in\nWell done. Hand in exercises/sudoku/src/lib.rs"));
    grader_in(&mine)
        .args(["check", "--case", "generated"])
        .assert()
        .code(2)
        .stderr(contains("tested when you hand in"));
}

#[test]
fn cargo_test_in_a_workspace_fails_until_the_work_is_right() {
    let (_course, mine) = workspace();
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
    write(&mine, LIB, PLAIN);
    cargo_test().success();
}

#[test]
fn nothing_secret_reaches_a_student() {
    let course = sudoku_course();
    let settings = course.path().join("fixtures/sudoku/exercise.toml");
    let hidden =
        "name = \"rows\" # SECRET\nhidden = true\nmasks = [{ pattern = 'SECRET', replace = '' }]";
    fs::write(
        &settings,
        edited(&read(&settings), &[("name = \"rows\"", hidden)]),
    )
    .unwrap();
    for name in [
        "fixtures/sudoku/rows/x/input.txt",
        "fixtures/sudoku/stray/x/input.txt",
        "fixtures/draft/exercise.toml",
        "exercises/draft/README.md",
        LIB,
    ] {
        write(course.path(), name, "SECRET");
    }
    grader_in(course.path())
        .args(["init", "mine"])
        .assert()
        .success();
    let mine = course.path().join("mine");
    for file in files_below(&mine) {
        for secret in [
            "SECRET",
            "20060403",
            "rows/6-smallest-digit",
            "smallest_repeat",
        ] {
            assert!(
                !read(&file).contains(secret),
                "{secret} in {}",
                file.display()
            );
        }
    }
    write(&mine, LIB, PLAIN);
    grader_in(&mine)
        .arg("check")
        .assert()
        .success()
        .stdout(contains("75 of 75 here; 25 more"));
}

#[test]
fn an_instructor_gets_the_whole_course_and_a_seed_of_their_own() {
    let course = sudoku_course();
    let settings = ["a", "b"].map(|name| {
        grader_in(course.path())
            .args(["init", name, "--instructor"])
            .assert()
            .success();
        read(course.path().join(name).join("fixtures/course.toml"))
    });
    assert_ne!(settings[0], settings[1]);
    grader_in(&course.path().join("a"))
        .arg("verify")
        .assert()
        .success();
    grader_in(course.path())
        .args(["init", "a", "--update"])
        .assert()
        .success()
        .stdout("Nothing to update.\n");
    assert_eq!(
        read(course.path().join("a/fixtures/course.toml")),
        settings[0]
    );
}

#[test]
fn init_never_overwrites() {
    let course = sudoku_course();
    let own = ["README.md", LIB, "exercises/sudoku/src/main.rs"]
        .map(|name| write(&course.path().join("mine"), name, "mine"));
    grader_in(course.path())
        .args(["init", "mine"])
        .assert()
        .success()
        .stdout(contains("kept your own README.md"));
    grader_in(course.path())
        .args(["init", "mine"])
        .assert()
        .code(2)
        .stderr(contains("`grader init mine --update`"));
    grader_in(course.path())
        .args(["init", "mine", "--update"])
        .assert()
        .success();
    assert_eq!(own.map(read), ["mine"; 3]);
}

#[test]
fn update_brings_corrections_and_new_exercises_and_loses_nothing() {
    let (course, mine) = workspace();
    let [corrected, renamed, tampered] = ["1-one-repeat", "2-first-row", "3-last-row"]
        .map(|case| format!("fixtures/sudoku/rows/{case}"));
    let own = [
        LIB,
        "exercises/sudoku/src/helper.rs",
        "README.md",
        "notes.txt",
    ]
    .map(|name| write(&mine, name, "mine"));
    write(&mine, &format!("{tampered}/output.txt"), "tampered");
    write(
        course.path(),
        &format!("{corrected}/output.txt"),
        "corrected",
    );
    fs::rename(
        course.path().join(&renamed),
        course.path().join(format!("{renamed}-again")),
    )
    .unwrap();
    grader_in(course.path())
        .args(["new", "reverse"])
        .assert()
        .success();

    grader_in(&mine)
        .args(["init", ".", "--update"])
        .assert()
        .code(2)
        .stderr(contains("not of the built-in course"));
    grader_in(&mine)
        .args(["init", ".", "--update", "--course", ".."])
        .assert()
        .success();
    assert_eq!(own.map(read), ["mine"; 4]);
    assert_eq!(read(mine.join(&corrected).join("output.txt")), "corrected");
    assert!(!mine.join(&renamed).exists() && mine.join(format!("{renamed}-again")).exists());
    assert_eq!(
        read(mine.join(&tampered).join("output.txt")),
        read(course.path().join(&tampered).join("output.txt"))
    );
    assert_eq!(
        read(
            mine.join(".grader/backups/update-1")
                .join(&tampered)
                .join("output.txt")
        ),
        "tampered"
    );
    assert_eq!(
        report(grader_in(&mine).args(["check", "reverse"]))["verdict"],
        "not_implemented"
    );
}

#[test]
fn list_follows_the_work() {
    let (_course, mine) = workspace();
    assert_eq!(
        stdout(grader_in(&mine).arg("list")),
        "○ sudoku    0/85   not started     A Sudoku board\n"
    );
    for (source, state) in [
        (FIRST_REPEAT, "✗ sudoku   76/85   failing "),
        ("fn", "0/85   does not build"),
        (PLAIN, "✓ sudoku   85/85   done "),
    ] {
        write(&mine, LIB, source);
        grader_in(&mine)
            .arg("list")
            .assert()
            .success()
            .stdout(contains(state));
    }
}

#[test]
fn hints_go_a_step_further_for_the_group_that_fails_now() {
    let (_course, mine) = workspace();
    let hint = || grader_in(&mine).arg("hint").assert().success();
    hint().stdout(contains("Hint 1 of 3 for `print`"));
    write(&mine, LIB, FIRST_REPEAT);
    for step in [1, 2, 3, 3] {
        hint().stdout(contains(format!("Hint {step} of 3 for `rows`")));
    }
    write(&mine, LIB, "fn");
    hint().stdout(contains("must build before"));
    write(&mine, LIB, PLAIN);
    hint().stdout(contains("you need no hint"));
}

#[test]
fn reset_keeps_every_version_that_it_replaces() {
    let (_course, mine) = workspace();
    let starter = read(mine.join(LIB));
    for work in ["first", "second"] {
        write(&mine, LIB, work);
        grader_in(&mine)
            .args(["reset", "sudoku"])
            .assert()
            .success()
            .stdout(contains("Your work is kept in .grader/backups/"));
        assert_eq!(read(mine.join(LIB)), starter);
    }
    grader_in(&mine)
        .args(["reset", "sudoku"])
        .assert()
        .success()
        .stdout(contains("nothing to reset"));
    let kept: Vec<String> = files_below(&mine.join(".grader/backups"))
        .iter()
        .map(read)
        .collect();
    assert_eq!(kept, ["first", "second"]);
}

#[test]
fn completions_know_the_public_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = common::grader()
            .args(["completions", shell])
            .assert()
            .success();
        script.stdout(contains("submission").and(contains("survey-api").not()));
    }
}
