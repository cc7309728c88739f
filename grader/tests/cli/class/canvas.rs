//! canvas.csv, and the warnings about what Canvas does with it.

use super::scene::Scene;
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

#[test]
fn canvas_gets_no_anonymous_id() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("anon_4aB9z_9001_answer.sh", RIGHT),
        ("LATE_anon_xY12q_9002_answer.sh", WRONG),
    ]);
    let said = scene.grade("");
    assert_eq!(
        scene.grades("id score late"),
        ["anon_4aB9z | 100 | false", "anon_xY12q | 0 | true"]
    );
    assert_has(
        &said,
        "once the names are shown:\n  anon_4aB9z\n  anon_xY12q\n",
    );
    assert_eq!(
        scene.read("out/canvas.csv"),
        "Student,ID,Section,Doubling\n"
    );
}

#[test]
fn canvas_gets_no_student_number_as_a_users_id() {
    let scene = Scene::new();
    scene.hand_in(&[("red_11_900_answer.sh", RIGHT)]);
    scene.write("roster.csv", "Student number,Group\n2026001,Red\n");
    let said = scene.grade("--roster roster.csv");
    assert_eq!(scene.grades("id score"), ["2026001 | 100"]);
    assert_has(&said, "with a `group` column for groups:\n  2026001\n");
    assert_eq!(
        scene.read("out/canvas.csv"),
        "Student,ID,Section,Doubling\n"
    );
}

#[test]
fn canvas_is_scaled_to_the_assignment_that_is_named() {
    let scene = Scene::new();
    scene.hand_in(&[("leeann_11_900_answer.sh", SMALL_ONLY)]);
    scene.grade("--max-points 12.5 --assignment=+Extra");
    assert_eq!(
        scene.read("out/canvas.csv"),
        "Student,ID,Section,+Extra\nleeann,11,,7.5\n"
    );

    let gradebook =
        "Student,ID,Section,Lab (76),Lab (77)\nPoints Possible,,,10,10\nAnn Lee,11,,,9\n";
    scene.write("book.csv", gradebook);
    let both = "the gradebook has both `Lab (76)` and `Lab (77)`";
    assert_has(&scene.refusal("--roster book.csv --assignment Lab"), both);
    let said = scene.grade("--roster book.csv --assignment 77 --unset max-points");
    assert_has(&said, "use --overrides:\n  11 (Ann Lee): 9 → 6\n");
}

#[test]
fn canvas_grades_are_scaled_where_the_assignments_points_are_known() {
    let scene = Scene::new();
    scene.hand_in(&[("leeann_11_900_answer.sh", SMALL_ONLY)]);
    assert_has(&scene.grade(""), "canvas.csv has scores out of 100");
    let gradebook = "Student,ID,Section,Week 2 (76),Week 3 (77)\n\
        Points Possible,,,100.00,12.00\nAnn Lee,11,Tue,,\n";
    scene.write("gradebook.csv", gradebook);
    let said = scene.grade("--roster gradebook.csv --assignment 'Week 3'");
    assert!(!said.contains("warning"), "{said}");
    assert_eq!(
        scene.read("out/canvas.csv"),
        "Student,ID,Section,Week 3 (77)\nAnn Lee,11,Tue,7.2\n"
    );
}
