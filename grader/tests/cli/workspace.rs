//! The student's loop: init, list, hint, reset and completions.

use std::fs;
use std::path::PathBuf;

use crate::common::tally::{self, LARGEST_REPEAT, LIB, RIGHT};
use crate::common::{self, Scratch, edited, files_below, grader_in, read, report, stdout, write};
use predicates::prelude::*;
use predicates::str::contains;

/// A course, and a student's workspace made from it.
fn workspace() -> (Scratch, PathBuf) {
    let course = Scratch::tally();
    course.run("init mine").success();
    let mine = course.path("mine");
    (course, mine)
}

#[test]
fn a_workspace_grades_and_names_mistakes_without_the_reference() {
    let (_course, mine) = workspace();
    assert!(!mine.join("solutions").exists());
    write(&mine, LIB, tally::with(&[LARGEST_REPEAT]));
    assert_eq!(
        common::mistakes(&report(grader_in(&mine).arg("check"))),
        ["largest-repeat"]
    );
    write(&mine, LIB, RIGHT);
    let passed = grader_in(&mine).arg("check").assert().success();
    passed.stdout(contains("80 of 80 here; 20 more are tested when you hand in\nWell done. Hand in exercises/tally/src/lib.rs"));
    grader_in(&mine)
        .args(["check", "--case", "generated"])
        .assert()
        .code(2)
        .stderr(contains("tested when you hand in"));
}

#[test]
fn nothing_secret_reaches_a_student() {
    let course = Scratch::tally();
    let settings = course.path("fixtures/tally/exercise.toml");
    let hidden = "name = \"repeats\" # SECRET\nhidden = true\nmasks = [{ pattern = 'SECRET', replace = '' }]";
    fs::write(
        &settings,
        edited(&read(&settings), &[("name = \"repeats\"", hidden)]),
    )
    .unwrap();
    for name in [
        "fixtures/tally/repeats/x/input.txt",
        "fixtures/tally/stray/x/input.txt",
        "fixtures/draft/exercise.toml",
        "exercises/draft/README.md",
        LIB,
    ] {
        course.write(name, "SECRET");
    }
    course.run("init mine").success();
    let mine = course.path("mine");
    for file in files_below(&mine) {
        for secret in [
            "SECRET",
            "20060403",
            "repeats/2-smallest",
            "smallest_repeat",
        ] {
            assert!(
                !read(&file).contains(secret),
                "{secret} in {}",
                file.display()
            );
        }
    }
    write(&mine, LIB, RIGHT);
    grader_in(&mine)
        .arg("check")
        .assert()
        .success()
        .stdout(contains("50 of 50 here; 50 more"));
}

#[test]
fn an_instructor_gets_the_whole_course_and_a_seed_of_their_own() {
    let course = Scratch::tally();
    let settings = ["a", "b"].map(|name| {
        course
            .grader("")
            .args(["init", name, "--instructor"])
            .assert()
            .success();
        read(course.path(name).join("fixtures/course.toml"))
    });
    assert_ne!(settings[0], settings[1]);
    grader_in(&course.path("a"))
        .arg("verify")
        .assert()
        .success();
    course
        .run("init a --update")
        .success()
        .stdout("Nothing to update.\n");
    assert_eq!(read(course.path("a/fixtures/course.toml")), settings[0]);
}

#[test]
fn init_never_overwrites() {
    let course = Scratch::tally();
    let own = ["README.md", LIB, "exercises/tally/src/main.rs"]
        .map(|name| write(&course.path("mine"), name, "mine"));
    course
        .run("init mine")
        .success()
        .stdout(contains("kept your own README.md"));
    course
        .run("init mine")
        .code(2)
        .stderr(contains("`grader init mine --update`"));
    course.run("init mine --update").success();
    assert_eq!(own.map(read), ["mine"; 3]);
}

#[test]
fn update_brings_corrections_and_new_exercises_and_loses_nothing() {
    let (course, mine) = workspace();
    let [corrected, renamed, tampered] = ["1-one-repeat", "2-smallest", "3-three-alike"]
        .map(|case| format!("fixtures/tally/repeats/{case}"));
    let own = [
        LIB,
        "exercises/tally/src/helper.rs",
        "README.md",
        "notes.txt",
    ]
    .map(|name| write(&mine, name, "mine"));
    write(&mine, &format!("{tampered}/output.txt"), "tampered");
    course.write(&format!("{corrected}/output.txt"), "corrected");
    fs::rename(
        course.path(&renamed),
        course.path(&format!("{renamed}-again")),
    )
    .unwrap();
    course.run("new reverse").success();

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
        read(course.path(&tampered).join("output.txt"))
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
        "○ tally    0/80   not started     A tally of digits\n"
    );
    for (source, state) in [
        (
            &*tally::with(&[LARGEST_REPEAT]),
            "✗ tally   70/80   failing ",
        ),
        ("fn", "0/80   does not build"),
        (RIGHT, "✓ tally   80/80   done "),
    ] {
        write(&mine, LIB, source);
        grader_in(&mine)
            .arg("list")
            .assert()
            .success()
            .stdout(contains(state));
    }
}

#[cfg(unix)]
#[test]
fn hints_go_a_step_further_for_the_group_that_fails_now() {
    use crate::common::double;

    let course = Scratch::double();
    for (find, replace) in [
        ("run =", "build = ['sh', '-n', 'answer.sh']\nrun ="),
        ("points = 60", "points = 60\nhints = ['a', 'b']"),
        ("hidden = true", "hints = ['c', 'd', 'e']"),
    ] {
        course.edit(&course.settings(), find, replace);
    }
    course.run("init mine").success();
    let mine = course.path("mine");
    let save = |source| write(&mine, "exercises/double/answer.sh", source);
    let hint = || grader_in(&mine).arg("hint").assert().success();
    hint().stdout(contains("Hint 1 of 2 for `small`"));
    save(double::SMALL_ONLY);
    for step in [1, 2, 3, 3] {
        hint().stdout(contains(format!("Hint {step} of 3 for `large`")));
    }
    save("if");
    hint().stdout(contains("must build before"));
    save(double::RIGHT);
    hint().stdout(contains("you need no hint"));
}

#[test]
fn reset_keeps_every_version_that_it_replaces() {
    let (_course, mine) = workspace();
    let starter = read(mine.join(LIB));
    for work in ["first", "second"] {
        write(&mine, LIB, work);
        grader_in(&mine)
            .args(["reset", "tally"])
            .assert()
            .success()
            .stdout(contains("Your work is kept in .grader/backups/"));
        assert_eq!(read(mine.join(LIB)), starter);
    }
    grader_in(&mine)
        .args(["reset", "tally"])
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

#[test]
fn an_init_that_could_not_write_a_file_finishes_when_it_is_run_again() {
    let course = Scratch::tally();
    course.run("init whole").success();
    // A file where a folder must go stops it, as a full disk would.
    for blocked in ["exercises/tally/src", "fixtures/tally/repeats", ".grader"] {
        let obstacle = course.write(&format!("mine/{blocked}"), "");
        course.run("init mine").code(2);
        fs::remove_file(obstacle).unwrap();
        course.run("init mine").success();
        let contents = |folder| {
            files_below(&course.path(folder))
                .iter()
                .map(read)
                .collect::<Vec<_>>()
        };
        assert_eq!(contents("mine"), contents("whole"), "{blocked}");
        fs::remove_dir_all(course.path("mine")).unwrap();
    }
}
