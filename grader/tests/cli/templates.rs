//! Trials that each have a process: from a template, or from a generator with no `count`.

use serde_json::Value;

use crate::common::{Scratch, assert_has, grader_in, printed, report, stdout, verdicts, write};

const YEARS: &str = r#"input = "{year}\n"
values = { year = "1..3000" }"#;
const LEAP: &str = "read y; echo $((y % 4 == 0 && (y % 100 != 0 || y % 400 == 0)))";
const NO_CENTURIES: &str = "read y; echo $((y % 4 == 0))";

/// An exercise in `sh` whose one group has these further `keys`.
fn course(keys: &str, reference: &str) -> Scratch {
    let settings = format!(
        "title = 'Task'\nlimits.cpu_seconds = 60\n\
        languages.shell = {{ files = ['answer.sh'], run = ['sh', '{{build}}/answer.sh'] }}\n\
        [[groups]]\nname = 'random'\nkind = 'generated'\npoints = 100\n{keys}\n"
    );
    let course = Scratch::exercise("task", &settings);
    course
        .starter("answer.sh", "# Yours.\n")
        .reference("answer.sh", reference);
    course
}

fn grade(course: &Scratch, work: &str) -> Value {
    report(&mut course.check_file("answer.sh", work, ""))
}

/// Each condition without its count of tries, and then its example.
fn told(report: &Value) -> Vec<String> {
    let one = |condition: &Value| {
        let (says, _) = condition["says"]
            .as_str()
            .unwrap()
            .split_once(" (")
            .unwrap();
        format!("{says}: {}", condition["example"].as_str().unwrap().trim())
    };
    report["conditions"]
        .as_array()
        .unwrap()
        .iter()
        .map(one)
        .collect()
}

#[test]
fn a_condition_has_the_authors_names_and_the_simplest_example_here_and_in_a_workspace() {
    let course = course(YEARS, LEAP);
    assert_eq!(grade(&course, LEAP)["score"], 100);
    let text = stdout(&mut course.check_file("answer.sh", NO_CENTURIES, ""));
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(
        &text,
        "You fail whenever year is divisible by 100 and not by 400 (",
    );
    assert_has(&text, " tries). For example: 100 ");

    let elsewhere = Scratch::empty();
    let students = elsewhere.path("students");
    course.grader("init").arg(&students).assert().success();
    write(&students, "exercises/task/answer.sh", NO_CENTURIES);
    let report = report(grader_in(&students).args(["check", "task"]));
    assert_eq!(report["groups"][0]["practice"], true);
    assert_eq!(
        told(&report),
        ["You fail whenever year is divisible by 100 and not by 400: 100"]
    );
}

#[test]
fn a_rare_defect_costs_little_and_a_constant_everything() {
    let course = course(YEARS, LEAP);
    let score = |work: &str| {
        report(&mut course.check_file("answer.sh", work, "--no-diagnosis"))["score"].clone()
    };
    assert_eq!(
        score(&LEAP.replace("; echo", "; [ $y = 400 ] && y=1; echo")),
        90
    );
    assert_eq!([score("echo 0"), score("echo 1")], [0, 0]);
}

#[test]
fn work_that_fails_everything_gets_its_simplest_failure_and_no_condition() {
    let report = grade(&course(YEARS, LEAP), "echo maybe");
    assert_eq!(verdicts(&report), ["wrong_output"; 10]);
    assert_eq!(report["cases"][0]["failure"]["generated"]["input"], "1\n");
    assert_eq!(told(&report), [""; 0]);
}

#[test]
fn work_that_fails_most_is_told_a_condition_only_if_that_explains_it_all() {
    let course = course(YEARS, "read y; echo $((y * 2))");
    let right_for_one = grade(&course, "echo 2");
    assert_eq!(told(&right_for_one), ["You fail whenever year is not 1: 2"]);
    // It fails whenever the year is even, but that is not what is wrong with it.
    let right_by_luck = grade(&course, "read y; echo $((y % 14 == 1 ? y * 2 : 0))");
    assert_eq!(told(&right_by_luck), [""; 0]);
}

#[test]
fn a_count_and_its_lines_are_shrunk_together_and_the_example_can_be_run_again() {
    let keys = r#"input = "{numbers.length}\n{numbers}\n"
        values.numbers = { list = "-50..50", length = "1..6", join = "\n" }"#;
    let largest = "read n; read m; while read x; do [ $x -gt $m ] && m=$x; done; echo $m";
    let course = course(keys, largest);
    let report = grade(&course, &largest.replace("read m", "m=0"));
    assert_eq!(
        told(&report),
        ["You fail whenever every item of numbers is negative: 1\n-1"]
    );
    let rerun = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .find_map(|case| case["failure"]["rerun"].as_str());
    let (_, line) = rerun.unwrap().split_once(" check ").unwrap();
    assert_has(
        &course.stdout(&format!("check {line}")),
        "expected \"-1\", got \"0\"",
    );
}

#[test]
fn arguments_are_filled_in_refused_inputs_are_dropped_and_an_author_can_add_a_tag() {
    let keys = r#"args = ["{a}", "{op}", "{b}"]
        values = { a = "0..99", op = ["+", "/"], b = "0..9" }
        tags."the sum has three digits" = 'op == "+" && a + b > 99'"#;
    let course = course(keys, "echo $(($1 $2 $3))");
    assert_eq!(
        grade(&course, "[ $2$3 = /0 ] && exit 3; echo $(($1 $2 $3))")["score"],
        100
    );
    let report = grade(&course, "echo $((($1 $2 $3) % 100))");
    assert_eq!(
        told(&report),
        ["You fail whenever the sum has three digits: "]
    );
    let args = &report["conditions"][0]["failure"]["generated"]["args"];
    let number = |place: usize| args[place].as_str().unwrap().parse::<u32>().unwrap();
    assert_eq!((number(0) + number(2), &args[1]), (100, &"+".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn typed_lines_make_a_dialogue() {
    let keys = "typed = \"{a}\\n{b}\"\nvalues = { a = '0..9', b = '0..9' }";
    let right = "printf 'a: '; a=$(head -n1); printf 'b: '; b=$(head -n1); echo $((a - b))";
    let course = course(keys, right);
    assert_eq!(grade(&course, right)["score"], 100);
    let late = grade(
        &course,
        "a=$(head -n1); b=$(head -n1); echo \"a: b: $((a - b))\"",
    );
    assert_eq!(
        late["cases"][0]["failure"]["summary"],
        "it reads \"0\" before \"a:\" is shown"
    );
    let report = grade(&course, &right.replace("a - b", "a > b ? a - b : b - a"));
    assert_eq!(
        told(&report),
        ["You fail whenever b is greater than a: 0\n1"]
    );
}

#[test]
fn a_checker_judges_each_trial() {
    let keys =
        "input = \"{n}\\n\"\nvalues.n = '-99..99'\ncount = 12\ncompare.checker = 'checker.rs'";
    let course = course(keys, "read n; echo $((n + 1))");
    let checker = r#"fn main() {
        let number = |text: String| text.trim().parse::<i32>().ok();
        let n = number(std::fs::read_to_string("input").unwrap());
        let said = number(std::io::read_to_string(std::io::stdin()).unwrap());
        std::process::exit(if said > n { 42 } else { 43 })
    }"#;
    course.write("fixtures/task/checker.rs", checker);
    assert_eq!(grade(&course, "echo 1000")["score"], 100);
    let report = grade(&course, "read n; echo $((n * 2))");
    assert_eq!(told(&report), ["You fail whenever n is not positive: 0"]);
}

#[test]
fn a_generator_is_built_as_a_checker_is_and_its_trials_run_apart() {
    let course = course("", "read n; echo $((n * 2))");
    let missing = "generator: group `random` has no `values`, so it needs a generator here";
    course
        .run("check --solution")
        .code(2)
        .stderr(predicates::str::contains(missing));
    course.edit(
        "fixtures/task/exercise.toml",
        "title",
        "generator = 'make.rs'\ntitle",
    );
    let generator = r#"fn main() {
        let given: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
        for n in (1..=given[1].min(90)).map(|n| n + given[0] % 7) {
            println!("{n}\n%% the number is {}", ["even", "odd"][n as usize % 2]);
        }
    }"#;
    course.reference("make.rs", generator);
    let report = grade(&course, "read n; echo $((n / 2 * 4))");
    assert_eq!(
        report["conditions"][0]["tags"],
        serde_json::json!(["the number is odd"])
    );
    assert_eq!(grade(&course, "read n; echo $((n + n))")["score"], 100);
}

#[test]
fn verify_shows_what_is_drawn_and_says_when_that_tests_little() {
    let said = |reference| {
        let run = course(YEARS, reference).run("verify");
        printed(&run) + &String::from_utf8_lossy(&run.get_output().stderr)
    };
    let sound = said(LEAP);
    assert_has(&sound, r#""1\n" gives "0\n""#);
    assert!(
        sound.contains("All is sound")
            && !sound.contains("the reference refuses")
            && !sound.contains("a constant"),
        "{sound}"
    );
    assert_has(
        &said("read y; [ $((y % 3)) = 0 ] && echo $y"),
        "the reference refuses ",
    );
    assert_has(
        &said("echo yes"),
        r#"answers every input of `random` with "yes\n""#,
    );
    assert_has(&said("exit 1"), "refuses every input of `random`");
}

#[test]
fn a_slip_in_a_template_is_refused_at_its_line() {
    let course = course("input = '{n}'\n[groups.values]\nn = '1-9'", LEAP);
    let line = course
        .read("fixtures/task/exercise.toml")
        .lines()
        .position(|line| line.contains("1-9"))
        .unwrap()
        + 1;
    let said = format!("exercise.toml:{line}: the value `n` has \"1-9\", which is no range");
    course
        .run("check")
        .code(2)
        .stderr(predicates::str::contains(said));
}
