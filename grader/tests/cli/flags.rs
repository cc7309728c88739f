//! The flags of `check`.

use std::fs;

use crate::common::tally::{self, LARGEST_REPEAT};
use crate::common::{self, Scratch, double, files_below, read, report, stdout};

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

#[test]
fn a_suggested_command_works_when_pasted() {
    let course = Scratch::double_with_generator();
    course.write("it's mine/answer.sh", "read n; echo $((n * 3))");
    for group in ["small", "more"] {
        let first = course.stdout(&format!("check --submission \"it's mine\" --case {group}"));
        let command = first
            .lines()
            .find_map(|line| line.strip_prefix("  Rerun: grader "))
            .unwrap();
        let mut shell = assert_cmd::Command::new("sh");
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
    let course = Scratch::double_with_generator();
    course.write("mine.sh", double::RIGHT);
    for case in ["small/1-one-digit", "small/2-one-more", "tiny/1-zero"] {
        course.case(case, "0\n", "0\n");
    }
    course.append(&course.settings(), "[[groups]]\nname = 'tiny'\n");
    for (pattern, count) in [
        ("small/1-one-digit", 1),
        ("small", 4),
        ("-one-", 2),
        ("*/1-*", 2),
        ("more/2", 1),
    ] {
        let report = course.report(&format!("check --submission mine.sh --case={pattern}"));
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
    let course = Scratch::double();
    for (case, output) in [
        ("extra", "6\n"),
        ("extra/a/deep", "6\n"),
        ("extra/b", "7\n"),
    ] {
        course.write(&format!("{case}/input.txt"), "3");
        course.write(&format!("{case}/output.txt"), output);
    }
    let report = report(&mut course.check_file("mine.sh", double::RIGHT, "--fixtures extra"));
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
    let course = Scratch::double();
    let is_coloured =
        |flags| stdout(&mut course.check_file("mine.sh", double::RIGHT, flags)).contains('\x1B');
    assert!(!is_coloured(""));
    assert!(is_coloured("--color always"));
}

#[test]
fn the_json_report_keeps_its_keys() {
    let course = Scratch::tally();
    let work = tally::with(&[("tally has", "tally  has")]);
    let json = stdout(&mut course.check(&work, "--case repeats/3 --case print/1 --format json"));
    let mut whole: serde_json::Value = serde_json::from_str(&json).unwrap();
    for varying in [
        "/grader",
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
