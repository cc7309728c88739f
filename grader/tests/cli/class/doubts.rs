//! What a download or a roster leaves in doubt is told to the instructor, and nobody is lost to it.

use super::scene::Scene;
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

/// A Gradescope export, with a submission for each `(sid, email, answer)`.
fn gradescope(people: &[(&str, &str, &str)]) -> Scene {
    let scene = Scene::new();
    let entry = |((id, email, answer), number): (&(&str, &str, &str), u32)| {
        scene.write(&format!("in/submission_{number}/answer.sh"), answer);
        format!(
            "submission_{number}:\n  :submitters:\n  - :sid: '{id}'\n    :email: {email}\n  \
            :created_at: 2026-03-01 23:59:59.900000000 Z\n"
        )
    };
    let metadata: String = people.iter().zip(1..).map(entry).collect();
    scene.write("in/submission_metadata.yml", metadata);
    scene
}

#[test]
fn people_who_typed_the_same_student_id_go_by_their_emails() {
    let scene = gradescope(&[
        ("0", "ann@example.org", RIGHT),
        ("0", "bo@example.org", WRONG),
        ("33", "cy@example.org", SMALL_ONLY),
    ]);
    scene.grade("");
    assert_eq!(
        scene.grades("id score"),
        ["33 | 60", "ann@example.org | 100", "bo@example.org | 0"]
    );
}

#[test]
fn a_roster_finds_gradescopes_people_by_email() {
    let scene = gradescope(&[
        ("11", "ann@example.org", RIGHT),
        ("", "bo@example.org", SMALL_ONLY),
    ]);
    for roster in [
        "Email,Name\nAnn@example.org,Ann\nbo@example.org,Bo\n",
        "Name,SID,Email\nAnn,11,ann@example.org\nBo,,bo@example.org\n",
    ] {
        scene.write("roster.csv", roster);
        scene.grade("--roster roster.csv");
        assert_eq!(
            scene.grades("id name score note"),
            ["11 | Ann | 100 | ", "bo@example.org | Bo | 60 | "]
        );
    }
}

#[test]
fn work_without_an_owner_or_a_time_holds_up_nobody_else() {
    let scene = gradescope(&[("11", "ann@example.org", RIGHT)]);
    scene.hand_in(&[("submission_9/answer.sh", RIGHT)]);
    let said = scene.grade("--deadline 2026-03-01T23:59:59Z --late-penalty 20%");
    assert_has(
        &said,
        "Needs a look\n  submission_9: submission_metadata.yml does not tell whose this is; \
        no penalty was taken: the download does not tell when it came\n",
    );
    assert_eq!(scene.grades("id late"), ["11 | false", "submission_9 | "]);
}

#[test]
fn a_moodle_groups_work_is_not_quietly_given_to_the_participant_with_its_number() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("Ann Lee_11_assignsubmission_file/answer.sh", RIGHT),
        ("Team B_12_assignsubmission_file/answer.sh", WRONG),
    ]);
    scene.write("roster.csv", "id,name\n11,\"Lee, Ann\"\n12,Bo Öst\n");
    assert_has(
        &scene.grade("--roster roster.csv"),
        "Needs a look\n  12 (Bo Öst): the work is under the name Team B\n\n",
    );
}

#[test]
fn a_worksheet_that_disagrees_with_the_download_is_told_of() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("Ann_1_assignsubmission_file/answer.sh", RIGHT),
        ("Bo_2_assignsubmission_file/answer.sh", SMALL_ONLY),
        ("Cy_3_assignsubmission_file/answer.sh", WRONG),
    ]);
    let worksheet = "Identifier,Full name,Status,Grade,Maximum Grade\n\
        Participant 1,Ann,Submitted for grading - Graded,100.00,100.00\n\
        Participant 2,Bo,Submitted for grading,90.00,100.00\n\
        Participant 3,Cy,Draft (not submitted),,100.00\n\
        Participant 4,Di,Submitted for grading,,100.00\n\
        Participant 5,Ed,No submission,,100.00\n";
    scene.write("sheet.csv", worksheet);
    let said = scene.grade("--roster sheet.csv");
    assert_has(
        &said,
        "Needs a look\n  3 (Cy): the worksheet says \"Draft (not submitted)\"\n  \
        4 (Di): nothing was handed in; the worksheet says \"Submitted for grading\", \
        but the download has no such work\n\n",
    );
    assert_has(&said, "to keep one, use --overrides:\n  2 (Bo): 90 → 60\n");
}

#[test]
fn of_two_hand_ins_the_later_by_time_is_graded_and_both_are_named() {
    let scene = gradescope(&[
        ("11", "ann@example.org", RIGHT),
        ("11", "ann@example.org", WRONG),
    ]);
    scene.edit(
        "in/submission_metadata.yml",
        "01 23:59:59.900000000 Z\nsubmission_2",
        "02 09:00:00 Z\nsubmission_2",
    );
    scene.grade("");
    assert_eq!(
        scene.grades("id score note"),
        ["11 | 100 | graded from submission_1, though they also handed in submission_2"]
    );
}

#[test]
fn a_second_copy_of_a_students_file_is_theirs_and_needs_a_look() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", WRONG), ("ann (1).sh", RIGHT)]);
    let said = scene.grade("");
    assert_has(
        &said,
        "Needs a look\n  ann: graded from ann (1), though they also handed in ann\n",
    );
}

#[test]
fn a_second_answer_beside_the_first_is_named() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann/answer.sh", WRONG),
        ("ann/answer (1).sh", RIGHT),
        ("bo/answer.sh", WRONG),
        ("bo/Copy of answer.sh", WRONG),
        ("bo/test_answer.sh", RIGHT),
        ("bo/answer.sh.txt", WRONG),
        ("cy/answer.sh", WRONG),
        ("cy/Answer.sh.TXT", RIGHT),
    ]);
    scene.grade("");
    assert_eq!(
        scene.grades("note"),
        [
            "graded from answer.sh, though this looks like an answer too: answer (1).sh",
            "",
            "graded from answer.sh, though this looks like an answer too: Answer.sh.TXT",
        ]
    );
}

#[test]
#[ignore = "needs Python"]
fn a_second_python_program_is_named_but_a_module_is_not() {
    let scene = Scene::new();
    scene.append(
        &scene.settings(),
        "[languages.python]\nfiles = [\"main.py\"]\n",
    );
    let right = "print(2 * int(input()))\n";
    scene.hand_in(&[
        ("ann/main.py", "print(0)\n"),
        ("ann/final.py", right),
        ("bo/main.py", "import twice\n"),
        ("bo/twice.py", right),
    ]);
    scene.grade("");
    assert_eq!(
        scene.grades("score note"),
        [
            "0 | graded from main.py, though this looks like an answer too: final.py",
            "100 | "
        ]
    );
}

#[test]
fn an_output_that_varies_needs_a_look() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", "echo $$\n")]);
    assert_has(
        &scene.grade(""),
        "Needs a look\n  ann: the same input gave two different outputs",
    );
}

#[test]
fn a_second_hand_in_beside_a_students_folder_is_named() {
    for (second, label) in [
        ("ann.sh", "ann.sh"),
        ("ann_v2/answer.sh", "ann_v2"),
        ("ann-resubmit/answer.sh", "ann-resubmit"),
        ("ann - Copy/answer.sh", "ann - Copy"),
    ] {
        let scene = Scene::new();
        scene.hand_in(&[
            ("ann/answer.sh", WRONG),
            (second, RIGHT),
            ("bo/answer.sh", RIGHT),
        ]);
        let doubt = format!("ann: graded from {label}, though they also handed in ann\n");
        assert_has(&scene.grade(""), &doubt);
        assert_eq!(scene.grades("id"), ["ann", "bo"]);
    }
}

#[test]
fn gradescopes_folders_are_no_students_without_their_metadata() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("submission_9/answer.sh", RIGHT),
        ("submission_10/answer.sh", WRONG),
    ]);
    assert_has(
        &scene.grade(""),
        "submission_9: submission_metadata.yml does not tell whose this is",
    );
}
