//! `--shard` and `grader merge`.

use super::policy::{DEADLINE, timed_class};
use super::regrade::class;
use super::scene::Scene;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};
use crate::common::{assert_has, printed};

#[test]
fn merged_shards_are_the_whole_class_byte_for_byte() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann_1_11_answer.sh", RIGHT),
        ("bo_LATE_2_12_answer.sh", SMALL_ONLY),
        ("cy_3_13_answer.sh", RIGHT),
        ("di_4_14_answer.sh", WRONG),
        ("notes.txt", ""),
    ]);
    scene.write("roster.csv", "id,name\n1,Ann\n2,Bo\n3,Cy\n5,Ed\n");
    scene.write("set.csv", "id,score,reason\n4,10,effort\n");
    let flags = "--roster roster.csv --overrides set.csv";
    scene.grade(flags);
    for count in [2, 6] {
        let folders: Vec<String> = (1..=count).map(|n| format!("part-{n}-{count}")).collect();
        for (folder, number) in folders.iter().zip(1..) {
            let line = format!("class double in --shard {number}/{count} --out {folder} {flags}");
            scene.run(&line).success();
            assert!(!scene.path(folder).join("canvas.csv").exists());
        }
        let line = format!("merge {} --out merged", folders.join(" "));
        scene.run(&line).success();
        assert_eq!(scene.results("merged"), scene.results("out"));
    }
}

#[test]
fn clusters_and_penalties_reach_across_shards() {
    let scene = timed_class();
    scene.write("own.csv", "id,deadline\n3,2026-03-03 12:00\n");
    let flags = format!("{DEADLINE} --late-penalty 10%/day --extensions own.csv --attempt best");
    scene.grade(&flags);
    assert_eq!(
        scene.json("out/class.json")["clusters"][0]["students"],
        serde_json::json!(["3", "4"])
    );
    for number in 1..=4 {
        let line = format!("class double in --shard {number}/4 --out s{number} {flags}");
        scene.run(&line).success();
    }
    scene.run("merge s3 s1 s4 s2 --out merged").success();
    assert_eq!(scene.results("merged"), scene.results("out"));
}

#[test]
fn shards_that_had_two_versions_of_a_compiler_are_refused() {
    let scene = class(2);
    for number in 1..=2 {
        let line = format!("class double in --shard {number}/2 --out s{number}");
        scene.run(&line).success();
        let file = format!("s{number}/class.json");
        let mut results = scene.json(&file);
        results["rows"][0]["toolchain"] = format!("sh {number}.0").into();
        scene.write(&file, results.to_string());
    }
    let said = printed(&scene.run("merge s1 s2 --out out").code(2));
    assert_has(&said, "s1 was graded with sh 1.0, but s2 with sh 2.0");
}

#[test]
fn downloads_with_the_same_names_and_sizes_are_compared_by_content() {
    let scene = class(2);
    scene.run("class double in --shard 1/2 --out a").success();
    scene.edit("in/s00.sh", "* 2", "+ 2");
    scene.run("class double in --shard 2/2 --out b").success();
    let said = printed(&scene.run("merge a b --out out").code(2));
    assert_has(&said, "a and b differ in the submissions");
}

#[test]
fn missing_or_mismatched_shards_are_refused() {
    let scene = class(3);
    let shard = |flags: &str| drop(scene.run(&format!("class double in {flags}")).success());
    shard("--shard 1/2 --out a");
    shard("--shard 2/2 --out b");
    shard("--shard 2/3 --out thirds");
    shard("--shard 2/2 --out best --attempt best");
    scene.case("small/three", "3\n", "6\n");
    shard("--shard 2/2 --out recut");
    scene.hand_in(&[("s00.sh", WRONG)]);
    shard("--shard 1/2 --out resubmitted");
    for (folders, message) in [
        ("a", "shard 2/2 is missing"),
        ("thirds", "2 shards are missing: 1/3, 3/3"),
        ("a b b", "b and b are both shard 2/2"),
        ("a thirds", "a and thirds are shards 1/2 and 2/3"),
        ("a best", "a and best differ in --attempt"),
        ("a recut", "differ in the course's files"),
        ("resubmitted recut", "differ in the submissions"),
        ("a in", "in: this is no folder that `grader class` wrote"),
    ] {
        let assert = scene.run(&format!("merge {folders} --out out")).code(2);
        assert_has(&printed(&assert), message);
    }
    assert!(!scene.path("out").exists());
    for (line, message) in [
        ("merge a b --out a", "it has the grades of shard 1/2"),
        (
            "class double in --shard 2/2 --out a",
            "the grades of shard 1/2",
        ),
        ("class double in --shard 0/2 --out c", "I from 1 to N"),
    ] {
        assert_has(&printed(&scene.run(line).code(2)), message);
    }
}
