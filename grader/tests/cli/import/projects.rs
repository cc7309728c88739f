//! `import project`

use super::{at_home, beside_a_course, listed};
use crate::common::{Scratch, assert_has, files_below, printed, read};

const WORKSPACE: &str = "[workspace]\nmembers = ['tasks/*', 'shared/*']\n\
    package.edition = '2021'\ndependencies.numbers = { path = 'shared/numbers' }\n";
const INSIDE: &str =
    "\n#[cfg(test)]\nmod tests { #[test] fn is_two() { assert_eq!(super::two(), 2); } }\n";
const STUB: &str = "pub fn two() -> u8 { todo!() }";
const SOLVED: &str = "pub fn two() -> u8 { numbers::TWO } // the answer";

fn package(name: &str, more: &str) -> String {
    format!("[package]\nname = '{name}'\nedition.workspace = true\n{more}")
}

/// The solution of the exercise whose tests are inside its source is wrong.
fn workspace() -> Scratch {
    let uses = "[dependencies]\nnumbers.workspace = true";
    beside_a_course(&[
        ("old/Cargo.toml", WORKSPACE),
        ("old/LICENSE", "Use it freely."),
        ("old/book/10_outside.md", "# Two\n\nReturn two."),
        ("old/shared/numbers/Cargo.toml", &package("numbers", "")),
        ("old/shared/numbers/src/lib.rs", "pub const TWO: u8 = 2;"),
        ("old/tasks/2_inside/Cargo.toml", &package("inside", uses)),
        ("old/tasks/2_inside/src/lib.rs", INSIDE),
        (
            "old/tasks/2_inside/src/main.rs",
            "fn main() { assert_eq!(inside::two(), numbers::TWO); }",
        ),
        ("old/tasks/10_outside/Cargo.toml", &package("outside", uses)),
        (
            "old/tasks/10_outside/HINTS.md",
            "- Count.\n- It follows one.",
        ),
        (
            "old/tasks/10_outside/src/lib.rs",
            "mod two; pub use two::two;",
        ),
        ("old/tasks/10_outside/src/two.rs", STUB),
        ("old/tasks/10_outside/tests/data/two.txt", "2"),
        (
            "old/tasks/10_outside/tests/two.rs",
            "#[test] fn is_two() { assert_eq!(std::fs::read_to_string(\"tests/data/two.txt\").unwrap(), outside::two().to_string()); }",
        ),
        (
            "solved/tasks/2_inside/src/lib.rs",
            &format!("pub fn two() -> u8 {{ 3 }}{INSIDE}"),
        ),
        ("solved/tasks/10_outside/src/two.rs", SOLVED),
    ])
}

#[test]
fn a_cargo_workspace_moves_in_but_for_a_broken_exercise_which_a_second_run_adds() {
    let scratch = workspace();
    let import = "--course course import project old --solution solved";
    let said = printed(&scratch.run(import).code(1));
    assert_has(&said, "✗ 2-inside: its solution does not pass");
    assert_has(
        &said,
        "✓ 10-outside: 1 case; the solution earns 100, and the starter earns 0",
    );
    assert!(!scratch.path("course/exercises/2-inside").exists());

    // As a kill leaves it.
    scratch.write("course/.grader/creating-2-inside", "");
    scratch.write("course/fixtures/2-inside/exercise.toml", "vers");
    scratch.write(
        "solved/tasks/2_inside/src/lib.rs",
        format!("{SOLVED}{INSIDE}"),
    );
    assert_has(
        &printed(&scratch.run(import).success()),
        "2 of 2 exercises, 1 of them earlier",
    );
    assert_eq!(listed(&scratch), ["2-inside", "10-outside"]);

    scratch.run("--course course init home").success();
    let readme = scratch.read("home/exercises/10-outside/README.md");
    assert!(readme.starts_with("# Two\n\nReturn two.\n"), "{readme}");
    assert_eq!(
        scratch.read("home/exercises/10-outside/LICENSE"),
        "Use it freely."
    );
    assert_has(
        &scratch.read("home/fixtures/10-outside/exercise.toml"),
        r#"["Count.", "It follows one."]"#,
    );
    let home = scratch.path("home");
    assert!(
        files_below(&home)
            .iter()
            .all(|file| !read(home.join(file)).contains("the answer"))
    );
    scratch.write("home/exercises/10-outside/src/two.rs", SOLVED);
    let own = at_home(
        &scratch,
        "10-outside",
        env!("CARGO"),
        &["test", "--offline", "--test=two"],
    );
    assert_has(&printed(&own.success()), "1 passed");
    scratch.run("--course home check 10-outside").success();
    scratch
        .run("--course course check 10-outside --submission home/exercises/10-outside")
        .success();
}

#[test]
fn a_project_needs_no_solution_but_must_not_be_solved_already() {
    let manifest = "[package]\nname = 'two'\nedition = '2021'\n";
    let solved = format!("pub fn two() -> u8 {{ 2 }}{INSIDE}");
    let scratch = beside_a_course(&[("old/Cargo.toml", manifest), ("old/src/lib.rs", &solved)]);
    let import = "--course course import project old --name two";
    assert_has(
        &printed(&scratch.run(import).code(2)),
        "its starter passes as it stands",
    );
    assert!(listed(&scratch).is_empty());

    scratch.write("old/src/lib.rs", format!("{STUB}{INSIDE}"));
    assert_has(
        &printed(&scratch.run(import).success()),
        "1 case; it has no solution",
    );
    let verified = printed(&scratch.run("--course course verify").success());
    assert_has(&verified, "the starter does not pass");
    assert_has(&verified, "nothing shows that the tests can be passed");

    scratch.append("old/src/lib.rs", "// another");
    assert_has(
        &printed(&scratch.run(import).code(2)),
        "another exercise has this name",
    );
}

#[test]
fn a_folder_of_another_kind_is_refused_with_what_it_lacks() {
    let scratch = beside_a_course(&[("old/notes.txt", "")]);
    for (arguments, cause) in [
        ("project old", "old: there is no project here"),
        ("project old/notes.txt", "this is not a folder"),
        ("exercism old", "old: this is no track"),
        ("rustlings old", "info.toml, which lists the exercises"),
        (
            "rustlings old --solution old",
            "--solution is for `import project`",
        ),
    ] {
        let refusal = scratch.run(&format!("--course course import {arguments}"));
        assert_has(&printed(&refusal.code(2)), cause);
    }
}

#[test]
#[ignore = "needs Python and pip"]
#[cfg(unix)]
fn python_projects_bring_their_helpers_and_leave_their_solutions_and_links_behind() {
    let test =
        "from checks.same import same\nfrom src.two import two\ndef test_two(): same(two(), 2)\n";
    let scratch = beside_a_course(&[
        ("private.txt", "the answer"),
        ("old/checks/__init__.py", ""),
        ("old/checks/same.py", "def same(a, b): assert a == b\n"),
        ("old/week1/src/two.py", "def two(): pass\n"),
        ("old/week1/test/__init__.py", ""),
        ("old/week1/test/test_two.py", test),
        (
            "old/solutions/week1/src/two.py",
            "def two(): return 2 # the answer\n",
        ),
        (
            "old/week1/drafts/two.py",
            "def two(): return 2 # the answer\n",
        ),
        ("old/week1/SOLUTION.txt", "the answer"),
        ("old/week3/__init__.py", ""),
        ("old/week3/one.py", "ONE = 0\n"),
        (
            "old/week3/test_one.py",
            "from .one import ONE\ndef test_one(): assert ONE == 1\n",
        ),
        ("old/week2/pyproject.toml", "[project]\nname = 'shapes'\n"),
        ("old/week2/src/shapes/__init__.py", ""),
        ("old/week2/src/shapes/square.py", "SIDES = 0\n"),
        (
            "old/week2/tests/test_square.py",
            "from shapes import square\ndef test_sides(): assert square.SIDES == 4\n",
        ),
    ]);
    std::os::unix::fs::symlink(
        scratch.path("private.txt"),
        scratch.path("old/week1/link.txt"),
    )
    .unwrap();
    let said = printed(&scratch.run("--course course import project old").success());
    assert_has(&said, "week1: 1 case; the solution earns 100");
    assert_has(&said, "week2: 1 case; it has no solution");

    scratch.run("--course course init home").success();
    let home = scratch.path("home");
    assert!(
        files_below(&home)
            .iter()
            .all(|file| !read(home.join(file)).contains("the answer"))
    );
    scratch.write("home/exercises/week1/src/two.py", "def two(): return 2\n");
    scratch.write("home/exercises/week2/src/shapes/square.py", "SIDES = 4\n");
    scratch.write("home/exercises/week3/week3/one.py", "ONE = 1\n");
    scratch.run("--course home check").success();
    // The pytest that the grader has installed stands in for the student's.
    let pattern = format!("{}/**/packages-*/pytest", crate::common::cache().display());
    let pytest = glob::glob(&pattern).unwrap().next().unwrap().unwrap();
    let path = format!("PYTHONPATH={}", pytest.parent().unwrap().display());
    for exercise in ["week1", "week2", "week3"] {
        let own = at_home(
            &scratch,
            exercise,
            "env",
            &[&path, "python3", "-P", "-m", "pytest"],
        );
        assert_has(&printed(&own.success()), "1 passed");
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn a_maven_project_may_ask_for_a_class_that_only_its_solution_has() {
    let test = "package p; class TwoTest { @org.junit.jupiter.api.Test void two() { Same.same(2, Two.VALUE); } }";
    let scratch = beside_a_course(&[
        ("old/pom.xml", "<project/>"),
        (
            "old/src/main/java/p/One.java",
            "package p; class One { static int VALUE = 1; }",
        ),
        ("old/src/test/java/p/TwoTest.java", test),
        (
            "old/src/test/java/p/Same.java",
            "package p; class Same { static void same(int a, int b) { assert a == b; } }",
        ),
        (
            "solved/src/main/java/p/Two.java",
            "package p; class Two { static int VALUE = One.VALUE + Step.SIZE; }",
        ),
        (
            "solved/src/main/java/p/Step.java",
            "package p; class Step { static int SIZE = 1; }",
        ),
    ]);
    scratch
        .run("--course course import project old --solution solved")
        .success();
    scratch.run("--course course init home").success();
    assert!(scratch.path("home/exercises/old/pom.xml").exists());
    scratch.write(
        "home/exercises/old/src/main/java/p/Two.java",
        "package p; class Two { static int VALUE = 2; }",
    );
    scratch.run("--course home check").success();
}

/// The report on `work`, in a student's workspace.
fn graded_at_home(scratch: &Scratch, file: &str, work: &str) -> String {
    scratch.write(&format!("home/exercises/old/{file}"), work);
    scratch.stdout("--course home check")
}

#[test]
fn with_no_solution_tests_that_the_starter_does_not_compile_with_are_a_case_for_each_file() {
    let outside = "#[test] fn is_even() { assert_eq!(old::two() % 2, 0); }\n\
        #[test] fn is_small() { assert!(old::two() < 3); }";
    let scratch = beside_a_course(&[
        (
            "old/Cargo.toml",
            "[package]\nname = 'old'\nedition = '2021'\n",
        ),
        ("old/src/lib.rs", &format!("pub fn two() -> {{ }}{INSIDE}")),
        ("old/tests/outside.rs", outside),
        ("old/tests/helper.rs", "pub fn unused() {}"),
    ]);
    let said = printed(&scratch.run("--course course import project old").success());
    assert_has(&said, "2 cases; it has no solution");
    scratch.run("--course course init home").success();
    let graded = |work| graded_at_home(&scratch, "src/lib.rs", work);
    assert_has(&graded("pub fn two() -> u8 { 2 }"), "Score: 100 of 100");
    assert_has(&graded("pub fn two() -> u8 { 0 }"), "Score: 50 of 100");
    assert_has(&graded("pub fn two() -> u8 { 4 }"), "Score: 0 of 100");
    assert_has(&graded("#![cfg(any())]"), "Score: 0 of 100");
}

#[test]
#[ignore = "needs Python and pip"]
fn with_no_solution_tests_that_cannot_import_from_the_starter_are_one_case() {
    let tests = "from calc import two\ndef test_even(): assert two() % 2 == 0\n\
        def test_small(): assert two() < 3\n";
    let scratch = beside_a_course(&[
        ("old/calc.py", "# Write two.\n"),
        ("old/test_calc.py", tests),
    ]);
    scratch.run("--course course import project old").success();
    scratch.run("--course course init home").success();
    let graded = |work| graded_at_home(&scratch, "calc.py", work);
    assert_has(&graded("def two(): return 2"), "Score: 100 of 100");
    assert_has(&graded("def two(): return 4"), "assert two() < 3");
    assert_has(&graded("def three(): return 3"), "cannot import name 'two'");
}
