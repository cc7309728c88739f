//! Interactors, with which the work talks.

use predicates::str::contains;

use crate::common::{self, Scratch, assert_has};

const SETTINGS: &str = r#"title = "Guessing"
limits = { cpu_seconds = 0.5, output_mib = 0.1 }
compare = { interactor = "judge.rs" }
languages.shell = { files = ["guess.sh"], run = ["sh", "{build}/guess.sh"] }
groups = [{ name = "all", points = 100 }]
"#;

/// Allows four guesses. It takes its time over `slow`, and panics on any other word.
const INTERACTOR: &str = r#"use std::{env, fs, io, process, time};

fn main() {
    let args: Vec<String> = env::args().collect();
    let secret: u32 = fs::read_to_string(&args[1]).unwrap().trim().parse().unwrap();
    for line in io::stdin().lines().take(4).map(Result::unwrap) {
        let start = time::Instant::now();
        while line == "slow" && start.elapsed().as_secs() < 2 {}
        let guess = if line == "slow" { 0 } else { line.parse().unwrap() };
        println!("{:?}", secret.cmp(&guess));
        if guess == secret {
            process::exit(42);
        }
    }
    fs::write(args[3].clone() + "teammessage.txt", "it did not find the number").unwrap();
    process::exit(43);
}
"#;
const COUNTING: &str = "for n in 1 2 3; do echo $n; read reply; done";

fn guessing() -> Scratch {
    let course = Scratch::exercise("guess", SETTINGS);
    course
        .starter("guess.sh", "")
        .reference("guess.sh", COUNTING);
    course.write("fixtures/guess/all/three.in", "3\n");
    course.write("fixtures/guess/judge.rs", INTERACTOR);
    course
}

#[test]
fn what_goes_wrong_first_is_the_verdict() {
    let course = guessing();
    for (script, verdict) in [
        (COUNTING, "passed"),
        ("echo slow; read reply; echo 3", "passed"),
        ("echo 1", "wrong_output"),
        ("cat input.txt input .stdin; exit 0", "wrong_output"),
        ("echo 1; exit 1", "crashed"),
        ("echo 3; read reply; exit 1", "crashed"),
        ("seq 4 9; exit 1", "wrong_output"),
        ("yes 1", "wrong_output"),
        ("echo 3; while :; do :; done", "timed_out"),
        ("read reply", "timed_out"),
    ] {
        let report = common::report(&mut course.check_file("mine.sh", script, ""));
        assert_eq!(report["verdict"], verdict, "{script}: {report:#}");
    }
    course.assert_nothing_is_left();
}

#[test]
fn the_student_sees_the_exchange() {
    let course = guessing();
    let script = "for n in 1 5 6 7; do echo $n; read reply; done";
    let shown = common::stdout(&mut course.check_file("mine.sh", script, ""));
    insta::assert_snapshot!(common::tidy(&shown));
    let stuck = common::stdout(&mut course.check_file("mine.sh", "printf 1; read reply", ""));
    assert_has(&stuck, "flush the output");
}

#[test]
fn an_interactors_failure_is_no_grade() {
    let course = guessing();
    for script in ["echo what; read reply", "echo what; exit 1"] {
        let mut check = course.check_file("mine.sh", script, "--report json=report.json");
        let told = contains("the interactor judge.rs failed on all/three: it exited with 101");
        check.assert().code(2).stderr(told);
        assert!(course.saved_report()["score"].is_null());
    }
}

#[test]
fn such_an_exercise_is_blessed_verified_and_handed_out_like_any_other() {
    let course = guessing();
    course.run("bless").success();
    assert!(!course.path("fixtures/guess/all/three.ans").exists());
    course.run("verify").success();
    course.run("init students").success();
    let mut check = course.check_file("mine.sh", "echo 3", "--course students");
    check.assert().success();

    let generated = "100 }, { name = 'more', kind = 'generated', count = 1 }";
    course.edit(&course.settings(), "100 }", generated);
    let refused = contains("an `interactor` is only for stored cases");
    course.run("list").code(2).stderr(refused);
}
