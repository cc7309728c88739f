//! `--format junit`, `github` and `html`. .ci/checks/platforms.sh has the XML parsed by another.

use predicates::str::contains;

use super::course::{Course, UNRULY, WRONG};
use crate::common::{read, stdout, write};

/// The lines of `log` that GitHub's runner would obey.
pub fn commands(log: &str) -> Vec<&str> {
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    log.split(['\n', '\r']).filter(is_command).collect()
}

/// What each format makes of a program with this `body`, in one run.
fn formats(course: &Course, body: &str) -> [String; 4] {
    let file = |name| course.path().join(name);
    write(course.path(), "summary.md", "From earlier.\n");
    let mut check = course.check(body);
    check.args([
        "--format=github",
        "--report=junit=r.xml",
        "--report=html=r.html",
    ]);
    let log = stdout(check.env("GITHUB_STEP_SUMMARY", file("summary.md")));
    [
        log,
        read(file("summary.md")),
        read(file("r.xml")),
        read(file("r.html")),
    ]
}

#[test]
fn each_format_gives_the_score_the_difference_and_the_hidden_groups_failure() {
    let [log, summary, xml, html] = formats(&Course::new(), WRONG);

    let titles: Vec<_> = commands(&log)
        .iter()
        .map(|line| line.split("::").nth(1).unwrap().replace('\\', "/"))
        .collect();
    let file = "error file=exercises/twice/src/main.rs";
    assert_eq!(
        titles,
        [
            format!("{file},title=twice%3A negative/one"),
            format!("{file},title=twice%3A secret")
        ]
    );
    assert!(log.contains("%0A  expected 1 │ -2 b%0A"), "{log}");

    for part in [
        "From earlier.\n## Twice: \"a\" &#60;number&#62;\n\n**Score: 50 of 100**",
        "\n+ expected 1 │ -2 b\n-    yours 1 │ 2 b\n",
        "| ✗ secret | 0 / 20 | wrong output (hidden) |",
        "<details><summary>negative/three</summary>",
    ] {
        assert!(summary.contains(part), "{part} is not in {summary}");
    }
    for part in [
        r#"<property name="score" value="50"/>"#,
        r#"tests="5""#,
        r#"failures="3""#,
        r#"<testcase name="secret" classname="twice.secret">"#,
        "expected 1 │ -6 c",
    ] {
        assert!(xml.contains(part), "{part} is not in {xml}");
    }
    for part in [
        "Score: 50 of 100",
        "<mark>-</mark>2 b",
        "wrong output (hidden)",
        "<mark>-</mark>6 c",
    ] {
        assert!(html.contains(part), "{part} is not in {html}");
    }
}

#[test]
fn a_compile_error_is_one_failure_at_its_line() {
    let [log, summary, xml, html] = formats(&Course::new(), "let _: () = n;");
    let [annotation] = commands(&log)[..] else {
        panic!("{log}")
    };
    assert!(
        annotation.contains("main.rs,line=5,title=twice%3A build::"),
        "{annotation}"
    );
    assert_eq!(xml.matches("<failure").count(), 1, "{xml}");
    for report in [&log, &summary, &xml, &html] {
        assert!(report.contains("mismatched types"), "{report}");
    }
}

#[test]
fn what_a_student_prints_is_only_ever_data() {
    let course = Course::new();
    let [log, summary, xml, html] = formats(&course, UNRULY);
    let is_ours = |line: &&str| line.starts_with("::error file=") && !line.contains("##[");
    assert!(commands(&log).iter().all(is_ours), "{log}");
    for report in [&log, &summary, &xml, &html] {
        assert!(report.contains("obey"), "{report}");
        assert!(!report.contains(['\0', '\x1B', '\u{FFFE}']), "{report}");
    }
    assert!(!xml.contains("<script") && !html.contains("<script"));
    let outside_code = summary
        .split("````diff")
        .map(|part| part.split("\n````").last().unwrap());
    assert!(
        !outside_code.collect::<String>().contains("obey"),
        "{summary}"
    );

    for format in ["text", "json"] {
        let log = stdout(
            course
                .check(UNRULY)
                .args(["--format", format])
                .env("GITHUB_ACTIONS", "true"),
        );
        assert!(log.contains("obey") && commands(&log).is_empty(), "{log}");
    }
}

#[test]
fn the_graders_fault_is_an_error_and_no_failure() {
    let course = Course::new();
    write(course.path(), "solutions/twice/src/main.rs", "broken");
    let run = course.check(WRONG).arg("--format=junit").assert();
    run.code(2).stdout(contains(r#"failures="0" errors="1""#));
}
