//! Results, reasons and students' code reach nobody whom they are not for.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use super::policy::timed_class;
use super::regrade::class;
use crate::common::{assert_has, files_below, printed, read};

#[test]
fn a_folder_that_was_there_is_closed_to_other_users() {
    let scene = class(1);
    for (line, folder, before, after) in [
        ("class double in", "out", 0o755, 0o700),
        ("merge out", "merged", 0o777, 0o700),
        ("gradebook out", "book", 0o755, 0o700),
        ("class double in", "staff", 0o2775, 0o2770),
        ("class double in", "inherited", 0o2755, 0o2700),
    ] {
        let path = scene.path(folder);
        fs::create_dir(&path).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(before)).unwrap();
        scene.run(&format!("{line} --out {folder}")).success();
        assert_eq!(fs::metadata(path).unwrap().mode() & 0o7777, after, "{line}");
    }
    scene.run("class double in --out staff/new").success();
    assert_eq!(
        fs::metadata(scene.path("staff/new")).unwrap().mode() & 0o77,
        0
    );
}

#[test]
fn a_folder_that_all_users_share_is_refused_and_left_open() {
    let (scene, mode) = (class(1), 0o1777);
    fs::create_dir(scene.path("out")).unwrap();
    fs::set_permissions(scene.path("out"), Permissions::from_mode(mode)).unwrap();
    assert_has(&scene.refusal(""), "this folder is shared with other users");
    assert_eq!(
        fs::metadata(scene.path("out")).unwrap().mode() & 0o7777,
        mode
    );
}

#[test]
fn results_are_never_written_among_the_courses_files() {
    let scene = class(1);
    scene.grade("");
    symlink("exercises/double", scene.path("link")).unwrap();
    for command in ["class double in", "merge out", "gradebook out"] {
        for folder in [
            "exercises/double/graded",
            "fixtures/a/graded",
            "solutions/graded",
            "link/graded",
        ] {
            let said = printed(&scene.run(&format!("{command} --out {folder}")).code(2));
            assert_has(&said, "this is among the course's own files");
            assert!(!scene.path(folder).exists());
        }
    }
}

#[test]
fn a_students_copy_of_the_course_grades_no_class() {
    let scene = class(1);
    scene.run("init handout").success();
    let said = scene.refusal("--course handout");
    assert_has(
        &said,
        "a student's copy of the course, which lacks the cases of group `large`",
    );
    assert!(!scene.path("out").exists());
}

#[test]
fn only_the_comment_reaches_a_student() {
    let scene = timed_class();
    scene.write("roster.csv", "id,remarks\n1,SECRET\n2,SECRET too\n3,\n4,\n");
    scene.write("own.csv", "id,deadline,comment\n3,2026-03-05,SECRET\n");
    let overrides = "id,name,score,adjust,reason,comment,note\n1,SECRET,50,,SECRET,Public,SECRET\n\
        2,,,-5,SECRET,,\n3,,,,SECRET,Public,\n4,,10,,,,SECRET\n";
    scene.write("set.csv", overrides);
    scene.grade(
        "--roster roster.csv --overrides set.csv --extensions own.csv --deadline 2026-03-01T23:59Z",
    );
    let mut given = files_below(&scene.path("out/feedback"));
    given.push(scene.path("out/aplus.json"));
    let given: String = given.iter().map(read).collect();
    assert_eq!(given.matches("Public").count(), 4);
    assert!(!given.contains("SECRET"));
}
