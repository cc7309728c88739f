//! What a beginner reads after the mistakes that beginners make. All the work here is model-written.

use crate::common::{Scratch, assert_has, edited, read, root, tidy};

const VALID: &str = include_str!("../submissions/valid-sudoku/sets.rs");
const BOX_CELL: &str = "let cell = board[b / 3 * 3 + k / 3][b % 3 * 3 + k % 3];";

/// Rungs 2 to 4 of `solver`, each in the place of its `todo!()`.
const RUNGS: [(&str, &str); 4] = [
    (
        "candidates",
        "let (width, (r, c)) = (size.isqrt(), cell);
    let seen = |k: usize| [grid[r][k], grid[k][c], grid[r / width * width + k / width][c / width * width + k % width]];
    (1..=size as u8).filter(|digit| !(0..size).flat_map(seen).any(|other| other == *digit)).collect()",
    ),
    (
        "ending",
        "let mut empty = (0..size * size).map(|k| (k / size, k % size)).filter(|&(r, c)| grid[r][c] == 0).peekable();
    if empty.peek().is_none() { return Some(Outcome::Solved); }
    empty.any(|cell| candidates(grid, cell).is_empty()).then_some(Outcome::Impossible)",
    ),
    (
        "naked_single",
        "(0..size * size).map(|k| (k / size, k % size)).filter(|&(i, j)| grid[i][j] == 0).find_map(|cell| {
        let [digit] = candidates(grid, cell)[..] else { return None };
        Some(Step { cell, digit, reason: Reason::OnlyCandidate })
    })",
    ),
    (
        "hidden_single",
        "(0..count).flat_map(|unit| (1..=9).map(move |digit| (unit / 9, unit % 9, digit))).find_map(|(kind, n, digit)| {
        let cells = (0..9).map(|k| [(n, k), (k, n), (n / 3 * 3 + k / 3, n % 3 * 3 + k % 3)][kind]);
        let places: Vec<Cell> = cells.filter(|&(r, c)| grid[r][c] == 0 && candidates(grid, (r, c)).contains(&digit)).collect();
        let [cell] = places[..] else { return None };
        Some(Step { cell, digit, reason: [Reason::UniqueInRow, Reason::UniqueInColumn, Reason::UniqueInBlock][kind] })
    })",
    ),
];

fn feedback(course: &Scratch, source: &str, case: &str) -> String {
    let output = course
        .check(source, &format!("--case {case}"))
        .output()
        .unwrap();
    tidy(&String::from_utf8(output.stdout).unwrap())
}

fn valid_sudoku(edit: (&str, &str), case: &str) -> String {
    feedback(
        &Scratch::shipped("valid-sudoku"),
        &edited(VALID, &[edit]),
        case,
    )
}

fn solver(edit: (&str, &str), case: &str) -> String {
    let starter = read(root().join("exercises/solver/.starter/src/lib.rs"));
    let starter = crate::solver::written(&starter, &["clash_among", "cells_of"]);
    let source = RUNGS.iter().fold(starter, |source, (function, code)| {
        let ending = format!(" in `{function}`\")");
        let todo = source.lines().find(|line| line.ends_with(&ending)).unwrap();
        edited(&source, &[(todo.trim(), code)])
    });
    feedback(&Scratch::shipped("solver"), &edited(&source, &[edit]), case)
}

#[test]
fn no_boxes() {
    insta::assert_snapshot!(valid_sudoku(
        ("for b in 0..9", "for b in 0..0"),
        "boxes/1-top-left"
    ));
}

#[test]
fn stray_println() {
    let noisy = format!("println!(\"box {{}} k {{}}\", b, k);\n{BOX_CELL}");
    insta::assert_snapshot!(valid_sudoku((BOX_CELL, &noisy), "rows/1-first-row"));
}

#[test]
fn dbg() {
    let noisy = "let cell = board[b / 3 * 3 + k / 3][b % 3 + k % 3];\ndbg!(b, k, cell);";
    insta::assert_snapshot!(valid_sudoku((BOX_CELL, noisy), "boxes/3-top-right"));
}

#[test]
fn warnings() {
    let untidy = "use std::collections::HashMap;\nfn Helper() { let mut unused = 3; }\npub struct";
    insta::assert_snapshot!(valid_sudoku(("pub struct", untidy), "rows/1-first-row"));
}

#[test]
fn messages_to_stderr() {
    let source = include_str!("../submissions/sudoku/plain.rs");
    let source = source.replace("println!(\"Trying", "eprintln!(\"Trying");
    insta::assert_snapshot!(feedback(&Scratch::shipped("sudoku"), &source, "set"));
}

#[test]
#[ignore = "slow: builds `solver`"]
fn block_origin() {
    let edit = (
        "r / width * width + k / width][c / width * width",
        "r / width + k / width][c / width",
    );
    insta::assert_snapshot!(solver(edit, "candidates"));
}

#[test]
#[ignore = "slow: builds `solver`"]
fn hidden_single_counts_filled() {
    insta::assert_snapshot!(solver(("grid[r][c] == 0 && ", ""), "hidden-singles/1-row"));
}

#[test]
#[ignore = "slow: builds `solver`"]
fn naked_single_in_filled_cell() {
    let edit = (".filter(|&(i, j)| grid[i][j] == 0)", "");
    insta::assert_snapshot!(solver(edit, "naked-singles/2-whole-puzzle"));
}

#[test]
fn a_recursion_that_runs_out_of_time_before_stack_is_named() {
    let course = Scratch::shipped("valid-sudoku");
    course.short_limit("rows/1-first-row");
    let slow = "fn count(n: u8) -> u64 { if n == 0 { 1 } else { count(n - 1) + count(n - 1) } }\npub struct";
    let source = edited(
        VALID,
        &[
            ("pub struct", slow),
            ("for b in 0..9", "for b in 0..count(60) as usize"),
        ],
    );
    let text = feedback(&course, &source, "rows/1-first-row");
    assert_has(&text, "a recursion that never ends (`count` calls itself)");
}

#[test]
#[ignore = "slow: builds `fast-solver`"]
fn too_slow_for_a_rung() {
    // Gives the first answer, and then is as slow as can be, whatever the machine.
    let course = Scratch::shipped("fast-solver");
    course.short_limit("hard-9x9/set-1");
    let ladder = include_str!("../submissions/fast-solver/ladder.rs");
    let solve = ladder
        .lines()
        .find(|line| line.starts_with("pub fn solve"))
        .unwrap();
    let once = format!(
        "{solve} static mut CALLS: u8 = 0; unsafe {{ CALLS += 1; if CALLS > 1 {{ loop {{}} }} }}"
    );
    let source = edited(
        ladder,
        &[("LEVEL: u8 = 0", "LEVEL: u8 = 2"), (solve, &once)],
    );
    insta::assert_snapshot!(feedback(&course, &source, "hard-9x9/set-1"));
}
