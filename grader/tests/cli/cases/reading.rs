//! How stored cases are read: pairs of files, settings and line ends.

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{self, Scratch};

#[test]
fn a_pair_of_files_is_a_case() {
    let course = Scratch::double();
    for (name, contents) in [
        ("a.in", "3\n"),
        ("a.ans", "6\n"),
        ("deep/b.1.in", "60\r\n"),
        ("deep/b.1.out", "120\r\n"),
        ("c.in", "4\n"),
    ] {
        course.write(&format!("fixtures/double/small/{name}"), contents);
    }
    let unblessed = contains("small/c.in: this case has no c.ans; `grader bless` writes it");
    course.run("check --solution").code(2).stderr(unblessed);
    course.run("bless").success();
    assert_eq!(course.read("fixtures/double/small/c.ans"), "8\n");
    course.run("verify").success();

    let wrong = common::double::SMALL_ONLY;
    let report = common::report(&mut course.check_file(
        "mine.sh",
        wrong,
        "--fixtures fixtures/double/small",
    ));
    let failed = &report["cases"][2];
    assert_eq!(
        (&report["score"], &failed["name"]),
        (&4.into(), &"deep/b.1".into())
    );
    let rerun = failed["failure"]["rerun"].as_str().unwrap();
    course
        .run(&rerun["grader ".len()..])
        .code(1)
        .stdout(contains("✗ b.1").and(contains("0 of 1")));

    course.write("fixtures/double/small/a.out", "6\n");
    course
        .run("check --solution")
        .code(2)
        .stderr(contains("both an .ans and an .out"));
}

#[test]
fn a_bad_setting_is_refused_with_its_line() {
    let course = Scratch::double();
    for (line, cause) in [
        ("exit = 256", "`exit` is a number from 0 to 255"),
        ("compare = { by = 'words' }", "unknown variant `words`"),
        (
            "compare = { absolute_tolerance = -1 }",
            "a tolerance is a number that is 0 or more",
        ),
        (
            "compare = { checker = '../x.py' }",
            "`checker` is a file or a folder beside",
        ),
    ] {
        course.write(
            "fixtures/double/small/one/case.toml",
            format!("# A comment.\n{line}\n"),
        );
        course
            .run("check --solution")
            .code(2)
            .stderr(contains(format!("case.toml:2: {cause}")));
    }
}

#[test]
fn every_usual_line_end_in_a_fixture_is_a_line_end() {
    let each_line = "while read n; do echo $((n * 2)); done";
    for end in ["\r\n", "\r", "\r\r\n"] {
        let course = Scratch::double();
        course.case(
            "small/one",
            &format!("1{end}2{end}"),
            &format!("2{end}4{end}"),
        );
        let settings = course.read(&course.settings()).replace('\n', end);
        course.write(&course.settings(), settings);
        course
            .check_file("mine.sh", each_line, "")
            .assert()
            .success();
    }
}
