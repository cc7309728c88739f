//! The `solver` exercise, graded as students would hand it in.

use crate::common::{edited, grade, grade_cases, groups_that_lost, mistakes, read, root};
use serde_json::Value;

const RUNGS: &str = include_str!("../submissions/solver/rungs.rs");

fn plain() -> String {
    read(root().join("solutions/solver/tests/submissions/plain.rs"))
}

fn starter() -> String {
    read(root().join("exercises/solver/.starter/src/lib.rs"))
}

fn grade_edited(edits: &[(&str, &str)]) -> Value {
    grade("solver", &edited(&plain(), edits))
}

/// The function with this `name`, from `fn` to its closing brace.
fn function<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    let from = &source[source.find(&format!("fn {name}("))?..];
    Some(&from[..from.find("\n}\n")? + 2])
}

/// `source` with the functions of these `names` written.
pub fn written(source: &str, names: &[&str]) -> String {
    names.iter().fold(source.to_owned(), |source, name| {
        let new = function(RUNGS, name).unwrap();
        match function(&source, name) {
            Some(old) => edited(&source, &[(old, new)]),
            None => format!("{source}\n{new}\n"),
        }
    })
}

/// `source` with the edits of rung 6, whose code is taken from the assignment.
fn with_limits(source: &str) -> String {
    let assignment = read(root().join("exercises/solver/README.md"));
    let (_, worked) = assignment.split_once("### A worked hint").unwrap();
    let blocks: Vec<&str> = worked.split("```").collect();
    let [in_solve, in_search] = [1, 3].map(|k| blocks[k].trim_start_matches("rust"));
    let solve = function(source, "solve").unwrap();
    let new_solve = format!("{}{in_solve}}}", solve.lines().next().unwrap());
    let ends = "if let Some(outcome) = ending(grid) {\n            return outcome;\n        }";
    let guesses = "return guess(grid, depth + 1, on_step);";
    let may_guess = "if !limits.may_guess { return Outcome::Partial; }
        return guess(grid, depth + 1, limits, steps, on_step);";
    let edits = [
        (solve, &*new_solve),
        (ends, in_search),
        (guesses, may_guess),
        (
            "search(grid, depth, ",
            "search(grid, depth, limits, steps, ",
        ),
    ];
    edited(source, &edits)
        .replace(
            "depth: usize, on",
            "depth: usize, limits: Limits, steps: &mut usize, on",
        )
        .replace("  on_step(", "  *steps += 1; on_step(")
}

#[test]
#[ignore = "slow: builds `solver`"]
fn a_plain_solution_earns_full_marks() {
    assert_eq!(grade("solver", &plain())["score"], 100);
}

#[test]
fn the_first_function_passes_the_first_group() {
    let source = written(&starter(), &["clash_among"]);
    let report = grade_cases("solver", &source, &["row-clashes"]);
    assert_eq!(report["verdict"], "passed");
}

#[test]
#[ignore = "slow: builds `solver`"]
fn each_rung_passes_while_the_later_ones_are_unwritten() {
    let rungs: [&[&str]; 6] = [
        &["clash_among"],
        &["cells_of"],
        &["candidates"],
        &["empty_cells", "ending", "naked_single"],
        &["hidden_single"],
        &["guess"],
    ];
    let mut source = starter();
    for (rung, names) in rungs.into_iter().enumerate() {
        source = written(&source, names);
        let report = grade("solver", &source);
        let mut groups = report["groups"].as_array().unwrap().iter();
        let passed = groups.position(|group| group["verdict"] != "passed");
        assert_eq!(passed, Some(rung + 1), "rung {rung}");
        assert_eq!(report["verdict"], "not_implemented", "rung {rung}");
        assert_eq!(mistakes(&report), [""; 0], "rung {rung}");
    }
    assert_eq!(grade("solver", &with_limits(&source))["score"], 100);
}

#[test]
#[ignore = "slow: builds `solver`"]
fn constant_answers_earn_next_to_nothing() {
    for outcome in ["Solved", "Partial", "Impossible"] {
        let first = |signature: &'static str, answer: &str| {
            (
                signature,
                format!("{signature} if true {{ return {answer}; }}"),
            )
        };
        let edits = [
            first("fn find_clash(grid: &Grid) -> Option<Clash> {", "None"),
            first("cell: Cell) -> Vec<u8> {", "(1..=9).collect()"),
            first(
                "limits: Limits, on_step: &mut dyn FnMut(Step, &Grid)) -> Outcome {",
                &format!("Outcome::{outcome}"),
            ),
        ];
        let edits = edits.each_ref().map(|(old, new)| (*old, new.as_str()));
        let score = grade("solver", &edited(&starter(), &edits))["score"].take();
        assert!(score.as_u64().unwrap() <= 10, "{outcome} earns {score}");
    }
}

#[test]
#[ignore = "slow: builds `solver`"]
fn a_solver_for_nine_rows_alone_keeps_the_rungs_up_to_six() {
    let report = grade_edited(&[("grid.len().isqrt()", "3")]);
    assert_eq!(
        groups_that_lost(&report),
        ["large-grids", "whole-puzzles", "generated"]
    );
}

#[test]
#[ignore = "slow: builds `solver`"]
fn two_mistakes_are_named_in_code_unlike_the_reference() {
    let report = grade_edited(&[
        ("cells[0], cells[1]", "cells[0], cells[cells.len() - 1]"),
        ("*grid = before;", "grid[cell.0][cell.1] = 0;"),
    ]);
    assert_eq!(
        mistakes(&report),
        ["clash-last-cell", "erases-only-the-guess"]
    );
}

#[test]
#[ignore = "slow: builds a program for each mistake"]
fn mistakes_outside_the_catalogue_cost_their_group_and_get_no_name() {
    let digits = "units(grid) {\n        for digit in 1..=grid.len() as u8 {\n            let mut";
    let reversed = digits.replace("1..=grid.len() as u8", "(1..=grid.len() as u8).rev()");
    for (find, replace, group) in [
        (
            &*format!("{digits} cells"),
            &*format!("{reversed} cells"),
            "clashes",
        ),
        (
            "(top + k / width, left + k % width)",
            "(left + k / width, top + k % width)",
            "clashes",
        ),
        ("taken.push(grid[k][column]);", "", "candidates"),
        ("empty.iter().any(", "empty.iter().all(", "naked-singles"),
        (
            &format!("{digits} places"),
            &format!("{reversed} places"),
            "hidden-singles",
        ),
        (
            "Reason::UniqueInColumn",
            "Reason::UniqueInRow",
            "hidden-singles",
        ),
        ("*grid = before;", "", "guessing"),
        ("into_iter().rev()", "into_iter().rev().take(2)", "guessing"),
        (
            "outcome != Outcome::Impossible",
            "outcome == Outcome::Solved",
            "stopping-early",
        ),
        ("if run.limits.may_guess", "if true", "stopping-early"),
        (
            "if run.limits.may_guess",
            "if run.limits.may_guess || run.limits.max_steps.is_some()",
            "stopping-early",
        ),
        (
            "units.push((Reason::UniqueInColumn, cells));",
            "units.push((if units.len() < 18 { Reason::UniqueInColumn } else { Reason::UniqueInBlock }, cells));",
            "large-grids",
        ),
        (
            &format!("{digits} places"),
            &format!("{} places", digits.replace("len()", "len().min(16)")),
            "large-grids",
        ),
        (
            "into_iter().rev()",
            "into_iter().rev().take(3)",
            "whole-puzzles",
        ),
        ("cell).len());", "cell).len().min(4));", "whole-puzzles"),
        ("cell).len());", "cell).len().min(9));", "whole-puzzles"),
        (
            "max_steps == Some(run.steps)",
            "max_steps.map(|most| most as u8) == Some(run.steps as u8)",
            "whole-puzzles",
        ),
    ] {
        let report = grade_edited(&[(find, replace)]);
        assert_eq!(groups_that_lost(&report).first(), Some(&group), "{find}");
        assert_eq!(mistakes(&report), [""; 0], "{find}");
    }
}
