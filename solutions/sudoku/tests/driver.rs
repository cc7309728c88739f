//! The driver, as the reference's program runs it.

use assert_cmd::Command;
use exercise_support::Input;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn run(input: impl Into<Vec<u8>>) -> assert_cmd::assert::Assert {
    Command::new(env!("CARGO_BIN_EXE_sudoku-solution"))
        .write_stdin(input)
        .assert()
}

#[test]
fn commands_are_echoed_in_their_tidy_form() {
    let script = "\u{feff}\r\n  # a comment\r\nSET  +0\t0 '5'\r\nRow 0 ........5\r\nset -1 0 ' '\r\nset 0 1 '\r\nCheck";
    run(script).success().stdout(
        "> set 0 0 5\n> row 0 ........5\n> set -1 0 ' '\nTrying to access illegal cell (-1, 0)!\n\
         > set 0 1 '\nTrying to set illegal character ' to (0, 1)!\n\
         > check\nRow 0 has multiple 5's!\nfalse\n",
    );
}

#[test]
fn swap_goes_back_to_the_earlier_board_until_new_drops_it() {
    run("row 0 11\nswap\ncheck\nSwap\ncheck\nswap\nnew\nswap\ncheck\n")
        .success()
        .stdout(
            "> row 0 11\n> swap\n> check\ntrue\n> swap\n> check\nRow 0 has multiple 1's!\nfalse\n\
             > swap\n> new\n> swap\n> check\ntrue\n",
        );
    run("swap\n").success().stdout("> swap\n");
}

#[test]
fn every_line_of_boards_is_a_board_and_none_is_trimmed() {
    let output = run("\n  1\n").success().get_output().stdout.clone();
    let output = String::from_utf8(output).unwrap();
    assert_eq!(output.matches("The sudoku is legal.\n\n").count(), 2);
    assert!(output.contains("#   |   | 1 #"));
    run("").success().stdout("");
}

#[test]
fn a_bad_line_is_named_and_what_came_before_it_is_kept() {
    for (line, cause) in [
        (
            "solve",
            "unknown command \"solve\"; the commands are set, row, check, print, new, swap",
        ),
        (
            "set 0 0",
            "`set` takes a row, a column and a character, as in set 0 8 ' '",
        ),
        (
            "set 0 x 1",
            "the column \"x\" is not a whole number that fits an i32",
        ),
        (
            "set 0 0 12",
            "\"12\" is not one character, bare or in single quotes",
        ),
        (
            "row 0 12 34",
            "`row` takes a row and one word, as in row 0 53..7....",
        ),
        ("print 1", "`print` stands alone, but \"1\" follows"),
    ] {
        let refused = run(format!("check\n\n{line}\ncheck\n"))
            .code(2)
            .stdout("> check\ntrue\n");
        refused.stderr(format!("error: standard input, line 3: {cause}\n"));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_are_read_or_refused_at_one_of_their_lines(
        text in "((set|row|new|swap|check|#|-?[0-9]{1,11}|'|ä|\u{feff})[ \t\r\n]{0,2}){0,12}",
        noise in prop::collection::vec(any::<u8>(), 0..6),
        noise_first: bool,
    ) {
        let bytes = if noise_first { [noise, text.into()] } else { [text.into(), noise] }.concat();
        if let Err(error) = sudoku_driver::read(Input::from_bytes(&bytes), &mut |_| {}) {
            prop_assert!((1..=bytes.split(|&byte| byte == b'\n').count()).contains(&error.line));
        }
    }
}

#[test]
fn help_is_not_taken_for_a_file() {
    let program = || Command::new(env!("CARGO_BIN_EXE_sudoku-solution"));
    let help = program().arg("--help").assert().success();
    let help = String::from_utf8_lossy(&help.get_output().stdout);
    assert!(
        help.starts_with("Usage: sudoku-solution [FILE]\n"),
        "{help}"
    );
    assert!(help.contains("set I J C"), "{help}");
    let refused = program().arg("--hlep").assert().code(2);
    refused.stderr("error: there is no option --hlep; try --help\n");
}
