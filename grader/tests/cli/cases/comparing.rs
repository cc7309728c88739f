//! The rules for comparing.

use predicates::str::contains;

use super::first_failure;
use crate::common::{self, Scratch};

#[test]
fn the_nearest_rule_for_comparing_counts() {
    let course = Scratch::double();
    let near = "read n; echo \"  $((n * 2)).04\"";
    let score = || common::report(&mut course.check_file("mine.sh", near, ""))["score"].take();
    let rule = "compare = { by = 'tokens', absolute_tolerance = 0.05 }\n";
    assert_eq!(score(), 0);
    course.edit(&course.settings(), "limits =", &format!("{rule}limits ="));
    assert_eq!(score(), 100);
    course.edit(
        &course.settings(),
        "points = 60\n",
        "points = 60\ncompare = { by = 'tokens' }\n",
    );
    assert_eq!(score(), 40);
    course.write("fixtures/double/small/one/case.toml", rule);
    assert_eq!(score(), 70);
    course.edit(
        &course.settings(),
        "points = 60\n",
        "points = 60\nscoring = 'all'\n",
    );
    let told = contains("0/60  1 of 2 cases passed; the points need all");
    course.check_file("mine.sh", near, "").assert().stdout(told);
}

#[test]
fn failures_that_are_all_in_white_space_are_called_so_once_at_the_top() {
    let course = Scratch::double();
    let top = "double: Doubling\n\nEvery failure is only in white space";
    let text = common::stdout(&mut course.check_file("mine.sh", "read n; printf $((n * 2))", ""));
    assert!(
        text.starts_with(top) && text.matches("Every failure").count() == 1,
        "{text}"
    );
    let text = common::stdout(&mut course.check_file("mine.sh", "printf 2", ""));
    assert!(
        !text.contains("Every failure") && text.contains("✗ small/one: wrong output"),
        "{text}"
    );
}

#[test]
fn a_carriage_return_that_a_program_prints_is_no_line_end() {
    let course = Scratch::double();
    let verdict = |source| {
        common::report(&mut course.check_file("mine.sh", source, "--case small/one"))["verdict"]
            .take()
    };
    assert_eq!(verdict(r"printf '2\r'"), "wrong_output");
    course.case("small/one", "", "10%\r20%\r");
    assert_eq!(verdict(r"printf '10%%\r20%%\r'"), "passed");
}

#[test]
fn under_a_tolerance_a_program_is_judged_by_its_numbers() {
    let course = Scratch::double();
    let rule = "compare = { by = 'tokens', absolute_tolerance = 1e-6 }\nlimits =";
    course.edit(&course.settings(), "limits =", rule);
    course.case("small/one", "", "NaN x=Infinity 16 18446744073709551616\n");
    for (printed, told) in [
        ("nan x=inf 0x10 18446744073709551616", r#"got "x=inf 0x10""#),
        (
            "nan x=inf 1.6e1 18446744073709551615",
            ": off by 1, where 1e-6 is allowed",
        ),
    ] {
        let failure = first_failure(&course, &format!("echo {printed}"));
        assert!(failure.ends_with(told), "{failure}");
    }
}
