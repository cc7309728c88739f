//! Each way to fail gets its verdict, in words that a beginner understands.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::{Bench, PLAIN, edited, grade, groups_that_lost, report, stdout};

const CHECK: &str = "pub fn check(&self) -> bool {";
const LAST_LINE: &str = r##"println!("{}", "#".repeat(37));"##;

/// Grades one case, holds the verdict, and returns what the student reads.
fn feedback(source: &str, case: &str, verdict: &str) -> String {
    let bench = Bench::with(source);
    let text = bench
        .check()
        .args(["--case", case, "--report", "json=report.json"])
        .assert()
        .code(1);
    assert_eq!(bench.saved_report()["verdict"], verdict);
    bench.assert_nothing_is_left();
    common::tidy(&String::from_utf8_lossy(&text.get_output().stdout))
}

macro_rules! verdicts {
    ($($name:ident: $edits:expr, $case:literal => $verdict:literal;)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(feedback(&edited(PLAIN, &$edits), $case, $verdict));
        }
    )*};
}

/// An edit that makes `check` start with `code`.
macro_rules! check_first {
    ($code:literal) => {
        [(
            CHECK,
            concat!("pub fn check(&self) -> bool {\n        ", $code),
        )]
    };
}

verdicts! {
    wrong_wording: [("Row {} has multiple", "Row {} has many")], "rows/1-one-repeat" => "wrong_output";
    wrong_letter_case: [("Row {} has", "row {} has")], "rows/1-one-repeat" => "wrong_output";
    curly_apostrophe: [("{}'s!\", row", "{}’s!\", row")], "rows/1-one-repeat" => "wrong_output";
    trailing_space: [("println!(\"#\");", "println!(\"# \");")], "print/1-empty" => "wrong_output";
    no_final_newline: [(LAST_LINE, r##"print!("{}", "#".repeat(37));"##)], "print/1-empty" => "wrong_output";
    nul_in_output: [("vec![' '; 9]", "vec!['\\0'; 9]")], "print/2-one-cell" => "wrong_output";
    invalid_utf8: check_first!(r#"std::io::Write::write_all(&mut std::io::stdout(), b"\xFF\x1B[2J").unwrap();"#), "rows/1-one-repeat" => "wrong_output";
    debug_print: check_first!(r#"println!("checking"); eprintln!("here");"#), "rows/1-one-repeat" => "wrong_output";
    syntax_error: [("let mut seen = [0; 10];", "let mut seen = [0; 10]")], "rows" => "compile_error";
    foreign_crate: [("pub struct", "use rand::Rng;\npub struct")], "rows" => "compile_error";
    wrong_signature: [("i: i32, j: i32", "i: usize, j: usize"), ("pub fn print", "fn print")], "rows" => "api_mismatch";
    wrong_receiver: [("check(&self)", "check(&mut self)")], "rows" => "api_mismatch";
    todo_reached: check_first!(r#"todo!("look for repeats");"#), "rows" => "not_implemented";
    panic: [("j > 8 {", "j > 9 {")], "set/cell-column-9" => "panicked";
    stack_overflow: check_first!("if self.grid.len() == 9 { return !self.check(); }"), "rows/1-one-repeat" => "crashed";
    early_exit: check_first!("std::process::exit(3);"), "rows/1-one-repeat" => "crashed";
    endless_loop: check_first!("while self.grid.len() == 9 {}"), "rows" => "timed_out";
    sleeping: check_first!("std::thread::sleep(std::time::Duration::MAX);"), "rows/1-one-repeat" => "timed_out";
    endless_output: check_first!(r#"while self.grid.len() == 9 { println!("again"); }"#), "rows/1-one-repeat" => "output_limit";
    runaway_allocation: check_first!("let mut all = vec![]; while all.len() < 99 { all.push(vec![0u8; 1 << 26]); }"), "rows/1-one-repeat" => "memory_limit";
    extra_public: [("    grid: Vec<", "    pub grid: Vec<"), ("    fn repeat", "    pub fn repeat")], "api" => "extra_public";
}

#[test]
fn a_time_out_names_a_flood_on_standard_error() {
    let flood =
        check_first!(r#"eprintln!("{:#?}", [&self.grid; 40]); while self.grid.len() == 9 {}"#);
    let text = feedback(&edited(PLAIN, &flood), "rows/1-one-repeat", "timed_out");
    assert!(text.contains("take out each `dbg!`"), "{text}");
}

#[test]
fn work_that_passes_is_warned_of_its_debugging_before_longer_tests() {
    let bench = Bench::new();
    std::fs::remove_dir_all(bench.path().join("solutions")).unwrap();
    let says = |source: &str| {
        common::write(bench.path(), "exercises/sudoku/src/lib.rs", source);
        stdout(bench.grader().arg("check"))
    };
    let warning = "still writes to standard error";
    assert!(says(&edited(PLAIN, &check_first!("dbg!();"))).contains(warning));
    let clean = says(PLAIN);
    assert!(clean.contains("Well done") && !clean.contains(warning));
}

#[test]
fn code_may_take_the_assignment_for_its_documentation_but_nothing_else_of_cargos() {
    let documented = format!("#![doc = include_str!(\"../README.md\")]\n{PLAIN}");
    assert_eq!(grade("sudoku", &documented)["score"], 100);
    for needs in [
        "env!(\"CARGO_PKG_NAME\")",
        "include_str!(\"../Cargo.toml\")",
    ] {
        let source = format!("{PLAIN}const _: &str = {needs};");
        let text = feedback(&source, "rows", "compile_error");
        assert!(text.contains("built without cargo"), "{text}");
    }
}

#[test]
fn empty_file() {
    insta::assert_snapshot!(feedback("", "rows", "api_mismatch"));
}

#[test]
fn missing_file() {
    let bench = Bench::new();
    common::write(bench.path(), "work/notes.md", "I ran out of time.");
    let mut check = bench.grader();
    let text = check
        .args([
            "check",
            "sudoku",
            "--submission",
            "work",
            "--report",
            "json=report.json",
        ])
        .assert()
        .code(1);
    insta::assert_snapshot!(common::tidy(&String::from_utf8_lossy(
        &text.get_output().stdout
    )));
    assert_eq!(bench.saved_report()["verdict"], "missing_file");
    assert_eq!(bench.saved_report()["score"], 0);
}

#[test]
fn untouched_starter() {
    let course = common::sudoku_course();
    insta::assert_snapshot!(common::tidy(&stdout(
        common::grader_in(course.path()).arg("check")
    )));
}

#[test]
fn success_says_what_to_hand_in() {
    let bench = Bench::with(PLAIN);
    let output = bench.check().assert().success();
    insta::assert_snapshot!(common::tidy(&String::from_utf8_lossy(
        &output.get_output().stdout
    )));
}

/// The README shows this one, so a change here calls for a change there.
#[test]
fn the_sample_is_as_the_readme_shows_it() {
    let sample = "grader/tests/submissions/sudoku/first-repeat.rs";
    let text = stdout(common::grader().args(["check", "sudoku", "--submission", sample]));
    let readme = common::read(common::root().join("README.md"));
    let shown = readme
        .split("```text\n")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    for line in shown.lines().filter(|line| line.trim() != "…") {
        assert!(
            text.contains(line),
            "the README has {line:?}, but the grader prints:\n{text}"
        );
    }
    insta::assert_snapshot!(common::tidy(&text));
}

#[test]
fn doing_nothing_earns_nothing() {
    let always_true = include_str!("submissions/sudoku/always-true.rs");
    assert_eq!(grade("sudoku", always_true)["score"], 0);
    assert_eq!(
        grade("sudoku", &always_true.replace("true", "false"))["score"],
        0
    );
}

#[test]
fn one_defect_costs_only_its_own_group() {
    for (find, replace, group) in [
        ("#---+---+---#---", "#---+---+---+---", "print"),
        ("illegal cell ({}, {})", "illegal cell ({},{})", "set"),
        (
            "Row {} has multiple {}'s!",
            "Row {} has multiple {}s",
            "rows",
        ),
        ("Column {} has", "Col {} has", "columns"),
        ("Block at (", "Block (", "blocks"),
        ("    fn repeat", "    pub fn repeat", "api"),
    ] {
        let report = grade("sudoku", &edited(PLAIN, &[(find, replace)]));
        let mut lost = groups_that_lost(&report);
        lost.retain(|name| !["boards", "generated"].contains(name));
        assert_eq!(lost, [group], "{replace}");
    }
}

#[test]
fn a_hanging_submission_costs_two_time_outs_a_group_and_shows_the_first_at_once() {
    let bench = Bench::with(&edited(
        PLAIN,
        &[("pub fn new() -> Self {", "pub fn new() -> Self { loop {}")],
    ));
    let mut grader = bench
        .check_process()
        .args(["--report", "json=report.json"])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(grader.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("print/1-empty: took too long")));
    assert!(
        !bench.path().join("report.json").exists(),
        "the first failure waited for the last"
    );
    assert_eq!(grader.wait().unwrap().code(), Some(1));

    let report = bench.saved_report();
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(
        cases
            .iter()
            .filter(|case| case["verdict"] == "timed_out")
            .count(),
        2 * 7
    );
    assert_eq!(report["score"], 0);
    bench.assert_nothing_is_left();
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let hangs_on_two = "if i == 0 && (j == 1 || j == 8) && self.grid[0][0] == ' ' || c == '2' { loop {} }\nif i < 0";
    let bench = Bench::with(&edited(PLAIN, &[("if i < 0", hangs_on_two)]));
    let [one, eight] =
        ["1", "8"].map(|jobs| report(bench.check().args(["--case", "print", "--jobs", jobs])));
    assert_eq!(one, eight);
    let verdicts: Vec<_> = one["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["verdict"])
        .collect();
    assert_eq!(
        verdicts,
        [
            "passed",
            "timed_out",
            "timed_out",
            "skipped",
            "skipped",
            "skipped"
        ]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_an_interrupted_or_killed_grader() {
    use rustix::process::{Pid, Signal, kill_process};
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let bench = Bench::with(&edited(
            PLAIN,
            &check_first!("std::thread::sleep(std::time::Duration::MAX);"),
        ));
        let mut grader = bench.check_process().stdout(Stdio::null()).spawn().unwrap();
        common::wait_until("a case runs", || {
            bench
                .processes()
                .iter()
                .any(|path| path.ends_with("program"))
        });
        kill_process(Pid::from_child(&grader), signal).unwrap();
        let status = grader.wait().unwrap();
        if signal == Signal::KILL {
            common::wait_until("its cases are gone", || bench.processes().is_empty());
        } else {
            assert_eq!(status.code(), Some(130));
            bench.assert_nothing_is_left();
        }
    }
}
