//! aplus.json, and the warnings about what A+ does with it.

use super::scene::{APLUS_HEADER, Scene};
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};
use crate::common::{assert_has, printed};

const DEADLINE: &str = "--deadline 2026-12-01T23:59+02:00";

/// As A+ writes it on a course's page of all submissions.
fn course_page() -> Scene {
    let scene = Scene::new();
    let line = |(id, time, points, name, answer): (u32, &str, u32, &str, &str)| {
        let file = format!("exercise2_{id}_file1_submission1");
        scene.write(&format!("in/{file}"), answer);
        format!(
            "{file},{id},2026-12-{time} +0000,answer.sh,{points},{id},{name} Test,2,1.1 Sudoku, best,i18n_file1,1\n"
        )
    };
    let lines = [
        (100_001, "01 17:00:17", 40, "OnTime", RIGHT),
        (100_004, "01 18:00:17", 100, "Overgraded", WRONG),
        (100_002, "02 22:00:00", 100, "Late", RIGHT),
        (100_003, "11 22:00:00", 100, "Closed", RIGHT),
    ];
    let header = APLUS_HEADER.replace(
        "submitter_name,",
        "submitter_name,exercise_id,exercise_name,",
    );
    scene.write("in/info.csv", header + &lines.map(line).concat());
    scene
}

/// The objects of aplus.json, without their feedback.
fn batch(scene: &Scene) -> Vec<String> {
    let line = |object: &serde_json::Value| {
        let keys = [
            "exercise_id",
            "students_by_student_id",
            "points",
            "submission_time",
        ];
        keys.map(|key| object[key].to_string().replace('"', ""))
            .join(" ")
    };
    let file = scene.json("out/aplus.json");
    file["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn aplus_gets_scaled_points_a_second_after_each_last_attempt() {
    let scene = course_page();
    assert_has(&scene.grade(""), "aplus.json has points out of 100");
    assert_eq!(
        scene.grades("id name score note"),
        [
            "100001 | OnTime Test | 100 | ",
            "100002 | Late Test | 100 | ",
            "100003 | Closed Test | 100 | ",
            "100004 | Overgraded Test | 0 | "
        ]
    );
    let scene = course_page();
    assert!(!scene.grade("--max-points 200").contains("points out of"));
    assert_eq!(
        batch(&scene),
        [
            "2 [100001] 200 2026-12-01T17:00:18+00:00",
            "2 [100002] 200 2026-12-02T22:00:01+00:00",
            "2 [100003] 200 2026-12-11T22:00:01+00:00",
            "2 [100004] 0 2026-12-01T18:00:18+00:00"
        ]
    );
    assert_eq!(scene.grades("score max_score")[0], "100 | 100");
    assert_has(&scene.refusal("--max-points 7.5"), "whole points only");
    assert_has(&scene.refusal("--max-points 0"), "a number above 0");
}

#[test]
fn a_changed_aplus_import_is_later_than_the_one_before() {
    let scene = course_page();
    for _ in 0..2 {
        scene.grade("");
        assert_eq!(batch(&scene)[0], "2 [100001] 100 2026-12-01T17:00:18+00:00");
    }
    scene.write("set.csv", "id,score,reason\n100001,70,copied a part\n");
    let said = scene.grade("--overrides set.csv");
    assert_eq!(batch(&scene)[0], "2 [100001] 70 2026-12-01T17:00:19+00:00");
    assert_has(
        &said,
        "keeps its higher points:\n  100001 (OnTime Test): 100 → 70\n",
    );
}

#[test]
fn shards_merge_into_the_same_import_file_and_warnings() {
    let scene = course_page();
    scene.grade("--max-points 20");
    for number in 1..=2 {
        let line = format!("class double in --out s{number} --shard {number}/2 --max-points 20");
        scene.run(&line).success();
    }
    let merged = scene.run("merge s1 s2 --out all").success();
    assert_has(
        &printed(&merged),
        "100004 (Overgraded Test): up to 20 in A+",
    );
    assert_eq!(scene.read("all/aplus.json"), scene.read("out/aplus.json"));
    scene
        .run("class double in --out s2 --shard 2/2 --unset max-points")
        .success();
    let mixed = scene.run("merge s1 s2 --out all").code(2);
    assert_has(&printed(&mixed), "differ in --max-points");
}

#[test]
fn those_whom_aplus_will_not_penalise_or_lower_are_named() {
    let scene = course_page();
    assert_has(&scene.grade(""), "give --deadline to see who was late");
    let said = scene.grade(&format!("{DEADLINE} --max-points 20"));
    assert_has(
        &said,
        "these lose nothing:\n  100002 (Late Test): 20, late by 1 day 1 minute\n  \
        100003 (Closed Test): 20, late by 10 days 1 minute\nwarning",
    );
    assert_has(
        &said,
        "by hand:\n  100004 (Overgraded Test): up to 20 in A+, 0 here\n",
    );

    let said = scene.grade(&format!(
        "{DEADLINE} --max-points 20 --late-penalty 10%/day"
    ));
    let late =
        "--late-penalty took, are:\n  100002 (Late Test): 16, late by 1 day 1 minute\nwarning";
    assert_has(&said, late);
    assert_eq!(batch(&scene)[2].split(' ').nth(2), Some("0"));
}

#[test]
fn of_many_with_a_penalty_the_latest_are_named() {
    let scene = Scene::new();
    scene.write("in/info.csv", APLUS_HEADER);
    for day in 10..=21 {
        let file = format!("{day}_file1_submission1");
        scene.hand_in(&[(&*file, RIGHT)]);
        let line = format!("{file},{day},2026-12-{day} 21:59:00 +0000,answer.sh,0,{day},S,k,1\n");
        scene.append("in/info.csv", &line);
    }
    let said = scene.grade(&format!("{DEADLINE} --late-penalty 20%"));
    assert_has(
        &said,
        "are:\n  21 (S): 80, late by 19 days 23 hours 59 minutes\n",
    );
    assert_has(&said, "12 (S): 80, late by 10 days");
    assert!(!said.contains("11 (S)"), "{said}");
}

#[test]
fn an_id_that_aplus_may_not_know_is_named() {
    let scene = course_page();
    scene.write("roster.csv", "id\n100001\n555\n556\n");
    scene.write("set.csv", "id,score,reason\n555,80,by mail\n");
    let said = scene.grade("--roster roster.csv --overrides set.csv");
    assert_has(&said, "it refuses the whole file:\n  555\n");
    assert_eq!(batch(&scene)[4..], ["2 [555] 80 2026-12-11T22:00:01+00:00"]);
}

#[test]
fn of_several_exercises_in_an_aplus_download_one_must_be_chosen() {
    let scene = course_page();
    let file = "exercise13_100001_file1_submission1";
    scene.hand_in(&[(file, SMALL_ONLY)]);
    scene.append(
        "in/info.csv",
        &format!(
            "{file},100001,2026-12-09 10:00:00 +0000,answer.sh,0,99,OnTime Test,13,2.1 Solver,,1\n"
        ),
    );
    let several = "choose one with --assignment ID: 2 (1.1 Sudoku), 13 (2.1 Solver)";
    assert_has(&scene.refusal(""), several);
    assert_has(&scene.refusal("--assignment 3"), "this has no exercise 3");
    scene.grade("--assignment 13");
    assert_eq!(batch(&scene), ["13 [100001] 60 2026-12-09T10:00:01+00:00"]);
}

#[test]
fn an_aplus_import_past_the_size_of_a_request_is_told_of() {
    let scene = course_page();
    assert!(!scene.grade("").contains("2.5 MiB"));
    let comment = "€".repeat(300_000);
    scene.write("set.csv", format!("id,comment\n100001,{comment}\n"));
    assert_has(
        &scene.grade("--overrides set.csv"),
        "larger than the 2.5 MiB",
    );
}
