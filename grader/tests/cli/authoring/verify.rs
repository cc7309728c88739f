//! `grader verify`

use predicates::str::contains;

use super::new_course;
use crate::common::{self, Scratch};

#[test]
fn verify_names_what_is_unsound() {
    let mistake = |name: &str, replace: &str| {
        format!(
            "\n[[mistakes]]\nname = \"{name}\"\nsays = \"\"\nedits = [{{ find = \".rev()\", replace = \"{replace}\" }}]\n"
        )
    };
    let catalogue = "solutions/reverse/mistakes.toml";
    let with = |name, replace| {
        format!(
            "version = 1\n{}{}",
            mistake("unchanged", ""),
            mistake(name, replace)
        )
    };
    for (name, contents, fault) in [
        (
            "fixtures/reverse/basics/3/input.txt",
            "a".into(),
            "fixtures/reverse/basics/3: this case has no output.txt",
        ),
        (
            "fixtures/reverse/basics/3/Output.txt",
            "a".into(),
            "basics/3/Output.txt: a case has only input.txt",
        ),
        (
            "fixtures/reverse/basic/1/input.txt",
            "a".into(),
            "fixtures/reverse/basic: exercise.toml has no group",
        ),
        (
            "fixtures/revers/exercise.toml",
            String::new(),
            "fixtures/revers: course.toml does not list this exercise",
        ),
        (
            "fixtures/reverse/basics/1-one-word/output.txt",
            "stale\n".into(),
            "update the outputs with: grader bless reverse",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { \"desserts\".into() }".into(),
            "it earns 40 in `basics`",
        ),
        (
            "exercises/reverse/.starter/src/lib.rs",
            "pub fn answer(_: &str) -> String { 1 }".into(),
            "mismatched types",
        ),
        (
            catalogue,
            with("ascii-only", ".rev().filter(char::is_ascii)"),
            "mistakes.toml:9: `ascii-only` slips through",
        ),
        (
            catalogue,
            with("twin", ".rev().rev()"),
            "`twin` looks just like `unchanged`",
        ),
        (
            catalogue,
            with("short", ".rev().skip(1)"),
            "mistakes.json is stale",
        ),
    ] {
        let course = new_course();
        course.write(name, contents);
        course.run("verify").code(2).stdout(contains(fault));
    }
}

#[test]
fn verify_adds_the_points_up() {
    let course = Scratch::double();
    course.edit(&course.settings(), "points = 60", "points = 55");
    course
        .run("verify")
        .code(2)
        .stdout(contains("add up to 95"));
}

#[test]
fn verify_finds_an_edit_that_does_not_apply() {
    let course = new_course();
    course.edit("solutions/reverse/mistakes.toml", ".rev()", ".reverse()");
    course.run("verify").code(2).stderr("error: solutions/reverse/mistakes.toml:7: this text must stand once in src/lib.rs, but it stands 0 times\n");
}

#[test]
fn verify_finds_a_language_that_cannot_be_built() {
    let course = Scratch::double();
    course.append(
        &course.settings(),
        "[languages.other]\nfiles = ['a.x']\nrun = ['no-such-tool']\n",
    );
    let told = course
        .run("verify")
        .code(2)
        .stdout(contains("✗ not so: every language can be built"));
    told.stdout(contains("no-such-tool is not on the PATH"));
}

#[test]
fn verify_finds_a_driver_that_students_would_lack() {
    let course = Scratch::double();
    course.edit(
        &course.settings(),
        "run =",
        "driver = ['src/driver.rs']\nrun =",
    );
    course.write("exercises/double/src/driver.rs", "");
    course
        .run("verify")
        .code(2)
        .stdout(contains("src/driver.rs: this driver is missing, or"));
}

#[test]
fn verify_holds_samples_to_their_verdicts_and_fits_a_screen() {
    let course = Scratch::double();
    let sample =
        |path: &str, source| course.write(&format!("solutions/double/samples/{path}"), source);
    sample("passed/a.sh", common::double::RIGHT);
    sample("partially_accepted/a.sh", common::double::SMALL_ONLY);
    sample("crashed/a.sh", "exit 1");
    course
        .run("verify")
        .success()
        .stdout(contains("✓ every sample gets its verdict (3)"));
    sample("wrong/a.sh", "");
    for number in 10..60 {
        sample(&format!("passed/{number}.sh"), common::double::WRONG);
    }
    let text = course.stdout("verify");
    assert!(
        text.contains("samples/wrong: a sample goes in a folder named for its verdict"),
        "{text}"
    );
    assert!(
        text.contains("passed/10.sh: it earns 0 of 100; small/one: expected"),
        "{text}"
    );
    assert!(text.lines().count() <= 24, "{text}");
}

#[test]
fn verify_says_how_to_seed_a_reference_whose_output_varies() {
    let course = Scratch::double();
    course.reference("answer.sh", "exec od -N8 /dev/urandom");
    let text = course.stdout("verify");
    assert!(
        text.contains("varies from run to run") && text.contains("random.seed(n)"),
        "{text}"
    );
    assert!(!text.contains("update the outputs"), "{text}");
    course
        .run("check --solution")
        .stdout(contains("random numbers"));
}

#[test]
fn verify_names_an_answer_in_the_students_place() {
    let course = Scratch::double();
    std::fs::remove_dir_all(course.path("exercises/double")).unwrap();
    course.write("exercises/double/answer.sh", "read n; echo $((n + n))");
    course
        .run("verify")
        .code(2)
        .stdout(contains("exercises/double/answer.sh does, so `init`"));
}

#[test]
fn verify_notes_a_file_that_students_do_not_get() {
    let course = Scratch::double();
    course.write("exercises/double/words.txt", "");
    course
        .run("verify")
        .success()
        .stderr(contains("students do not get exercises/double/words.txt"));
}

#[test]
fn an_input_without_its_final_newline_is_named_by_verify_and_marked_in_a_failure() {
    let course = Scratch::double();
    course.case("small/unended", "3", "6\n");
    course
        .run("verify")
        .success()
        .stderr(contains("none at its end in: small/unended\n"));
    let strict = "read n && echo $((n * 2)); true";
    course
        .check_file("mine.sh", strict, "")
        .assert()
        .code(1)
        .stdout(contains("3⟨no newline⟩"));
}

#[test]
fn one_file_can_be_a_sample_and_a_mistake() {
    let course = Scratch::double();
    course.reference("samples/wrong_output/no.sh", common::double::WRONG);
    let entry = "name = 'no'\nsays = 'No.'\nsource = 'samples/wrong_output/no.sh'\n";
    course.reference(
        "mistakes.toml",
        &format!("version = 1\n[[mistakes]]\n{entry}"),
    );
    course.run("bless").success();
    course
        .run("verify")
        .success()
        .stdout(contains("gets its verdict (1)"))
        .stdout(contains("caught and named (1)"));
}
