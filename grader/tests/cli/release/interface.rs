//! The flags, exit statuses and report keys that programs were written against.

use super::{Stored, assert_same_report};
use crate::common;

/// Every subcommand, flag and value. `a|b` stands for a command line with each.
const COMMAND_LINES: &[&str] = &[
    "--course c --color auto|always|never list",
    "list --course c --color never",
    "check a b --solution",
    "check a --submission f --case x --case y --seed 1 --jobs 1 --verbose",
    "check --exec x --fixtures d -j 1 -v",
    "check --format text|json|junit|github|html",
    "check --report text=f|json=f|junit=f|github=f|html=f --report json=g",
    "check --audience student|instructor",
    "watch|hint",
    "watch|hint|reset|new a",
    "init d --instructor --update",
    "bless|verify",
    "bless a b --check",
    "verify a b",
    "class a d --out o --roster r --overrides v --assignment 1 --shard 1/2 --allow-unconfined",
    "class a d --out o --deadline 2026-03-01T23:59:59+02:00 --jobs|-j 1",
    "class a d --out o --attempt latest|best",
    "class a d --out o --layout aplus|moodle|canvas|gradescope|plain",
    "merge a b --out o",
    "export aplus|gradescope|classroom50|github|gitlab a --out o --image i --force",
    "grade-for aplus|gradescope|classroom50|github|gitlab a --packed-course f --results d",
    "completions bash|elvish|fish|powershell|zsh",
];

fn spelled_out(line: &str) -> Vec<Vec<&str>> {
    line.split(' ').fold(vec![Vec::new()], |lines, word| {
        let with = |choice| lines.iter().map(move |line| [line, &[choice][..]].concat());
        word.split('|').flat_map(with).collect()
    })
}

#[test]
fn every_flag_and_value_is_still_accepted() {
    // The parser refuses what it does not know before it comes to `--help`.
    let parse = |words: &[&str]| common::grader().args(words).arg("--help").assert();
    parse(&["check", "--no-such-flag"]).code(2);
    parse(&["check", "--format", "no-such-format"]).code(2);
    for words in COMMAND_LINES.iter().flat_map(|line| spelled_out(line)) {
        parse(&words).success();
    }
    for flag in ["-h", "-V", "--version", "help"] {
        common::grader().arg(flag).assert().success();
    }
}

#[test]
fn each_report_keeps_its_keys_its_grades_and_its_exit_status() {
    let stored = Stored::new();
    let works = ["right.rs", "gaps.rs", "broken.rs", "panics", "shell"];
    for (work, status) in works.into_iter().zip([0, 1, 1, 1, 0]) {
        let arguments = format!(
            "check words --submission ../download/{work} --format json --audience instructor"
        );
        let check = stored.grader("course", &arguments).assert().code(status);
        let report = serde_json::from_slice(&check.get_output().stdout).unwrap();
        let old = stored.json(&format!("reports/{}.json", work.trim_end_matches(".rs")));
        assert_same_report(work, &old, &report);
    }
}

#[test]
fn a_stale_output_exits_with_1_and_bad_usage_or_a_broken_course_with_2() {
    let stored = Stored::new();
    let exits = |status: i32, arguments: &str| {
        stored.grader("course", arguments).assert().code(status);
    };
    exits(2, "check no-such-exercise");
    exits(2, "check words --case no-such-case");
    exits(2, "merge ../shard1 --out ../merged");
    exits(2, "class words ../no-such-download --out ../other");

    let course = stored.path("course");
    common::write(&course, "fixtures/words/plain/1-short/output.txt", "old\n");
    exits(1, "bless --check");
    exits(2, "verify");
    common::write(&course, "fixtures/words/exercise.toml", "version = ");
    exits(2, "check words");
}
