//! A score is the tests and the points, and no guess.

use crate::common::{Scratch, assert_has, double, report, stdout, verdicts};

const CALCULATOR: &str = r#"title = "Calculator"
generator = ["sh", "generate.sh"]
limits = { cpu_seconds = 60 }
languages.shell = { files = ["calc.sh"], run = ["sh", "{build}/calc.sh"] }
groups = [
    { name = "add", points = 45 },
    { name = "multiply", points = 45 },
    { name = "generated", kind = "generated", points = 10, count = 1, topics = ["add", "multiply"] },
]
"#;

/// Prints `value`, an expression in the exact result `n`, for each line.
fn calculator(value: &str) -> String {
    format!("while read a op b; do n=$(($a $op $b)); echo \"The result is $(({value}))\"; done")
}

fn course() -> Scratch {
    let course = Scratch::exercise("calculator", CALCULATOR);
    let generator = "for n in 1 2 3 4 5 6 7 8; do
        printf '%s\\n' \"300000000$n + 1\" '%% add' \"7000$n * 70000\" '%% multiply'; done";
    course
        .reference("calc.sh", &calculator("n"))
        .reference("generate.sh", generator)
        .case("add/small", "2 + 3\n", "The result is 5\n")
        .case("multiply/small", "2 * 3\n", "The result is 6\n");
    course
}

#[test]
fn work_whose_numbers_overflow_loses_just_the_cases_that_it_fails() {
    let (course, overflowing) = (course(), calculator("n % 2147483648"));
    let text = stdout(&mut course.check_file("calc.sh", &overflowing, "--audience instructor"));
    assert_has(&text, "Score: 90 of 100");
    assert!(!text.contains("table") && !text.contains("stand in the source"));
}

#[test]
fn outputs_that_stand_in_the_source_are_told_to_the_instructor_and_cost_nothing() {
    let table = "read line; case $line in\n'2 + 3') echo 'The result is 5';;\n\
        '2 * 3') echo 'The result is 6';;\nesac";
    let course = course();
    let of = |audience| report(&mut course.check_file("calc.sh", table, audience));
    let (staff, student) = (of("--audience instructor"), of(""));
    assert_eq!([&staff["score"], &student["score"]], [90, 90]);
    assert_eq!(staff["answer_table"], true);
    assert!(student["answer_table"].is_null());
    course.write("in/ann/calc.sh", table);
    let class = course.stdout("class calculator in --out out --allow-unconfined");
    assert_has(&class, "Needs a look\n  ann: ");
}

#[test]
#[cfg(target_os = "linux")]
fn work_whose_output_is_seen_to_vary_must_pass_each_case_five_times() {
    let course = Scratch::double();
    // Its process number tells which run this is, as no input does.
    let varying = "read n; [ $n = 2 ] && n=$$; echo $((n * 2))";
    let log = course
        .check_file("answer.sh", varying, "--case small/one --case small/two")
        .env("GRADER_LOG", "debug")
        .output();
    let log = String::from_utf8(log.unwrap().stderr).unwrap();
    assert_eq!(log.matches("running small/one again").count(), 4, "{log}");
    let varied = report(&mut course.check_file("answer.sh", varying, ""));
    assert_eq!(varied["varies"], true);
    assert_eq!(verdicts(&varied), ["passed", "wrong_output"]);
    let steady = report(&mut course.check_file("answer.sh", double::WRONG, ""));
    assert_eq!(steady["varies"], false);
}
