//! The author's loop: new, bless and verify.

mod common;

use std::fs;
use std::path::Path;

use common::{edited, grader_in, read, report, stdout, sudoku_course, write};
use predicates::str::contains;
use tempfile::TempDir;

/// A course whose one exercise is what `grader new reverse` makes.
fn new_course() -> TempDir {
    let course = TempDir::new().unwrap();
    write(
        course.path(),
        "fixtures/course.toml",
        "version = 1\ntitle = \"Mine\"\nexercises = [] # so far\nseed = 1\n",
    );
    grader_in(course.path())
        .args(["new", "reverse"])
        .assert()
        .success();
    course
}

fn edit(course: &Path, name: &str, find: &str, replace: &str) {
    write(
        course,
        name,
        edited(&read(course.join(name)), &[(find, replace)]),
    );
}

#[test]
fn a_new_exercise_is_sound_at_once() {
    let course = new_course();
    assert!(
        read(course.path().join("fixtures/course.toml"))
            .contains("exercises = [\"reverse\"] # so far")
    );
    let verified = grader_in(course.path())
        .arg("verify")
        .assert()
        .success()
        .stderr("");
    insta::assert_snapshot!(String::from_utf8_lossy(&verified.get_output().stdout));
}

/// Writes each file that the guide shows, and runs each `grader` command, in order.
#[test]
fn the_authors_guide_works_step_by_step() {
    let start = sudoku_course();
    let mut here = start.path().to_owned();
    let guide = read(common::root().join("docs/authors.md"));
    let parts: Vec<&str> = guide.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if let Some(lead) = pair[0].trim_end().strip_suffix("`:") {
            write(&here, lead.rsplit('`').next().unwrap(), block);
        } else if language == "sh" {
            for line in block.lines() {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    ["cd", folder] => here.push(folder),
                    ["rm", "-r", folder] => fs::remove_dir_all(here.join(folder)).unwrap(),
                    ["grader", ref arguments @ ..] => {
                        drop(grader_in(&here).args(arguments).assert().success());
                    }
                    _ => panic!("the test cannot follow {line:?}"),
                }
            }
        }
    }
    let students = here.join("../for-students");
    let one_space = "pub fn answer(line: &str) -> String { line.split(' ').count().to_string() }";
    write(&students, "exercises/word-count/src/lib.rs", one_space);
    let report = report(grader_in(&students).args(["check", "word-count"]));
    assert_eq!(common::mistakes(&report), ["splits-at-each-space"]);
}

#[test]
fn bless_shows_what_changed_and_check_writes_nothing() {
    let course = new_course();
    let output = course
        .path()
        .join("fixtures/reverse/basics/1-one-word/output.txt");
    fs::write(&output, "> stressed\ndeserts\n").unwrap();
    write(
        course.path(),
        "fixtures/reverse/basics/3-new/input.txt",
        "ab\n",
    );
    let checked = grader_in(course.path())
        .args(["bless", "--check"])
        .assert()
        .code(1);
    assert_eq!(read(&output), "> stressed\ndeserts\n");
    let blessed = stdout(grader_in(course.path()).arg("bless"));
    insta::assert_snapshot!(format!(
        "{}\n{blessed}",
        String::from_utf8_lossy(&checked.get_output().stdout)
    ));
    assert_eq!(read(&output), "> stressed\ndesserts\n");
    grader_in(course.path())
        .args(["bless", "--check"])
        .assert()
        .success();
}

#[test]
fn bless_refuses_an_input_that_the_reference_fails_on() {
    let course = sudoku_course();
    write(
        course.path(),
        "fixtures/sudoku/rows/typo/input.txt",
        "check\nchekc\n",
    );
    let refused = grader_in(course.path()).arg("bless").assert().code(2);
    refused
        .stderr(contains("fails on rows/typo"))
        .stderr(contains("line 2: unknown command \"chekc\""));
}

#[test]
fn verify_names_what_is_unsound() {
    let mistake = |name: &str, replace: &str| {
        format!(
            "\n[[mistakes]]\nname = \"{name}\"\nsays = \"\"\nedits = [{{ find = \".rev()\", replace = \"{replace}\" }}]\n"
        )
    };
    let catalogue = "solutions/reverse/mistakes.toml";
    let with = |name, replace| {
        format!(
            "version = 1\n{}{}",
            mistake("unchanged", ""),
            mistake(name, replace)
        )
    };
    for (name, contents, fault) in [
        (
            "fixtures/reverse/basics/3/input.txt",
            "a".into(),
            "fixtures/reverse/basics/3: this case has no output.txt",
        ),
        (
            "fixtures/reverse/basics/3/Output.txt",
            "a".into(),
            "basics/3/Output.txt: a case has only input.txt",
        ),
        (
            "fixtures/reverse/basic/1/input.txt",
            "a".into(),
            "fixtures/reverse/basic: exercise.toml has no group",
        ),
        (
            "fixtures/revers/exercise.toml",
            String::new(),
            "fixtures/revers: course.toml does not list this exercise",
        ),
        (
            "fixtures/reverse/basics/1-one-word/output.txt",
            "stale\n".into(),
            "update the outputs with: grader bless reverse",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { \"desserts\".into() }".into(),
            "it earns 40 in `basics`",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { 1 }".into(),
            "mismatched types",
        ),
        (
            catalogue,
            with("ascii-only", ".rev().filter(char::is_ascii)"),
            "mistakes.toml:9: `ascii-only` slips through",
        ),
        (
            catalogue,
            with("twin", ".rev().rev()"),
            "`twin` looks just like `unchanged`",
        ),
        (
            catalogue,
            with("short", ".rev().skip(1)"),
            "mistakes.json is stale",
        ),
    ] {
        let course = new_course();
        write(course.path(), name, contents);
        grader_in(course.path())
            .arg("verify")
            .assert()
            .code(2)
            .stdout(contains(fault));
    }
}

#[test]
fn verify_adds_the_points_up_and_finds_an_edit_that_does_not_apply() {
    let course = new_course();
    edit(
        course.path(),
        "fixtures/reverse/exercise.toml",
        "points = 80",
        "points = 75",
    );
    edit(
        course.path(),
        "solutions/reverse/mistakes.toml",
        ".rev()",
        ".reverse()",
    );
    let refused = grader_in(course.path())
        .arg("verify")
        .assert()
        .code(2)
        .stdout(contains("add up to 95"));
    refused.stderr("error: solutions/reverse/mistakes.toml:7: this text must stand once in src/lib.rs, but it stands 0 times\n");
}

#[test]
fn an_optional_group_runs_on_request_and_a_race_after_full_marks() {
    let course = new_course();
    let settings = read(course.path().join("fixtures/reverse/exercise.toml"));
    let more = "[[groups]]\nname = \"extra\"\noptional = true\n[[groups]]\nname = \"race\"\nkind = \"race\"\ncount = 1\n";
    write(
        course.path(),
        "fixtures/reverse/exercise.toml",
        settings + more,
    );
    write(course.path(), "fixtures/reverse/extra/1/input.txt", "a\n");
    write(
        course.path(),
        "fixtures/reverse/extra/1/output.txt",
        "never\n",
    );
    assert!(report(grader_in(course.path()).arg("check"))["race"].is_null());

    let lib = "exercises/reverse/src/lib.rs";
    write(
        course.path(),
        lib,
        read(course.path().join("solutions/reverse/src/lib.rs")),
    );
    let passed = report(grader_in(course.path()).arg("check"));
    assert_eq!(
        (&passed["verdict"], &passed["max_score"]),
        (&"passed".into(), &100.into())
    );
    assert!(passed["race"]["ratio"].as_f64().unwrap() > 0.0);
    grader_in(course.path())
        .args(["check", "--case", "extra"])
        .assert()
        .code(1);
}

#[cfg(target_os = "linux")]
#[test]
fn an_exercise_needs_no_rust() {
    let course = TempDir::new().unwrap();
    let language =
        "[languages.sed]\nfiles = [\"shout.sed\"]\nrun = [\"sed\", \"-f\", \"{build}/shout.sed\"]";
    for (name, contents) in [
        (
            "fixtures/course.toml",
            "version = 1\ntitle = \"Shell\"\nexercises = [\"shout\"]",
        ),
        (
            "fixtures/shout/exercise.toml",
            &format!(
                "version = 1\ntitle = \"Shout\"\n{language}\n[[groups]]\nname = \"all\"\npoints = 100"
            ),
        ),
        ("fixtures/shout/all/one/input.txt", "hello\n"),
        ("exercises/shout/.starter/shout.sed", ""),
        ("solutions/shout/shout.sed", "s/$/!/\n"),
    ] {
        write(course.path(), name, contents);
    }
    for command in ["bless", "verify"] {
        grader_in(course.path()).arg(command).assert().success();
    }
    assert_eq!(
        read(course.path().join("fixtures/shout/all/one/output.txt")),
        "hello!\n"
    );
}
