//! The driver reads boards however they are laid out, and explains what it cannot read.

use assert_cmd::Command;
use exercise_support::{BadInput, Input};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use valid_sudoku_driver::Board;

const ROWS: &str = "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 \
                    7...2...6 .6....28. ...419..5 ....8..79";

/// The assignment's example, which has a row a line.
fn example() -> &'static str {
    let assignment = include_str!("../../../exercises/valid-sudoku/README.md");
    let (_, rest) = assignment.split_once("```text\n").unwrap();
    rest.split_once("```").unwrap().0
}

fn read(input: &[u8]) -> Result<Vec<Board>, BadInput> {
    let mut boards = Vec::new();
    valid_sudoku_driver::read(Input::from_bytes(input), &mut |board| boards.push(board))?;
    Ok(boards)
}

#[test]
fn every_layout_gives_the_same_board() {
    let board: Board = ROWS.split(' ').map(|row| row.chars().collect()).collect();
    let plain = example();
    for text in [
        plain.to_owned(),
        plain.replace(['\n', ' '], ""),
        plain.replace('\n', "\r\n"),
        plain.replace(",\n ", "\n,"),
        plain.replace(',', " ,\t"),
        plain.replace('"', "'"),
        plain.replace(']', ",]"),
        plain.replace('"', "\"\n"),
        format!("{plain},"),
        format!("Input: board = \n{plain}"),
        format!("INPUT:{plain}"),
        format!("board={plain}"),
        format!("\n# a comment\n{plain}"),
    ] {
        let twice = read(text.repeat(2).as_bytes());
        assert_eq!(twice, Ok(vec![board.clone(); 2]), "{text}");
    }
}

#[test]
fn bad_input_names_its_line_and_cause() {
    let edit = |from, to| example().replacen(from, to, 1);
    for (text, line, cause) in [
        (String::new(), 1, "there is no board"),
        ("[]".to_owned(), 1, "a board has 9 rows, but this one has 0"),
        (
            edit(r#""6","#, ""),
            2,
            "a row has 9 cells, but this one has 8",
        ),
        (edit(r#""6","#, r#""6",".","#), 2, "this one has 10"),
        (
            edit(r#""3"],"#, r#""3"]]"#),
            4,
            "a board has 9 rows, but this one has 4",
        ),
        (edit("6", "0"), 2, "expected a digit from 1 to 9, or '.'"),
        (edit("6", " "), 2, "but found ' ' (character 4)"),
        (edit("6", "66"), 2, "a cell is one character"),
        (edit(r#""6""#, "6"), 2, "a cell in straight quotes"),
        (edit(r#""6""#, "“6”"), 2, "but found '“'"),
        (edit(r#""6","#, r#""6" "#), 2, "expected ',' or ']'"),
        (edit("]]", "]"), 9, "but the input ends"),
        (
            edit("]]", "]]\nOutput: true"),
            10,
            "expected '[' to open a board",
        ),
    ] {
        let error = read(text.as_bytes()).expect_err(&text);
        assert_eq!(error.line, line, "{error}");
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn the_program_keeps_what_it_has_printed_and_exits_2() {
    let invalid = example().replacen('5', "8", 1);
    Command::new(env!("CARGO_BIN_EXE_valid-sudoku-solution"))
        .write_stdin(format!("{}{invalid}[['1']]", example()))
        .assert()
        .code(2)
        .stdout("true\nfalse\n")
        .stderr("error: standard input, line 19: a row has 9 cells, but this one has 1\n");
}

/// Either all boards are 9×9 with legal cells, or the error names a line of the input.
fn survives(input: &[u8]) -> bool {
    let is_row = |row: &Vec<char>| row.len() == 9 && row.iter().all(|c| "123456789.".contains(*c));
    match read(input) {
        Ok(boards) => boards
            .iter()
            .all(|board| board.len() == 9 && board.iter().all(is_row)),
        Err(error) => (1..=input.split(|&byte| byte == b'\n').count()).contains(&error.line),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(36),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_driver_survives_any_bytes(bytes in vec(any::<u8>(), 0..100)) {
        prop_assert!(survives(&bytes));
    }

    #[test]
    fn the_driver_survives_a_damaged_board(
        at in any::<Index>(),
        cut in 0..8_usize,
        bytes in vec(any::<u8>(), 0..3),
    ) {
        let mut input = format!("Input: board = {}", example()).into_bytes();
        let start = at.index(input.len());
        input.splice(start..input.len().min(start + cut), bytes);
        prop_assert!(survives(&input));
    }
}

#[test]
fn help_is_not_taken_for_a_file() {
    let program = || Command::new(env!("CARGO_BIN_EXE_valid-sudoku-solution"));
    let help = program().arg("--help").assert().success();
    let help = String::from_utf8_lossy(&help.get_output().stdout);
    assert!(
        help.starts_with("Usage: valid-sudoku-solution [FILE]\n"),
        "{help}"
    );
    assert!(help.contains("nine arrays"), "{help}");
    let refused = program().arg("--hlep").assert().code(2);
    refused.stderr("error: there is no option --hlep; try --help\n");
}
