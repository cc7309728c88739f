//! The results keep their settings, so a forgotten flag changes no grade.

use std::fs;

use super::policy::{DEADLINE, timed_class};
use super::scene::{Scene, WORKSHEET_HEADER};
use crate::common::double::{RIGHT, SMALL_ONLY};
use crate::common::{assert_has, printed};

/// A class that was graded with a roster, overrides, extensions and a late policy.
fn graded() -> Scene {
    let scene = timed_class();
    scene.write("roster.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n4,Di\n5,Ed\n");
    scene.write(
        "set.csv",
        "id,score,adjust,reason,comment\n4,85,,On paper,\n1,,-5,Style,Tidy up\n",
    );
    scene.write("own.csv", "id,deadline\n3,2026-03-05\n");
    scene.grade(&format!(
        "{DEADLINE} --late-penalty 10%/day --attempt best --assignment 42 --max-points 20 \
        --roster roster.csv --overrides set.csv --extensions own.csv"
    ));
    assert_eq!(scene.grades("score"), ["95", "70", "60", "85", "0"]);
    scene
}

#[test]
fn a_run_without_flags_changes_nothing_and_lists_the_settings() {
    let scene = graded();
    let first = scene.results("out");
    assert_has(
        &scene.grade(""),
        "  --roster roster.csv\n  --overrides set.csv\n  --extensions own.csv\n  --attempt best\n  \
        --deadline 2026-03-01 23:59 +02:00\n  --late-penalty 10%/day\n  --assignment 42\n  \
        --max-points 20\n",
    );
    assert_eq!(scene.results("out"), first);
}

#[test]
fn a_kept_table_is_read_again_from_any_working_folder() {
    let scene = graded();
    scene.append("set.csv", "5,50,,By mail,\n");
    let mut elsewhere = scene.grader("class double . --out ../out --course ..");
    let said = printed(&elsewhere.current_dir(scene.path("in")).assert().success());
    assert_has(&said, "Since the last run\n  5 (Ed): 0 → 50\n\n");
}

#[test]
fn a_table_whose_file_is_gone_still_counts() {
    let scene = graded();
    let first = scene.read("out/grades.csv");
    for file in ["roster.csv", "set.csv", "own.csv"] {
        fs::remove_file(scene.path(file)).unwrap();
    }
    for _ in 0..2 {
        assert_has(&scene.grade(""), "--overrides as class.json has it");
        assert_eq!(scene.read("out/grades.csv"), first);
    }
    assert_has(&scene.read("out/feedback/1.html"), "Tidy up");
}

#[test]
fn a_setting_is_replaced_by_its_flag_and_dropped_by_unset() {
    let scene = graded();
    scene.grade("--late-penalty 5%/day");
    assert_eq!(scene.grades("score"), ["95", "85", "60", "85", "0"]);
    let said = scene.grade("--unset overrides,late-penalty --unset roster");
    assert_eq!(scene.grades("score"), ["100", "100", "60", "60"]);
    assert_has(&said, "NAME\n  --extensions own.csv\n  --attempt best\n");
    assert_has(
        &scene.refusal("--unset deadline"),
        "--extensions needs --deadline",
    );
}

#[test]
fn merged_results_keep_the_settings_of_their_shards() {
    let scene = timed_class();
    scene.write("set.csv", "id,score,reason\n4,85,On paper\n");
    for number in 1..=2 {
        let line =
            format!("class double in --shard {number}/2 --out parts/{number} --overrides set.csv");
        scene.run(&line).success();
    }
    scene.run("merge parts/1 parts/2 --out out").success();
    assert_has(&scene.grade(""), "--overrides set.csv\n");
    assert_eq!(scene.grades("score")[3], "85");
}

/// Makes the results in `out` like those of version 0.1.0, which had no paths and no groups.
fn age(scene: &Scene) {
    let mut results = scene.json("out/class.json");
    results.as_object_mut().unwrap().remove("files").unwrap();
    for row in results["rows"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().remove("group").unwrap();
    }
    scene.write("out/class.json", results.to_string());
    fs::remove_file(scene.path("out/.class/written-1")).unwrap();
}

#[test]
fn old_results_keep_their_teams() {
    let scene = Scene::new();
    scene.hand_in(&[("owls.sh", RIGHT), ("solo.sh", RIGHT), ("4.sh", SMALL_ONLY)]);
    scene.write("roster.csv", "id,group\n1,Owls\n2,Owls\n3,Solo\n4,\n5,\n");
    scene.grade("--roster roster.csv");
    age(&scene);
    scene.grade("");
    assert_eq!(
        scene.grades("id score"),
        ["1 | 100", "2 | 100", "3 | 100", "4 | 60", "5 | 0"]
    );
}

#[test]
fn old_results_keep_moodles_worksheet() {
    let scene = Scene::new();
    scene.hand_in(&[("Ann_1_assignsubmission_file/answer.sh", RIGHT)]);
    let row =
        "Participant 1,Ann,a@example.org,Submitted - 1 day late,,20.00,Yes,2.3.2026 12:00,-,\n";
    scene.write("sheet.csv", format!("{WORKSHEET_HEADER}{row}"));
    scene.grade(&format!(
        "--roster sheet.csv {DEADLINE} --late-penalty 10%/day --penalty-by grader"
    ));
    age(&scene);
    scene.grade("");
    assert_has(&scene.read("out/moodle.csv"), "late,18.00,20.00");
}
