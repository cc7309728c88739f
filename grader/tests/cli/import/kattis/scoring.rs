//! How a package's scores become points.

use predicates::str::contains;

use super::{IMPORT, assert_refused, groups, half, package};
use crate::common::{self, Scratch};

#[test]
fn legacy_scores_become_points() {
    let scratch = package(&[
        (
            "problem.yaml",
            "type: scoring\nvalidator_flags: float_tolerance 1e-6\n",
        ),
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\n",
        ),
        (
            "data/secret/small/testdata.yaml",
            "accept_score: 3\ngrader_flags: min\n",
        ),
        ("data/secret/wide/testdata.yaml", "accept_score: 7\n"),
    ]);
    scratch
        .run(IMPORT)
        .success()
        .stdout(contains("add up to 10, and are scaled to 100"));
    assert_eq!(
        groups(&scratch)[1..],
        [
            r#"{ name = "small", points = 30, hidden = true, scoring = "all" }"#,
            r#"{ name = "wide", points = 70, hidden = true }"#
        ]
    );
}

/// Accepts anything, and gives the first number in it that follows HALF as its `file`.
fn scorer(file: &str) -> String {
    format!(
        "fn main() {{\n    let said = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
        let folder = std::env::args().nth(3).unwrap();\n    \
        std::fs::write(folder + {file:?}, &said[4..]).unwrap();\n    std::process::exit(42);\n}}\n"
    )
}

/// The score of a program that prints `expression`.
fn score_of(scratch: &Scratch, expression: &str) -> serde_json::Value {
    scratch.write("mine.rs", half(expression));
    scratch.report("check --course course --submission mine.rs")["score"].take()
}

#[test]
fn a_legacy_validator_gives_each_case_its_score() {
    let settings = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("output_validators/score.rs", &scorer("score.txt")),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 1000"),
        ("data/secret/small/testdata.yaml", "range: 0 250"),
    ]);
    assert_refused(
        &scratch,
        "wide: a group that its validator scores, with no `range`",
    );
    scratch.write("halves/data/secret/wide/testdata.yaml", "range: 0 750");
    scratch.run(IMPORT).success();
    // 25 × 125 / 250 and 75 × 125 / 750, each rounded down.
    assert_eq!(score_of(&scratch, "n * 0.0 + 125.0"), 12 + 12);
    let shown = scratch.stdout("check --course course --submission mine.rs");
    common::assert_has(&shown, "better answers earn more");
    scratch.write("mine.rs", half("n * 0.0 + 251.0"));
    let too_much = contains(r#"score.txt has "251", which is no number from 0 to 250"#);
    scratch
        .run("check --course course --submission mine.rs")
        .code(2)
        .stderr(too_much);
}

#[test]
fn a_validator_of_2025_gives_a_multiplier_and_constants_hold_in_a_groups_settings() {
    let settings = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 60}\n\
        constants: {rest: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("output_validator/score.rs", &scorer("score_multiplier.txt")),
        ("submissions/accepted/any-name.rs", &half("n / n")),
        (
            "data/secret/small/test_group.yaml",
            "max_score: 40\nscore_aggregation: min",
        ),
        ("data/secret/small/2.in", "2\n"),
        ("data/secret/small/2.ans", ""),
        (
            "data/secret/wide/test_group.yaml",
            "max_score: {{rest}}\nscore_aggregation: sum",
        ),
        ("data/secret/wide/2.in", "5\n"),
        ("data/secret/wide/2.ans", ""),
    ]);
    scratch.run(IMPORT).success();
    // The least of 0.6 and 0.2, and the mean of 1 and 0.5.
    assert_eq!(score_of(&scratch, "(n / 10.0).min(1.0)"), 8 + 45);
}

#[test]
fn a_legacy_group_ends_at_its_first_failure() {
    let settings = "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlimits: {time_limit: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("data/secret/small/2.in", "8\n"),
        ("data/secret/small/2.ans", "half 4\n"),
        ("data/secret/small/3.in", "10\n"),
        ("data/secret/small/3.ans", "half 5\n"),
    ]);
    scratch.run(IMPORT).success();
    for (wrong_on, score) in [(4, 0), (8, 25), (777, 75)] {
        let expression = format!("if n == {wrong_on}.0 {{ 0.0 }} else {{ n / 2.0 }}");
        assert_eq!(score_of(&scratch, &expression), score, "{wrong_on}");
    }
}

#[test]
fn where_everything_is_accepted_a_solution_that_fails_a_group_is_partly_accepted() {
    let settings = "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlanguages: rust";
    let scratch = package(&[
        ("problem.yaml", settings),
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: always_accept",
        ),
        ("submissions/accepted/floor.rs", &half("(n / 2.0).floor()")),
    ]);
    scratch.run(IMPORT).success();
    let samples = scratch.path("course/solutions/halves/samples");
    assert!(samples.join("partially_accepted/floor.rs").exists());
    scratch.run("verify --course course").success();
}

#[test]
fn a_way_of_scoring_that_has_no_like_here_is_refused() {
    for (settings, message) in [
        ("grader_flags: avg", "(`avg` with `break`) cannot"),
        (
            "grader_flags: min",
            "groups that can earn a part (`min`) cannot",
        ),
    ] {
        let scratch = package(&[
            ("problem.yaml", "type: scoring"),
            ("data/secret/testdata.yaml", settings),
            ("data/secret/small/testdata.yaml", "grader_flags: sum"),
            ("data/secret/small/2.in", "8\n"),
            ("data/secret/small/2.ans", "half 4\n"),
        ]);
        assert_refused(&scratch, message);
    }
}
