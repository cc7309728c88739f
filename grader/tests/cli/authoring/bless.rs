//! `grader bless`

use std::fs;

use predicates::str::contains;

use super::new_course;
use crate::common::{Scratch, read};

#[test]
fn bless_shows_what_changed_and_check_writes_nothing() {
    let course = new_course();
    let output = course.path("fixtures/reverse/basics/1-one-word/output.txt");
    fs::write(&output, "> stressed\ndeserts\n").unwrap();
    course.write("fixtures/reverse/basics/3-new/input.txt", "ab\n");
    let checked = course.run("bless --check").code(1);
    assert_eq!(read(&output), "> stressed\ndeserts\n");
    let blessed = course.stdout("bless");
    insta::assert_snapshot!(format!(
        "{}\n{blessed}",
        String::from_utf8_lossy(&checked.get_output().stdout)
    ));
    assert_eq!(read(&output), "> stressed\ndesserts\n");
    course.run("bless --check").success();
}

#[test]
fn bless_refuses_an_input_that_the_reference_fails_on() {
    let course = Scratch::tally();
    course.write("fixtures/tally/repeats/typo/input.txt", "check\nchekc\n");
    let refused = course.run("bless").code(2);
    refused
        .stderr(contains("fails on repeats/typo"))
        .stderr(contains("line 2: unknown command \"chekc\""));
}

#[cfg(unix)]
#[test]
fn a_case_on_which_nothing_is_printed_expects_nothing_printed() {
    let course = Scratch::double();
    let refusal = "[ $n = abc ] && { echo not a number >&2; exit 1; }";
    let program = |first| format!("read n; {first}{refusal}; echo $((n * 2))");
    course.reference("answer.sh", &program(""));
    course.write("fixtures/double/small/word/input.txt", "abc\n");
    course.write("fixtures/double/small/word/case.toml", "exit = 1");
    course.run("bless").success();
    assert_eq!(course.read("fixtures/double/small/word/output.txt"), "");
    let chatty = program("echo the answer is 0; ");
    course
        .check_file("mine.sh", &chatty, "--case word")
        .assert()
        .code(1);
}

#[cfg(unix)]
#[test]
fn a_reference_whose_output_varies_stops_bless() {
    // Random bytes, the clock's second as in `srand(time(NULL))`, and a file that varies.
    for varying in [
        "exec od -N8 /dev/urandom",
        "exec date +%s",
        "exec od -N8 /dev/urandom >out",
    ] {
        let course = Scratch::double();
        course.reference("answer.sh", varying);
        course.write("fixtures/double/small/new/input.txt", "");
        course
            .run("bless")
            .code(2)
            .stderr(contains("varies from run to run"))
            .stderr(contains("random.seed(n)"));
        assert_eq!(course.read("fixtures/double/small/one/output.txt"), "2\n");
        assert!(!course.path("fixtures/double/small/new/output.txt").exists());
    }
}

#[cfg(unix)]
#[test]
fn what_a_mask_hides_may_vary() {
    let course = Scratch::double();
    course.reference("answer.sh", "exec date +%s");
    course.edit(
        &course.settings(),
        "limits =",
        "masks = [{ pattern = '[0-9]{10}', replace = 'now' }]\nlimits =",
    );
    course.run("bless").success();
    assert_eq!(course.read("fixtures/double/small/one/output.txt"), "now\n");
}

#[cfg(unix)]
#[test]
fn a_bless_that_was_cut_short_finishes_when_it_is_run_again() {
    let course = Scratch::double();
    course.reference("answer.sh", "echo out; echo a >a; echo z >z");
    course.write("fixtures/double/small/new/input.txt", "");
    // A file where its folder must go stops the writing after output.txt, as a full disk might.
    let written = "fixtures/double/small/new/written";
    let obstacle = course.write(written, "");
    course.run("bless").code(2);
    assert_eq!(course.read("fixtures/double/small/new/output.txt"), "out\n");
    fs::remove_file(obstacle).unwrap();
    // What a kill leaves: one file of two, and a temporary one.
    course.write(&format!("{written}/a"), "a\n");
    course.write(&format!("{written}/.tmpAb3xYz"), "");

    course.run("bless").success();
    assert_eq!(course.read(&format!("{written}/z")), "z\n");
    course.run("check --solution").success();
}

#[cfg(target_os = "linux")]
#[test]
fn a_reference_that_was_refused_something_stops_bless() {
    let course = Scratch::double();
    let data = course.write("factor.txt", "2\n");
    // The first goes on in silence, and the second fails.
    for ending in ["echo $((n * f))", "[ -n \"$f\" ]"] {
        let source = format!("read n; read f <'{}'; {ending}", data.display());
        course.reference("answer.sh", &source);
        let refusal = course
            .run("bless")
            .code(2)
            .stderr(contains("was not allowed to read"));
        refusal.stderr(contains("factor.txt"));
        assert_eq!(course.read("fixtures/double/small/one/output.txt"), "2\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn what_a_references_child_prints_is_kept() {
    let course = Scratch::double();
    course.reference("answer.sh", "(echo child) & wait; echo parent");
    course.run("bless").success();
    assert_eq!(
        course.read("fixtures/double/small/one/output.txt"),
        "child\nparent\n"
    );
}
