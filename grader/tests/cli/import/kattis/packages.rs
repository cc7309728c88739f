//! What each part of a package becomes.

use std::os::unix::fs::symlink;

use predicates::prelude::*;
use predicates::str::contains;

use super::{IMPORT, groups, half, package};
use crate::common;

#[test]
fn a_legacy_package_becomes_an_exercise_whose_samples_get_their_verdicts() {
    let scratch = package(&[
        (
            "submissions/wrong_answer/floor.rs",
            &half("(n / 2.0).floor()"),
        ),
        (
            "submissions/run_time_error/small/main.rs",
            &half("[2.0, 3.0][n as usize / 6]"),
        ),
        (
            "submissions/accepted/old.py",
            "print 'half', input() / 2.0\n",
        ),
        ("submissions/accepted/half.hs", ""),
        ("data/sample/1.hint", "Divide by two.\n"),
        ("problem_statement/number.txt", "The jury's note: 388.5"),
    ]);
    for half in ["in", "ans"] {
        symlink(
            format!("../small/1.{half}"),
            scratch.path(&format!("halves/data/secret/wide/2.{half}")),
        )
        .unwrap();
    }
    let left_out =
        "accepted/half.hs: its language is not built in\n  accepted/old.py: it is Python 2";
    scratch
        .run(IMPORT)
        .success()
        .stdout(contains("4 cases in 2 groups").and(contains(left_out)))
        .stdout(contains("s that accepted/any-name.rs takes here"));
    assert_eq!(
        groups(&scratch),
        [
            r#"{ name = "sample" }"#,
            r#"{ name = "secret", points = 100, hidden = true, scoring = "all", needs = ["sample"] }"#
        ]
    );
    insta::assert_snapshot!(scratch.read("course/exercises/halves/README.md"));
    assert!(
        scratch
            .read("course/fixtures/halves/exercise.toml")
            .contains("memory_mib = 256")
    );
    assert!(
        scratch
            .read("course/fixtures/halves/sample/1/case.toml")
            .contains("Divide by two.")
    );

    // Only Rust is sure to be installed, and `verify` tries every language.
    let settings = scratch.read("course/fixtures/halves/exercise.toml");
    let [from, to] = ["[languages.c]", "[[groups]]"].map(|table| settings.find(table).unwrap());
    let others = &settings[from..to];
    scratch.edit("course/fixtures/halves/exercise.toml", others, "");
    scratch
        .run("verify --course course")
        .success()
        .stdout(contains("✓ every sample gets its verdict (3)"));
    scratch.write(
        "course/solutions/halves/samples/wrong_answer/floor.rs",
        half("n / 2.0"),
    );
    scratch
        .run("verify --course course")
        .code(2)
        .stdout(contains("wrong_answer/floor.rs: it passes"));

    scratch.run("init students --course course").success();
    let handed_out = common::files_below(&scratch.path("students"));
    assert!(
        handed_out
            .iter()
            .all(|file| !common::read(file).contains("388.5"))
    );
}

#[test]
fn a_package_of_2025_brings_its_groups_arguments_files_and_checker() {
    let checker = "fn main() {\n    let said = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
        let word = std::env::args().nth(4).unwrap();\n    std::process::exit(if said.contains(&word) { 42 } else { {{wrong}} });\n}\n";
    let scratch = package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: scoring\nname: {en: Two halves}\nlanguages: [rust]\nlimits: {time_limit: 60}\nconstants: {wrong: 43}\n",
        ),
        ("output_validator/check.rs", checker),
        (
            "data/sample/test_group.yaml",
            "output_validator_args: [HALF]\n",
        ),
        (
            "data/secret/small/test_group.yaml",
            "max_score: 40\noutput_validator_args: [HALF]\n",
        ),
        (
            "data/secret/wide/test_group.yaml",
            "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/small\noutput_validator_args: ['388']\n",
        ),
        ("data/secret/wide/1.yaml", "args: [two words]\n"),
        ("data/secret/wide/1.files/table.txt", "a\r\n"),
        ("submissions/rejected/zero.rs", &half("n * 0.0")),
    ]);
    scratch
        .run(IMPORT)
        .success()
        .stdout(contains("60 s of CPU time"));
    assert_eq!(
        groups(&scratch)[1..],
        [
            r#"{ name = "small", points = 40, hidden = true, scoring = "all" }"#,
            r#"{ name = "wide", points = 60, hidden = true, needs = ["small"] }"#
        ]
    );
    assert_eq!(
        scratch.read("course/fixtures/halves/wide/1/case.toml"),
        "args = [\"two words\"]\n"
    );
    assert_eq!(
        scratch.read("course/fixtures/halves/wide/1/files/table.txt"),
        "a\r\n"
    );
    scratch.run("verify --course course").success();
    let report =
        scratch.report("check --course course --submission halves/submissions/rejected/zero.rs");
    assert_eq!(
        (&report["title"], &report["score"]),
        (&"Two halves".into(), &40.into())
    );
}

#[test]
fn an_interactive_problem_gets_an_interactor_and_shows_its_samples_as_they_are_meant() {
    let interactor = r#"fn main() {
    print!("{}", std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap());
    let said = std::io::stdin().lines().next().and_then(Result::ok);
    std::process::exit(if said.as_deref() == Some("seen") { 42 } else { 43 });
}"#;
    let right = r#"fn main() { std::io::stdin().lines().next(); println!("seen"); }"#;
    let scratch = package(&[
        (
            "problem.yaml",
            "validation: custom interactive\nlimits: {time_limit: 60}",
        ),
        ("output_validators/talk.rs", interactor),
        ("submissions/accepted/any-name.rs", right),
        ("data/sample/1.interaction", "<4\n>seen\n"),
    ]);
    scratch.run(IMPORT).success();
    let readme = scratch.read("course/exercises/halves/README.md");
    common::assert_has(&readme, "### Sample interaction 1\n\n````text\n<4\n>seen\n");
    assert!(!readme.contains("Sample input"), "{readme}");
    scratch.write("mine.rs", right.replace("seen", "unseen"));
    let report = scratch.report("check --course course --submission mine.rs");
    assert_eq!(report["verdict"], "wrong_output");
}

#[test]
fn included_data_is_in_the_working_folder_and_the_statement_has_its_own_samples() {
    let reading = half(r#"n / std::fs::read("by.txt").unwrap().len() as f64"#);
    let scratch = package(&[
        ("include/default/by.txt", "12"),
        ("submissions/accepted/any-name.rs", &reading),
        ("data/sample/1.in.statement", "four\n"),
        ("data/sample/1.out", "HALF 2.0\n"),
        (
            "problem_statement/problem.en.tex",
            r"\includegraphics{sketch}",
        ),
        ("problem_statement/sketch.pdf", ""),
    ]);
    scratch.run(IMPORT).success();
    let readme = scratch.read("course/exercises/halves/README.md");
    for part in [
        "text\nfour\n",
        "text\nHALF 2.0\n",
        "\n[sketch.pdf](sketch.pdf)",
    ] {
        common::assert_has(&readme, part);
    }
}

#[test]
#[ignore = "needs Python"]
fn python_may_be_an_included_library_and_a_validator_of_several_files() {
    let settings = "validation: custom\nlanguages: python3\nlimits: {time_limit: 60}";
    let work = "import halving\nif __name__ == '__main__':\n    print(halving.half(int(input())))";
    let validator = "import sys, verdicts\nanswer = float(open(sys.argv[2]).read().split()[1])\n\
        sys.exit(verdicts.of(float(input()) == answer))";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("include/python3/halving.py", "def half(n): return n / 2"),
        ("submissions/accepted/ann.py", work),
        ("submissions/wrong_answer/bo.py", "print(0)"),
        ("output_validators/v/__init__.py", ""),
        ("output_validators/v/__main__.py", validator),
        (
            "output_validators/v/verdicts.py",
            "def of(right): return 42 if right else 43",
        ),
    ]);
    scratch.run(IMPORT).success();
    scratch.run("verify --course course").success();
}

#[test]
fn students_get_a_packages_attachments() {
    let scratch = package(&[("attachments/test tool.txt", "Use me.")]);
    scratch.run(IMPORT).success();
    scratch.run("init students --course course").success();
    assert_eq!(
        scratch.read("students/exercises/halves/test tool.txt"),
        "Use me."
    );
}
