//! The grades that an import file must leave out, or a platform would end up with a wrong one.

use super::gradebook::two_exercises;
use super::policy::{DEADLINE, timed_class};
use super::scene::{Scene, WORKSHEET_HEADER};
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

/// The lines of canvas.csv below its header.
fn canvas(scene: &Scene) -> Vec<String> {
    let file = scene.read("out/canvas.csv");
    file.lines().skip(1).map(String::from).collect()
}

#[test]
fn a_grade_in_doubt_waits_until_a_score_is_set() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann_1_11_answer.sh", WRONG),
        ("ann_1_12_answer-1.sh", RIGHT),
        ("bo_2_13_answer.sh", RIGHT),
    ]);
    let said = scene.grade("");
    assert_eq!(canvas(&scene), ["bo,2,,100"]);
    assert_has(&said, "without 1 withheld grade\n");
    assert_has(&said, "in --overrides settles each:\n  1 (ann)\n");

    scene.write("set.csv", "id,score,reason\n1,100,The second file\n");
    assert!(!scene.grade("--overrides set.csv").contains("withheld"));
    assert_eq!(canvas(&scene), ["ann,1,,100", "bo,2,,100"]);
}

#[test]
fn a_grade_in_doubt_stays_out_of_the_file_for_aplus() {
    let scene = timed_class();
    scene.edit("in/info.csv", "2026-03-20 10:00:00 +0000", "");
    scene.grade(&format!("{DEADLINE} --late-penalty 20%"));
    let batch = scene.json("out/aplus.json");
    let objects = batch["objects"].as_array().unwrap().iter();
    let ids: Vec<_> = objects
        .map(|own| &own["students_by_student_id"][0])
        .collect();
    assert_eq!(ids, ["1", "2", "3"]);
}

#[test]
fn an_excused_student_stays_excused_unless_a_score_is_set() {
    let scene = Scene::new();
    scene.hand_in(&[("ann_1_11_answer.sh", WRONG), ("bo_2_12_answer.sh", RIGHT)]);
    let gradebook = "Student,ID,Section,Doubling (77)\n,,,Manual Posting\n    Points Possible,,,10\n\
        Ann,1,A,EX\nBo,2,A,\nCy,3,A,ex\n";
    scene.write("book.csv", gradebook);
    assert_has(
        &scene.grade("--roster book.csv"),
        "the gradebook excuses:\n  1 (Ann)\n",
    );
    assert_eq!(canvas(&scene), ["Bo,2,A,10"]);
    assert_eq!(scene.grades("note")[2], "excused. nothing was handed in");

    scene.write("set.csv", "id,score,reason\n1,50,Asked for a grade\n");
    scene.grade("--overrides set.csv");
    assert_eq!(canvas(&scene), ["Ann,1,A,5", "Bo,2,A,10"]);
}

#[test]
fn late_work_goes_to_canvas_once_it_is_known_who_takes_the_penalty() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann_1_11_answer.sh", SMALL_ONLY),
        ("bo_LATE_2_12_answer.sh", RIGHT),
    ]);
    assert_has(
        &scene.grade("--late-penalty 20%"),
        "`--penalty-by platform`:\n  2 (bo)\n",
    );
    assert_eq!(canvas(&scene), ["ann,1,,60"]);
    for (who, line) in [("grader", "bo,2,,80"), ("platform", "bo,2,,100")] {
        scene.grade(&format!("--penalty-by {who}"));
        assert_eq!(canvas(&scene), ["ann,1,,60", line]);
        assert_eq!(scene.grades("score"), ["60", "80"]);
    }
}

#[test]
fn moodle_gets_neither_a_second_penalty_nor_one_for_work_that_it_calls_on_time() {
    let scene = Scene::new();
    scene.write("sheet.csv", WORKSHEET_HEADER);
    for (id, status) in [(1, "Submitted - 1 hour late"), (2, "Submitted")] {
        scene.hand_in(&[(&format!("S_{id}_assignsubmission_file/answer.sh"), RIGHT)]);
        let row =
            format!("Participant {id},S,s{id}@example.org,{status},,100.00,Yes,2.3.2026 0:59,-,\n");
        scene.append("sheet.csv", &row);
    }
    let grades = || {
        let file = scene.read("out/moodle.csv");
        let cells = file
            .lines()
            .skip(1)
            .filter_map(|line| line.split(',').nth(4));
        cells.map(String::from).collect::<Vec<_>>()
    };
    let said = scene.grade(&format!("--roster sheet.csv {DEADLINE} --late-penalty 20%"));
    assert_has(
        &said,
        "2 (S): no penalty was taken: it came after --deadline",
    );
    assert_eq!(grades(), ["", ""]);
    scene.grade("--penalty-by grader");
    assert_eq!(grades(), ["80.00", ""]);
}

#[test]
fn an_excused_exercise_does_not_lower_the_terms_total() {
    let scene = two_exercises();
    scene.hand_in(&[("ann_1_11_answer.sh", WRONG)]);
    scene.write("in2/ann_1_12_answer.sh", SMALL_ONLY);
    scene.write("book.csv", "Student,ID,Section,Doubling (77)\nAnn,1,A,EX\n");
    scene.grade("--roster book.csv");
    scene.run("class again in2 --out out2").success();
    scene.run("gradebook out out2 --out term").success();
    assert_has(&scene.read("term/gradebook.csv"), ",excused,60,120\n");
}

#[test]
fn a_gradebook_that_excuses_somebody_must_have_the_assignment() {
    let scene = Scene::new();
    scene.hand_in(&[("ann_1_11_answer.sh", WRONG), ("bo_2_12_answer.sh", RIGHT)]);
    scene.write(
        "book.csv",
        "Student,ID,Section,Week 2 (77)\nAnn,1,A,EX\nBo,2,A,\n",
    );
    assert_has(
        &scene.refusal("--roster book.csv"),
        "as --assignment: Week 2 (77)",
    );
    scene.grade("--roster book.csv --assignment 77");
    assert_eq!(canvas(&scene), ["Bo,2,A,100"]);
}
