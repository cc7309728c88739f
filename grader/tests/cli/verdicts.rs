//! Each way to fail gets its verdict, in words that a beginner understands.

use crate::common::tally::{LIB, RIGHT, check_first, with};
use crate::common::{Scratch, printed, report, tidy};

const REPEAT: &str = "repeats/1-one-repeat";
const LAST_LINE: &str = r#"println!("+{}+""#;

/// Grades one case or group, holds the verdict, and returns what the student reads.
fn feedback(source: &str, case: &str, verdict: &str) -> String {
    let course = Scratch::tally();
    if verdict == "timed_out" {
        course.edit(&course.settings(), "cpu_seconds = 60", "cpu_seconds = 0.2");
    }
    let flags = format!("--case {case} --report json=report.json");
    let text = course.check(source, &flags).assert().code(1);
    assert_eq!(course.saved_report()["verdict"], verdict);
    course.assert_nothing_is_left();
    tidy(&String::from_utf8_lossy(&text.get_output().stdout))
}

macro_rules! verdicts {
    ($($(#[$only:meta])? $name:ident: $source:expr, $case:expr => $verdict:literal;)*) => {$(
        $(#[$only])?
        #[test]
        fn $name() {
            insta::assert_snapshot!(feedback(&$source, $case, $verdict));
        }
    )*};
}

verdicts! {
    wrong_wording: with(&[("has multiple", "has many")]), REPEAT => "wrong_output";
    wrong_letter_case: with(&[("The tally", "the tally")]), REPEAT => "wrong_output";
    curly_apostrophe: with(&[("{}'s!", "{}’s!")]), REPEAT => "wrong_output";
    trailing_space: with(&[(r#"println!("|");"#, r#"println!("| ");"#)]), "print/1-empty" => "wrong_output";
    no_final_newline: with(&[(LAST_LINE, r#"print!("+{}+""#)]), "print/1-empty" => "wrong_output";
    nul_in_output: with(&[("{ ' ' }", r"{ '\0' }")]), "print/2-one-digit" => "wrong_output";
    invalid_utf8: check_first(r#"std::io::Write::write_all(&mut std::io::stdout(), b"\xFF\x1B[2J").unwrap();"#), REPEAT => "wrong_output";
    debug_print: check_first(r#"println!("checking"); eprintln!("here");"#), REPEAT => "wrong_output";
    syntax_error: with(&[("as usize] > 0;", "as usize] > 0")]), "repeats" => "compile_error";
    foreign_crate: with(&[("pub struct", "use rand::Rng;\npub struct")]), "repeats" => "compile_error";
    wrong_signature: with(&[("digit: i32", "digit: usize"), ("pub fn print", "fn print")]), "repeats" => "api_mismatch";
    wrong_receiver: with(&[("check(&self)", "check(&mut self)")]), "repeats" => "api_mismatch";
    todo_reached: check_first(r#"todo!("look for repeats");"#), "repeats" => "not_implemented";
    panic: with(&[("digit > 9", "digit > 10")]), "add/2-ten" => "panicked";
    stack_overflow: check_first("if self.counts.len() == 10 { return !self.check(); }"), REPEAT => "crashed";
    early_exit: check_first("std::process::exit(3);"), REPEAT => "crashed";
    endless_loop: check_first("while self.counts.len() == 10 {}"), "repeats" => "timed_out";
    #[cfg(target_os = "linux")]
    sleeping: check_first("std::thread::sleep(std::time::Duration::MAX);"), REPEAT => "timed_out";
    endless_output: check_first(r#"while self.counts.len() == 10 { println!("again"); }"#), REPEAT => "output_limit";
    // A Mac counts only memory that is written to.
    #[cfg(not(target_os = "macos"))]
    runaway_allocation: check_first("let mut all = vec![]; while all.len() < 99 { all.push(vec![0u8; 1 << 26]); }"), REPEAT => "memory_limit";
    extra_public: with(&[("    counts: [u", "    pub counts: [u"), ("    fn smallest", "    pub fn smallest")]), "api" => "extra_public";
}

#[test]
fn a_time_out_names_a_flood_on_standard_error() {
    let flood = check_first(r#"eprint!("{}", "debugging\n".repeat(5000)); loop {}"#);
    let text = feedback(&flood, REPEAT, "timed_out");
    assert!(text.contains("take out each `dbg!`"), "{text}");
}

#[test]
fn work_that_passes_is_warned_of_its_debugging_before_longer_tests() {
    let course = Scratch::tally();
    std::fs::remove_dir_all(course.path("solutions")).unwrap();
    let says = |source: &str| {
        course.write(LIB, source);
        course.stdout("check")
    };
    let warning = "still writes to standard error";
    assert!(says(&check_first("dbg!();")).contains(warning));
    let clean = says(RIGHT);
    assert!(clean.contains("Well done") && !clean.contains(warning));
}

#[test]
fn code_may_take_the_assignment_for_its_documentation_but_nothing_else_of_cargos() {
    let documented = format!("#![doc = include_str!(\"../README.md\")]\n{RIGHT}");
    let report = report(&mut Scratch::tally().check(&documented, ""));
    assert_eq!(report["score"], 100);
    for needs in [
        "env!(\"CARGO_PKG_NAME\")",
        "include_str!(\"../Cargo.toml\")",
    ] {
        let source = format!("{RIGHT}const _: &str = {needs};");
        let text = feedback(&source, "repeats", "compile_error");
        assert!(text.contains("built without cargo"), "{text}");
    }
}

#[test]
fn empty_file() {
    insta::assert_snapshot!(feedback("", "repeats", "api_mismatch"));
}

#[test]
fn missing_file() {
    let course = Scratch::tally();
    let java = "[languages.java]\nfiles = ['Tally.java']\nrun = ['java', 'Tally']\n";
    course.append(&course.settings(), java);
    course.write("work/notes.md", "I ran out of time.");
    let checked = course.run("check --submission work --report json=report.json");
    insta::assert_snapshot!(tidy(&printed(&checked.code(1))));
    assert_eq!(course.saved_report()["verdict"], "missing_file");
    assert_eq!(course.saved_report()["score"], 0);
}

#[test]
fn untouched_starter() {
    insta::assert_snapshot!(tidy(&Scratch::tally().stdout("check")));
}

#[test]
fn success_says_what_to_hand_in() {
    let course = Scratch::tally();
    let checked = course.check(RIGHT, "").assert().success();
    insta::assert_snapshot!(tidy(&printed(&checked)));
}
