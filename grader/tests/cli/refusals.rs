//! What bad input gets: one clear message and exit status 2.

use std::fs;

use assert_cmd::Command;

use crate::common::Scratch;
use crate::common::tally::RIGHT;

/// Runs `command`, which must be refused, and returns the message.
fn refusal(command: &mut Command) -> String {
    let output = command
        .env("RUST_BACKTRACE", "1")
        .assert()
        .code(2)
        .stdout("");
    let message = String::from_utf8_lossy(&output.get_output().stderr).into_owned();
    assert_eq!(message.matches("error:").count(), 1, "{message}");
    message.trim_end().to_owned()
}

#[test]
fn bad_arguments_are_refused() {
    let course = Scratch::tally();
    for (arguments, message) in [
        (
            "check taly",
            "there is no exercise `taly`; did you mean `tally`?\nThe exercises are: tally",
        ),
        (
            "check --case repets",
            "no case matches `repets`; did you mean `repeats`?",
        ),
        (
            "check --case add --case z*",
            "no case matches `z*`\nThe groups are: print, add, repeats",
        ),
        (
            "check --submission nowhere.rs",
            "cannot read nowhere.rs: No such file or directory",
        ),
        (
            "check --fixtures nowhere",
            "cannot read nowhere: No such file or directory",
        ),
        ("check --fixtures exercises", "exercises: no case here"),
        (
            "check --exec no-such-program",
            "--exec no-such-program: there is no program no-such-program",
        ),
        (
            "check --course exercises",
            "exercises: not a course: it has no fixtures/course.toml",
        ),
        ("check --report report.json", "write it as FORMAT=FILE"),
        (
            "check --report yaml=report.yaml",
            "the formats are text, json",
        ),
        ("check --solution --exec cat", "cannot be used with"),
        ("new Word_Count", "cannot name an exercise"),
        ("new match", "that word is taken"),
        ("new tally", "exercises/tally: this exists already"),
    ] {
        let said = refusal(&mut course.grader(arguments));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn an_exercise_that_the_course_does_not_list_is_told_so() {
    let course = Scratch::tally();
    let empty = "version = 1\ntitle = \"x\"\nexercises = []\n";
    course.write("fixtures/course.toml", empty);
    for (arguments, message) in [
        (
            "check tally",
            "fixtures/course.toml: `tally` is not listed: add it to `exercises`",
        ),
        ("check other", "The course has none yet"),
    ] {
        let said = refusal(&mut course.grader(arguments));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn a_broken_exercise_toml_is_named_with_its_line() {
    let course = Scratch::tally();
    let head = "version = 1\ntitle = \"x\"\n";
    let rows = "[[groups]]\nname = \"rows\"\n";
    for (settings, message) in [
        (
            format!("{head}{rows}pionts = 5"),
            "5: unknown key `pionts`, expected one of `name`",
        ),
        (
            format!("{head}{rows}points = 7.5"),
            "5: invalid type: floating point `7.5`",
        ),
        (format!("{head}{rows}points = \"5"), "5: "),
        (
            format!("{head}{rows}{rows}"),
            "5: group `rows` is declared twice",
        ),
        (
            format!("{head}{rows}[[groups]]\nname = \"b\"\nneeds = [\"row\"]"),
            "5: group `b` needs `row`, which is no earlier group; did you mean `rows`?",
        ),
        (
            format!("{head}{rows}kind = \"race\""),
            "3: group `rows` needs a `count`",
        ),
        (
            format!("{head}{rows}kind = \"generated\"\ninput = \"{{n}}\""),
            "3: group `rows` needs the `values` to draw",
        ),
        (
            format!("{head}[[groups]]\nname = \"../x\""),
            "4: \"../x\" is no name",
        ),
        (
            format!("{head}masks = [{{ pattern = '(', replace = '' }}]\n{rows}"),
            "3: bad pattern",
        ),
        (
            format!("{head}limits = {{ cpu_seconds = 0 }}\n{rows}"),
            "3: 0 is not above 0",
        ),
        (
            format!("{head}[languages.rust]\nfiles = [\"../x.rs\"]\n{rows}"),
            "4: \"../x.rs\" is not a plain relative path",
        ),
        (
            format!("{head}[languages.c]\nfiles = [\"a.c\"]\nrun = []\n{rows}"),
            "5: a command needs at least a program",
        ),
        (
            "version = 2\nnovelty = true".to_owned(),
            "1: this is version 2, and the grader reads version 1; install a newer grader",
        ),
        (String::new(), "1: missing key `version`"),
    ] {
        course.write("fixtures/tally/exercise.toml", &settings);
        let said = refusal(&mut course.check(RIGHT, ""));
        assert!(
            said.starts_with(&format!("error: fixtures/tally/exercise.toml:{message}")),
            "{settings}\n{said}"
        );
    }
}

#[test]
fn an_incomplete_case_is_refused() {
    let course = Scratch::tally();
    fs::remove_file(course.path("fixtures/tally/repeats/1-one-repeat/output.txt")).unwrap();
    let message = "error: fixtures/tally/repeats/1-one-repeat: this case has no output.txt; `grader bless` writes it from the reference";
    assert_eq!(refusal(&mut course.check(RIGHT, "")), message);
}

#[test]
fn without_rustc_there_is_no_score() {
    let course = Scratch::tally();
    let said = refusal(
        course
            .check(RIGHT, "--report json=report.json")
            .env("PATH", course.root()),
    );
    assert!(
        said.starts_with("error: rustc is not on the PATH"),
        "{said}"
    );
    let report = course.saved_report();
    assert_eq!(
        (&report["verdict"], report["score"].is_null()),
        (&"grader_error".into(), true)
    );
}

#[test]
fn a_broken_driver_is_the_courses_fault() {
    let course = Scratch::tally();
    course.write(
        "exercises/tally/src/main.rs",
        "fn main() { tally::Tally::solve() }",
    );
    let said = refusal(&mut course.check(RIGHT, ""));
    assert!(
        said.contains("even the starter of `tally` does not build"),
        "{said}"
    );
    assert!(said.contains("exercises/tally/src/main.rs:1:"), "{said}");
}
