//! The feedback that goes back through Moodle and Canvas.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;
use std::io;

use super::scene::{Scene, WORKSHEET_HEADER};
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY};

fn unzipped(scene: &Scene, name: &str) -> BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(File::open(scene.path(name)).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let file = zip.by_index(index).unwrap();
        (
            file.name().unwrap().into_owned(),
            io::read_to_string(file).unwrap(),
        )
    };
    (0..count).map(entry).collect()
}

fn moodle(comments: [&str; 3]) -> Scene {
    let scene = Scene::new();
    let mut sheet = WORKSHEET_HEADER.to_owned();
    for (id, comment) in (501..).zip(comments) {
        scene.write(
            &format!("in/S {id}_{id}_assignsubmission_file/answer.sh"),
            RIGHT,
        );
        writeln!(
            sheet,
            "Participant {id},S {id},s{id}@example.org,Submitted,,100.00,Yes,-,-,{comment}"
        )
        .unwrap();
    }
    scene.write("sheet.csv", sheet);
    scene
}

#[test]
fn moodle_gets_the_page_of_each_student_whose_grade_goes_back() {
    let scene = moodle([""; 3]);
    scene.edit(
        "sheet.csv",
        "s503@example.org,Submitted",
        "s503@example.org,Draft",
    );
    assert_has(
        &scene.grade("--roster sheet.csv"),
        "out/moodle-feedback.zip",
    );
    let page = |id| {
        let name = format!("feedback_{id}_assignsubmission_file_feedback.html");
        (name, scene.read(&format!("out/feedback/{id}.html")))
    };
    assert_eq!(
        unzipped(&scene, "out/moodle-feedback.zip"),
        [501, 502].map(page).into()
    );
    scene.grade("--unset roster");
    assert!(!scene.path("out/moodle-feedback.zip").exists());
}

#[test]
fn a_comment_goes_into_moodles_worksheet_as_text_and_replaces_no_other() {
    let ours = "Comment from the instructor: Use a < b & stop.";
    let scene = moodle(["", "Typed in Moodle", ours]);
    let lines = [501, 502, 503].map(|id| format!("{id},Use a < b & stop.\n"));
    scene.write("set.csv", format!("id,comment\n{}", lines.concat()));
    for heading in ["Feedback comments", "Palautekommentit"] {
        scene.edit("sheet.csv", "Feedback comments", heading);
        let said = scene.grade("--roster sheet.csv --overrides set.csv");
        assert_has(
            &said,
            "lacks your comments to these:\n  502 (S 502): Moodle has another",
        );
        assert!(!said.contains("503 (S 503): Moodle"), "{said}");
        let sheet = scene.read("out/moodle.csv");
        let has_ours = sheet
            .lines()
            .map(|line| line.contains("Use a &#60; b &#38; stop."));
        assert_eq!(has_ours.collect::<Vec<_>>(), [false, true, false, true]);
        assert_has(&sheet, ",Typed in Moodle\n");
    }
}

#[test]
fn a_teams_page_goes_back_only_if_it_is_everybodys_and_can_reach_nobody_else() {
    let scene = Scene::new();
    let mut sheet = WORKSHEET_HEADER.replace("Status,", "Status,Group,");
    for (team, number, ids) in [
        ("Owls", 7, [1, 2]),
        ("Elks", 8, [3, 4]),
        ("Yaks", 1, [5, 6]),
    ] {
        scene.write(
            &format!("in/{team}_{number}_assignsubmission_file/answer.sh"),
            RIGHT,
        );
        let line = |id| {
            format!("Participant {id},S {id},s{id}@example.org,Submitted,{team},,100.00,Yes,-,-,\n")
        };
        sheet.extend(ids.map(line));
    }
    scene.write("sheet.csv", sheet);
    scene.write(
        "set.csv",
        "id,comment\n3,You did none of it\nOwls,Well done\n",
    );
    let said = scene.grade("--roster sheet.csv --overrides set.csv");
    let pages = unzipped(&scene, "out/moodle-feedback.zip");
    assert_eq!(
        pages.keys().collect::<Vec<_>>(),
        ["feedback_7_assignsubmission_file_feedback.html"]
    );
    assert_has(&said, "3 (S 3), 4 (S 4): a whole team gets one file");
    assert_has(&said, "5 (S 5), 6 (S 6): the platform could not tell");
}

#[test]
fn canvas_gets_each_page_under_the_ids_of_the_user_and_of_their_file() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann_1_11_answer.sh", RIGHT),
        ("bo_LATE_2_12_answer-1.sh", SMALL_ONLY),
        ("anon_aB3dE_13_answer.sh", RIGHT),
    ]);
    scene.grade("");
    let pages = unzipped(&scene, "out/canvas-feedback.zip");
    assert_eq!(
        pages.keys().collect::<Vec<_>>(),
        [
            "anon_aB3dE_13_feedback.html",
            "feedback_1_11_feedback.html",
            "feedback_2_12_feedback.html"
        ]
    );
    let page = &pages["feedback_2_12_feedback.html"];
    assert!(page.ends_with(&scene.read("out/feedback/2.html")));
    assert_has(&page[..200], "Rename this file to feedback.html");
}
