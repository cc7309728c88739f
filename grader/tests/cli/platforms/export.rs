//! What `grader export` writes, and what it refuses to.

use predicates::str::contains;
use tempfile::TempDir;

use super::course::{Course, contents};
use crate::common::{read, write};

#[test]
fn aplus_finds_its_place_in_the_course_and_offers_each_language() {
    let (course, aplus) = (Course::new(), TempDir::new().unwrap());
    let settings = read(course.path().join("fixtures/twice/exercise.toml"))
        + "[languages.java]\nfiles = ['Twice.java']\nrun = ['java', 'Twice']\n"
        + "[languages.python]\nfiles = ['twice.py']\n"
        + "[languages.ruby]\nfiles = ['twice.rb']\nrun = ['ruby', 'twice.rb']\n";
    write(course.path(), "fixtures/twice/exercise.toml", settings);
    write(aplus.path(), "index.yaml", "");
    let out = aplus.path().join("week1/twice");
    let run = course
        .export("aplus", &out)
        .args(["--image", "me/rust:2"])
        .assert();
    run.success()
        .stdout(contains("for 100 points"))
        .stdout(contains("docker push me/rust:2"))
        .stdout(contains(
            r#""week1/twice/exercise": "week1/twice/exercise""#,
        ))
        .stdout(contains(r#""week1/twice/private": "week1/twice/private""#))
        .stdout(contains("the tools that ruby needs"));

    let config = read(out.join("config.yaml"));
    for line in [
        r#"title: "Twice: \"a\" <number>""#,
        "max_points: 100",
        r#"    name: "Twice.java""#,
        "required_number_of_files: 1",
        r#"  image: "me/rust:2""#,
        r#"  mount: "week1/twice/exercise""#,
        r#"    "week1/twice/private": /private/course"#,
        "  cmd: sh /exercise/run.sh",
    ] {
        assert!(
            config.lines().any(|own| own == line),
            "{line} is not in {config}"
        );
    }
    assert!(read(out.join("image/install.sh")).contains(r#"languages="java python ""#));
}

#[test]
fn a_public_export_names_the_groups_that_it_leaves_out() {
    let (course, out) = (Course::new(), TempDir::new().unwrap());
    let run = course.export("classroom50", out.path()).assert().success();
    run.stdout(contains("for 70 points"))
        .stdout(contains("secret, generated."));
    assert!(read(out.path().join("install.sh")).contains(r#"languages="""#));
}

#[test]
fn a_workflow_may_be_given_a_name() {
    let (course, repository) = (Course::new(), TempDir::new().unwrap());
    let export = |platform, name| {
        course
            .export(platform, &repository.path().join(name))
            .assert()
    };
    export("github", ".github/workflows/mine.yml").success();
    export("gitlab", ".gitlab/mine.yml").stdout(contains("List .gitlab/mine.yml under `include`"));
    let written = contents(repository.path());
    for name in [
        ".github/workflows/mine.yml",
        ".github/grader/twice/install.sh",
        ".gitlab/mine.yml",
        ".gitlab/grader/twice/grader.tar.gz/Cargo.lock",
    ] {
        assert!(written.contains_key(name), "{name} is missing");
    }
}

#[test]
fn nothing_is_replaced_unasked() {
    let (course, out) = (Course::new(), TempDir::new().unwrap());
    let own = write(out.path(), ".gitlab-ci.yml", "mine");
    let refusal = course.export("gitlab", out.path()).assert().code(2);
    refusal.stderr(contains(".gitlab-ci.yml\nAdd --force"));
    assert_eq!(
        contents(out.path()).into_values().collect::<Vec<_>>(),
        [b"mine"]
    );

    course
        .export("gitlab", out.path())
        .arg("--force")
        .assert()
        .success();
    assert!(read(own).contains("junit: grade/junit.xml"));
    // The same course gives the same bytes, so there is nothing to replace.
    course.export("gitlab", out.path()).assert().success();
}

#[test]
fn secrets_are_not_written_where_students_would_get_them() {
    let course = Course::new();
    let out = course.path().join("exercises/twice/autograder.zip");
    let refusal = course.export("gradescope", &out).assert().code(2);
    refusal.stderr(contains("outside exercises/"));
    assert!(!out.exists());
}

#[test]
fn a_broken_course_is_found_before_it_is_sent() {
    let (course, out) = (Course::new(), TempDir::new().unwrap());
    std::fs::remove_file(course.path().join("fixtures/twice/small/one/output.txt")).unwrap();
    let refusal = course.export("aplus", out.path()).assert().code(2);
    refusal.stderr(contains("output.txt"));
    assert!(contents(out.path()).is_empty());
}
