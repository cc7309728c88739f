//! The `valid-sudoku` exercise, graded as students would hand it in.

use crate::common::{edited, files_below, grade, groups_that_lost, mistakes, read, root};
use serde_json::Value;

const BOX: &str = "i / 3, j / 3";
const UNITS: &str = "same_row || same_column || same_box";

fn grade_edited(submission: &str, edits: &[(&str, &str)]) -> Value {
    let path = format!("solutions/valid-sudoku/tests/submissions/{submission}.rs");
    grade("valid-sudoku", &edited(&read(root().join(path)), edits))
}

#[test]
fn right_solutions_in_three_styles_earn_full_marks() {
    for submission in ["pasted", "pairs", "sorting"] {
        assert_eq!(grade_edited(submission, &[])["score"], 100, "{submission}");
    }
}

#[test]
fn a_constant_answer_earns_nothing() {
    for answer in ["true", "false"] {
        let report = grade_edited("sorting", &[("units.into_iter().all(is_clean)", answer)]);
        assert_eq!(report["score"], 0, "{answer}");
    }
}

#[test]
fn a_table_of_the_visible_boards_fails_the_generated_cases_whatever_it_says_of_others() {
    let mut table = Vec::new();
    let files = files_below(&root().join("fixtures/valid-sudoku"));
    for input in files.iter().filter(|file| file.ends_with("input.txt")) {
        let (boards, answers) = (read(input), read(input.with_file_name("output.txt")));
        let cells: Vec<&str> = boards.split('"').skip(1).step_by(2).collect();
        let answers = answers.lines().map(|answer| answer == "true");
        table.extend(cells.chunks(81).map(<[_]>::concat).zip(answers));
    }
    for otherwise in [true, false] {
        let cheat = format!(
            "let cells: String = board.concat().into_iter().collect();
            {table:?}.iter().find(|row| row.0 == cells).map_or({otherwise}, |row| row.1)"
        );
        let report = grade_edited("sorting", &[("units.into_iter().all(is_clean)", &cheat)]);
        let mut groups = report["groups"].as_array().unwrap().iter();
        assert_eq!(
            groups.find(|own| own["name"] == "generated").unwrap()["score"],
            0
        );
    }
}

#[test]
#[ignore = "slow: builds a program for each mistake"]
fn a_missing_test_or_a_wrong_box_number_is_named_and_costs_one_group() {
    for (submission, edit, group, name) in [
        (
            "pairs",
            (UNITS, "same_column || same_box"),
            "rows",
            "no-row-test",
        ),
        (
            "pairs",
            (UNITS, "same_row || same_box"),
            "columns",
            "no-column-test",
        ),
        (
            "pairs",
            (UNITS, "same_row || same_column"),
            "boxes",
            "no-box-test",
        ),
        (
            "pasted",
            (BOX, "i / 3 + j / 3, 0"),
            "box-borders",
            "box-number-sum",
        ),
    ] {
        let report = grade_edited(submission, &[edit]);
        let mut lost = groups_that_lost(&report);
        lost.retain(|group| !["whole-boards", "generated"].contains(group));
        assert_eq!(lost, [group]);
        assert_eq!(mistakes(&report), [name]);
    }
}

#[test]
fn two_mistakes_are_both_named() {
    let report = grade_edited("pairs", &[(UNITS, "same_column")]);
    assert_eq!(mistakes(&report), ["no-row-test", "no-box-test"]);
}

#[test]
#[ignore = "slow: builds a program for each mistake"]
fn mistakes_outside_the_catalogue_lose_points_and_get_no_name() {
    for (submission, find, replace) in [
        ("pasted", BOX, "(i / 3) * (j / 3), 0"),
        ("pasted", BOX, "i / 3, j % 3"),
        ("pasted", BOX, "i / 4, j / 4"),
        ("pasted", BOX, "i * 3 / 3 + j / 3, 0"),
        ("pasted", "in column", "in row"),
        ("pasted", "continue", "break"),
        ("pasted", "c == '.'", "c <= '1'"),
        (
            "pasted",
            "|| !seen.insert(format!(\"{} in column",
            "!= !seen.insert(format!(\"{} in column",
        ),
        ("pairs", "a + 1..81", "a + 1..80"),
        ("pairs", "same_row ||", "same_row && (a, b) != (57, 61) ||"),
        ("sorting", "unit.sort();", ""),
        ("sorting", "windows(2)", "chunks_exact(2)"),
        ("sorting", "[0, 3, 6]", "[0, 3]"),
    ] {
        let report = grade_edited(submission, &[(find, replace)]);
        assert_eq!(report["verdict"], "wrong_output", "{replace}");
        assert!(!groups_that_lost(&report).is_empty(), "{replace}");
        assert_eq!(mistakes(&report), [""; 0], "{replace}");
    }
}
