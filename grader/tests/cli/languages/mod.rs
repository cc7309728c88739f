//! The built-in languages, each on an exercise that asks for twice a number.

mod behaviours;
mod c;
mod java;
mod python;
mod rust;

use predicates::str::contains;
use serde_json::Value;

use crate::common::{Scratch, assert_has};

/// `table` is the lines under `[languages.NAME]`. There is no starter.
fn doubling(language: &str, table: &str) -> Scratch {
    let settings = format!(
        "title = 'Doubling'\nlimits = {{ cpu_seconds = 60 }}\n\
        [languages.{language}]\n{table}\n[[groups]]\nname = 'all'\npoints = 100\n"
    );
    let course = Scratch::exercise("double", &settings);
    course.case("all/one", "21\n", "42\n");
    course
}

/// Grades a folder that holds just these files.
fn grade(course: &Scratch, files: &[(&str, &str)]) -> Value {
    let _ = std::fs::remove_dir_all(course.path("work"));
    for (name, source) in files {
        course.write(&format!("work/{name}"), source);
    }
    course.report("check --submission work")
}

#[track_caller]
fn assert_right(course: &Scratch, files: &[(&str, &str)]) -> Value {
    let report = grade(course, files);
    assert_eq!(report["score"], 100, "{report:#}");
    report
}

/// Holds the failure of `file` to its verdict, to some of its words and to its line.
#[track_caller]
fn assert_fails(
    course: &Scratch,
    file: (&str, &str),
    (verdict, words, line): (&str, &str, Option<u64>),
) {
    let report = grade(course, &[file]);
    let failure = report
        .get("build")
        .unwrap_or(&report["cases"][0]["failure"]);
    assert_eq!(report["verdict"], verdict, "{report:#}");
    assert_eq!(failure["location"]["line"].as_u64(), line, "{report:#}");
    if line.is_some() {
        assert_eq!(failure["location"]["file"], format!("work/{}", file.0));
    }
    let told = failure.to_string();
    assert_has(&told, words);
    assert!(!told.contains("/grader-"), "{told}");
    for rust in ["eprintln", "dbg!", "unsafe", "todo!", "cargo"] {
        assert!(
            report["language"] == "rust" || !told.contains(rust),
            "{told}"
        );
    }
}

#[test]
fn a_copy_of_a_file_that_a_case_asks_for_is_not_put_in_the_working_folder() {
    let course = doubling("shell", "files = ['a.sh']\nrun = ['sh', '{build}/a.sh']");
    course.write("fixtures/double/all/one/written/out.txt", "42\n");
    let work = |script| {
        [
            ("a.sh", script),
            ("out.txt", "42\n"),
            ("answer.txt", "42\n"),
        ]
    };
    assert_right(
        &course,
        &work("read n <'answer.txt'; echo $n; echo 42 >'out.txt'"),
    );
    assert_eq!(
        grade(&course, &work("read n <'answer.txt'; echo $n; : 'out.txt'"))["score"],
        0
    );
}

#[test]
fn a_file_in_another_language_is_told_so() {
    let course = Scratch::tally();
    let told = "mine.py is Python, but this exercise takes Rust";
    let mut check = course.check_file("mine.py", "print(1)", "");
    check.assert().code(1).stdout(contains(told));
    let report = grade(&course, &[("Main.kt", "")]);
    assert_eq!(report["verdict"], "missing_file");
    assert_has(&report["build"].to_string(), "work/Main.kt is Kotlin");
}

#[test]
fn a_toolchain_is_needed_only_when_such_work_is_met() {
    let course = doubling("cpp", "files = ['main.cpp']");
    course.run("list").success();
    let mut check = course.check_file("a.cc", "int main() {}", "");
    let told =
        "g++ is not on the PATH, and work in cpp needs it; on Debian or Ubuntu: apt install g++";
    check
        .env("PATH", course.root())
        .assert()
        .code(2)
        .stderr(contains(told));
}

#[test]
fn a_wrong_table_is_refused_at_its_line() {
    for (language, table, cause) in [
        ("go", "files = ['a.go']", "`go` needs a `run` command"),
        (
            "c",
            "files = ['a.c']\njars = ['a.jar']",
            "`jars` is not for C",
        ),
        (
            "c",
            "files = ['a.c']\nbuild = ['make']",
            "`build` needs a `run`",
        ),
        (
            "python",
            "files = ['a.c']",
            "the first of `files` must be Python",
        ),
        ("java", "", "missing key `files`"),
    ] {
        let listed = doubling(language, table).run("list").code(2);
        listed
            .stderr(contains(cause))
            .stderr(contains("exercise.toml:4"));
    }
}
