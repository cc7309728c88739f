//! The `solver` exercise, graded as students would hand it in.

use crate::common::{edited, grade, groups_that_lost, mistakes, read, root};
use serde_json::Value;

fn plain() -> String {
    read(root().join("solutions/solver/tests/submissions/plain.rs"))
}

fn starter() -> String {
    read(root().join("exercises/solver/.starter/src/lib.rs"))
}

fn grade_edited(edits: &[(&str, &str)]) -> Value {
    grade("solver", &edited(&plain(), edits))
}

/// `source` with `code` in place of the `todo!()` that names `function`.
fn filled_in(source: &str, function: &str, code: &str) -> String {
    let ending = format!(" in `{function}`\")");
    let todo = source.lines().find(|line| line.ends_with(&ending)).unwrap();
    edited(source, &[(todo, code)])
}

#[test]
#[ignore = "slow: builds `solver`"]
fn a_plain_solution_earns_full_marks() {
    assert_eq!(grade("solver", &plain())["score"], 100);
}

#[test]
#[ignore = "slow: builds `solver`"]
fn each_rung_passes_while_the_later_ones_are_unwritten() {
    let guess = "
        let cells = plain::empty_cells(grid).into_iter();
        let cell = cells.min_by_key(|&cell| candidates(grid, cell).len()).unwrap();
        for digit in candidates(grid, cell).into_iter().rev() {
            let before = grid.clone();
            grid[cell.0][cell.1] = digit;
            on_step(Step { cell, digit, reason: Reason::Guess { depth } }, grid);
            match search(grid, depth, on_step) {
                Outcome::Impossible => *grid = before,
                outcome => return outcome,
            }
        }
        Outcome::Impossible";
    let rungs: [(&[(&str, &str)], &str); 5] = [
        (&[("find_clash", "plain::find_clash(grid)")], "candidates"),
        (
            &[("candidates", "plain::candidates(grid, cell)")],
            "naked-singles",
        ),
        (
            &[
                ("ending", "plain::ending(grid)"),
                ("naked_single", "plain::naked_single(grid)"),
            ],
            "hidden-singles",
        ),
        (
            &[("hidden_single", "plain::hidden_single(grid)")],
            "guessing",
        ),
        (&[("guess", guess)], "stopping-early"),
    ];
    // The starter borrows the plain solution's functions, one rung at a time.
    let plain = plain().replace("\nfn ", "\npub fn ");
    let (functions, _types) = plain.split_once("/// The rows of").unwrap();
    let mut source = format!("{}\nmod plain {{ {functions} use crate::*; }}", starter());
    for (written, next_group) in rungs {
        for (function, code) in written {
            source = filled_in(&source, function, code);
        }
        let report = grade("solver", &source);
        assert_eq!(groups_that_lost(&report)[0], next_group);
        assert_eq!(report["verdict"], "not_implemented", "{next_group}");
        assert_eq!(mistakes(&report), [""; 0], "{next_group}");
    }
}

#[test]
#[ignore = "slow: builds `solver`"]
fn constant_answers_earn_next_to_nothing() {
    for outcome in ["Solved", "Partial", "Impossible"] {
        let source = filled_in(&starter(), "find_clash", "None");
        let source = filled_in(&source, "candidates", "(1..=9).collect()");
        let answer = format!("if true {{ return Outcome::{outcome}; }} if !limits.may_guess");
        let report = grade(
            "solver",
            &edited(&source, &[("if !limits.may_guess", &answer)]),
        );
        let score = report["score"].as_u64().unwrap();
        assert!(score <= 10, "{outcome} earns {score}");
    }
}

#[test]
#[ignore = "slow: builds `solver`"]
fn a_solver_for_nine_rows_alone_keeps_the_first_six_rungs() {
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
