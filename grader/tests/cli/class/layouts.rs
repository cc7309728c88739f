//! Each platform's download, and the file that goes back to it.

use serde_json::json;

use super::scene::Scene;
use crate::common::archive::zip;
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

fn aplus() -> Scene {
    let info = "\
filename,label,created_at,original_name,points,submission_id,submitter_name,exercise_form_name,submission_index
0101_file1_submission1,0101,2026-03-01 10:00:00 +0000,answer.sh,0,501,Ann Lee, Jr.,file1,1
0101_file1_submission2,0101,2026-03-02 08:30:00 +0000,my, answer.sh,0,640,Ann Lee, Jr.,file1,2
202_file1_submission1,202,2026-02-20 10:00:00 +0000,answer.sh,0,77,Bo Öst,file1,1
202+303_file1_submission1,group4,2026-03-01 12:00:00 +0000,notes.pdf,0,520,Cy Wu;Bo Öst,file1,1
202+303_file2_submission1,group4,2026-03-01 12:00:00 +0000,work.zip,0,520,Cy Wu;Bo Öst,file1,1
None_file1_submission1,None,2026-03-01 12:00:00 +0000,answer.sh,0,530,Gus Guest,file1,1
404_file1_submission1,404,2026-03-01 12:00:00 +0000,answer.sh,0,540,Lou Lost,file1,1
";
    let work = zip(&[("answer.sh", RIGHT)]);
    let files = [
        ("info.csv", info.as_bytes()),
        ("0101_file1_submission1", RIGHT.as_bytes()),
        ("0101_file1_submission2", SMALL_ONLY.as_bytes()),
        ("202_file1_submission1", WRONG.as_bytes()),
        ("202+303_file1_submission1", b"%PDF"),
        ("202+303_file2_submission1", &work),
        ("None_file1_submission1", RIGHT.as_bytes()),
    ];
    let scene = Scene::new();
    scene.write("in", zip(&files));
    scene
}

#[test]
fn aplus_has_attempts_groups_and_unquoted_commas() {
    let scene = aplus();
    let said = scene.grade("--assignment 42 --deadline 2026-03-01T23:59+02:00");
    assert_eq!(
        scene.grades("id name score late"),
        [
            "0101 | Ann Lee, Jr. | 60 | true",
            "202 | Bo Öst | 100 | false",
            "303 | Cy Wu / Bo Öst | 100 | false"
        ]
    );
    assert_has(&said, "for its author, so assess it there: Gus Guest");
    assert_has(&said, "once a group's grade is imported");
    assert_has(&said, "404_file1_submission1: info.csv lists it");
    assert!(!said.contains("identical"), "a group is no copy:\n{said}");
    assert!(!scene.read("out/feedback/303.html").contains("Öst"));

    let mut batch = scene.json("out/aplus.json");
    for object in batch["objects"].as_array_mut().unwrap() {
        let feedback = object.as_object_mut().unwrap().remove("feedback").unwrap();
        assert_has(feedback.as_str().unwrap(), "<li>small: 60 of 60</li>");
    }
    let expected = json!({"objects": [
        {"exercise_id": 42, "students_by_student_id": ["0101"], "points": 60, "submission_time": "2026-03-02T08:30:01+00:00"},
        {"exercise_id": 42, "students_by_student_id": ["202", "303"], "points": 100, "submission_time": "2026-03-01T12:00:01+00:00"},
    ]});
    assert_eq!(batch, expected);
}

#[test]
fn the_best_attempt_counts_when_asked_for() {
    let scene = aplus();
    let said = scene.grade("--attempt best --deadline 2026-03-01T23:59+02:00");
    assert_eq!(scene.grades("id score late")[0], "0101 | 100 | false");
    assert_eq!(scene.read("out/submissions/0101/answer.sh"), RIGHT);
    assert_has(&scene.read("out/feedback/0101.html"), "attempt 1 of 2");
    assert_has(&said, "--assignment ID");
    // Where A+ counts the last submission, ours must follow the second attempt.
    let time = &scene.json("out/aplus.json")["objects"][0]["submission_time"];
    assert_eq!(time, "2026-03-02T08:30:01+00:00");
}

#[test]
fn aplus_without_its_list_goes_by_numbers_and_contents() {
    let (scene, work) = (Scene::new(), zip(&[("answer.sh", SMALL_ONLY)]));
    scene.hand_in(&[
        ("1_file1_submission9", WRONG.as_bytes()),
        ("1_file1_submission10", RIGHT.as_bytes()),
        ("2_file1_submission1", &work),
    ]);
    scene.grade("");
    assert_eq!(scene.grades("id score"), ["1 | 100", "2 | 60"]);
}

#[test]
fn moodle_in_each_of_its_forms_fills_in_a_translated_worksheet() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("Åsa Mäki_11_assignsubmission_file/answer.sh", RIGHT),
        (
            "Åsa Mäki_11_assignsubmission_onlinetext/onlinetext.html",
            "",
        ),
        (
            "Lee, Bo_12_assignsubmission_file_/src/answer.sh",
            SMALL_ONLY,
        ),
        ("Cy Wu_13_assignsubmission_file_my_answer.sh", WRONG),
    ]);
    assert_has(&scene.grade(""), "give its grading worksheet as --roster");
    assert_eq!(scene.grades("late"), [""; 3]);

    let worksheet = |grades: [&str; 3]| {
        format!(
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Feedback als Kommentar\n\
            Teilnehmer/in11,Åsa Mäki,Zur Bewertung abgegeben,{},\"24,00\",-,\n\
            Teilnehmer/in12,\"Lee, Bo\",Zur Bewertung abgegeben - 3 Stunden zu spät,{},\"24,00\",-,Gut\n\
            Teilnehmer/in13,Cy Wu,Zur Bewertung abgegeben,{},\"24,00\",-,\n\
            Teilnehmer/in14,Di Ng,Keine Abgabe - Abgabe ist 2 Tage zu spät,,\"24,00\",-,\n",
            grades[0], grades[1], grades[2]
        )
    };
    scene.write("sheet.csv", format!("\u{FEFF}{}", worksheet([""; 3])));
    scene.grade("--roster sheet.csv");
    assert_eq!(
        scene.grades("id name score late"),
        [
            "11 | Åsa Mäki | 100 | false",
            "12 | Lee, Bo | 60 | true",
            "13 | Cy Wu | 0 | false",
            "14 | Di Ng | 0 | "
        ]
    );
    let filled = worksheet(["\"24,00\"", "\"14,40\"", "\"0,00\""]);
    assert_eq!(scene.read("out/moodle.csv"), filled);
}

#[test]
fn a_moodle_group_is_found_by_name_though_its_number_is_a_participants() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("Team A_3_assignsubmission_file/answer.sh", RIGHT),
        ("Default group_assignsubmission_file/answer.sh", SMALL_ONLY),
    ]);
    let worksheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)\n\
        Participant 1,Ann,Submitted for grading - 5 mins late,Team_A,,100.00,-\n\
        Participant 2,Bo,Submitted for grading - 5 mins late,Team_A,,100.00,-\n\
        Participant 3,Cy,Submitted for grading,Default group,,100.00,-\n";
    scene.write("sheet.csv", worksheet);
    scene.grade("--roster sheet.csv");
    assert_eq!(
        scene.grades("id score late"),
        ["1 | 100 | true", "2 | 100 | true", "3 | 60 | false"]
    );
    scene.write("sheet.csv", worksheet.replace("100.00", "fail pass"));
    assert_has(&scene.refusal("--roster sheet.csv"), "grade type to Point");
}

#[test]
fn canvas_marks_late_work_and_renames_repeated_files() {
    let scene = Scene::new();
    let uuid = "leeann_11_900_answer-0f8fad5b-d9cb-469f-a165-70867728950e.sh";
    scene.hand_in(&[
        (uuid, RIGHT),
        ("leeann_11_901_helper.sh", WRONG),
        ("o_neilbo_LATE_12_902_2_answer-1.sh", SMALL_ONLY),
        ("wucy_13_903_answer.sh", WRONG),
        ("wucy_13_904_answer-2.sh", RIGHT),
        ("ngdi_14_text.html", "<p>Sorry"),
        ("LATE_anon_Xy3Zq_905_answer.sh", RIGHT),
        ("team7_15_906_answer.sh", RIGHT),
    ]);
    scene.grade("");
    assert_eq!(
        scene.grades("id name score verdict late"),
        [
            "11 | leeann | 100 | passed | false",
            "12 | o_neilbo | 60 | wrong_output | true",
            "13 | wucy | 0 | missing_file | false",
            "14 | ngdi | 0 | missing_file | false",
            "15 | team7 | 100 | passed | false",
            "anon_Xy3Zq |  | 100 | passed | true",
        ]
    );

    let gradebook = "Student,ID,SIS User ID,Section,Group,Week 3 (77)\n\
        \x20   Points Possible,,,,,100\n\
        \"Lee, Ann\",11,A1,Tue,,\n\"Ek, Eva\",15,A5,Wed,Team 7,\n\
        \"Fox, Fay\",16,A6,Wed,Team 7,\n\"Gone, Gus\",17,A7,Wed,,\n";
    scene.write("gradebook.csv", gradebook);
    let said = scene.grade("--roster gradebook.csv --assignment 'Week 3'");
    assert!(!said.contains("Not graded"), "{said}");
    assert_eq!(
        scene.read("out/canvas.csv"),
        "Student,ID,Section,Week 3 (77)\n\"Lee, Ann\",11,Tue,100\no_neilbo,12,,60\n\
        \"Ek, Eva\",15,Wed,100\n\"Fox, Fay\",16,Wed,100\n"
    );
}

#[test]
fn gradescope_takes_its_people_from_the_metadata() {
    let metadata = r#"---
submission_71:
  :submitters:
  - :name: "J\xF6rg: Ahl"
    :sid: '007'
    :email: j@example.org
  - :name: Bo Lee
    :sid:
    :email: bo@example.org
  :created_at: 2026-03-01 14:30:00.000000000 -08:00
  :results:
    output: |
      submission_99:
        :submitters:
  :history:
  - :submitters:
    - :name: Former Partner
      :sid: '1'
    :created_at: 2026-01-01 00:00:00.000000000 Z
submission_73:
  :submitters:
  - :name: No Files
    :sid: '9'
  :created_at: 2026-03-01 00:00:00.000000000 Z
"#;
    let (scene, yaml) = (Scene::new(), "assignment_5_export/submission_metadata.yml");
    let work = "assignment_5_export/submission_71/answer.sh";
    scene.write("in", zip(&[(yaml, metadata), (work, RIGHT)]));
    scene.grade("--deadline 2026-03-01T22:00Z");
    assert_eq!(
        scene.grades("id name score late"),
        [
            "007 | Jörg: Ahl | 100 | true",
            "9 | No Files | 0 | false",
            "bo@example.org | Bo Lee | 100 | true"
        ]
    );
    scene.write("in", zip(&[(yaml, "a:\n  - b\n c: ["), (work, RIGHT)]));
    assert_has(
        &scene.refusal(""),
        "submission_metadata.yml: it lists no submission",
    );
}

#[test]
fn blackboard_has_attempts_whose_times_are_in_the_deadlines_zone() {
    let scene = Scene::new();
    let attempt = |user: &str, time: &str| format!("in/Lab_2_{user}_attempt_2026-03-01-{time}");
    for (user, time, answer) in [
        ("s_jelm", "11-00-40", WRONG),
        ("s_jelm", "18-30-09", RIGHT),
        ("s_poak", "10-15-02", SMALL_ONLY),
    ] {
        let receipt = format!("Name: Student {} ({user})\nAssignment: Lab_2\n", &user[2..]);
        scene.write(&format!("{}.txt", attempt(user, time)), receipt);
        scene.write(&format!("{}_answer.sh", attempt(user, time)), answer);
    }
    assert_has(&scene.grade(""), "2 students from a Blackboard download");
    assert_eq!(
        scene.grades("id name score late note"),
        [
            "s_jelm | Student jelm | 100 |  | ",
            "s_poak | Student poak | 60 |  | "
        ]
    );

    let roster =
        "Last Name,First Name,Username,Student ID\nOak,Pia,s_poak,7001\nElm,Jon,s_jelm,7002\n";
    scene.write("roster.csv", roster);
    scene.grade("--roster roster.csv --deadline '2026-03-01 18:00 America/Chicago'");
    assert_eq!(
        scene.grades("id name score late"),
        [
            "s_jelm | Jon Elm | 100 | true",
            "s_poak | Pia Oak | 60 | false"
        ]
    );
    scene.write(
        "in/Lab_3_s_poak_attempt_2026-03-08-10-00-00_answer.sh",
        RIGHT,
    );
    assert_has(&scene.refusal(""), "this holds several assignments");
}
