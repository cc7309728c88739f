//! The libraries that an exercise offers.

use super::calc;
use crate::common::{Scratch, assert_has, printed, report, stdout};

const GROUP: &str = "[[groups]]\nname = 'tests'\nkind = 'tests'\npoints = 100\n";

/// The work may use `offered`, and the tests a helper crate.
fn rust_course(offered: &str, reference: &str) -> Scratch {
    let manifest = format!(
        "[package]\nname = 'calc'\nedition = '2021'\n[dependencies]\n{offered}\n\
        [dev-dependencies]\nanswers = {{ path = '../answers' }}\n"
    );
    let test = "#[test] fn two() { assert_eq!(calc::two(), answers::TWO); }";
    let files = [("Cargo.toml", &*manifest), ("tests/two.rs", test)];
    let course = calc(&format!("{GROUP}files = ['tests/two.rs']"), &files);
    for name in ["answers", "digits"] {
        let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n");
        course.write(&format!("exercises/{name}/Cargo.toml"), manifest);
        course.write(
            &format!("exercises/{name}/src/lib.rs"),
            "pub const TWO: &str = \"2\";",
        );
    }
    course
        .starter("src/lib.rs", "")
        .reference("src/lib.rs", reference);
    course
}

#[test]
fn work_may_use_the_courses_crates_and_no_others_whatever_its_manifest_says() {
    let right = "pub fn two() -> String { digits::TWO.into() }";
    let course = rust_course("digits = { path = '../digits' }", right);
    assert_eq!(report(&mut course.check(right, ""))["score"], 100);
    let of_the_tests = stdout(&mut course.check(&right.replace("digits", "answers"), ""));
    assert_has(&of_the_tests, "That crate is not offered here");

    course.run("init home").success();
    let manifest = "home/exercises/calc/Cargo.toml";
    course.edit(
        manifest,
        "[dependencies]",
        "[dependencies]\nmine = { path = '../mine' }",
    );
    course.write(
        "home/exercises/calc/src/lib.rs",
        right.replace("digits", "mine"),
    );
    assert_has(
        &course.stdout("--course home check"),
        "That crate is not offered here",
    );
    course.write("home/exercises/calc/src/lib.rs", right);
    course.run("--course home check").success();
}

#[test]
fn the_default_features_are_on_with_the_crates_that_they_ask_for() {
    let offered = "digits = { path = '../digits', optional = true }\n\
        [features]\ndefault = ['small']\nsmall = ['dep:digits']\nlarge = []";
    let right = "#[cfg(all(feature = \"small\", not(feature = \"large\")))]\n\
        pub fn two() -> String { digits::TWO.into() }";
    let course = rust_course(offered, right);
    assert_eq!(report(&mut course.check(right, ""))["score"], 100);
}

#[test]
#[ignore = "fetches a crate"]
#[cfg(target_os = "linux")]
fn a_crate_is_locked_built_once_for_a_class_and_carried_by_an_export() {
    let right = "pub fn two() -> String { itoa::Buffer::new().format(2).into() }";
    let course = rust_course("itoa = '1'", right);
    course.run("bless").success();
    assert_has(&course.read("fixtures/calc/Cargo.lock"), "name = \"itoa\"");

    for student in 0..4 {
        course.write(
            &format!("in/s{student}.rs"),
            format!("{right} // {student}"),
        );
    }
    let mut class = course.grader("class calc in --out out --allow-unconfined");
    class
        .env("GRADER_CACHE", course.path("cache"))
        .env("GRADER_LOG", "debug");
    let log = printed(&class.assert().success());
    let builds = log
        .lines()
        .filter(|line| line.contains("making ") && line.contains("/crates-"));
    assert_eq!(builds.count(), 1);
    assert_eq!(course.grades("score"), ["100"; 4]);

    course.run("export aplus calc --out export").success();
    let mut grade = course.grader(
        "grade-for gitlab calc --packed-course ../export/private/course.tar.gz --results ../points",
    );
    grade.current_dir(course.write("one/lib.rs", right).parent().unwrap());
    grade
        .env("GRADER_CACHE", course.path("other"))
        .env("CARGO_HOME", course.path("no-crates"));
    grade.env("CARGO_NET_OFFLINE", "true").assert().success();
}

#[test]
#[ignore = "needs Python and pip"]
fn python_work_may_use_the_locked_requirements_and_no_others() {
    let settings = format!("languages.python.files = ['calc.py']\n{GROUP}files = ['test_calc.py']");
    let test = "import calc\ndef test_two(): assert calc.TWO == 2\n";
    let course = calc(
        &settings,
        &[("requirements.txt", "six\n"), ("test_calc.py", test)],
    );
    let right = "import six\nTWO = len(six.b('ab'))\n";
    course.reference("calc.py", right);
    course.run("bless").success();
    assert_has(&course.read("fixtures/calc/requirements.lock"), "six==");
    assert_eq!(
        report(&mut course.check_file("calc.py", right, ""))["score"],
        100
    );
    let other = stdout(&mut course.check_file("calc.py", "import sixty\n", ""));
    assert_has(&other, "No module named 'sixty'");
    assert_has(&other, "requirements.txt are offered");
}
