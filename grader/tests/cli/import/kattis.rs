//! `grader import kattis`, on small packages made here.

use std::os::unix::fs::symlink;

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{self, Scratch};

/// Prints half of a number, once `edit` has changed what it computes.
fn half(expression: &str) -> String {
    format!(
        "fn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
        let n: f64 = text.trim().parse().unwrap();\n    println!(\"HALF  {{}}\", {expression});\n}}\n"
    )
}

/// An empty course in course/, beside a pass-fail package in halves/ that has these files too.
fn package(more: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.run("init course --instructor --empty").success();
    let statement = "\\problemname{Halves}\n% A note.\nPrint \\emph{half} of $n$.\n\\section*{Input}\nA number.\n";
    let right = half("n / 2.0 + 1e-9");
    let usual = [
        (
            "problem.yaml",
            "author: A model\nvalidator_flags: float_tolerance 1e-6\nlimits:\n  memory: 256\n  time_multiplier: 500\n",
        ),
        ("problem_statement/problem.en.tex", statement),
        ("data/sample/1.in", "4\n"),
        ("data/sample/1.ans", "half 2\n"),
        ("data/secret/small/1.in", "6\n"),
        ("data/secret/small/1.ans", "half 3\n"),
        ("data/secret/wide/1.in", "777\n"),
        ("data/secret/wide/1.ans", "half 388.5\n"),
        ("submissions/accepted/any-name.rs", &right),
    ];
    for (name, contents) in usual.iter().chain(more) {
        scratch.write(&format!("halves/{name}"), contents);
    }
    scratch
}

const IMPORT: &str = "import kattis halves --course course";

fn groups(scratch: &Scratch) -> Vec<String> {
    let settings: toml::Table = scratch
        .read("course/fixtures/halves/exercise.toml")
        .parse()
        .unwrap();
    settings["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(ToString::to_string)
        .collect()
}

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
fn legacy_scores_become_points() {
    let scratch = package(&[
        (
            "problem.yaml",
            "type: scoring\nvalidator_flags: float_tolerance 1e-6\n",
        ),
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\n",
        ),
        (
            "data/secret/small/testdata.yaml",
            "accept_score: 3\ngrader_flags: min\n",
        ),
        ("data/secret/wide/testdata.yaml", "accept_score: 7\n"),
    ]);
    scratch
        .run(IMPORT)
        .success()
        .stdout(contains("add up to 10, and are scaled to 100"));
    assert_eq!(
        groups(&scratch)[1..],
        [
            r#"{ name = "small", points = 30, hidden = true, scoring = "all" }"#,
            r#"{ name = "wide", points = 70, hidden = true }"#
        ]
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

/// Accepts anything, and gives the first number in it that follows HALF as its `file`.
fn scorer(file: &str) -> String {
    format!(
        "fn main() {{\n    let said = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
        let folder = std::env::args().nth(3).unwrap();\n    \
        std::fs::write(folder + {file:?}, &said[4..]).unwrap();\n    std::process::exit(42);\n}}\n"
    )
}

/// The score of a program that prints `expression`.
fn score_of(scratch: &Scratch, expression: &str) -> serde_json::Value {
    scratch.write("mine.rs", half(expression));
    scratch.report("check --course course --submission mine.rs")["score"].take()
}

#[test]
fn a_legacy_validator_gives_each_case_its_score() {
    let settings = "type: scoring\nvalidation: custom score\nlimits: {time_limit: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("output_validators/score.rs", &scorer("score.txt")),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 1000"),
        ("data/secret/small/testdata.yaml", "range: 0 250"),
    ]);
    assert_refused(
        &scratch,
        "wide: a group that its validator scores, with no `range`",
    );
    scratch.write("halves/data/secret/wide/testdata.yaml", "range: 0 750");
    scratch.run(IMPORT).success();
    // 25 × 125 / 250 and 75 × 125 / 750, each rounded down.
    assert_eq!(score_of(&scratch, "n * 0.0 + 125.0"), 12 + 12);
    let shown = scratch.stdout("check --course course --submission mine.rs");
    common::assert_has(&shown, "better answers earn more");
    scratch.write("mine.rs", half("n * 0.0 + 251.0"));
    let too_much = contains(r#"score.txt has "251", which is no number from 0 to 250"#);
    scratch
        .run("check --course course --submission mine.rs")
        .code(2)
        .stderr(too_much);
}

#[test]
fn a_validator_of_2025_gives_a_multiplier_and_constants_hold_in_a_groups_settings() {
    let settings = "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 60}\n\
        constants: {rest: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("output_validator/score.rs", &scorer("score_multiplier.txt")),
        ("submissions/accepted/any-name.rs", &half("n / n")),
        (
            "data/secret/small/test_group.yaml",
            "max_score: 40\nscore_aggregation: min",
        ),
        ("data/secret/small/2.in", "2\n"),
        ("data/secret/small/2.ans", ""),
        (
            "data/secret/wide/test_group.yaml",
            "max_score: {{rest}}\nscore_aggregation: sum",
        ),
        ("data/secret/wide/2.in", "5\n"),
        ("data/secret/wide/2.ans", ""),
    ]);
    scratch.run(IMPORT).success();
    // The least of 0.6 and 0.2, and the mean of 1 and 0.5.
    assert_eq!(score_of(&scratch, "(n / 10.0).min(1.0)"), 8 + 45);
}

#[test]
fn a_legacy_group_ends_at_its_first_failure() {
    let settings = "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlimits: {time_limit: 60}";
    let scratch = package(&[
        ("problem.yaml", settings),
        ("data/secret/small/2.in", "8\n"),
        ("data/secret/small/2.ans", "half 4\n"),
        ("data/secret/small/3.in", "10\n"),
        ("data/secret/small/3.ans", "half 5\n"),
    ]);
    scratch.run(IMPORT).success();
    for (wrong_on, score) in [(4, 0), (8, 25), (777, 75)] {
        let expression = format!("if n == {wrong_on}.0 {{ 0.0 }} else {{ n / 2.0 }}");
        assert_eq!(score_of(&scratch, &expression), score, "{wrong_on}");
    }
}

#[test]
fn where_everything_is_accepted_a_solution_that_fails_a_group_is_partly_accepted() {
    let settings = "type: scoring\nvalidator_flags: float_tolerance 1e-6\nlanguages: rust";
    let scratch = package(&[
        ("problem.yaml", settings),
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: always_accept",
        ),
        ("submissions/accepted/floor.rs", &half("(n / 2.0).floor()")),
    ]);
    scratch.run(IMPORT).success();
    let samples = scratch.path("course/solutions/halves/samples");
    assert!(samples.join("partially_accepted/floor.rs").exists());
    scratch.run("verify --course course").success();
}

#[test]
fn a_way_of_scoring_that_has_no_like_here_is_refused() {
    for (settings, message) in [
        ("grader_flags: avg", "(`avg` with `break`) cannot"),
        (
            "grader_flags: min",
            "groups that can earn a part (`min`) cannot",
        ),
    ] {
        let scratch = package(&[
            ("problem.yaml", "type: scoring"),
            ("data/secret/testdata.yaml", settings),
            ("data/secret/small/testdata.yaml", "grader_flags: sum"),
            ("data/secret/small/2.in", "8\n"),
            ("data/secret/small/2.ans", "half 4\n"),
        ]);
        assert_refused(&scratch, message);
    }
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

fn assert_refused(scratch: &Scratch, message: &str) {
    let before = common::files_below(&scratch.path("course"));
    scratch.run(IMPORT).code(2).stderr(contains(message));
    assert_eq!(common::files_below(&scratch.path("course")), before);
    assert!(
        scratch
            .read("course/fixtures/course.toml")
            .contains("exercises = []")
    );
}

#[test]
fn what_cannot_be_carried_over_is_refused_by_name_and_leaves_nothing() {
    for (file, contents, message) in [
        (
            "problem.yaml",
            "type: interactive\nproblem_format_version: 2025-09",
            "there is no validator",
        ),
        (
            "problem.yaml",
            "type: [scoring, multi-pass]",
            "a multi-pass problem cannot",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "there is no validator",
        ),
        (
            "problem.yaml",
            "validator_flags: float_tolerance",
            "`float_tolerance` is no flag of the default validator, or lacks",
        ),
        ("problem.yaml", "name: a\n  b: [", "problem.yaml:2: "),
        (
            "data/secret/testdata.yaml",
            "grading: custom",
            "data/secret: a group with a custom grader cannot",
        ),
        (
            "data/secret/lone.in",
            "1",
            "data/secret/lone.ans: this half of a case is missing",
        ),
        (
            "submissions/accepted/any-name.rs",
            "fn main() {",
            "no accepted solution passes here",
        ),
    ] {
        assert_refused(&package(&[(file, contents)]), message);
    }
}

#[test]
fn a_link_that_leaves_the_package_is_not_followed() {
    for (link, target) in [
        ("data/sample/2.ans", "../../../private/note.txt"),
        ("data/secret/more", "../../../private"),
        ("problem_statement/figure.png", "../../private/note.txt"),
        ("submissions/accepted/other.rs", "../../../private/note.txt"),
    ] {
        let scratch = package(&[]);
        if link.ends_with("ans") {
            scratch.write("halves/data/sample/2.in", "2\n");
        }
        scratch.write("private/note.txt", "half 1\n");
        symlink(target, scratch.path(&format!("halves/{link}"))).unwrap();
        assert_refused(
            &scratch,
            &format!("{link}: this link leads out of the package"),
        );
    }
    let scratch = package(&[]);
    symlink("..", scratch.path("halves/data/secret/small/up")).unwrap();
    assert_refused(&scratch, "does a link lead back up?");
}

#[test]
fn an_import_that_was_killed_finishes_when_it_is_run_again() {
    // This solution sleeps while it is timed, so the kill comes with the exercise half written.
    let sleeper = "fn main() { std::thread::sleep(std::time::Duration::from_secs(5)) }";
    let scratch = package(&[("submissions/accepted/a.rs", sleeper)]);
    let mut import = scratch.process(IMPORT).spawn().unwrap();
    let settings = scratch.path("course/fixtures/halves/exercise.toml");
    common::wait_until("the settings are written", || settings.exists());
    import.kill().unwrap();
    import.wait().unwrap();
    std::fs::remove_file(scratch.path("halves/submissions/accepted/a.rs")).unwrap();

    scratch.run(IMPORT).success();
    assert!(
        !scratch
            .path("course/solutions/halves/samples/accepted/a.rs")
            .exists()
    );
    scratch
        .run(IMPORT)
        .code(2)
        .stderr(contains("this exists already"));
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
