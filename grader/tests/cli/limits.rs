//! Work that hangs: what it costs, and that nothing of it is left running.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Scratch, double, report, verdicts};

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
