//! The flags of `check`, and what bad input gets: one clear message and exit status 2.

use std::fs;

use crate::common::tally::{self, LARGEST_REPEAT, RIGHT};
use crate::common::{self, Scratch, files_below, read, report, stdout};
use assert_cmd::Command;

/// Runs `command`, which must be refused, and returns the message.
fn refusal(command: &mut Command) -> String {
    let output = command
        .env("RUST_BACKTRACE", "1")
        .assert()
        .code(2)
        .stdout("");
    let message = String::from_utf8_lossy(&output.get_output().stderr).into_owned();
    assert_eq!(message.matches("error:").count(), 1, "{message}");
    message.trim_end().to_owned()
}

#[test]
fn bad_arguments_are_refused() {
    let course = Scratch::tally();
    for (arguments, message) in [
        (
            "check taly",
            "there is no exercise `taly`; did you mean `tally`?\nThe exercises are: tally",
        ),
        (
            "check --case repets",
            "no case matches `repets`; did you mean `repeats`?",
        ),
        (
            "check --case add --case z*",
            "no case matches `z*`\nThe groups are: print, add, repeats",
        ),
        (
            "check --submission nowhere.rs",
            "cannot read nowhere.rs: No such file or directory",
        ),
        (
            "check --fixtures nowhere",
            "cannot read nowhere: No such file or directory",
        ),
        ("check --fixtures exercises", "exercises: no case here"),
        (
            "check --exec no-such-program",
            "--exec no-such-program: there is no program no-such-program",
        ),
        (
            "check --course exercises",
            "exercises: not a course: it has no fixtures/course.toml",
        ),
        ("check --report report.json", "write it as FORMAT=FILE"),
        (
            "check --report yaml=report.yaml",
            "the formats are text, json",
        ),
        ("check --solution --exec cat", "cannot be used with"),
        ("new Word_Count", "cannot name an exercise"),
        ("new match", "that word is taken"),
        ("new tally", "exercises/tally: this exists already"),
    ] {
        let said = refusal(&mut course.grader(arguments));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn an_exercise_that_the_course_does_not_list_is_told_so() {
    let course = Scratch::tally();
    let empty = "version = 1\ntitle = \"x\"\nexercises = []\n";
    course.write("fixtures/course.toml", empty);
    for (arguments, message) in [
        (
            "check tally",
            "fixtures/course.toml: `tally` is not listed: add it to `exercises`",
        ),
        ("check other", "The course has none yet"),
    ] {
        let said = refusal(&mut course.grader(arguments));
        assert!(said.contains(message), "{arguments}: {said}");
    }
}

#[test]
fn a_broken_exercise_toml_is_named_with_its_line() {
    let course = Scratch::tally();
    let head = "version = 1\ntitle = \"x\"\n";
    let rows = "[[groups]]\nname = \"rows\"\n";
    for (settings, message) in [
        (
            format!("{head}{rows}pionts = 5"),
            "5: unknown key `pionts`, expected one of `name`",
        ),
        (
            format!("{head}{rows}points = 7.5"),
            "5: invalid type: floating point `7.5`",
        ),
        (format!("{head}{rows}points = \"5"), "5: "),
        (
            format!("{head}{rows}{rows}"),
            "5: group `rows` is declared twice",
        ),
        (
            format!("{head}{rows}[[groups]]\nname = \"b\"\nneeds = [\"row\"]"),
            "5: group `b` needs `row`, which is no earlier group; did you mean `rows`?",
        ),
        (
            format!("{head}{rows}kind = \"generated\""),
            "3: group `rows` needs a `count`",
        ),
        (
            format!("{head}[[groups]]\nname = \"../x\""),
            "4: \"../x\" is no name",
        ),
        (
            format!("{head}masks = [{{ pattern = '(', replace = '' }}]\n{rows}"),
            "3: bad pattern",
        ),
        (
            format!("{head}limits = {{ cpu_seconds = 0 }}\n{rows}"),
            "3: 0 is not above 0",
        ),
        (
            format!("{head}[languages.rust]\nfiles = [\"../x.rs\"]\n{rows}"),
            "4: \"../x.rs\" is not a plain relative path",
        ),
        (
            format!("{head}[languages.c]\nfiles = [\"a.c\"]\nrun = []\n{rows}"),
            "5: a command needs at least a program",
        ),
        (
            "version = 2\nnovelty = true".to_owned(),
            "1: this is version 2, and the grader reads version 1; install a newer grader",
        ),
        (String::new(), "1: missing key `version`"),
    ] {
        course.write("fixtures/tally/exercise.toml", &settings);
        let said = refusal(&mut course.check(RIGHT, ""));
        assert!(
            said.starts_with(&format!("error: fixtures/tally/exercise.toml:{message}")),
            "{settings}\n{said}"
        );
    }
}

#[test]
fn an_incomplete_case_is_refused() {
    let course = Scratch::tally();
    fs::remove_file(course.path("fixtures/tally/repeats/1-one-repeat/output.txt")).unwrap();
    let message = "error: fixtures/tally/repeats/1-one-repeat: this case has no output.txt; `grader bless` writes it from the reference";
    assert_eq!(refusal(&mut course.check(RIGHT, "")), message);
}

#[test]
fn without_rustc_there_is_no_score() {
    let course = Scratch::tally();
    let said = refusal(
        course
            .check(RIGHT, "--report json=report.json")
            .env("PATH", course.root()),
    );
    assert!(
        said.starts_with("error: rustc is not on the PATH"),
        "{said}"
    );
    let report = course.saved_report();
    assert_eq!(
        (&report["verdict"], report["score"].is_null()),
        (&"grader_error".into(), true)
    );
}

#[test]
fn a_broken_driver_is_the_courses_fault() {
    let course = Scratch::tally();
    course.write(
        "exercises/tally/src/main.rs",
        "fn main() { tally::Tally::solve() }",
    );
    let said = refusal(&mut course.check(RIGHT, ""));
    assert!(
        said.contains("even the starter of `tally` does not build"),
        "{said}"
    );
    assert!(said.contains("exercises/tally/src/main.rs:1:"), "{said}");
}

#[test]
fn however_files_are_saved_and_wherever_they_lie_the_grade_is_the_same() {
    let wrong = &tally::with(&[LARGEST_REPEAT]);
    let course = Scratch::tally();
    let clean = report(&mut course.check(wrong, ""));
    let moved = course.path("Ohjelmointi 3 – syksy/kurssi ä");
    for folder in ["exercises", "solutions", "fixtures"] {
        common::copy_folder(&course.path(folder), &moved.join(folder));
    }
    let save = |text: &str, way: usize| -> Vec<u8> {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        match way % 3 {
            0 => marked[3..].into(),
            1 => marked.into(),
            _ => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    };
    for (way, file) in files_below(&moved.join("fixtures")).iter().enumerate() {
        fs::write(file, save(&read(file), way)).unwrap();
    }
    let file = course.write("Jyväskylä/my work.rs", save(wrong, 2));
    fs::create_dir(course.path("väli aika")).unwrap();
    let mut check = course.grader("");
    check
        .env("TMPDIR", course.path("väli aika"))
        .arg("check")
        .arg("--course")
        .arg(&moved);
    let odd = report(check.arg("--submission").arg(file));
    for key in ["score", "groups", "mistakes"] {
        assert_eq!(odd[key], clean[key]);
    }
    course
        .grader("bless --check --course")
        .arg(&moved)
        .assert()
        .success();
}

#[cfg(unix)]
#[test]
fn a_suggested_command_works_when_pasted() {
    let course = Scratch::tally();
    course.write(
        "it's mine/lib.rs",
        tally::with(&[("seen[digit] > 1", "seen[digit] == 2")]),
    );
    for group in ["repeats", "generated"] {
        let first =
            stdout(
                course
                    .grader("")
                    .args(["check", "--submission", "it's mine", "--case", group]),
            );
        let command = first
            .lines()
            .find_map(|line| line.strip_prefix("  Rerun: grader "))
            .unwrap();
        let mut shell = Command::new("sh");
        shell
            .current_dir(course.root())
            .env("GRADER_CACHE", common::cache());
        let again = stdout(
            shell
                .args(["-c", &format!("\"$0\" {command}")])
                .arg(common::grader_path()),
        );
        assert!(again.contains("0 of 1 chosen case passed"), "{again}");
        let yours = |text: &str| {
            text.lines()
                .find(|line| line.contains("yours"))
                .map(String::from)
        };
        assert_eq!(yours(&again).unwrap(), yours(&first).unwrap());
    }
}

#[test]
fn case_picks_by_name_group_part_or_wildcard() {
    let course = Scratch::tally();
    for (pattern, count) in [
        ("repeats/1-one-repeat", 1),
        ("repeats", 3),
        ("-one-", 2),
        ("*/1-*", 3),
        ("generated/2", 1),
    ] {
        let report = report(&mut course.check(RIGHT, &format!("--case={pattern}")));
        assert_eq!(
            (&report["score"], &report["max_score"]),
            (&count.into(), &count.into()),
            "{pattern}"
        );
        assert_eq!(report["partial"], true);
    }
}

#[test]
fn fixtures_replays_a_folder_and_those_below_it_for_a_point_each() {
    let course = Scratch::tally();
    for (case, output) in [
        ("extra", "true"),
        ("extra/a/deep", "true"),
        ("extra/b", "false"),
    ] {
        course.write(&format!("{case}/input.txt"), "check");
        course.write(
            &format!("{case}/output.txt"),
            format!("> check\n{output}\n"),
        );
    }
    let report = report(&mut course.check(RIGHT, "--fixtures extra"));
    let names: Vec<_> = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["name"])
        .collect();
    assert_eq!(names, ["extra", "a/deep", "b"]);
    assert_eq!(
        (&report["score"], &report["max_score"]),
        (&2.into(), &3.into())
    );
}

#[cfg(unix)]
#[test]
fn exec_grades_any_program() {
    let course = Scratch::tally();
    course.write("echo/input.txt", "hello\n");
    course.write("echo/output.txt", "hello\n");
    for command in [
        "cat",
        "cat {input}",
        "cat {input} | cat",
        "GREETING=hello printenv GREETING",
    ] {
        course
            .grader("")
            .args(["check", "--fixtures", "echo", "--exec", command])
            .assert()
            .success();
    }
    let whole = course.report("check --exec cat");
    let api = whole["groups"]
        .as_array()
        .unwrap()
        .iter()
        .find(|group| group["name"] == "api")
        .unwrap();
    assert_eq!(
        (&api["verdict"], &whole["max_score"]),
        (&"not_run".into(), &90.into())
    );
}

#[test]
fn a_student_sees_only_the_name_score_and_verdict_of_a_hidden_group() {
    let course = Scratch::tally();
    let work = tally::with(&[(
        "println!(\"The tally",
        "eprintln!(\"SECRET\"); println!(\"It",
    )]);
    for group in ["repeats", "generated"] {
        let name = format!("name = \"{group}\"");
        course.edit(&course.settings(), &name, &format!("{name}\nhidden = true"));
    }
    let text = stdout(&mut course.check(&work, "--report json=report.json"));
    assert!(
        text.contains("✗ repeats     0/30  wrong output (hidden)"),
        "{text}"
    );
    for shown in [text, course.read("report.json")] {
        for secret in ["SECRET", "multiple", "repeats/1-one-repeat", "20060403"] {
            assert!(!shown.contains(secret), "{secret} in {shown}");
        }
    }
    let text = stdout(&mut course.check(&work, "--audience instructor"));
    assert!(
        text.contains("SECRET") && text.contains("The tally has multiple 5's!"),
        "{text}"
    );
}

#[test]
fn colour_is_for_terminals_or_on_request() {
    let course = Scratch::tally();
    let is_coloured = |flags: &[&str]| {
        stdout(course.check(RIGHT, "--case print/1-empty").args(flags)).contains('\x1B')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["--color", "always"]));
}

#[test]
fn the_json_report_keeps_its_keys() {
    let course = Scratch::tally();
    let work = tally::with(&[("tally has", "tally  has")]);
    let json = stdout(&mut course.check(&work, "--case repeats/3 --case print/1 --format json"));
    let mut whole: serde_json::Value = serde_json::from_str(&json).unwrap();
    for varying in [
        "/grader",
        "/rustc",
        "/course/digest",
        "/exercises/0/protections",
        "/exercises/0/toolchain",
    ] {
        let value = whole.pointer_mut(varying).unwrap();
        assert!(!value.is_null(), "{varying}");
        *value = "…".into();
    }
    insta::assert_snapshot!(serde_json::to_string_pretty(&whole).unwrap());
}
