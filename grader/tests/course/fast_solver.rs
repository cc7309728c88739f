//! The fast-solver exercise: each better algorithm earns the next group, and wrong ones lose points.
//!
//! A solver that should pass needs under a thirtieth of its limit. One that should time out hangs after
//! a fixed number of steps, so that it times out on a faster machine too.

use crate::common::{edited, grade, grade_cases, groups_that_lost, mistakes, read, root, verdicts};

const LADDER: &str = include_str!("../submissions/fast-solver/ladder.rs");

/// How many digits each level can place within the limit of the group beyond it, on a plain server.
/// The groups that it reaches take fewer than 70,000.
const STEPS: [u32; 4] = [7_000_000, 3_000_000, 2_500_000, 1_500_000];

/// The ladder at `level`, which hangs once it has used up its steps.
fn solver(level: usize) -> String {
    let place = "fn place(&mut self, option: usize) {";
    let counted = format!(
        "{place} static mut TAKEN: u32 = 0; unsafe {{ TAKEN += 1; if TAKEN > {} {{ loop {{}} }} }}",
        STEPS[level]
    );
    let chosen = format!("LEVEL: u8 = {level}");
    edited(LADDER, &[("LEVEL: u8 = 0", &chosen), (place, &counted)])
}

#[test]
#[ignore = "slow: waits for the solver to run out of time"]
fn plain_backtracking_earns_the_groups_about_right_answers() {
    let report = grade("fast-solver", &solver(0));
    assert_eq!(report["score"], 60);
    assert_eq!(
        groups_that_lost(&report),
        ["hard-9x9", "hard-16x16", "open-25x25", "hard-25x25"]
    );
    let time_outs = verdicts(&report).into_iter().filter(|v| *v == "timed_out");
    assert_eq!(time_outs.count(), 2, "the later rungs are not even tried");
    assert!(mistakes(&report).is_empty());
}

#[test]
#[ignore = "slow: builds three solvers, and waits for each to run out of time"]
fn each_better_algorithm_climbs_one_rung() {
    for (level, reached, beyond) in [
        (1, "hard-9x9", "hard-16x16/set-2"),
        (2, "hard-16x16", "open-25x25/set-1"),
        (3, "open-25x25", "hard-25x25/set-1"),
    ] {
        let report = grade_cases("fast-solver", &solver(level), &[reached, beyond]);
        let expected = ["passed", "passed", "passed", "timed_out"];
        assert_eq!(verdicts(&report), expected, "level {level}");
    }
}

#[test]
#[ignore = "slow: builds two solvers, and waits for each to run out of time"]
fn knowing_the_stored_puzzles_climbs_only_one_rung() {
    for (level, rung, score) in [(0, "9x9", 70), (1, "16x16", 80)] {
        let input = |set| {
            read(root().join(format!(
                "fixtures/fast-solver/hard-{rung}/set-{set}/input.txt"
            )))
        };
        let stored = [1, 2, 3]
            .map(input)
            .concat()
            .replace('.', "0")
            .replace(' ', "");
        // In place of a table of answers, it has the next level for just the stored puzzles.
        let source = format!(
            "mod usual {{ {} }} mod table {{ {} }}
            pub fn solve(puzzle: &[u8], limit: usize) -> Vec<Vec<u8>> {{
                let text: String = puzzle.iter().map(u8::to_string).collect();
                (if {stored:?}.contains(&text) {{ table::solve }} else {{ usual::solve }})(puzzle, limit)
            }}",
            solver(level),
            solver(level + 1)
        );
        let report = grade("fast-solver", &source);
        assert_eq!(report["score"], score);
        let mut cases = report["cases"].as_array().unwrap().iter();
        let failed = cases.find(|case| case["verdict"] != "passed").unwrap();
        assert_eq!(failed["group"], format!("fresh-{rung}"));
    }
}

#[test]
#[ignore = "slow: builds `fast-solver`"]
fn a_solver_with_two_mistakes_has_both_named() {
    let edits = [
        (
            "Search::new(puzzle.len(), limit)",
            "Search::new(puzzle.len(), 1)",
        ),
        ("if !search.open[option] {", "if false {"),
    ];
    let report = grade_cases(
        "fast-solver",
        &edited(&solver(1), &edits),
        &["unique", "none", "multiple", "clashes"],
    );
    assert_eq!(groups_that_lost(&report), ["multiple", "clashes"]);
    assert_eq!(mistakes(&report), ["stops-at-first", "trusts-the-givens"]);
}

#[test]
#[ignore = "slow: builds `fast-solver`"]
fn a_solver_that_takes_its_limit_to_be_two_loses_points() {
    let edit = (
        "Search::new(puzzle.len(), limit)",
        "Search::new(puzzle.len(), 2)",
    );
    let report = grade_cases("fast-solver", &edited(&solver(1), &[edit]), &["multiple"]);
    assert_eq!(
        verdicts(&report)[2..],
        ["passed", "wrong_output", "wrong_output"]
    );
}

#[test]
#[ignore = "slow: builds `fast-solver`"]
fn multiple_cannot_be_claimed_without_two_solutions() {
    let bluff = "pub fn solve(p: &[u8], _: usize) -> Vec<Vec<u8>> { vec![p.to_vec(), vec![]] }";
    let report = grade_cases("fast-solver", bluff, &["open-25x25/set-1"]);
    assert_eq!(verdicts(&report), ["wrong_output"]);
    assert!(report.to_string().contains("does not solve this puzzle"));
}

#[test]
#[ignore = "slow: builds `fast-solver`"]
fn always_answering_none_earns_nothing() {
    let idle = "pub fn solve(_: &[u8], _: usize) -> Vec<Vec<u8>> { Vec::new() }";
    let report = grade_cases("fast-solver", idle, &["none", "clashes"]);
    assert!(verdicts(&report).iter().all(|v| *v == "wrong_output"));
    assert_eq!(grade("fast-solver", idle)["score"], 0);
}
