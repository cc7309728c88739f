//! Nothing of a private course's secrets reaches anything that students can read.

use std::path::Path;

use tempfile::TempDir;

use super::course::{Course, MARKER, RIGHT, SEED, contents};
use super::site::{Platform, Site};
use crate::common::write;

/// Repeats its input wherever it can.
const TELLS: &str = r#"println!("{line}"); eprintln!("{line}"); panic!("{line}");"#;

/// The files below `folder`, or in archives there, whose name or contents hold a secret.
fn leaks(folder: &Path) -> Vec<String> {
    let holds_one = |(name, bytes): &(String, Vec<u8>)| {
        let text = name.clone() + &String::from_utf8_lossy(bytes);
        text.contains(MARKER) || text.contains(SEED)
    };
    contents(folder)
        .into_iter()
        .filter(holds_one)
        .map(|(name, _)| name)
        .collect()
}

#[test]
fn the_marker_is_in_no_format_and_no_export_that_students_read() {
    let (course, out) = (Course::new(), TempDir::new().unwrap());
    let formats = ["text", "json", "junit", "github", "html"];
    for audience in ["student", "instructor"] {
        let folder = out.path().join(audience);
        let reports =
            formats.map(|format| format!("--report={format}={}", folder.join(format).display()));
        let mut check = course.check(TELLS);
        check
            .args(reports)
            .args(["--format=github", "--audience", audience]);
        let output = check
            .env("GITHUB_STEP_SUMMARY", folder.join("summary"))
            .output()
            .unwrap();
        write(&folder, "printed", [output.stdout, output.stderr].concat());
    }
    let students = out.path().join("student");
    for platform in ["classroom50", "github", "gitlab"] {
        course
            .export(platform, &students.join(format!("for-{platform}")))
            .assert()
            .success();
    }
    for site in Site::all(&course) {
        let outcome = site.grade(TELLS);
        assert!(outcome.feedback.contains("-3 c"), "{}", outcome.log);
        write(&students, &format!("{:?}", site.platform), outcome.feedback);
    }
    assert_eq!(leaks(&students), [""; 0]);

    // The search does find them where they belong.
    assert_eq!(
        leaks(&out.path().join("instructor")).len(),
        formats.len() + 2
    );
    let aplus = out.path().join("aplus");
    course.export("aplus", &aplus).assert().success();
    let found = leaks(&aplus);
    assert!(
        !found.is_empty() && found.iter().all(|name| name.starts_with("private/")),
        "{found:?}"
    );
}

#[test]
fn the_cause_of_a_fault_is_for_the_staff_alone() {
    let course = Course::new();
    write(course.path(), "solutions/twice/src/main.rs", MARKER);
    let outcome = Site::new(Platform::Aplus, &course).grade(RIGHT);
    assert_eq!(outcome.points, None);
    assert!(outcome.log.contains(MARKER) && !outcome.feedback.contains(MARKER));
}
