//! A student's tools beside `check`: run, show and pack.

use std::io::Read;

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::tally::{self, LIB};
use crate::common::{Scratch, assert_has, double, files_below, grader_in, printed, write};

const ANSWER: &str = "exercises/double/answer.sh";

#[test]
fn run_lets_all_through_and_compares_nothing() {
    let course = Scratch::double();
    course.write(ANSWER, "read n; echo \"got $n\" >&2; printf '\\033[1mno'");
    let run = course.run("run --case one").success().stdout("\x1B[1mno");
    run.stderr(contains("fixtures/double/small/one/input.txt\ngot 1\n"));

    course.write(
        "fixtures/double/small/two/case.toml",
        "args = ['a b']\nexit = 3",
    );
    course.write("fixtures/double/small/two/files/data.txt", "data\n");
    course.write(ANSWER, "read word < data.txt; echo \"$1 $word\"");
    let run = course.run("run double --case small/two").code(1);
    run.stdout("a b data\n")
        .stderr(contains("its exit status is 0, and must be 3"));
}

#[test]
fn run_takes_the_first_case_that_fails_and_never_a_hidden_one() {
    let course = Scratch::double();
    course.write(ANSWER, "read n; echo $((n + 1))");
    let run = course.run("run").success().stdout("3\n");
    run.stderr(contains("running small/two of double"));
    course.write(ANSWER, double::SMALL_ONLY);
    let refusal = course.run("run").code(2).stdout("");
    refusal.stderr(contains("secret").not());
}

#[test]
fn run_takes_a_generated_failure_as_it_was_cut_down_and_tells_of_a_failed_build() {
    let course = Scratch::tally();
    course.write(LIB, tally::check_first("return true;"));
    let run = course.run("run --case generated").success();
    run.stderr(contains(".grader/shrunk/tally-"));
    course.write(LIB, "fn");
    let broken = course.run("run").code(1);
    broken.stdout("").stderr(contains("does not compile"));
}

#[test]
fn test_is_another_name_for_check() {
    let course = Scratch::double();
    course.write(ANSWER, double::SMALL_ONLY);
    let test = course.run("test double").code(1);
    test.stdout(course.stdout("check double"));
}

#[test]
fn run_needs_one_case_that_its_user_may_see() {
    let course = Scratch::double();
    course.write(ANSWER, double::RIGHT);
    for line in ["run", "run --case small"] {
        let refusal = course.run(line).code(2);
        refusal.stderr(
            contains("with --case:\n  small/one\n  small/two\n").and(contains("secret").not()),
        );
    }
    course
        .run("run --case smal/one")
        .code(2)
        .stderr(contains("did you mean `small/one`"));
    course.run("run --case large").code(2).stdout("");
    course
        .run("run --case large --audience instructor")
        .success()
        .stdout("1555554\n");
}

#[test]
fn the_command_that_a_failure_offers_runs_its_very_case() {
    let course = Scratch::tally();
    course.write(
        "my work.rs",
        tally::check_first("eprintln!(\"looking\"); return true;"),
    );
    for group in ["repeats", "generated"] {
        let report = course.report(&format!("check --submission 'my work.rs' --case {group}"));
        let mut failures = report["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| &case["failure"]);
        let failure = failures.find(|failure| failure.is_object()).unwrap();
        let command = failure["run"]
            .as_str()
            .unwrap()
            .strip_prefix("grader ")
            .unwrap();
        let text = printed(&course.run(command).success());
        assert_has(&text, "> check\ntrue\n");
        assert_has(&text, "looking\n");
    }
    course.write(LIB, "fn");
    let broken = course.run("run --case 1-empty").code(1);
    broken.stdout("").stderr(contains("does not compile"));
}

#[test]
fn show_prints_the_assignment() {
    let course = Scratch::double();
    course
        .run("show")
        .code(2)
        .stderr(contains("exercises/double/README.md"));
    course.write(
        "exercises/double/README.md",
        "\u{feff}# Double\r\n\r\nPrint **twice**\r\nit.\r\n",
    );
    course
        .run("show")
        .success()
        .stdout("Double\n\nPrint twice it.\n");
}

#[test]
fn a_solution_is_shown_after_a_pass_and_only_if_it_is_published() {
    let course = Scratch::double();
    let (mine, private) = (
        course.path("mine"),
        contains("does not publish its solutions"),
    );
    let show = || grader_in(&mine).args(["show", "--solution"]).assert();
    course.run("init mine").success();
    write(&mine, ANSWER, "read n; echo $((n + n))");
    show().code(2).stderr(private.clone());

    // Long enough to be worth compressing.
    let reference = "# Doubles it.\n".repeat(9) + double::RIGHT;
    course.reference("answer.sh", &reference);
    course.append("fixtures/course.toml", "publish_solutions = true\n");
    course.run("init mine --update").success();
    show()
        .success()
        .stdout(format!("── answer.sh ──\n{reference}"));
    for file in files_below(&mine) {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        assert!(!text.contains("n * 2"), "{}", file.display());
    }
    write(&mine, ANSWER, double::WRONG);
    show()
        .code(1)
        .stdout("")
        .stderr(contains("once your own passes"));

    // A private copy starts private, and a course that changes its mind takes them back.
    course.run("init theirs --instructor").success();
    course
        .run("show --solution --course theirs")
        .code(2)
        .stderr(private.clone());
    course.edit("fixtures/course.toml", "= true", "= false");
    course.run("init mine --update").success();
    show().code(2).stderr(private);
    assert!(!mine.join(".grader-solutions").exists());
}

#[test]
fn pack_zips_just_the_work_and_grades_the_zip() {
    let course = Scratch::tally();
    course.write(LIB, format!("mod notes;\n{}", tally::RIGHT));
    for extra in [
        "src/notes.rs",
        "notes.md",
        "target/debug/tally",
        "src/lib.rs~",
    ] {
        course.write(&format!("exercises/tally/{extra}"), "// Mine.\n");
    }
    let packed = course.run("pack --out out/mine.zip").success();
    packed.stdout(contains(
        "Score: 100 of 100\nWell done. Hand in out/mine.zip",
    ));
    let file = std::fs::File::open(course.path("out/mine.zip")).unwrap();
    let mut zip = zip::ZipArchive::new(file).unwrap();
    assert_eq!(
        zip.file_names().map(Result::unwrap).collect::<Vec<_>>(),
        ["src/lib.rs", "src/notes.rs"]
    );
    let mut source = String::new();
    zip.by_index(0)
        .unwrap()
        .read_to_string(&mut source)
        .unwrap();
    assert_eq!(source, course.read(LIB));
}

#[test]
fn pack_says_when_the_work_does_not_pass_and_overwrites_nothing_but_a_zip() {
    let course = Scratch::double();
    course
        .run("pack")
        .code(1)
        .stdout(contains("answer.sh is missing"));
    course.write(ANSWER, double::SMALL_ONLY);
    let packed = course.run("pack").code(1);
    packed.stdout(contains("Score: 60 of 100").and(contains("does not pass yet")));
    assert_eq!(course.report("check --submission double.zip")["score"], 60);
    course
        .run(&format!("pack --out {ANSWER}"))
        .code(2)
        .stderr(contains("must end in .zip"));
    assert_eq!(course.read(ANSWER), double::SMALL_ONLY);
}
