//! Input that cannot be read gets its line and its cause, and nothing is dropped silently.

use crate::common::{REFERENCE, run_with};
use assert_cmd::Command;

/// Five lines.
const SMALL: &str = "MATRIX A ///\n0030\n0400\n0002\n0210\n";

#[track_caller]
fn assert_refused(input: &str, line: usize, cause: &str) {
    let error = run_with(&REFERENCE, input.as_bytes()).1.expect_err(input);
    assert_eq!(error.line, line, "{error}");
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn bad_commands() {
    for (command, cause) in [
        ("SOLVE A", "unknown command \"SOLVE\""),
        ("SUDOKU B", "unknown name \"B\"; the grids so far are A"),
        ("SUDOKU SUDOKU.M", "unknown name \"SUDOKU.M\""),
        ("MAT SAVE B", "unknown name \"B\""),
        ("MAT A=B", "unknown name \"B\""),
        ("MAT B(1,1)=1", "unknown name \"B\""),
        ("SUDOKU", "write SUDOKU name"),
        ("SUDOKU A GUESS=0", "SUDOKU name / OPTIONS"),
        ("SUDOKU A / FAST=1", "unknown option \"FAST\""),
        ("SUDOKU A / GUESS=2", "GUESS must be 0 or 1"),
        ("SUDOKU A / STEPS=-1", "STEPS must be a whole number"),
        ("SUDOKU A / STEPS", "STEPS must be a whole number"),
        (
            "SUDOKU A / STEPS=99999999999999999999",
            "too large for STEPS",
        ),
        ("SUDOKU A / STEPS=1 STEPS=2", "STEPS is given twice"),
        ("MAT A(0,1)=1", "(0,1) is outside the grid"),
        ("MAT A(1,5)=1", "(1,5) is outside the grid"),
        ("MAT A(1,1)=5", "5 is too large for a 4×4 grid"),
        ("MAT A(1,1)=257", "257 is too large for a 4×4 grid"),
        ("MAT A(1)=1", "MAT A(row,column)=digit"),
        ("MAT LOAD A", "write MAT SAVE A"),
        ("MATRIX B", "write MATRIX name ///"),
        ("MATRIX B ///", "no rows follow"),
        ("0 0 0 0", "belongs to no grid"),
    ] {
        assert_refused(&format!("{SMALL}{command}\n"), 6, cause);
    }
}

#[test]
fn bad_rows() {
    for (rows, line, cause) in [
        (
            "0 0 0 0\n0 0 0",
            3,
            "has 3 cells, but the grid's first row, on line 2, has 4",
        ),
        ("0000\n00000", 3, "has 5 cells"),
        ("0000\n10 0 0", 3, "has 3 cells"),
        ("0 0 0 0 0", 2, "a grid has 4, 9, 16 or 25 columns"),
        ("7,,,,,,1,6,3,", 2, "this row has 10 cells"),
        ("0 0 0 5", 2, "5 is too large for a 4×4 grid"),
        ("10 0 0 0 0 0 0 0 0", 2, "10 is too large for a 9×9 grid"),
        ("0 0 0 99999999999999999999", 2, "too large for a 4×4 grid"),
        ("0 0 0 1.5", 2, "\"1.5\" is not one number"),
        ("0 0 -1 0", 2, "'-' (character 5) is not a cell"),
        ("0000\n0 O 0 0", 3, "'O' (character 3) is not a cell"),
        ("0000000000000000", 2, "needs spaces between its numbers"),
        (
            &"0 ".repeat(36),
            2,
            "has 36 cells, but the largest grid is 25×25",
        ),
    ] {
        assert_refused(&format!("MATRIX A ///\n{rows}\nSUDOKU A\n"), line, cause);
        assert_refused(&format!("A title\n{rows}\n"), line, cause);
    }
}

#[test]
fn grids_that_end_too_soon() {
    let cause = "the grid that starts on line 2 has only 2 of its 4 rows";
    assert_refused("MATRIX A ///\n0000\n0000\nSUDOKU A\n", 1, cause);
    assert_refused("MATRIX A ///\n0000\n0000\n", 1, cause);
    assert_refused("First\n0000\n0000\n", 2, cause);
    assert_refused("First\n0030\n----\n0400\n----\n", 2, cause);
    // Which of the three lines are rows?
    assert_refused(",,,\n,,3,\n,,,\n,4,,\n,,,\n", 2, cause);
    assert_refused("0O00\n0000\n0000\n0000\n", 2, "line 1 has letters in it");
    assert_refused("First\n0000\n0000\nSecond\n0000\n0000\n", 4, cause);
}

#[test]
fn a_mistyped_puzzle_is_not_taken_for_a_title() {
    let puzzle = "12.......".to_owned() + &".".repeat(72);
    for (mistyped, cause) in [
        (puzzle[1..].to_owned(), "has 80 cells"),
        (format!("{puzzle}1"), "has 82 cells"),
        (format!("{puzzle} {puzzle}"), "has 162 cells"),
        (puzzle.replace('1', "l"), "'l' (character 1) is not a cell"),
        (format!("{} easy", &puzzle[1..]), "has 80 cells"),
    ] {
        assert_refused(&format!("{puzzle}\n{mistyped}\n"), 2, cause);
    }
}

#[test]
fn a_file_with_no_puzzle() {
    assert_refused("", 1, "no puzzle");
    assert_refused("# nothing\n\nJust a title\n", 3, "no puzzle");
    assert_refused("\nSUDOKU A\n", 2, "no MATRIX line");
}

#[test]
fn a_command_among_bare_puzzles_is_not_taken_for_a_title() {
    for command in ["SUDOKU A / GUESS=0", "MAT A(1,1)=2"] {
        let cause = "unknown name \"A\"; the grids so far are PUZZLE1";
        assert_refused(&("0000\n".repeat(4) + command), 5, cause);
        assert_refused(&("0000\n".repeat(3) + command), 1, "only 3 of its 4 rows");
    }
}

#[test]
fn the_program_keeps_what_it_has_printed_and_exits_2() {
    Command::new(env!("CARGO_BIN_EXE_solver-solution"))
        .write_stdin(format!("{SMALL}MAT A(1,1)=3\nSUDOKU A\nSUDOKU B\n"))
        .assert()
        .code(2)
        .stdout("> SUDOKU A\nError: (1,1)=(1,3)=3\n")
        .stderr("error: standard input, line 8: unknown name \"B\"; the grids so far are A\n");
}
