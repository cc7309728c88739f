//! A case's processes are counted together, keep to themselves, and end with it. Each script
//! starts a bounded number of them.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::shell_case;
use crate::common::landlock::{first_landlock, without_landlock, without_tracing};
use crate::common::{Scratch, assert_has, report, wait_until};

/// Grades `script` under this kernel's Landlock, under the first version and without any. Each
/// time it must get the `verdict`, and leave nothing behind. Gives the last failure.
#[track_caller]
fn assert_verdict(course: &Scratch, script: &str, verdict: &str) -> Value {
    let check = || course.check_file("main.sh", script, "");
    let mut reports = vec![
        report(&mut check()),
        without_landlock(|| report(&mut check())),
    ];
    if cfg!(target_env = "gnu") {
        reports.push(report(check().env("LD_PRELOAD", first_landlock())));
    }
    for report in &reports {
        assert_eq!(report["verdict"], verdict, "{report:#}");
    }
    course.assert_nothing_is_left();
    reports.pop().unwrap()["cases"][0]["failure"].take()
}

#[test]
fn pipes_and_signals_work_among_its_own() {
    let script = "seq 3 | tac | tr -d '\n'; echo
        sleep 600 & kill -STOP $!; kill -CONT $!; kill $!; wait $!; echo $?
        setsid sh -c ': > ready; sleep 600' &
        until [ -e ready ]; do :; done; kill -KILL -$!; wait $!; echo $?
        trap 'echo heard' USR1; kill -USR1 0";
    let course = shell_case("cpu_seconds = 60", "321\n143\n137\nheard\n");
    assert_verdict(&course, script, "passed");
}

#[test]
fn a_stranger_cannot_be_signalled() {
    let mut sleep = Command::new("sleep");
    std::os::unix::process::CommandExt::process_group(&mut sleep, 0);
    let mut stranger = sleep
        .arg("600")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let id = stranger.id();
    let script = format!("kill -KILL {id} || sh -c 'kill -KILL -{id}' || kill -0 $PPID || echo no");
    let failure = assert_verdict(&shell_case("", "yes\n"), &script, "wrong_output");
    let is_alive = stranger.try_wait().unwrap().is_none();
    stranger.kill().unwrap();
    stranger.wait().unwrap();
    assert!(is_alive);
    assert_eq!(failure["difference"]["actual"], "no");
    assert_eq!(
        failure["refused"],
        json!(["signal a process that it did not start"])
    );
}

#[test]
fn none_outlives_the_case_in_a_session_of_its_own() {
    let script = "(setsid sh -c 'sleep 600 & sleep 600' &); echo ok";
    assert_verdict(&shell_case("", "ok\n"), script, "passed");
}

#[test]
fn none_outlives_a_killed_grader() {
    let course = shell_case("cpu_seconds = 600", "");
    course.write("main.sh", "(setsid sleep 600 &); sleep 600");
    let mut check = course.process("check --submission main.sh");
    let mut grader = check.stdout(Stdio::null()).spawn().unwrap();
    let sleepers = || {
        course
            .processes()
            .into_iter()
            .filter(|path| path.ends_with("sleep"))
    };
    wait_until("both sleep", || sleepers().count() == 2);
    kill_process(Pid::from_child(&grader), Signal::KILL).unwrap();
    grader.wait().unwrap();
    wait_until("they are gone", || course.processes().is_empty());
}

#[test]
fn a_child_that_is_not_waited_for_still_prints() {
    let script = "(seq 100000 | tail -1) &";
    assert_verdict(&shell_case("", "100000\n"), script, "passed");
}

#[test]
fn their_number_is_limited() {
    let sleepers =
        |count| format!("i=0; while [ $((i += 1)) -le {count} ]; do sleep 600 & done; echo ok");
    let course = shell_case("cpu_seconds = 60", "ok\n");
    assert_verdict(&course, &sleepers(63), "passed");
    let failure = assert_verdict(&course, &sleepers(64), "memory_limit");
    assert_eq!(failure["summary"], "it had more than 64 processes at once");
}

#[test]
fn the_limit_is_on_those_at_one_time() {
    let course = shell_case("cpu_seconds = 60, processes = 2", "ok\n");
    assert_verdict(
        &course,
        "for n in 1 2 3 4 5; do /bin/true; done; echo ok",
        "passed",
    );
}

#[test]
fn an_exercise_can_forbid_them() {
    let course = shell_case("processes = 1", "ok\n");
    let failure = assert_verdict(&course, "/bin/true; echo ok", "memory_limit");
    assert_eq!(failure["refused"], json!(["start a process"]));
}

#[test]
fn time_counts_for_all_even_those_that_nobody_waits_for() {
    // Each orphan ends by itself after a small part of the limit.
    let spin = "i=0; while [ $((i += 1)) -lt 10000 ]; do :; done";
    let script = format!("for n in $(seq 300); do (setsid sh -c '{spin}' &) | cat; done; echo ok");
    let failure = assert_verdict(
        &shell_case("cpu_seconds = 0.2", "ok\n"),
        &script,
        "timed_out",
    );
    assert_has(&failure.to_string(), "0.2 s of CPU time");
}

/// Makes a shell hold some 10 MiB, and at most thrice that for a moment.
const HOLD: &str = "held=$(head -c 10000000 /dev/zero | tr '\\0' x)";

#[test]
fn memory_counts_for_all() {
    let script = format!("for n in $(seq 10); do ({HOLD}; sleep 600; :) & done; wait");
    let course = shell_case("cpu_seconds = 60, memory_mib = 64", "");
    assert_verdict(&course, &script, "memory_limit");
}

#[test]
fn memory_that_they_share_counts_once() {
    let script = format!("{HOLD}; for n in $(seq 10); do (sleep 0.3; :) & done; wait; echo ok");
    let course = shell_case("cpu_seconds = 60, memory_mib = 64", "ok\n");
    assert_verdict(&course, &script, "passed");
}

#[test]
fn output_counts_for_all() {
    let script = "for n in 1 2 3; do head -c 500000 /dev/zero & done; wait";
    assert_verdict(&shell_case("output_mib = 1", ""), script, "output_limit");
}

#[test]
fn files_count_for_all_wherever_they_are() {
    let write = "head -c 1000000 /dev/zero >";
    let script = format!(
        "mkdir locked; {write} locked/a; chmod 0 locked; {write} /tmp/b; {write} /dev/shm/c
        for name in d e; do (exec 3> $name; rm $name; {write}&3; sleep 600) & done; wait"
    );
    let course = shell_case("cpu_seconds = 60, output_mib = 1", "");
    assert_verdict(&course, &script, "output_limit");
}

#[test]
fn what_they_print_at_once_is_all_kept() {
    let script = "for n in 1 2 3 4; do (for i in $(seq 2000); do echo line; done) & done; wait";
    let course = shell_case("cpu_seconds = 60", &"line\n".repeat(8000));
    assert_verdict(&course, script, "passed");
}

#[test]
fn where_tracing_is_forbidden_so_are_processes_and_the_failure_says_so() {
    let course = shell_case("", "ok\n");
    let check = |script| without_tracing(|| report(&mut course.check_file("main.sh", script, "")));
    assert_eq!(
        check("kill -0 $$ && ! kill -0 $PPID && echo ok")["verdict"],
        "passed"
    );
    let refused = check("/bin/true; echo ok")["cases"][0]["failure"]["refused"].take();
    assert_eq!(
        refused,
        json!(["start a process, since this system forbids tracing it"])
    );
}
