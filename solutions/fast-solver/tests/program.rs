//! The driver's protocol, through the reference's program.

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;

const PUZZLE: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const SOLUTION: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";

fn run(arguments: &[&str], input: impl Into<Vec<u8>>) -> Assert {
    let mut command = cargo_bin_cmd!("fast-solver-solution");
    command.args(arguments).write_stdin(input).assert()
}

fn generated(arguments: &[&str]) -> String {
    let run = cargo_bin_cmd!("fast-solver-generator")
        .args(arguments)
        .assert()
        .success();
    let printed = text(&run.get_output().stdout);
    let lines = printed.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("%%")).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

fn zeros(count: usize) -> String {
    vec!["0"; count].join(" ")
}

#[test]
fn each_puzzle_gets_a_line() {
    let input = format!(
        "{PUZZLE}\n{}\n11{}\n{}",
        ".".repeat(81),
        "0".repeat(79),
        zeros(256)
    );
    run(&[], input)
        .success()
        .stdout(format!("{SOLUTION}\nmultiple\nnone\nmultiple\n"));
}

#[test]
fn count_prints_how_many_solutions_there_are_up_to_its_number() {
    let input = format!("{}\n{SOLUTION}\n11{}\n", ".".repeat(81), ".".repeat(79));
    for arguments in [&["--count", "7"][..], &["--count=7"]] {
        run(arguments, input.clone()).success().stdout("7\n1\n0\n");
    }
}

#[test]
fn first_prints_any_solution_in_the_form_of_the_puzzle() {
    let input = format!("{}\n{}\n11{}\n", ".".repeat(81), zeros(625), ".".repeat(79));
    let output = text(&run(&["--first"], input).success().get_output().stdout);
    let lines: Vec<&str> = output.lines().collect();
    assert_eq!((lines.len(), lines[2]), (3, "none"));
    let small: Vec<u8> = lines[0].bytes().map(|byte| byte - b'0').collect();
    let large: Vec<u8> = lines[1]
        .split(' ')
        .map(|word| word.parse().unwrap())
        .collect();
    assert!(fast_solver_driver::solves(&small, &[0; 81]));
    assert!(fast_solver_driver::solves(&large, &[0; 625]));
}

#[test]
fn comments_blank_lines_and_remarks_are_passed_over() {
    let (with_zeros, large) = (PUZZLE.replace('.', "0"), zeros(256));
    let input = format!(
        "\u{feff}# a title\r\n\r\n  {PUZZLE} easy\r\n{with_zeros};1.2;ä\n{PUZZLE}\t17\n  # more\n\
         {large} by Ada 2\n{large}# 7\n{} 11.9\n{}",
        large.replace(' ', "\t"),
        large.replace('0', " ."),
    );
    let expected = format!("{SOLUTION}\n").repeat(3) + &"multiple\n".repeat(4);
    run(&[], input).success().stdout(expected);
}

#[test]
fn a_malformed_line_gets_its_number_and_the_cause() {
    for (line, cause) in [
        (
            format!("# title\r{PUZZLE}"),
            "it ends in a bare CR; save the file with LF or CRLF line ends",
        ),
        (
            PUZZLE[1..].to_owned(),
            "a 9×9 puzzle is 81 characters with no space, but this has 80",
        ),
        (
            format!("{PUZZLE}."),
            "a 9×9 puzzle is 81 characters with no space, but this has 82",
        ),
        (
            PUZZLE.replacen('7', "ä", 1),
            "cell 5 is 'ä'; write 1 to 9, or . or 0 for an empty cell",
        ),
        (
            format!("{PUZZLE}x"),
            "'x' follows the 81 cells; put a space before a remark",
        ),
        (
            zeros(257),
            "a puzzle is 256 or 625 numbers, or 81 characters with no space, but this has 257 numbers",
        ),
        (
            format!("1 -2 {}", zeros(254)),
            "cell 2 is \"-2\", which is not a number",
        ),
        (
            format!("1 17 {}", zeros(254)),
            "cell 2 is 17, but a 16×16 grid holds 1 to 16",
        ),
        (
            format!("{} 300", zeros(624)),
            "cell 625 is 300, but a 25×25 grid holds 1 to 25",
        ),
    ] {
        run(&[], format!("{PUZZLE}\n\n{line}\n{PUZZLE}\n"))
            .code(2)
            .stdout(format!("{SOLUTION}\n"))
            .stderr(format!("error: standard input, line 3: {cause}\n"));
    }
}

#[test]
fn threads_change_nothing_in_the_output() {
    let good = generated(&["1", "2"]) + &generated(&["1", "300", "unique", "9", "0"]).repeat(10);
    let expected = text(&run(&[], good.clone()).success().get_output().stdout);
    let count = good.lines().count();
    assert_eq!(expected.lines().count(), count);
    for jobs in ["--jobs=1", "--jobs=2", "--jobs=7"] {
        run(&[jobs], good.clone())
            .success()
            .stdout(expected.clone());
        let broken = run(&[jobs], format!("{good}oops\n{good}"))
            .code(2)
            .stdout(expected.clone());
        assert!(text(&broken.get_output().stderr).contains(&format!("line {}:", count + 1)));
    }
}

#[test]
fn bad_usage_is_explained() {
    for (arguments, cause) in [
        (
            &["--jobs", "0"][..],
            "--jobs needs a number from 1 to 256, not \"0\"",
        ),
        (&["--jobs"], "--jobs needs a number from 1 to 256, not \"\""),
        (&["--count=0"], "--count needs a number from 1 to 1000000"),
        (&["--fast"], "there is no option --fast"),
        (&["a", "b"], "give one input file"),
        (&["--", "--first"], "cannot open --first"),
    ] {
        let stderr = text(&run(arguments, "").code(2).stdout("").get_output().stderr);
        assert!(stderr.starts_with(&format!("error: {cause}")), "{stderr}");
    }
}

#[test]
fn the_generator_keeps_to_its_seed_and_gives_every_answer() {
    let input = generated(&["5", "1"]);
    assert_eq!(input, generated(&["5", "1"]));
    assert_ne!(input, generated(&["6", "1"]));
    let output = text(&run(&[], input).success().get_output().stdout);
    for length in ["none".len(), "multiple".len(), 81] {
        assert!(output.lines().filter(|line| line.len() == length).count() >= 10);
    }
}
