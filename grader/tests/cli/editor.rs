//! What `init` writes for cargo, a debugger and an editor, and that it fits the course's languages.

use std::path::Path;
use std::process::Command;

use regex_lite::Regex;
use serde_json::Value;

use crate::common::tally::{self, LIB};
use crate::common::{Scratch, assert_has, files_below, grader_in, read, root, stdout, write};

/// `tally`, under this repository's own lints and profiles, with a workspace in mine/.
fn strict_course() -> Scratch {
    let course = Scratch::tally();
    course.write("Cargo.toml", read(root().join("Cargo.toml")));
    course.append("exercises/tally/Cargo.toml", "[lints]\nworkspace = true\n");
    course.run("new shout --language python").success();
    course.run("init mine").success();
    course
}

/// What cargo says, if it succeeds with these arguments in `folder`.
fn cargo(folder: &Path, arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments).arg("--offline").current_dir(folder);
    let output = cargo.env_remove("CARGO_TARGET_DIR").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}

#[test]
fn cargo_takes_what_the_grader_takes_beside_other_languages() {
    let course = strict_course();
    assert!(!course.read("mine/Cargo.toml").contains("pedantic"));
    let daring = tally::check_first("let _ = unsafe { self.counts.get_unchecked(0) };");
    write(&course.path("mine"), LIB, daring);
    course.run("check tally --course mine").success();
    let said = cargo(&course.path("mine"), &["check"]);
    assert!(!said.contains("warning"), "{said}");
}

#[test]
#[ignore = "needs gdb"]
fn the_launch_entry_gives_a_program_whose_variables_gdb_can_print() {
    let course = strict_course();
    let (mine, launch) = (course.path("mine"), course.json("mine/.vscode/launch.json"));
    let source =
        tally::check_first("let sum = self.counts.len() + 32;\nstd::hint::black_box(sum);");
    let line = source
        .lines()
        .position(|line| line.contains("black_box"))
        .unwrap()
        + 1;
    write(&mine, LIB, source);
    let arguments = launch["configurations"][0]["cargo"]["args"]
        .as_array()
        .unwrap();
    cargo(
        &mine,
        &arguments
            .iter()
            .map(|one| one.as_str().unwrap())
            .collect::<Vec<_>>(),
    );

    let mut options = launch["inputs"][0]["options"].as_array().unwrap().iter();
    let case = options
        .find(|case| case["label"] == "repeats/1-one-repeat")
        .unwrap();
    let (stop, run) = (
        format!("break lib.rs:{line}"),
        format!("run < {}", case["value"].as_str().unwrap()),
    );
    let mut gdb = Command::new("gdb");
    gdb.args([
        "-nx",
        "-batch",
        "-ex",
        &stop,
        "-ex",
        &run,
        "-ex",
        "print sum",
        "target/debug/tally",
    ]);
    let output = gdb.current_dir(mine).output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stdout), "$1 = 42");
}

/// Each `file:line: message` that the editor would find in `text`, by the `matchers` of a task.
fn problems(matchers: &Value, text: &str) -> Vec<String> {
    let (lines, mut found): (Vec<&str>, _) = (text.lines().collect(), Vec::new());
    for matcher in matchers.as_array().unwrap() {
        let patterns = matcher["pattern"].as_array().unwrap();
        let problem = |lines: &[&str]| {
            let mut parts = ["file", "line", "message"].map(|key| (key, String::new()));
            for (pattern, line) in patterns.iter().zip(lines) {
                let groups = Regex::new(pattern["regexp"].as_str()?)
                    .unwrap()
                    .captures(line)?;
                for (key, value) in &mut parts {
                    value.extend(
                        pattern[*key]
                            .as_u64()
                            .map(|group| &groups[usize::try_from(group).unwrap()]),
                    );
                }
            }
            Some(parts.map(|(_, value)| value).join(":"))
        };
        found.extend(lines.windows(patterns.len()).filter_map(problem));
    }
    found
}

#[test]
fn the_task_finds_the_place_of_each_kind_of_failure() {
    let course = strict_course();
    let (mine, tasks) = (course.path("mine"), course.json("mine/.vscode/tasks.json"));
    assert_has(
        &course.read("mine/.vscode/extensions.json"),
        "rust-lang.rust-analyzer",
    );
    for (source, expected) in [
        (
            tally::with(&[("digit > 9", "digit > 10")]),
            format!("{LIB}:14:index out of bounds"),
        ),
        (
            tally::with(&[tally::LARGEST_REPEAT]),
            "fixtures/tally/repeats/2-smallest/input.txt::expected".to_owned(),
        ),
        (
            "\nfn f() -> u8 { \"\" }".to_owned(),
            format!("{LIB}:2:mismatched types"),
        ),
        (
            format!("use std::fs;\n{}", tally::RIGHT),
            format!("{LIB}:1:unused import"),
        ),
    ] {
        write(&mine, LIB, source);
        let text = stdout(grader_in(&mine).args(["check", "tally"]));
        let found = problems(&tasks["tasks"][0]["problemMatcher"], &text);
        assert!(
            found.iter().any(|one| one.starts_with(&expected)),
            "{found:?} in\n{text}"
        );
    }
}

#[test]
#[ignore = "needs gcc and Python"]
fn a_workspace_in_other_languages_has_no_word_of_rust() {
    let course = Scratch::empty();
    course.run("init course --instructor --empty").success();
    course.write("course/Cargo.toml", "[workspace]\n");
    for language in ["python", "c"] {
        course
            .run(&format!(
                "new in-{language} --language {language} --course course"
            ))
            .success();
    }
    course.run("init mine --course course").success();
    for file in files_below(&course.path("mine")) {
        let text = (file.file_name().unwrap().to_string_lossy().into_owned() + &read(&file))
            .to_lowercase();
        let is_state = file.starts_with(course.path("mine/.grader"));
        assert!(
            is_state
                || !["rust", "cargo", ".rs"]
                    .iter()
                    .any(|word| text.contains(word)),
            "{text}"
        );
    }
    assert_has(&course.read("mine/README.md"), "Write `main.py` in Python.");
    insta::assert_snapshot!(course.read("mine/.vscode/launch.json"));
}
