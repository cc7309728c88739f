//! The `sudoku` exercise: wrong solutions lose points and get the right name or none.
//!
//! The edits are to a solution that is not the reference, so none is the catalogue's own.

use crate::common::{self, edited, grade, groups_that_lost, mistakes};

/// A right solution.
pub const PLAIN: &str = include_str!("../submissions/sudoku/plain.rs");

type Edit = (&'static str, &'static str);

/// What real students were seen to get wrong, as far as Rust allows it.
const COMMON: [(&str, &[Edit]); 11] = [
    (
        "first-repeat",
        &[(
            "seen[digit as usize] += 1;",
            "seen[digit as usize] += 1;\nif digit > 0 && seen[digit as usize] > 1 { return Some(digit as usize); }",
        )],
    ),
    ("accepts-zero", &[("c < '1'", "c < '0'")]),
    ("negative-index", &[("i < 0 || ", ""), ("j < 0 || ", "")]),
    (
        "refusal-erases",
        &[(
            "c, i, j);",
            "c, i, j); self.grid[i as usize][j as usize] = ' ';",
        )],
    ),
    (
        "blocks-in-wrong-order",
        &[(
            "(block / 3 * 3, block % 3 * 3)",
            "(block % 3 * 3, block / 3 * 3)",
        )],
    ),
    (
        "space-does-not-erase",
        &[(
            "} else {\n            self.grid",
            "} else if c != ' ' {\n            self.grid",
        )],
    ),
    ("column-9", &[("j > 8", "j > 9")]),
    (
        "crashes-on-empty-board",
        &[(
            "-> bool {",
            "-> bool {\nself.grid.concat().iter().filter(|c| **c != ' ').max().unwrap();",
        )],
    ),
    (
        "columns-in-wrong-order",
        &[(
            "for column in 0..9 {",
            "let mut columns: Vec<usize> = (0..9).collect();\ncolumns.sort_by_key(|&j| (1..10).find(|&rows| self.repeat(0, j, rows, 1).is_some()));\nfor column in columns {",
        )],
    ),
    (
        "block-named-by-cell",
        &[(
            "println!(\"Block at",
            "let cells = (0..9).map(|k| (top + k / 3, left + k % 3));\nlet (top, left) = cells.filter(|&(i, j)| self.grid[i][j].to_digit(10) == Some(digit as u32)).nth(1).unwrap();\nprintln!(\"Block at",
        )],
    ),
    (
        "shared-state",
        &[
            (
                "pub struct Sudoku {\n    grid: Vec<Vec<char>>,",
                "static mut GRID: [[char; 9]; 9] = [[' '; 9]; 9];\npub struct Sudoku {\n    grid: &'static mut [[char; 9]; 9],",
            ),
            ("vec![vec![' '; 9]; 9]", "unsafe { &mut *&raw mut GRID }"),
        ],
    ),
];

fn assert_named(made: &[(&str, &[Edit])]) {
    let source = made.iter().fold(PLAIN.to_owned(), |source, (_, edits)| {
        edited(&source, edits)
    });
    let report = grade("sudoku", &source);
    let (mut named, mut wanted): (_, Vec<&str>) = (
        mistakes(&report),
        made.iter().map(|(name, _)| *name).collect(),
    );
    named.sort_unstable();
    wanted.sort_unstable();
    assert_eq!(named, wanted);
    assert_ne!(report["score"], report["max_score"]);
}

#[test]
#[ignore = "slow: builds a program for each mistake"]
fn each_common_mistake_is_named_and_shown_in_five_commands_or_fewer() {
    for (name, edits) in COMMON {
        let report = grade("sudoku", &edited(PLAIN, edits));
        assert_eq!(mistakes(&report), [name]);
        let mut cases = report["cases"].as_array().unwrap().iter();
        let failed = cases.find(|case| case["group"] == "generated" && case["verdict"] != "passed");
        let failure = &failed.expect(name)["failure"];
        let commands = failure["input"]["rows"].as_array().unwrap().len();
        assert!(commands <= 5, "{name}: {failure:#}");
    }
}

#[test]
#[ignore = "slow: builds a program for each pair"]
fn every_pair_of_common_mistakes_is_named() {
    for (index, &first) in COMMON.iter().enumerate() {
        for &second in &COMMON[..index] {
            assert_named(&[first, second]);
        }
    }
}

#[test]
fn a_mistake_is_named_beside_an_unknown_one_unless_that_fails_a_control() {
    let source = edited(
        &edited(PLAIN, COMMON[0].1),
        &[("#---+---+---#---", "#---+---+---+---")],
    );
    assert_eq!(mistakes(&grade("sudoku", &source)), ["first-repeat"]);
    let named =
        |edit| mistakes(&grade("sudoku", &edited(PLAIN, &[COMMON[1].1[0], edit]))).join(" ");
    // Only generated trials show this one.
    assert_eq!(named(("i > 8 ||", "i as u8 > 8 ||")), "accepts-zero");
    // This one fails a control, and might be the cause of both failures.
    assert_eq!(named(("c > '9'", "c > ':'")), "");
}

#[test]
#[ignore = "slow: builds a program for each mistake"]
fn other_defects_lose_points_and_get_no_name_that_is_untrue_of_them() {
    let tally = "seen[digit as usize] += 1;";
    let strangers: [Edit; 18] = [
        ("seen[digit] > 1", "(2..9).contains(&seen[digit])"),
        ("c > '9')", "c > '9') && c != '\\0'"),
        ("(1..10).find", "(1..9).find"),
        ("seen[digit] > 1", "seen[digit] == 2"),
        ("for column in 0..9", "for column in 0..8"),
        ("for block in 0..9", "for block in [0, 1, 2, 3, 4, 5, 6, 8]"),
        (
            "for row in 0..9",
            "for row in (0..9).filter(|&row| row != 7)",
        ),
        (tally, "if (i, j) != (7, 1) { seen[digit as usize] += 1; }"),
        (
            tally,
            "if (i, j, height) != (4, 8, 3) { seen[digit as usize] += 1; }",
        ),
        (
            tally,
            "if (digit, top, height) != (6, 3, 1) { seen[digit as usize] += 1; }",
        ),
        ("c > '9')", "c > '9') && c != '_'"),
        (
            "(c < '1' || c > '9')",
            "!(b'1'..=b'9').contains(&(c as u8))",
        ),
        ("(c < '1' || c > '9')", "c.is_ascii_alphabetic()"),
        (
            "i < 0 || i > 8 || j < 0 || j > 8",
            "i as u16 > 8 || j as u16 > 8",
        ),
        (
            "i < 0 || i > 8 || j < 0 || j > 8",
            "i == -1 || i > 8 || j == -1 || j > 8",
        ),
        (
            "} else {\n            self.grid",
            "} else if c == ' ' || self.grid[i as usize][j as usize] == ' ' {\n            self.grid",
        ),
        (
            "column, digit);\n                return false;",
            "column, digit);",
        ),
        (
            "wall, self.grid[i][j]",
            "wall, self.grid[i][if (i, j) == (5, 7) { 6 } else { j }]",
        ),
    ];
    let named = [
        ("(1..9).find", "nine-overlooked"),
        ("seen[digit] == 2", "three-alike-overlooked"),
        ("for column in 0..8", "last-column-overlooked"),
        ("} else if c == ' ' ||", "digit-does-not-replace"),
    ];
    for edit in strangers {
        let report = grade("sudoku", &edited(PLAIN, &[edit]));
        assert!(report["score"].as_u64().unwrap() < 100, "{edit:?}");
        let own = named.iter().filter(|(start, _)| edit.1.starts_with(start));
        let own: Vec<&str> = own.map(|(_, name)| *name).collect();
        assert_eq!(mistakes(&report), own, "{edit:?}");
    }
}

#[test]
fn right_solutions_in_three_styles_earn_100() {
    for source in [
        PLAIN,
        include_str!("../submissions/sudoku/modules.rs"),
        include_str!("../submissions/sudoku/bits.rs"),
    ] {
        let report = grade("sudoku", source);
        assert_eq!(
            (&report["score"], mistakes(&report).len()),
            (&100.into(), 0)
        );
    }
}

#[test]
fn replaying_the_public_outputs_earns_nothing_for_the_generated_cases() {
    let cases = common::files_below(&common::root().join("fixtures/sudoku"));
    let inputs = cases.iter().filter(|file| file.ends_with("input.txt"));
    let answers: Vec<_> = inputs
        .map(|file| {
            (
                common::read(file),
                common::read(file.with_file_name("output.txt")),
            )
        })
        .collect();
    let cheat = format!(
        "-> Self {{
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        for (known, output) in {answers:?} {{ if input == known {{ print!(\"{{output}}\"); }} }}
        std::process::exit(0);"
    );
    let report = grade(
        "sudoku",
        &edited(
            include_str!("../submissions/sudoku/always-true.rs"),
            &[("-> Self {", &cheat)],
        ),
    );
    let mut groups = report["groups"].as_array().unwrap().iter();
    assert_eq!(
        groups.find(|own| own["name"] == "generated").unwrap()["score"],
        0
    );
}

#[test]
#[ignore = "slow: builds a program for each defect"]
fn a_defect_costs_in_proportion_and_a_second_costs_more() {
    let cost = |edits: &[&[Edit]]| {
        let report = grade("sudoku", &edited(PLAIN, &edits.concat()));
        100 - report["score"].as_u64().unwrap()
    };
    let (zero, negative) = (COMMON[1].1, COMMON[2].1);
    assert!((1..=8).contains(&cost(&[zero])));
    assert!(cost(&[zero, negative]) > 8);
    assert!((1..=25).contains(&cost(&[&[("if i % 3 == 0", "if i == 0")]])));
}

#[test]
fn a_check_that_always_says_true_is_told_just_that() {
    let source = edited(
        PLAIN,
        &[("-> bool {", "-> bool { if true { return true; }")],
    );
    assert_eq!(mistakes(&grade("sudoku", &source)), ["always-true"]);
}

#[test]
fn doing_nothing_earns_nothing() {
    let always_true = include_str!("../submissions/sudoku/always-true.rs");
    assert_eq!(grade("sudoku", always_true)["score"], 0);
    assert_eq!(
        grade("sudoku", &always_true.replace("true", "false"))["score"],
        0
    );
}

#[test]
#[ignore = "slow: builds a program for each defect"]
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
