//! A failure points at its cause, in any language. tests/course has the same on real exercises.

use serde_json::Value;

use crate::common::{Scratch, assert_has, double, report, stdout, tally};

/// The failure of `script` on three questions, whose answers are 2, 4 and 6.
fn failure(group_keys: &str, script: &str) -> (Value, Value) {
    let course = Scratch::double();
    course.case("small/one", "1\n2\n3\n", "is 2\nis 4\nis 6\n");
    course.edit(
        &course.settings(),
        "points = 60",
        &format!("points = 60\n{group_keys}"),
    );
    let mut report = report(&mut course.check_file("answer.sh", script, "--case one"));
    (
        report["verdict"].take(),
        report["cases"][0]["failure"].take(),
    )
}

#[test]
fn wrong_output_is_told_before_the_crash_or_the_time_out_that_follows() {
    let limit = "limits = { cpu_seconds = 0.1 }\nidea = 'Think.'";
    for (keys, end, verdict) in [
        ("", "exit 3", "crashed"),
        (limit, double::HANGS, "timed_out"),
    ] {
        let (seen, failure) = failure(keys, &format!("echo is 2; echo is 5; {end}"));
        assert_eq!(seen, verdict);
        assert_eq!(failure["summary"], r#"expected "is 4", got "is 5""#);
        assert!(
            failure["afterwards"]
                .as_str()
                .unwrap()
                .starts_with("Later it ")
        );
        assert_eq!(failure["advice"], Value::Null);
    }
}

#[test]
fn output_that_is_only_cut_short_or_for_debugging_leaves_the_crash_first() {
    for start in [
        "echo is 2",
        "echo is 2; printf is",
        "echo is 2; printf 'is 5'",
        "echo here we go; echo is 2",
    ] {
        let (_, failure) = failure("", &format!("{start}; exit 3"));
        assert_eq!(
            failure["summary"], "it ended with exit status 3, not 0",
            "{start}"
        );
    }
}

#[test]
fn another_answer_than_the_expected_is_not_blamed_where_a_checker_decides() {
    let course = Scratch::double();
    course.write(
        "fixtures/double/any.rs",
        "fn main() { std::process::exit(42) }",
    );
    course.write(
        "fixtures/double/small/one/case.toml",
        "compare = { checker = 'any.rs' }",
    );
    let report = report(&mut course.check_file("answer.sh", "echo 7; exit 3", "--case one"));
    let summary = "it ended with exit status 3, not 0";
    assert_eq!(report["cases"][0]["failure"]["summary"], summary);
}

#[test]
fn only_a_line_besides_the_answers_is_a_stray() {
    let summary = |script| failure("", script).1["summary"].take();
    let stray = r#"a stray line, which no case expects: "here""#;
    assert_eq!(summary("echo is 2; echo here; echo is 4; echo is 6"), stray);
    assert_eq!(summary("echo here; echo is 3; echo is 4; echo is 6"), stray);
    assert_eq!(
        summary("echo is 2; echo four; echo is 6"),
        r#"expected "is 4", got "four""#
    );
    assert_eq!(
        summary("echo is 2; echo is 3; echo is 4; echo is 6"),
        r#"a line too many: "is 3""#
    );
}

#[test]
fn a_line_on_the_wrong_stream_is_told_in_no_other_languages_words() {
    let (_, lost) = failure("", "echo is 2; echo is 4 >&2; echo is 6");
    assert_eq!(
        lost["summary"],
        r#""is 4" went to standard error, but belongs on standard output"#
    );
    assert_eq!(
        lost["advice"],
        "Print it to standard output, not to standard error."
    );

    let course = Scratch::double();
    course.write("fixtures/double/small/one/stderr.txt", "odd\n");
    let report = report(&mut course.check_file("answer.sh", "echo odd; echo 2", "--case one"));
    let summary = r#""odd" went to standard output, but belongs on standard error"#;
    assert_eq!(report["cases"][0]["failure"]["summary"], summary);
}

#[test]
fn standard_error_is_shown_from_the_question_that_failed() {
    let script = "while read n; do for i in a b c d; do echo $n$i >&2; done; echo is $((n % 2 * n * 2)); done";
    let log = [
        "⟨4 lines before⟩",
        "2a",
        "2b",
        "2c",
        "2d",
        "⟨4 lines after⟩",
    ];
    assert_eq!(failure("", script).1["log"], Value::from(log.to_vec()));
}

#[test]
fn standard_error_from_a_later_crash_is_kept_from_the_wrong_answer() {
    let script = "while read n; do [ $n = 3 ] && echo oops >&2 && exit 3; echo is 0; done";
    let (_, failure) = failure("", script);
    assert_eq!(failure["summary"], r#"expected "is 2", got "is 0""#);
    assert!(!failure["log"].to_string().contains("oops"), "{failure}");
}

#[test]
fn unwritten_code_that_a_group_must_not_reach_is_a_wrong_answer() {
    let course = Scratch::tally();
    let keys = "name = \"add\"\nmust_not_reach = { grow = 'Ten counts are enough.' }";
    course.edit(&course.settings(), "name = \"add\"", keys);
    let todo = ("self.counts[digit as usize] += 1;", "todo!(\"`grow`\");");
    let report = report(&mut course.check(&tally::with(&[todo]), "--case add"));
    assert_eq!(report["verdict"], "wrong_output");
    let told = report["cases"].to_string();
    assert_has(&told, "it went on to `grow`, which this case does not need");
    assert_has(&told, "Ten counts are enough.");
}

#[test]
fn only_rust_is_said_to_panic() {
    let course = Scratch::double();
    let rule = "verdicts = [{ stderr = 'thrown: (?<message>.*)', verdict = 'panicked' }]\nrun = ";
    course.edit(&course.settings(), "run = ", rule);
    let text = stdout(&mut course.check_file("answer.sh", "echo thrown: oops >&2; exit 1", ""));
    assert_has(&text, "small/one: threw an exception\n  oops");
    assert!(!text.contains("panick"), "{text}");
}

#[test]
fn a_time_out_gives_the_groups_idea() {
    let (_, slow) = failure(
        "limits = { cpu_seconds = 0.1 }\nidea = 'Shift.'",
        double::HANGS,
    );
    assert_eq!(slow["advice"], "This group needs a faster method. Shift.");
}
