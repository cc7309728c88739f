//! Work that hangs: what it costs, and that nothing of it is left running.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Scratch, assert_has, double, report, verdicts};

#[test]
fn hanging_work_costs_two_time_outs_a_group() {
    let course = Scratch::double();
    for case in ["small/one", "small/three", "small/two"] {
        course.case(case, "1\n", "2\n").short_limit(case);
    }
    course.short_limit("large/secret");
    let report = report(&mut course.check_file("mine.sh", double::HANGS, "--audience instructor"));
    let expected = ["timed_out", "timed_out", "skipped", "timed_out"];
    assert_eq!(verdicts(&report), expected);
    assert_eq!(report["score"], 0);
    course.assert_nothing_is_left();
}

/// Three groups. The work hangs in the first two, and is right in the last.
fn slow_at_first() -> Scratch {
    let course = Scratch::double();
    let last = "points = 10\n[[groups]]\nname = 'last'\npoints = 30";
    course.edit(&course.settings(), "points = 40\nhidden = true", last);
    for case in ["small/0", "small/1", "large/0", "large/1"] {
        course.case(case, "0\n", "0\n").short_limit(case);
    }
    course.case("last/one", "1\n", "2\n");
    let hangs_on_zero = "read n; while [ $n = 0 ]; do :; done; echo $((n * 2))\n";
    course.write("exercises/double/answer.sh", hangs_on_zero);
    course.write("in/ann/answer.sh", hangs_on_zero);
    course
}

#[test]
fn a_student_is_spared_all_after_the_third_time_out_and_is_told_so() {
    let course = slow_at_first();
    let [text, other] = ["check --jobs 1", "check --jobs 8"].map(|line| course.stdout(line));
    assert_eq!(text, other);
    assert_has(&text, "0 of 3 cases passed; grading stopped with 2 to go");
    assert_has(&text, "- last    0/30  skipped: grading had stopped");
    assert_has(
        &text,
        "Score: at least 0 of 100\nGrading stopped at the third",
    );
    assert_has(&course.stdout("list"), "≥0/100");
}

#[test]
fn no_grade_rests_on_stopping_early() {
    let course = slow_at_first();
    for line in [
        "check --keep-going",
        "check --audience instructor",
        "check --report json=report.json",
        "pack",
    ] {
        assert_has(&course.stdout(line), "Score: 30 of 100\n");
    }
    assert_eq!(course.report("check")["score"], 30);
    let class = "class double in --out out --allow-unconfined";
    course.run(class).success();
    assert_eq!(course.grades("score"), ["30"]);
}

#[test]
fn a_score_is_exact_if_the_third_time_out_leaves_nothing_to_run() {
    let course = Scratch::double();
    for case in ["small/one", "small/two", "large/secret"] {
        course.short_limit(case);
    }
    course.write("exercises/double/answer.sh", double::HANGS);
    assert_has(&course.stdout("check"), "Score: 0 of 100\n");
}

#[test]
fn one_time_out_ends_a_group_that_is_all_or_nothing() {
    let course = Scratch::double();
    course.edit(
        &course.settings(),
        "points = 60",
        "points = 60\nscoring = 'all'",
    );
    course.short_limit("small/one");
    let report = report(&mut course.check_file("mine.sh", double::HANGS, "--case small"));
    assert_eq!(verdicts(&report), ["timed_out", "skipped"]);
}

#[test]
fn the_first_failure_is_shown_while_later_cases_run() {
    let course = Scratch::double();
    course.short_limit("small/one");
    course.write("mine.sh", double::HANGS);
    let mut check = course.process("check --submission mine.sh");
    let mut grader = check.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(grader.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains("small/one: took too long")));
    // The other cases have a minute each, so only a grader that waited for them has ended.
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let course = Scratch::double();
    course.case("small/1", "3\n", "6\n");
    for case in ["small/2", "small/3", "small/4"] {
        course.case(case, "0\n", "0\n").short_limit(case);
    }
    let hangs_on_zero = "read n; while [ $n = 0 ]; do :; done; echo $((n * 2))\n";
    let [one, eight] = ["--case small --jobs 1", "--case small --jobs 8"]
        .map(|flags| report(&mut course.check_file("mine.sh", hangs_on_zero, flags)));
    assert_eq!(one, eight);
    let (run, skipped) = (["passed", "timed_out", "timed_out"], ["skipped"; 3]);
    assert_eq!(verdicts(&one), [run, skipped].concat());
}

#[cfg(target_os = "linux")]
#[test]
fn no_process_outlives_an_interrupted_or_killed_grader() {
    use crate::common::{tally, wait_until};
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let course = Scratch::tally();
        let sleeps = tally::check_first("std::thread::sleep(std::time::Duration::MAX);");
        course.write("mine.rs", sleeps);
        let mut check = course.process("check --submission mine.rs --case repeats");
        let mut grader = check.stdout(Stdio::null()).spawn().unwrap();
        course.wait_for_a_case();
        kill_process(Pid::from_child(&grader), signal).unwrap();
        let status = grader.wait().unwrap();
        if signal == Signal::KILL {
            wait_until("its cases are gone", || course.processes().is_empty());
        } else {
            assert_eq!(status.code(), Some(130));
            course.assert_nothing_is_left();
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn exec_leaves_no_child_behind() {
    let course = Scratch::double();
    course.short_limit("small/two");
    for (case, command, verdict) in [
        ("one", "cd $TMPDIR; sleep 600 &", "wrong_output"),
        ("two", "cd $TMPDIR; sleep 600 | cat", "timed_out"),
    ] {
        let report = course.report(&format!("check --case small/{case} --exec '{command}'"));
        assert_eq!(report["verdict"], verdict);
        crate::common::wait_until("its children are gone", || course.processes().is_empty());
    }
}
