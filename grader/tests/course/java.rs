//! `sudoku` in Java: the same cases, generated inputs and diagnoses.

use crate::common::archive::zip;
use crate::common::{Scratch, edited, mistakes, report, verdicts};
use crate::sudoku::PLAIN;
use predicates::str::contains;
use serde_json::Value;

const RIGHT: &str = include_str!("../submissions/java/Sudoku.java");
const CHECK: &str = "public boolean check() {";

fn grade(edits: &[(&str, &str)], flags: &[&str]) -> Value {
    let course = Scratch::shipped("sudoku");
    course.write("work/src/main/java/Sudoku.java", edited(RIGHT, edits));
    course.write(
        "work/src/main/java/SudokuTest.java",
        "import org.junit.Test;",
    );
    report(course.grader("check --submission work").args(flags))
}

#[test]
fn without_a_jdk_there_is_no_score() {
    let course = Scratch::shipped("sudoku");
    course.write("Sudoku.java", RIGHT);
    let mut check = course.grader("check --submission Sudoku.java");
    check.env("PATH", course.root());
    check.assert().code(2).stderr(contains(
        "javac is not on the PATH, and work in java needs it",
    ));
}

#[test]
#[ignore = "needs a JDK"]
fn right_work_earns_100_in_a_package_or_in_none() {
    for edits in [&[][..], &[("package fi.example.sudoku;", "")]] {
        let report = grade(edits, &[]);
        assert_eq!(
            (&report["score"], &report["language"]),
            (&100.into(), &"java".into()),
            "{report:#}"
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn helper_classes_and_latin_1_are_accepted() {
    let course = Scratch::shipped("sudoku");
    course.write(
        "work/Sudoku.java",
        edited(RIGHT, &[("new char[9][9]", "Grids.empty()")]),
    );
    let helper = b"package fi.example.sudoku; // tyhj\xE4\nclass Grids { static char[][] empty() { return new char[9][9]; } }";
    course.write("work/Grids.java", helper);
    course
        .run("check --submission work --case print/1 --case api")
        .success();
}

#[test]
#[ignore = "needs a JDK"]
fn mistakes_are_named_as_in_rust() {
    let as_format = r#"character " + c + " to (%d, %d)!%n", i"#;
    for (edits, names) in [
        (
            &[("i < 0 || ", ""), ("j < 0 || ", ""), ("c < '1'", "c < '0'")][..],
            &["accepts-zero", "negative-index"][..],
        ),
        (
            &[
                ("(c < '1' || c > '9')", "!Character.isDigit(c)"),
                ("[128]", "[65536]"),
            ],
            &["accepts-any-numeral"],
        ),
        (
            &[("character %c to (%d, %d)!%n\", c, i", as_format)],
            &["character-as-format"],
        ),
        (
            &[
                ("private final", "private static"),
                (
                    "Arrays.fill(row, ' ');",
                    "if (row[8] == 0) Arrays.fill(row, ' ');",
                ),
            ],
            &["shared-state"],
        ),
    ] {
        assert_eq!(mistakes(&grade(edits, &["--case", "set"])), names);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn each_failure_gets_its_verdict_and_line() {
    let check_first = |code: &str| format!("{CHECK} if (cells.length == 9) {{ {code} }}");
    for (replace, verdict, line) in [
        (check_first("cells[9][0] = 0;"), "exception", Some(25)),
        (check_first("return !check();"), "crashed", Some(25)),
        (check_first("while (true) {}"), "timed_out", None),
        (
            check_first("return new long[1 << 28].length > 0;"),
            "memory_limit",
            Some(25),
        ),
        (
            check_first("while (true) System.out.println(this);"),
            "output_limit",
            None,
        ),
        (check_first("return"), "compile_error", Some(25)),
        (
            "public boolean check(int x) {".to_owned(),
            "api_mismatch",
            None,
        ),
    ] {
        let report = grade(&[(CHECK, &replace)], &["--case", "rows/1"]);
        assert_eq!(report["verdict"], verdict, "{report:#}");
        let failure = report
            .get("build")
            .unwrap_or(&report["cases"][0]["failure"]);
        assert_eq!(failure["location"]["line"].as_u64(), line, "{report:#}");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn a_signature_that_the_driver_can_call_costs_only_the_api_group() {
    let report = grade(&[(CHECK, "public Boolean check() {")], &[]);
    assert_eq!(report["score"], 95, "{report:#}");
    let set = "public void set(int i, int j, char c)";
    for (edits, expected) in [
        (
            &[(CHECK, "boolean check() {")][..],
            "public boolean check()",
        ),
        (&[("public class", "class")], "public class Sudoku"),
        (
            &[(set, "public void set(Integer i, Integer j, Character c)")],
            set,
        ),
        (
            &[
                ("private final", "private static"),
                ("public void print", "public static void print"),
                ("print(this)", "print(new Sudoku())"),
            ],
            "public void print()",
        ),
    ] {
        let report = grade(edits, &["--case", "print/1", "--case", "api"]);
        assert_eq!(verdicts(&report), ["passed", "api_mismatch"], "{report:#}");
        let problems = &report["cases"][1]["failure"]["problems"];
        assert_eq!(problems[0]["message"], format!("expected `{expected}`"));
        assert!(
            problems[0]["location"].is_object() && problems[1].is_null(),
            "{problems}"
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn the_quick_and_the_plain_way_give_equal_reports() {
    let shared_state = [
        ("private final", "private static"),
        (
            "Arrays.fill(row, ' ');",
            "if (row[8] == 0) Arrays.fill(row, ' ');",
        ),
    ];
    for edits in [
        &[][..],
        &[("c < '1'", "c < '0'"), ("i < 0 || ", "")],
        &shared_state,
    ] {
        let course = Scratch::shipped("sudoku");
        let check = || course.check_file("Sudoku.java", &edited(RIGHT, edits), "");
        assert_eq!(
            report(&mut check()),
            report(check().env("GRADER_PLAIN", "1"))
        );
    }
}

#[test]
#[ignore = "needs a JDK"]
fn public_members_are_found_by_reflection() {
    let extra = "public static void main(String[] args) {}\nprivate static class Cell { public int digit; }\npublic boolean check() {";
    let report = grade(
        &[("private final", "public final"), (CHECK, extra)],
        &["--case", "api"],
    );
    let problems = report["cases"][0]["failure"]["problems"]
        .as_array()
        .unwrap()
        .iter();
    let found: Vec<String> = problems
        .map(|problem| format!("{} {}", problem["location"]["line"], problem["message"]))
        .collect();
    assert_eq!(
        found,
        ["7 \"`cells` is public\"", "25 \"`main` is public\""]
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_and_rust_are_graded_side_by_side() {
    let course = Scratch::shipped("sudoku");
    course.write(
        "in/ann.zip",
        zip(&[("sudoku/src/main/java/fi/example/Sudoku.java", RIGHT)]),
    );
    course.write(
        "in/bo/Sudoku.java",
        edited(RIGHT, &[("c < '1'", "c < '0'")]),
    );
    course.write("in/cy.rs", PLAIN);
    course.run("class sudoku in --out out").success();
    assert_eq!(
        course.grades("id verdict"),
        ["ann | passed", "bo | wrong_output", "cy | passed"]
    );
    let report = &course.json("out/results/bo.json")["exercises"][0];
    assert_eq!(mistakes(report), ["accepts-zero"]);
}
