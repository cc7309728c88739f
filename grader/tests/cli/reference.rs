//! The reference is run as any work is, and `GRADER_LOG=debug` shows each run.

use crate::common::{Scratch, assert_has, printed};

/// What `line` logs, with a cache of the course's own.
fn log(course: &Scratch, line: &str) -> String {
    let mut grader = course.grader(line);
    grader.env("GRADER_LOG", "debug");
    printed(
        &grader
            .env("GRADER_CACHE", course.path("cache"))
            .assert()
            .success(),
    )
}

#[test]
fn the_log_shows_each_command_its_limits_and_what_the_cache_held() {
    let course = Scratch::double();
    let checked = log(&course, "check --solution");
    for part in ["group small", "answer.sh", "cpu_seconds: 60", "Exited(0)"] {
        assert_has(&checked, part);
    }
    assert_has(&log(&course, "bless"), "making ");
    assert_has(&log(&course, "bless"), "found ");
    assert_eq!(course.run("check --solution").get_output().stderr, b"");
}

#[test]
fn the_reference_has_its_languages_allowance() {
    let course = Scratch::double_with_generator();
    course.edit(&course.settings(), "run = [", "time_factor = 3\nrun = [");
    for line in ["bless", "check --solution"] {
        let log = log(&course, line);
        assert_has(&log, "cpu_seconds: 180");
        assert!(!log.contains("cpu_seconds: 60.0, memory_mib: 512"), "{log}");
    }
}

#[test]
fn with_one_job_the_reference_answers_one_input_at_a_time() {
    let log = log(
        &Scratch::double_with_generator(),
        "check --solution --jobs 1",
    );
    let mut running = 0;
    for line in log.lines() {
        running += i32::from(line.contains("running ") && line.contains(" under "));
        running -= i32::from(line.contains(" ended: "));
        assert!(running <= 1, "{log}");
    }
    assert!(log.matches(" ended: ").count() >= 3 + 2 * 6, "{log}");
}
