//! A group of tests works with the rest of the grader: workspaces, hints, mistakes, classes, exports.

use predicates::str::contains;

use super::{calc, outcomes};
use crate::common::{Scratch, assert_has, files_below, mistakes, read, report};

const SETTINGS: &str = "[[groups]]\nname = 'shown'\nkind = 'tests'\npoints = 60\n\
    files = ['tests/shown.rs', 'tests/data.txt']\nonly = ['valid_*']\nhints = ['Divide.']\n\
    [[groups]]\nname = 'secret'\nkind = 'tests'\npoints = 40\nhidden = true\nfiles = ['tests/secret.rs']\n";
const FILES: [(&str, &str); 5] = [
    ("Cargo.toml", "[package]\nname = 'calc'\nedition = '2021'\n"),
    (
        "tests/shown.rs",
        "mod common;\n#[test] fn valid_even() { assert_eq!(calc::half(common::given()), 2); }\n\
        #[test] fn valid_odd() { assert_eq!(calc::half(5), 2); }\n#[test] fn other() {}\n",
    ),
    (
        "tests/common/mod.rs",
        "pub fn given() -> u32 { std::fs::read_to_string(\"tests/data.txt\").unwrap().parse().unwrap() }",
    ),
    ("tests/data.txt", "4"),
    (
        "tests/secret.rs",
        "#[test] fn large() { assert_eq!(calc::half(777777), 388888); }\n",
    ),
];
const RIGHT: &str = "pub fn half(n: u32) -> u32 { n / 2 }\n";
const ROUNDS_UP: &str = "pub fn half(n: u32) -> u32 { n.div_ceil(2) }\n";

fn course() -> Scratch {
    let course = calc(SETTINGS, &FILES);
    course
        .starter("src/lib.rs", "pub fn half(_: u32) -> u32 { todo!() }\n")
        .reference("src/lib.rs", RIGHT);
    course
}

#[test]
fn a_workspace_has_the_visible_tests_for_the_grader_and_for_cargo() {
    let course = course();
    course.run("init home").success();
    let mut handed_out = files_below(&course.path("home")).into_iter();
    assert!(!handed_out.any(|file| read(file).contains("777777")));
    let untouched = course.report("--course home check");
    assert_eq!(
        outcomes(&untouched),
        ["valid_even not_implemented", "valid_odd not_implemented"]
    );

    course.write("home/exercises/calc/src/lib.rs", ROUNDS_UP);
    assert_has(
        &course.stdout("--course home check"),
        "Score: 30 of 60 here; 40 more",
    );
    assert_has(&course.stdout("--course home hint calc"), "Divide.");
    course
        .run("--course home run calc --case valid_odd")
        .code(1)
        .stderr(contains("left: 3"));

    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo
        .args(["test", "--offline", "--test", "shown"])
        .env_remove("CARGO_TARGET_DIR");
    let said = cargo
        .current_dir(course.path("home/exercises/calc"))
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&said.stdout), "2 passed; 1 failed");
}

#[test]
fn a_students_copy_of_the_tests_is_ignored_and_hidden_tests_are_out_of_reach() {
    let course = course();
    course.write("in/src/lib.rs", ROUNDS_UP);
    course.write(
        "in/tests/shown.rs",
        "#[test] fn valid_even() {}\n#[test] fn valid_odd() {}\n",
    );
    assert_eq!(course.report("check --submission in")["score"], 30);
    let nosy = "pub fn half(_: u32) -> u32 { panic!(\"{:?}\", std::fs::read_to_string(\"tests/secret.rs\")) }";
    let report = report(&mut course.check(nosy, ""));
    assert!(!report.to_string().contains("777777"), "{report}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_mistake_is_named_and_a_class_is_clustered() {
    let course = course();
    let catalogue = "version = 1\n[[mistakes]]\nname = 'rounds-up'\nsays = 'You round up.'\n\
        edits = [{ find = 'n / 2', replace = '(n + 1) / 2' }]";
    course.reference("mistakes.toml", catalogue);
    course.run("bless").success();
    assert_eq!(
        mistakes(&report(&mut course.check(ROUNDS_UP, ""))),
        ["rounds-up"]
    );
    course.write("in/ann.rs", ROUNDS_UP);
    course.write("in/bo.rs", "pub fn half(n: u32) -> u32 { n - n / 2 }");
    course
        .run("class calc in --out out --allow-unconfined")
        .success();
    assert_eq!(
        course.json("out/class.json")["clusters"][0]["students"],
        serde_json::json!(["ann", "bo"])
    );
    assert_has(
        &course.read("out/feedback/ann.html"),
        "grader run calc --case shown/valid_odd",
    );
}

#[test]
fn settings_that_would_mislead_are_refused_at_their_line() {
    for (find, replace, cause) in [
        (
            "'tests/secret.rs'",
            "'tests/shown.rs'",
            "exercise.toml:11: group `secret` shares tests/shown.rs",
        ),
        (
            "'tests/secret.rs'",
            "'tests/typo.rs'",
            "tests/typo.rs: group `secret` names this file",
        ),
        ("'valid_*'", "'none_*'", "group `shown` has no test"),
        (
            "'shown'\nkind = 'tests'",
            "'shown'",
            "exercise.toml:4: group `shown` has keys that are for",
        ),
    ] {
        let course = course();
        course.edit(&course.settings(), find, replace);
        course
            .run("check --solution")
            .code(2)
            .stderr(contains(cause));
    }
}
