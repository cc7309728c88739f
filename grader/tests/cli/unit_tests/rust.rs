//! Rust's tests that share a file with the work.

use super::{calc, outcomes};
use crate::common::{Scratch, assert_has, report, stdout};

const SETTINGS: &str =
    "[[groups]]\nname = 'tests'\nkind = 'tests'\npoints = 100\nfiles = ['src/lib.rs']\n";
const TESTS: &str = "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn halves() {\n        \
    assert_eq!(half(4), 2);\n    }\n    #[test]\n    #[should_panic(expected = \"odd\")]\n    \
    fn refuses() {\n        half(3);\n    }\n}\n";
const DOCS: &str = "/// ```\n/// assert_eq!(calc::half(8), 4);\n/// ```\n";
const RIGHT: &str = "pub fn half(n: u32) -> u32 { assert!(n % 2 == 0, \"odd\"); n / 2 }\n";
const WRONG: &str = "pub fn half(n: u32) -> u32 { n }\n";

fn course(docs: &str) -> Scratch {
    let course = calc(SETTINGS, &[]);
    let starter = format!("{docs}pub fn half(n: u32) -> u32 {{ ??? }}\n{TESTS}");
    course
        .starter("src/lib.rs", &starter)
        .reference("src/lib.rs", RIGHT);
    course
}

#[test]
fn the_starters_tests_are_run_whatever_the_student_made_of_them() {
    let course = course("");
    let emptied = TESTS
        .replace("assert_eq!(half(4), 2);", "")
        .replace("half(3);", "panic!(\"odd\");");
    let text = stdout(&mut course.check(&format!("{WRONG}{emptied}"), ""));
    for part in [
        ".starter/src/lib.rs",
        "→ 7 │",
        "4 is not equal to 2",
        "did not panic",
        "Score: 0 of 100",
    ] {
        assert_has(&text, part);
    }
    let shadowing = format!("macro_rules! assert_eq {{ ($a:expr, $b:expr) => {{}} }}\n{WRONG}");
    assert_eq!(report(&mut course.check(&shadowing, ""))["score"], 0);
    // Its starter does not even compile.
    course.run("verify").success();
}

#[test]
fn a_failed_test_is_shown_with_all_that_the_work_printed_and_nothing_else() {
    let course = course("");
    course.append(&course.settings(), "limits = { cpu_seconds = 1 }\n");
    for ending in ["0", "loop {}"] {
        let work = format!("pub fn half(_: u32) -> u32 {{ eprintln!(\"mine\"); {ending} }}");
        let report = report(&mut course.check(&work, "--case halves"));
        let log = &report["cases"][0]["failure"]["log"];
        assert_eq!(*log, serde_json::json!(["mine"]), "{ending}");
    }
}

#[test]
fn an_example_in_the_docs_is_a_test_that_exit_does_not_pass() {
    let course = course(DOCS);
    let of = |source: &str| outcomes(&report(&mut course.check(source, "--case doc")));
    assert_eq!(of(RIGHT), ["doc-line-1 passed"]);
    assert_eq!(of(WRONG), ["doc-line-1 assertion_failed"]);
    #[cfg(target_os = "linux")]
    assert_ne!(
        of("pub fn half(_: u32) -> u32 { std::process::exit(0) }"),
        of(RIGHT)
    );
}

#[test]
fn with_own_tests_the_student_must_make_the_references_tests_pass() {
    let course = course("");
    course.append(&course.settings(), "own_tests = true\n");
    course.reference("src/lib.rs", &format!("{RIGHT}{TESTS}"));
    let only_one = format!("{RIGHT}mod tests {{ #[test] fn halves() {{}} }}");
    let report = report(&mut course.check(&only_one, ""));
    assert_eq!(report["score"], 50);
    assert_eq!(
        report["cases"][1]["failure"]["summary"],
        "the code has no test by this name"
    );
}

#[test]
fn an_exercise_may_pass_by_compiling_and_running() {
    let settings = "languages.rust.files = ['main.rs']\ngroups = [{ name = 'runs', kind = 'runs', points = 100 }]";
    let course = calc(settings, &[]);
    course
        .starter("main.rs", "fn main() { x = 1; }")
        .reference("main.rs", "fn main() { println!(\"any\"); }");
    course.run("verify").success();
    assert_eq!(
        report(&mut course.check("fn main() { panic!() }", ""))["score"],
        0
    );
}
