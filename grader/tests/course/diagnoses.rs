//! A diagnosis is true or is not made, also where the work is wrong in a way that no one foresaw.

use serde::Deserialize;
use serde_json::Value;

use crate::common::{Scratch, edited, grade, grader, mistakes, read, report, root, stdout};
use crate::sudoku::PLAIN;

const JAVA: &str = include_str!("../submissions/java/Sudoku.java");

#[derive(Deserialize)]
struct Solutions {
    solutions: Vec<Solution>,
}

#[derive(Deserialize)]
struct Solution {
    base: String,
    defects: [Defect; 2],
}

/// An edit of a right solution, and all that is true of it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Defect {
    name: String,
    find: String,
    replace: String,
    #[serde(default)]
    other_names: Vec<String>,
    #[serde(default)]
    conditions: Vec<String>,
}

impl Defect {
    fn put_in(&self, source: &str) -> String {
        edited(source, &[(&self.find, &self.replace)])
    }
}

/// What follows "You fail whenever" in each condition, and its example.
fn conditions(report: &Value) -> Vec<(&str, &str)> {
    let all = report["conditions"].as_array().unwrap().iter();
    all.map(|one| {
        let says = one["says"].as_str().unwrap();
        let (when, _tries) = says.rsplit_once(" (").unwrap();
        let when = when.strip_prefix("You fail whenever ").unwrap();
        (when, one["example"].as_str().unwrap())
    })
    .collect()
}

/// The lines that `source` prints for `input`, less the solver's times.
fn output(exercise: &str, source: &str, input: &str) -> Vec<String> {
    let folder = Scratch::empty();
    folder.write("lib.rs", source);
    folder.write("cases/one/input.txt", input);
    folder.write("cases/one/output.txt", "");
    let mut run = grader();
    run.args(["run", exercise, "--submission"])
        .arg(folder.path("lib.rs"));
    let printed = stdout(run.arg("--fixtures").arg(folder.path("cases")));
    assert!(!printed.is_empty(), "nothing is printed for {input}");
    let lines = printed
        .lines()
        .filter_map(|line| line.split("time=").next());
    lines.map(String::from).collect()
}

fn assert_nothing_false_is_said(exercise: &str) {
    let path = root().join(format!("solutions/{exercise}/tests/two-defects.toml"));
    let mut statements = 0;
    let solutions = toml::from_str::<Solutions>(&read(path)).unwrap().solutions;
    for Solution { base, defects } in &solutions {
        let (right, [first, second]) = (read(root().join(base)), defects);
        let what = format!("{} with {}", first.name, second.name);
        let report = grade(exercise, &second.put_in(&first.put_in(&right)));
        assert!(
            report["build"].is_null() && report["score"] != 100,
            "{what}"
        );

        for name in mistakes(&report) {
            let is_true = |one: &Defect| one.name == name || one.other_names.contains(&name.into());
            assert!(defects.iter().any(is_true), "{what} is called {name}");
            statements += 1;
        }
        for (when, example) in conditions(&report) {
            let others = defects
                .iter()
                .filter(|one| !one.conditions.contains(&when.into()));
            let others: Vec<&Defect> = others.collect();
            assert!(others.len() < defects.len(), "{what} is told: {when}");
            for other in others {
                assert_eq!(
                    output(exercise, &other.put_in(&right), example),
                    output(exercise, &right, example),
                    "{what}: the other defect shows in the example of: {when}"
                );
            }
            statements += 1;
        }
    }
    // Silence would pass all of the above.
    assert!(statements >= solutions.len(), "{statements} statements");
}

#[test]
#[ignore = "slow: builds a program for each defect"]
fn nothing_false_is_said_of_two_defects_in_valid_sudoku() {
    assert_nothing_false_is_said("valid-sudoku");
}

#[test]
#[ignore = "slow: builds a program for each defect"]
fn nothing_false_is_said_of_two_defects_in_sudoku() {
    assert_nothing_false_is_said("sudoku");
}

#[test]
#[ignore = "slow: builds a program for each defect"]
fn nothing_false_is_said_of_two_defects_in_solver() {
    assert_nothing_false_is_said("solver");
}

#[test]
fn a_defect_in_set_is_not_blamed_on_what_reads_the_board() {
    for (storing, name) in [
        (
            "self.grid[i as usize].clone()[j as usize] = c;",
            "set-does-not-store",
        ),
        ("self.grid[j as usize][i as usize] = c;", "set-transposed"),
    ] {
        let source = edited(
            PLAIN,
            &[("self.grid[i as usize][j as usize] = c;", storing)],
        );
        assert_eq!(mistakes(&grade("sudoku", &source)), [name]);
    }
}

fn grade_java(edits: &[(&str, &str)]) -> Value {
    let folder = Scratch::empty();
    folder.write("Sudoku.java", edited(JAVA, edits));
    let mut check = grader();
    report(
        check
            .args(["check", "sudoku", "--submission"])
            .arg(folder.path("Sudoku.java")),
    )
}

#[test]
#[ignore = "needs a JDK"]
fn static_cells_in_java_lose_points_and_are_named() {
    let report = grade_java(&[("private final", "private static")]);
    assert_eq!(report["score"], 97);
    assert_eq!(mistakes(&report), ["shared-state"]);
}

#[test]
#[ignore = "needs a JDK"]
fn columns_in_java_that_are_searched_in_reading_order_are_named() {
    let in_reading_order = r#"int n = unit % 9;
        for (int k = 0; unit == 9 && k < 81; k++) {
            for (int below = k / 9 + 1; below < 9; below++) {
                char c = cells[k / 9][k % 9];
                if (c != ' ' && c == cells[below][k % 9]) {
                    System.out.println("Column " + k % 9 + " has multiple " + c + "'s!");
                    return false;
                }
            }
        }"#;
    let report = grade_java(&[("int n = unit % 9;", in_reading_order)]);
    let names = ["first-repeat-in-columns", "columns-in-wrong-order"];
    assert_eq!(mistakes(&report), names);
}

#[test]
#[ignore = "needs a JDK"]
fn a_column_that_java_overlooks_is_not_taken_for_a_wrong_order() {
    let skips =
        "if (unit < 18 && (unit < 9 ? cells[n][0] : cells[0][n]) == ' ') continue; int[] seen";
    let report = grade_java(&[("int[] seen", skips)]);
    assert_ne!(report["score"], 100);
    assert_eq!(mistakes(&report), [""; 0]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_condition_of_java_work_holds_amid_other_digits_too() {
    let is_largest = "new String(cells[n]).chars().max().getAsInt() == digit";
    let overlooks = format!("seen[digit] > 1 && !(unit < 9 && seen[digit] == 2 && {is_largest})");
    let report = grade_java(&[("seen[digit] > 1", &overlooks)]);
    let told: Vec<&str> = conditions(&report).iter().map(|(when, _)| *when).collect();
    let when = "the repeat is in a row, the repeated digit stands just twice, \
        and the faulty row, column or block holds no digit above the repeated one";
    assert_eq!((told, mistakes(&report)), (vec![when], vec![]));
}
