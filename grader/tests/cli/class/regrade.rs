//! Grades do not depend on how the run went, and a regrade redoes only what changed.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::scene::Scene;
use crate::common::double::{HANGS, RIGHT, SMALL_ONLY, WRONG};
use crate::common::{self, assert_has, printed};

/// Distinct submissions of three kinds.
pub fn class(size: usize) -> Scene {
    let scene = Scene::new();
    for number in 0..size {
        let answer = [RIGHT, SMALL_ONLY, WRONG][number % 3];
        scene.write(
            &format!("in/s{number:02}.sh"),
            format!("{answer}# {number}\n"),
        );
    }
    scene
}

#[test]
fn neither_jobs_nor_the_cache_change_a_byte() {
    let scene = class(6);
    assert_has(&scene.grade("--jobs 1"), "judged 6 submissions anew");
    let first = scene.results("out");
    scene.run("class double in --out wide --jobs 6").success();
    assert_eq!(scene.results("wide"), first);

    let said = scene.grade("");
    assert_has(&said, "judged 0 submissions anew");
    assert_has(&said, "No score moved.");
    assert_eq!(scene.results("out"), first);

    for file in common::files_below(&scene.path("out/.class/cache")) {
        fs::write(file, "damaged").unwrap();
    }
    assert_has(&scene.grade(""), "judged 6 submissions anew");
    assert_eq!(scene.results("out"), first);
}

#[test]
fn regrade_uses_nothing_that_is_stored() {
    let scene = class(3);
    scene.grade("");
    let first = scene.results("out");
    let mut again = scene.grader("class double in --out out --regrade");
    let said = printed(&again.env("GRADER_LOG", "debug").assert().success());
    assert_has(&said, "judged 3 submissions anew");
    // Each of the four wrong outputs is made twice more, to see whether it varies.
    assert_eq!(
        said.matches("answer.sh\" under").count(),
        3 * 3 + 4 * 2,
        "{said}"
    );
    assert!(!said.contains(&format!("found {}", common::cache().display())));
    assert_eq!(scene.results("out"), first);
}

#[test]
fn a_busy_machine_changes_no_grade() {
    let scene = Scene::new();
    scene.edit(&scene.settings(), "cpu_seconds = 60", "cpu_seconds = 0.25");
    // On one case it uses 0.06 s of CPU time, by its own clock and so on any machine.
    let slow = r"read n
        while [ $n = 1 ] && times >used && read used rest <used; do
            case $used in 0m0.0[0-5]*) ;; *) break ;; esac
            i=0; while [ $i -lt 1000 ]; do i=$((i + 1)); done
        done
        echo $((n * 2))";
    // With this many to a core, each of those runs waits for far longer than its limit.
    let crowd = 24 * std::thread::available_parallelism().unwrap().get();
    for number in 0..crowd {
        scene.write(&format!("in/s{number}.sh"), format!("{slow} # {number}\n"));
    }
    scene.grade(&format!("--jobs {crowd}"));
    assert_eq!(scene.grades("score"), vec!["100"; crowd]);
}

#[test]
fn only_a_changed_submission_is_graded_again() {
    let scene = class(3);
    scene.grade("");
    scene.hand_in(&[("s01.sh", RIGHT), ("s09.sh", WRONG)]);
    fs::remove_file(scene.path("in/s02.sh")).unwrap();
    let said = scene.grade("");
    assert_has(&said, "judged 2 submissions anew");
    assert_has(
        &said,
        "s01: 60 → 100\n  s02: 0 → not in the class\n  s09: new, 0\n",
    );
    let mut names = scene.results("out").into_iter().map(|(path, _)| path);
    assert!(!names.any(|path| path.to_str().unwrap().contains("s02")));
}

#[test]
fn a_regrade_says_that_the_toolchain_has_changed() {
    let scene = common::Scratch::tally();
    scene.write("in/ann.rs", common::tally::RIGHT);
    scene.run("class tally in --out out").success();
    let mut results = scene.json("out/class.json");
    results["rows"][0]["toolchain"] = "rustc 1.0.0".into();
    scene.write("out/class.json", results.to_string());
    fs::remove_file(scene.path("out/.class/written-1")).unwrap();
    let said = scene.stdout("class tally in --out out");
    assert_has(&said, ", and last time with rustc 1.0.0.\n");
}

#[test]
fn only_a_changed_case_is_run_again() {
    let scene = Scene::new();
    // Its process id tells one run from another.
    scene.hand_in(&[("ann.sh", "echo $$ >&2\n")]);
    let runs = || {
        scene.grade("");
        let report = scene.json("out/results/ann.json");
        [0, 1].map(|case| report["exercises"][0]["cases"][case]["failure"]["log"][0].to_string())
    };
    let first = runs();
    scene.case("small/one", "1\n", "99\n");
    scene.case("small/two", "3\n", "6\n");
    let second = runs();
    assert_eq!(second[0], first[0], "a new expected output needs no run");
    assert_ne!(second[1], first[1], "a new input does");

    scene.edit(
        &scene.settings(),
        "points = 60",
        "points = 60\nlimits = { cpu_seconds = 70 }",
    );
    let third = runs();
    assert_ne!(third[0], second[0], "so do new limits");
    scene.edit(&scene.settings(), "[\"sh\",", "[\"sh\", \"-u\",");
    assert_ne!(runs()[0], third[0], "and new flags");
}

/// Starts grading, and returns once the first student has a result.
fn started(scene: &Scene) -> Child {
    let mut command = scene.process("class double in --out out --jobs 1");
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    while !scene.path("out/results/s00.json").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
        sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn the_same_command_goes_on_after_ctrl_c_or_a_kill() {
    for signal in [Signal::INT, Signal::KILL] {
        let scene = class(4);
        let quick = scene.read("in/s01.sh");
        // This holds the run up for as long as the test needs.
        scene.hand_in(&[("s01.sh", HANGS)]);
        let child = started(&scene);
        assert_has(&scene.refusal(""), "another grader is writing here");
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        if signal == Signal::INT {
            assert_eq!(output.status.code(), Some(130));
        }
        assert_eq!(scene.json("out/results/s00.json")["student"]["tested"], 100);
        assert!(!scene.path("out/results/s01.json").exists());
        let said = printed(&scene.run("merge out --out merged").code(2));
        assert_has(&said, "has not finished");

        scene.hand_in(&[("s01.sh", quick)]);
        assert_has(&scene.grade(""), "judged 3 submissions anew");
        scene.run("class double in --out whole").success();
        assert_eq!(scene.results("out"), scene.results("whole"));
    }
}

#[test]
fn a_missing_tool_leaves_only_its_students_without_a_score_and_is_not_remembered() {
    let scene = class(1);
    let language = "[languages.other]\nfiles = [\"answer.x\"]\nrun = [\"no-such-tool\", \"{build}/answer.x\"]\n";
    scene.append(&scene.settings(), language);
    scene.grade("");
    scene.hand_in(&[("t.x", RIGHT)]);
    assert_has(&scene.refusal(""), "t: no-such-tool is not on the PATH");
    assert_eq!(scene.grades("id score"), ["s00 | 100", "t | "]);
    scene.edit(&scene.settings(), "no-such-tool", "sh");
    assert_has(&scene.grade(""), "t: no score → 100");
}

#[test]
fn the_results_may_lie_in_the_download() {
    let scene = class(2);
    for _ in 0..2 {
        let said = printed(&scene.run("class double in --out in/graded").success());
        assert_has(&said, "2 students");
    }
}

#[test]
fn results_in_a_newer_format_are_left_alone() {
    let scene = class(1);
    scene.grade("");
    scene.edit("out/class.json", "\"version\": 1", "\"version\": 2");
    assert_has(&scene.refusal(""), "needs a newer grader");
}
