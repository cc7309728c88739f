//! `import exercism` and `import rustlings`

use super::{beside_a_course, listed};
use crate::common::{assert_has, printed};

#[test]
fn a_track_brings_its_statements_hints_and_credits_and_a_broken_exercise_stops_no_other() {
    let track =
        r#"{"exercises": {"practice": [{"slug": "torn"}, {"slug": "two", "name": "Number Two"}]}}"#;
    let settings = r#"{"authors": ["a-handle"], "source": "Counting",
        "files": {"solution": ["Cargo.toml", "src/lib.rs"], "example": [".meta/example.rs"]}}"#;
    let scratch = beside_a_course(&[
        ("old/config.json", track),
        ("old/exercises/practice/torn/.meta/config.json", "{\n,"),
    ]);
    for (name, contents) in [
        (".meta/config.json", settings),
        (".meta/example.rs", "pub const TWO: u8 = 2;"),
        (".docs/introduction.md", "# Introduction\n\nBefore."),
        (".docs/instructions.md", "# Instructions\n\nCount."),
        (
            ".docs/instructions.append.md",
            "# Instructions append\n\nAfter.",
        ),
        (".docs/hints.md", "## General\n\n- Add one."),
        ("Cargo.toml", "[package]\nname = 'two'\nedition = '2021'\n"),
        ("src/lib.rs", "pub const TWO: u8 = 1;"),
        (
            "tests/two.rs",
            "#[test] fn small() { assert!(two::TWO < 3); }\n#[test] fn some() { assert!(two::TWO > 0); }\n#[test] #[ignore] fn even() { assert_eq!(two::TWO, 2); }",
        ),
    ] {
        scratch.write(&format!("old/exercises/practice/two/{name}"), contents);
    }
    let said = printed(&scratch.run("--course course import exercism old").code(1));
    assert_has(&said, "torn/.meta/config.json:2: ");
    assert_has(
        &said,
        "two: 3 cases; the solution earns 100, and the starter earns 0 of 100\n    the starter passes most",
    );
    let readme = scratch.read("course/exercises/two/README.md");
    assert_has(
        &readme,
        "# Number Two\n\n## Introduction\n\nBefore.\n## Instructions\n\nCount.\n\nAfter.",
    );
    assert_has(
        &readme,
        "Written for Exercism by a-handle.\nSource: Counting",
    );
    assert_has(
        &scratch.read("course/fixtures/two/exercise.toml"),
        "General: Add one.",
    );

    let alone = scratch.run("--course course import exercism old/exercises/practice/two");
    assert_has(
        &printed(&alone.success()),
        "1 of 1 exercise, 1 of them earlier",
    );
}

#[test]
fn rustlings_exercises_pass_by_running_by_their_own_tests_or_by_clippy() {
    let info = "exercises = [{ name = 'runs_1', hint = 'Say let.' }, { name = 'mend', dir = 'b' },\
        { name = 'tidy', dir = 'b', strict_clippy = true }]";
    let test = |body: &str| format!("fn main() {{}}\n#[test] fn mended() {{ {body} }}\n");
    let scratch = beside_a_course(&[
        ("old/info.toml", info),
        (
            "old/Cargo.toml",
            "[package]\nname = 'all'\nedition = '2021'\n[lints.rust]\ndead_code = 'allow'\n",
        ),
        ("old/exercises/runs_1.rs", "fn main() { x = 1; }"),
        ("old/solutions/runs_1.rs", "fn main() { let _x = 1; }"),
        ("old/exercises/b/mend.rs", &test("assert!();")),
        (
            "old/solutions/b/mend.rs",
            &(test("assert!(true);") + "#[test] fn bonus() {}"),
        ),
        ("old/exercises/b/tidy.rs", "fn main() { let x = 1; }"),
        ("old/solutions/b/tidy.rs", "fn main() {}\nfn spare() {}"),
    ]);
    let said = printed(
        &scratch
            .run("--course course import rustlings old")
            .success(),
    );
    assert_eq!(listed(&scratch), ["runs-1", "mend", "tidy"]);
    assert_has(
        &said,
        "mend: 1 case; the solution earns 100, and the starter earns 0",
    );
    assert_eq!(said.matches("a student's own are run").count(), 1, "{said}");
    assert_has(
        &said,
        "tidy: 2 cases; the solution earns 100, and the starter earns 0",
    );
    assert_has(&scratch.stdout("--course course hint runs-1"), "Say let.");
}
