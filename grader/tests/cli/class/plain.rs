//! A folder, an archive or a file for each student, and what only looks like that.

use super::scene::Scene;
use crate::common::archive::{patched, tar_gz, zip};
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

#[test]
fn a_plain_class_is_the_same_as_a_folder_a_zip_or_a_tar() {
    let (zipped, tarred) = (
        zip(&[("project/deep/answer.sh", SMALL_ONLY)]),
        tar_gz(&[("answer.sh", RIGHT)]),
    );
    let files = [
        ("ann/work/answer.sh", RIGHT.as_bytes()),
        ("ann/target/answer.sh", WRONG.as_bytes()),
        ("bo.b.zip", &zipped),
        ("cy.tar.gz", &tarred),
        ("di.sh", WRONG.as_bytes()),
        ("ed/essay.pdf", b"%PDF"),
        ("notes.txt", b"to do"),
    ];
    let names = files.map(|(name, _)| format!("week 3/{name}"));
    let wrapped: Vec<_> = names
        .iter()
        .zip(files)
        .map(|(n, (_, c))| (&**n, c))
        .collect();
    for archive in [
        None,
        Some(zip(&files)),
        Some(zip(&wrapped)),
        Some(tar_gz(&wrapped)),
    ] {
        let scene = Scene::new();
        match archive {
            Some(bytes) => drop(scene.write("in", bytes)),
            None => scene.hand_in(&files),
        }
        let said = scene.grade("");
        assert_eq!(
            scene.read("out/grades.csv"),
            "id,name,score,max_score,verdict,late,group:small,group:large,note,tested,penalty\n\
            ann,,100,100,passed,,60,40,,100,0\n\
            bo.b,,60,100,wrong_output,,60,0,,60,0\n\
            cy,,100,100,passed,,60,40,,100,0\n\
            di,,0,100,wrong_output,,0,0,,0,0\n\
            ed,,0,100,missing_file,,0,0,answer.sh was not found (essay.pdf),0,0\n"
        );
        assert_has(&said, "notes.txt: it is no folder, archive or source file");
        assert_eq!(scene.read("out/submissions/bo.b/answer.sh"), SMALL_ONLY);
    }
}

#[test]
fn a_class_of_one_is_not_taken_for_a_folder_around_a_class() {
    let scene = Scene::new();
    scene.write("in", zip(&[("ann/answer.sh", RIGHT), ("ann/notes.md", "")]));
    scene.grade("");
    assert_eq!(scene.grades("id score"), ["ann | 100"]);
}

#[test]
fn one_submission_or_none_is_no_class() {
    let scene = Scene::new();
    scene.hand_in(&[("notes.txt", "")]);
    assert_has(&scene.refusal(""), "no student's work is here");
    scene.hand_in(&[("answer.sh", RIGHT)]);
    assert_has(&scene.refusal(""), "`check --submission`");
    assert!(!scene.path("out").exists());
}

#[test]
fn an_empty_folder_is_a_row() {
    let scene = Scene::new();
    scene.hand_in(&[("ann/answer.sh", RIGHT)]);
    std::fs::create_dir(scene.path("in/bob")).unwrap();
    scene.grade("");
    assert_eq!(
        scene.grades("id score note")[1],
        "bob | 0 | answer.sh was not found"
    );
}

#[test]
fn two_candidates_are_no_guess() {
    let scene = Scene::new();
    scene.hand_in(&[("ann/v1/answer.sh", WRONG), ("ann/v2/answer.sh", RIGHT)]);
    scene.hand_in(&[("bo/answer.sh", RIGHT)]);
    assert_has(&scene.grade(""), "Needs a look\n  ann: it is unclear");
    assert_eq!(
        scene.grades("id score note")[0],
        "ann | 0 | it is unclear which of 2 files is meant (v1/answer.sh, v2/answer.sh)"
    );
}

#[test]
fn names_survive_each_zip_encoding() {
    let scene = Scene::new();
    let names = ["M?ki/answer.sh", "O##ty/answer.sh", "李明, Li/answer.sh"];
    let unmarked = zip(&names.map(|name| (name, RIGHT)));
    let dos = patched(unmarked, b"M?ki", b"M\x84ki");
    scene.write("in", patched(dos, b"O##ty", "O\u{308}ty".as_bytes()));
    scene.grade("");
    assert_eq!(scene.grades("id"), ["Mäki", "Öty", "李明, Li"]);
}

#[test]
fn a_layout_can_be_named() {
    let scene = Scene::new();
    scene.hand_in(&[("ann_2026_03_final.sh", RIGHT)]);
    let said = scene.grade("--layout plain --max-points 20");
    assert_has(&said, "there is none for a plain folder");
    assert_eq!(scene.grades("id"), ["ann_2026_03_final"]);
}

#[test]
fn a_layout_that_is_not_known_is_refused() {
    for pattern in [
        "1234-567 - WHO - Mar 1, 2026 1015 AM/answer.sh",
        "Oak, Pia(WHO)/Submission attachment(s)/answer.sh",
        "Oak_Pia_WHO_4711/answer.sh",
        "WHO 2026-03-01T10.15.sh",
        "WHO_attempt1/answer.sh",
        "WHO_answer.sh",
        "WHO_1772360102/answer.sh",
        "WHO_20260301/answer.sh",
        "WHO.try2.sh",
    ] {
        let scene = Scene::new();
        for who in ["poak", "jelm"] {
            scene.hand_in(&[(&pattern.replace("WHO", who), RIGHT)]);
        }
        assert_has(&scene.refusal(""), "in no layout that the grader knows");
        assert!(!scene.path("out").exists());
        scene.grade("--layout plain");
        assert_eq!(scene.grades("score note"), ["100 | "; 2], "{pattern}");
    }
}
