//! Checker programs, which judge outputs that have many right forms.

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{self, Scratch};

const SETTINGS: &str = r#"title = "Two factors"
limits = { cpu_seconds = 60 }
compare = { checker = "checker.rs", checker_args = ["2"] }

[languages.shell]
files = ["split.sh"]
run = ["sh", "{build}/split.sh"]

[[groups]]
name = "all"
points = 100
"#;

/// Accepts as many factors as its flag says. Some outputs make it misbehave.
const CHECKER: &str = r#"use std::{env, fs, io, process};

fn main() {
    let args: Vec<String> = env::args().collect();
    let number: u64 = fs::read_to_string(&args[1]).unwrap().trim().parse().unwrap();
    let output = io::read_to_string(io::stdin()).unwrap();
    match output.trim() {
        "hang" => loop {},
        "zero" => return,
        "spy" => process::exit(if fs::read(&args[5]).is_ok() { 42 } else { 43 }),
        _ => {}
    }
    let factors: Vec<u64> = output.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let product: u64 = factors.iter().product();
    if factors.len().to_string() == args[4] && product == number {
        process::exit(42);
    }
    let answer = fs::read_to_string(&args[2]).unwrap();
    fs::write(args[3].clone() + "teammessage.txt", format!("the product is {product}\n")).unwrap();
    fs::write(args[3].clone() + "judgemessage.txt", format!("the jury has {answer}")).unwrap();
    process::exit(43);
}
"#;

fn factors() -> Scratch {
    let course = Scratch::exercise("split", SETTINGS);
    course
        .starter("split.sh", "")
        .reference("split.sh", "read n; echo 1 $n");
    course.case("all/twelve", "12\n", "3 4\n");
    course.write("fixtures/split/checker.rs", CHECKER);
    course
}

#[test]
fn any_answer_that_the_checker_accepts_is_right() {
    let course = factors();
    course
        .check_file("mine.sh", "echo 2 6", "")
        .assert()
        .success();
    course
        .run("bless")
        .success()
        .stdout(contains("all up to date"));
    course.run("verify").success();

    let text =
        common::stdout(&mut course.check_file("mine.sh", "echo 2 5", "--audience instructor"));
    insta::assert_snapshot!(common::tidy(&text));
    for format in ["text", "json", "junit", "github", "html"] {
        let told = contains("the product is 10").and(contains("jury").not());
        let flags = format!("--format {format}");
        course
            .check_file("mine.sh", "echo 2 5", &flags)
            .assert()
            .code(1)
            .stdout(told);
    }
}

#[test]
fn a_checker_that_crashes_hangs_or_gives_no_verdict_gives_no_score() {
    let course = factors();
    for (script, cause) in [
        (
            r"printf '\377\0'",
            "it exited with 101, not 42 (right) or 43 (wrong)",
        ),
        ("echo zero", "it exited with 0, not 42"),
        ("echo hang", "it took more than 2 s"),
    ] {
        if script.ends_with("hang") {
            course.short_limit("all/twelve");
        }
        let mut check = course.check_file("mine.sh", script, "--report json=report.json");
        let told = format!("the checker checker.rs failed on all/twelve: {cause}");
        check.assert().code(2).stderr(contains(told));
        let report = course.saved_report();
        assert!(report["score"].is_null() && report["verdict"] == "grader_error");
    }
}

#[test]
fn the_checker_is_not_fed_what_a_crash_left() {
    let report = common::report(&mut factors().check_file("mine.sh", "echo garbage; exit 1", ""));
    assert_eq!(
        (&report["score"], &report["verdict"]),
        (&0.into(), &"crashed".into())
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_checker_is_confined() {
    let course = factors();
    let secret = course.path("fixtures/course.toml");
    course.edit(
        &course.settings(),
        r#"["2"]"#,
        &format!("['2', '{}']", secret.display()),
    );
    let report = common::report(&mut course.check_file("mine.sh", "echo spy", ""));
    let is_confined = report["protections"]["files"] == "landlock";
    assert_eq!(
        report["verdict"],
        if is_confined {
            "wrong_output"
        } else {
            "passed"
        }
    );
}

#[test]
fn students_get_a_checker_only_if_their_own_cases_need_it() {
    let course = factors();
    course.append(
        &course.settings(),
        "[[groups]]\nname = 'more'\nhidden = true\ncompare = { checker = 'secret.rs' }\n",
    );
    course.case("more/six", "6\n", "2 3\n");
    let absent = contains("secret.rs: more/six names this as its checker, and it is not there");
    course.run("check --solution").code(2).stderr(absent);
    course.write("fixtures/split/secret.rs", "");
    course.run("init students").success();
    assert!(!course.path("students/fixtures/split/secret.rs").exists());
    course
        .check_file("mine.sh", "echo 6 2", "--course students")
        .assert()
        .success();
}
