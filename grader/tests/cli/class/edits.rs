//! A run never destroys what the instructor has edited among the results.

use std::fs;

use super::scene::Scene;
use crate::common::double::{RIGHT, WRONG};
use crate::common::{assert_has, files_below, printed};

fn graded() -> Scene {
    let scene = Scene::new();
    scene.hand_in(&[("ann_1_11_answer.sh", RIGHT), ("bo_2_12_answer.sh", WRONG)]);
    scene.grade("");
    scene
}

fn is_kept(scene: &Scene, folder: &str, text: &str) -> bool {
    let copies = files_below(&scene.path(folder).join("kept"));
    let mut texts = copies
        .iter()
        .filter_map(|copy| fs::read_to_string(copy).ok());
    texts.any(|own| own.contains(text))
}

#[test]
fn an_edit_stops_one_run_and_is_kept() {
    let scene = graded();
    let first = scene.read("out/grades.csv");
    for file in [
        "grades.csv",
        "canvas.csv",
        "feedback/2.html",
        "submissions/2/answer.sh",
    ] {
        let (path, remark) = (format!("out/{file}"), format!("my remark on {file}"));
        scene.append(&path, &remark);
        let said = scene.refusal("");
        assert_has(&said, &format!("\n  {file}, copied to out/kept/"));
        assert_has(&said, "--overrides");
        assert_has(&scene.read(&path), &remark);

        scene.grade("");
        assert!(!scene.read(&path).contains(&remark));
        assert!(is_kept(&scene, "out", &remark));
    }
    assert_eq!(scene.read("out/grades.csv"), first);
}

#[test]
fn an_edited_score_is_noticed_in_results_that_have_no_journal() {
    let scene = graded();
    fs::remove_file(scene.path("out/.class/written-1")).unwrap();
    scene.edit("out/grades.csv", "2,bo,0,", "2,bo,60,");
    scene.append("out/feedback/1.html", "Well done");
    assert_has(&scene.refusal(""), "grades.csv, copied to");
    assert!(is_kept(&scene, "out", "2,bo,60,") && is_kept(&scene, "out", "Well done"));
}

#[test]
fn a_gradebook_does_not_pass_over_an_edited_score() {
    let scene = graded();
    scene.write(
        "out/grades.csv",
        scene.read("out/grades.csv").replace(',', ";"),
    );
    scene.run("gradebook out --out book").success();
    scene.edit("out/grades.csv", "2;bo;0;", "2;bo;60;");
    let said = printed(&scene.run("gradebook out --out book").code(2));
    assert_has(&said, "out: a score in its grades.csv was edited");
}

#[test]
fn an_edit_to_the_gradebook_is_kept_too() {
    let scene = graded();
    scene.run("gradebook out --out book").success();
    scene.append("book/gradebook.csv", "3,Cy,70,70\n");
    let said = printed(&scene.run("gradebook out --out book").code(2));
    assert_has(&said, "gradebook.csv, copied to book/kept/");
    assert!(is_kept(&scene, "book", "3,Cy,70,70"));
}
