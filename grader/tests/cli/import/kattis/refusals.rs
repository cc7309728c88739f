//! What is not carried over, and an import that is cut short.

use std::os::unix::fs::symlink;

use predicates::str::contains;

use super::{IMPORT, assert_refused, package};
use crate::common;

#[test]
fn what_cannot_be_carried_over_is_refused_by_name_and_leaves_nothing() {
    for (file, contents, message) in [
        (
            "problem.yaml",
            "type: interactive\nproblem_format_version: 2025-09",
            "there is no validator",
        ),
        (
            "problem.yaml",
            "type: [scoring, multi-pass]",
            "a multi-pass problem cannot",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "there is no validator",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "`float_tolerance` is no flag of the default validator, or lacks",
        ),
        ("problem.yaml", "name: a\n  b: [", "problem.yaml:2: "),
        (
            "data/secret/testdata.yaml",
            "grading: custom",
            "data/secret: a group with a custom grader cannot",
        ),
        (
            "data/secret/lone.in",
            "1",
            "data/secret/lone.ans: this half of a case is missing",
        ),
        (
            "submissions/accepted/any-name.rs",
            "fn main() {",
            "no accepted solution passes here",
        ),
    ] {
        assert_refused(&package(&[(file, contents)]), message);
    }
}

#[test]
fn a_link_that_leaves_the_package_is_not_followed() {
    for (link, target) in [
        ("data/sample/2.ans", "../../../private/note.txt"),
        ("data/secret/more", "../../../private"),
        ("problem_statement/figure.png", "../../private/note.txt"),
        ("submissions/accepted/other.rs", "../../../private/note.txt"),
    ] {
        let scratch = package(&[]);
        if link.ends_with("ans") {
            scratch.write("halves/data/sample/2.in", "2\n");
        }
        scratch.write("private/note.txt", "half 1\n");
        symlink(target, scratch.path(&format!("halves/{link}"))).unwrap();
        assert_refused(
            &scratch,
            &format!("{link}: this link leads out of the package"),
        );
    }
    let scratch = package(&[]);
    symlink("..", scratch.path("halves/data/secret/small/up")).unwrap();
    assert_refused(&scratch, "does a link lead back up?");
}

#[test]
fn an_import_that_was_killed_finishes_when_it_is_run_again() {
    // This solution sleeps while it is timed, so the kill comes with the exercise half written.
    let sleeper = "fn main() { std::thread::sleep(std::time::Duration::from_secs(5)) }";
    let scratch = package(&[("submissions/accepted/a.rs", sleeper)]);
    let mut import = scratch.process(IMPORT).spawn().unwrap();
    let settings = scratch.path("course/fixtures/halves/exercise.toml");
    common::wait_until("the settings are written", || settings.exists());
    import.kill().unwrap();
    import.wait().unwrap();
    std::fs::remove_file(scratch.path("halves/submissions/accepted/a.rs")).unwrap();

    scratch.run(IMPORT).success();
    assert!(
        !scratch
            .path("course/solutions/halves/samples/accepted/a.rs")
            .exists()
    );
    scratch
        .run(IMPORT)
        .code(2)
        .stderr(contains("this exists already"));
}
