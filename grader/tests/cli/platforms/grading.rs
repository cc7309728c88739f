//! Each platform's real entry script, on work of every kind.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::Value;

use super::course::{Course, RIGHT, UNRULY, WRONG, program, shell};
use super::formats::commands;
use super::site::{Platform, Site};
use crate::common::{grader_in, read, report, write};

#[test]
fn the_points_are_those_of_grader_check() {
    let course = Course::with_shell();
    // The one case that hangs. The others keep a limit that no machine meets by chance.
    let limit = "limits = { cpu_seconds = 0.2 }";
    write(
        course.path(),
        "fixtures/twice/negative/three/case.toml",
        limit,
    );
    let sites = Site::all(&course);
    for (script, total) in [(shell::RIGHT, 100), (shell::WRONG, 50), (shell::HANGS, 85)] {
        let file = write(course.path(), shell::FILE, script);
        let mut check = grader_in(course.path());
        let at_home = report(check.args(["check", "--submission"]).arg(file));
        assert_eq!(at_home["score"], total);
        for site in &sites {
            let exported = if site.platform == Platform::Classroom50 {
                2
            } else {
                4
            };
            let groups = &at_home["groups"].as_array().unwrap()[..exported];
            let sum = |key| {
                groups
                    .iter()
                    .map(|group| group[key].as_u64().unwrap())
                    .sum()
            };
            let outcome = site.grade_script(script);
            assert_eq!(
                outcome.points,
                Some((sum("score"), sum("max_score"))),
                "{}",
                outcome.log
            );
            if site.platform != Platform::Aplus {
                let test = |group: &Value| {
                    (
                        group["name"].as_str().unwrap().to_owned(),
                        group["score"].as_u64().unwrap(),
                    )
                };
                assert_eq!(outcome.tests, groups.iter().map(test).collect::<Vec<_>>());
            }
            if script == shell::WRONG {
                for part in [
                    "from fixtures/twice/negative/one/input.txt",
                    "grader check twice --case negative/one",
                ] {
                    assert!(outcome.feedback.contains(part), "{}", outcome.feedback);
                }
            }
        }
    }
}

#[test]
fn the_worst_work_still_gets_a_result_and_the_reason() {
    let floods = "while :; do printf '%1048576s\\n' x; done";
    for site in Site::all(&Course::with_shell()) {
        let misnamed = || {
            write(&site.reset(), "main.docx", program(RIGHT));
            site.run()
        };
        let missing = || {
            site.reset();
            site.run()
        };
        for (outcome, reason) in [
            (site.grade("let _: () = n;"), " src/main.rs:5:"),
            (site.grade_script(floods), "printed too much"),
            (site.grade(UNRULY), "⟨NUL⟩⟨ESC⟩"),
            (misnamed(), "main.docx"),
            (missing(), "Nothing was handed in"),
        ] {
            let feedback = &outcome.feedback;
            assert!(
                matches!(outcome.points, Some((0, 70 | 100))),
                "{}",
                outcome.log
            );
            assert!(feedback.contains(reason), "{reason} is not in {feedback}");
            assert!(feedback.len() < 100_000 && !feedback.contains(['\0', '\x1B']));
            assert!(!feedback.contains("\nTotalPoints") && !feedback.contains("\nSubmissionTags"));
            assert!(
                commands(&outcome.log)
                    .iter()
                    .all(|line| line.starts_with("::error "))
            );
        }
    }
}

#[test]
fn feedback_stays_inside_each_limit() {
    let course = Course::with_shell();
    // Each of these failures draws about 140 kB.
    let input = "1 a\n".to_owned() + &("\u{1}".repeat(500) + "\n").repeat(29);
    for number in 0..20 {
        let case = course.path().join(format!("fixtures/twice/small/{number}"));
        write(&case, "input.txt", &input);
        write(&case, "output.txt", "other\n");
    }
    for site in Site::all(&course) {
        let outcome = site.grade_script(shell::RIGHT);
        let (file, most) = match site.platform {
            Platform::Aplus => ("out", 9 << 18),
            Platform::Gradescope => ("results.json", 1 << 20),
            Platform::Classroom50 => ("release-body.md", 125_000),
        };
        let feedback = read(site.places()[1].join(file));
        assert!(feedback.len() < most, "{file} has {} bytes", feedback.len());
        assert!(
            feedback.contains("There is no room here for"),
            "{}",
            outcome.log
        );
    }
}

#[test]
fn the_graders_fault_is_the_platforms_error_state() {
    for site in Site::all(&Course::new()) {
        fs::write(&site.places()[0], "damaged").unwrap();
        let damaged = site.grade(RIGHT);
        assert!(damaged.log.contains("cannot unpack"), "{}", damaged.log);
        let grader = site.path("opt/grader/bin/grader");
        fs::remove_file(&grader).unwrap();
        symlink("/bin/false", grader).unwrap();
        for outcome in [damaged, site.grade(RIGHT)] {
            assert_eq!(outcome.points, None);
            assert!(outcome.feedback.contains("tell the course staff"));
        }
    }
}

#[test]
fn aplus_tells_the_staff_how_to_send_a_course_that_is_not_there() {
    let site = Site::new(Platform::Aplus, &Course::new());
    fs::remove_file(&site.places()[0]).unwrap();
    let outcome = site.grade(RIGHT);
    assert_eq!(outcome.points, None);
    assert!(outcome.log.contains("configure: files:"), "{}", outcome.log);
}

#[test]
fn nothing_but_the_work_is_taken_from_the_checkout() {
    for site in Site::all(&Course::new()) {
        let (checkout, elsewhere) = (site.reset(), site.path("elsewhere"));
        write(&checkout, "exercises/twice/src/main.rs", program(WRONG));
        write(
            &checkout,
            "fixtures/course.toml",
            "version = 1\ntitle = ''\nexercises = ['twice']\n",
        );
        write(&checkout, "fixtures/twice/negative/one/output.txt", "2 b\n");
        write(
            &checkout,
            "rust-toolchain.toml",
            "[toolchain]\npath = '/nowhere'\n",
        );
        write(&checkout, "json.py", "raise SystemExit(1)");
        write(&checkout, "result.json", r#"{"score": 70}"#);
        symlink(&elsewhere, checkout.join("release-body.md")).unwrap();
        let outcome = site.run();
        assert!(
            matches!(outcome.points, Some((50, 100) | (40, 70))),
            "{}",
            outcome.log
        );
        assert!(!elsewhere.exists());
    }
}

#[test]
fn an_archive_in_the_forms_one_field_brings_modules() {
    let site = Site::new(Platform::Aplus, &Course::new());
    let field = write(&site.reset(), "src/main.rs", "");
    let mut zip = zip::ZipWriter::new(fs::File::create(field).unwrap());
    let main = program(r#"println!("{} {word}", own::twice(n));"#) + "mod own;";
    for (name, source) in [
        ("src/main.rs", &*main),
        ("src/own.rs", "pub fn twice(n: i64) -> i64 { 2 * n }"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(source.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    assert_eq!(site.run().points, Some((100, 100)));
}

#[test]
fn gradescopes_leaderboard_ranks_the_race() {
    let course = Course::new();
    let race = "[[groups]]\nname = 'race'\nkind = 'race'\ncount = 1\n";
    let settings = read(course.path().join("fixtures/twice/exercise.toml")) + race;
    write(course.path(), "fixtures/twice/exercise.toml", settings);
    let site = Site::new(Platform::Gradescope, &course);
    let board = |body| {
        serde_json::from_str::<Value>(&site.grade(body).feedback).unwrap()["leaderboard"].take()
    };
    let ranked = board(RIGHT);
    assert!(
        ranked[0]["value"].is_f64() && ranked[0]["order"] == "asc",
        "{ranked}"
    );
    assert_eq!(board(WRONG), Value::Array(Vec::new()));
}
