//! Whose work it is: names that only look alike stay apart, and nobody in a download is lost.

use super::scene::{APLUS_HEADER, Scene, WORKSHEET_HEADER};
use crate::common::archive::{patched, zip};
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

#[test]
fn each_aplus_user_without_an_id_is_named() {
    let info = format!(
        "{APLUS_HEADER}\
        100001_file1_submission1,100001,2026-12-01 17:00:17 +0000,answer.sh,0,1,Ann A,k,1\n\
        None_file1_submission1,None,2026-12-01 17:00:17 +0000,answer.sh,0,2,Bob B,k,1\n\
        None_file1_submission1,None,2026-12-01 17:00:17 +0000,answer.sh,0,3,Cy C,k,1\n\
        None_file1_submission1,None,2026-12-01 17:00:17 +0000,answer.sh,0,4,Di D,k,1\n"
    );
    let download = zip(&[
        ("100001_file1_submission1", RIGHT),
        ("None_file1_submission1", RIGHT),
        ("Twin_file1_submission1", RIGHT),
        ("Trio_file1_submission1", RIGHT),
        ("info.csv", &info),
    ]);
    // A+ writes several entries with one name, which no zip library will do.
    let download = patched(download, b"Twin_", b"None_");
    let scene = Scene::new();
    scene.write("in", patched(download, b"Trio_", b"None_"));
    let said = scene.grade("--assignment 2");
    assert_eq!(scene.grades("id name score"), ["100001 | Ann A | 100"]);
    for whose in [
        "Bob B (submission 2)",
        "Cy C (submission 3)",
        "Di D (submission 4)",
    ] {
        assert_has(&said, &format!("so assess it there: {whose}\n"));
    }
    assert!(!scene.read("out/aplus.json").contains("None"));
}

#[test]
fn two_aplus_users_with_one_student_id_are_both_named() {
    let scene = Scene::new();
    let line = "7_file1_submission1,7,2026-12-01 17:00:17 +0000,answer.sh,0";
    let info = format!("{APLUS_HEADER}{line},1,Ann A,k,1\n{line},2,Bob B,k,1\n");
    scene.hand_in(&[("7_file1_submission1", RIGHT), ("info.csv", &info)]);
    assert_has(
        &scene.grade(""),
        "A+ has the same student id for Ann A and Bob B",
    );
}

fn moodle_teams(folders: [&str; 2], groups: [&str; 2]) -> Scene {
    let scene = Scene::new();
    let files = [(folders[0], 71), (folders[1], 72)]
        .map(|(name, id)| format!("{name}_{id}_assignsubmission_file/answer.sh"));
    scene.hand_in(&[(&files[0], RIGHT), (&files[1], WRONG)]);
    let row = |id, name, group| {
        format!(
            "Participant {id},{name},s{id}@example.org,Submitted for grading,{group},,100.00,Yes,-,-,\n"
        )
    };
    let rows = [
        row(501, "Ann A", groups[0]),
        row(502, "Bob B", groups[0]),
        row(503, "Cy C", groups[1]),
    ];
    let header = WORKSHEET_HEADER.replace("Status,", "Status,Group,");
    scene.write("sheet.csv", header + &rows.concat());
    scene
}

#[test]
fn moodle_teams_whose_names_differ_only_in_signs_or_case_stay_apart() {
    for names in [
        ["Team 1-11", "Team 11-1"],
        ["C++", "C#"],
        ["team a", "Team A"],
    ] {
        let scene = moodle_teams(names, names);
        scene.grade("--roster sheet.csv");
        let expected = ["501 | 100 | ", "502 | 100 | ", "503 | 0 | "];
        assert_eq!(scene.grades("id score note"), expected, "{names:?}");
    }
}

#[test]
fn moodle_teams_that_the_download_cannot_tell_apart_get_no_grade() {
    let scene = moodle_teams(["Team 12", "Team 12"], ["Team 1/2", "Team 1:2"]);
    let said = scene.grade("--roster sheet.csv");
    assert_has(
        &said,
        "it is unclear whether this is the group Team 1/2 or Team 1:2",
    );
    assert_has(
        &said,
        "503 (Cy C): nothing was handed in; the work in Team 12_71 may be",
    );
    assert_has(
        &said,
        "in --overrides settles each:\n  Team 12_71\n  Team 12_72\n",
    );
    let worksheet = scene.read("sheet.csv");
    assert_eq!(
        scene.read("out/moodle.csv"),
        worksheet.trim_start_matches('\u{FEFF}')
    );
}

#[test]
fn ids_that_look_alike_are_matched_exactly_or_asked_about() {
    let scene = Scene::new();
    scene.write(
        "in",
        zip(&[
            ("07.sh", RIGHT),
            ("007.sh", WRONG),
            ("ann.sh", RIGHT),
            ("Ann.sh", SMALL_ONLY),
        ]),
    );
    scene.write("roster.csv", "id,name\n7,Bond\nann,Small\nAnn,Big\n");
    let said = scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id name score"),
        [
            "007 |  | 0",
            "07 |  | 100",
            "7 | Bond | 0",
            "Ann | Big | 60",
            "ann | Small | 100"
        ]
    );
    assert_has(&said, "the work of 007 or 07 may be theirs");
}

#[test]
fn a_second_group_stops_a_class_only_if_it_has_handed_in_work() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", RIGHT), ("red.sh", WRONG)]);
    scene.write("roster.csv", "id,group\nann,Tue\nann,Wed\nbo,Red\n");
    scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id verdict"),
        ["ann | passed", "bo | wrong_output"]
    );
    scene.append("roster.csv", "bo,Blue\n");
    let cause = "roster.csv:5: bo is in another group on line 4";
    assert_has(&scene.refusal("--roster roster.csv"), cause);
}

#[test]
fn a_canvas_groups_number_is_not_taken_for_a_user() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("team_1_4501_9001_answer.sh", RIGHT),
        ("team_2_4502_9002_answer.sh", WRONG),
        ("team_3_LATE_4503_9003_answer.sh", WRONG),
    ]);
    scene.grade("");
    assert_eq!(
        scene.grades("id name score late note"),
        [
            "4501 | team_1 | 100 | false | ",
            "4502 | team_2 | 0 | false | ",
            "4503 | team_3 | 0 | true | "
        ]
    );
}

#[test]
fn a_canvas_name_with_two_readings_is_flagged_until_the_roster_settles_it() {
    let scene = Scene::new();
    scene.hand_in(&[("team_1_4501_9001_answer.sh", RIGHT)]);
    assert_has(&scene.grade(""), "could also be the work of user 1;");
    scene.write(
        "roster.csv",
        "Student,ID,Group\nAnn,4501,Team_1\nBo,4502,Team_1\n",
    );
    scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id score note"),
        ["4501 | 100 | ", "4502 | 100 | "]
    );
}

#[test]
fn what_an_earlier_autograder_printed_cannot_stop_a_gradescope_class() {
    let scene = Scene::new();
    let entry = |n: u32| {
        scene.write(&format!("in/submission_{n}/answer.sh"), RIGHT);
        // Ruby takes U+2028 for the end of the line, and so writes no other.
        format!(
            "submission_{n}:\n  :submitters:\n  - :name: S {n}\n    :sid: '00{n}'\n    \
            :email: s{n}@example.org\n  :results:\n    output: |\n      a\n      b\u{2028}    \
            tests:\n    - name: |\n        \x1B[0m\0\u{2028}      output: |\n        b\u{2028}  \
            :created_at: 2026-01-0{n} 00:00:00.000000000 Z\n  :history: []\n"
        )
    };
    let metadata = format!("---\n{}", [1, 2, 3].map(entry).concat());
    scene.write("in/submission_metadata.yml", metadata);
    scene.grade("--deadline 2026-01-02T12:00Z");
    assert_eq!(
        scene.grades("id name score late note"),
        [
            "001 | S 1 | 100 | false | ",
            "002 | S 2 | 100 | false | ",
            "003 | S 3 | 100 | true | "
        ]
    );
}

#[test]
fn classroom_50s_clones_are_matched_to_its_roster() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("cs-1-week-3-ann/answer.sh", RIGHT),
        ("cs-1-week-3-mary-ann/answer.sh", SMALL_ONLY),
        ("cs-1-week-3-bo-b/answer.sh", WRONG),
        ("cs-1-week-3-guest/answer.sh", RIGHT),
    ]);
    scene.write(
        "roster.csv",
        "username,first_name,last_name,email,section,github_id\n\
        Ann,Ann,Lee,,,1\nmary-ann,Mary,Ek,,,2\nbo-b,Bo,Öst,,,3\n",
    );
    let expected = [
        "ann | Ann Lee | 100 | ",
        "bo-b | Bo Öst | 0 | ",
        "guest |  | 100 | not on the roster",
        "mary-ann | Mary Ek | 60 | ",
    ];
    scene.grade("--roster roster.csv");
    assert_eq!(scene.grades("id name score note"), expected);

    scene.hand_in(&[("cs-1-week-4-ann/answer.sh", WRONG)]);
    let several = "choose one with --assignment: cs-1-week-3, cs-1-week-4";
    assert_has(&scene.refusal("--roster roster.csv"), several);
    let said = scene.grade("--roster roster.csv --assignment week-3");
    assert_has(
        &said,
        "cs-1-week-4-ann: its name is that of another assignment",
    );
    assert_eq!(scene.grades("id name score note"), expected);
}

#[test]
fn a_name_that_merely_ends_in_a_listed_one_is_no_clone() {
    let scene = Scene::new();
    scene.hand_in(&[("mary-ann.sh", RIGHT)]);
    scene.write("roster.csv", "id\nann\n");
    assert_has(
        &scene.refusal("--roster roster.csv"),
        "nobody on this roster",
    );
}

#[test]
fn a_groups_work_goes_to_its_members_and_not_to_a_student_with_such_an_id() {
    let scene = Scene::new();
    scene.hand_in(&[("07/answer.sh", RIGHT), ("12/answer.sh", SMALL_ONLY)]);
    for (roster, grades) in [
        (
            "id,group\n1,7\n2,7\n3,12\n",
            ["1 | 100 | ", "2 | 100 | ", "3 | 60 | "],
        ),
        (
            "id,group\n7,12\n8,07\n9,07\n",
            ["7 | 60 | ", "8 | 100 | ", "9 | 100 | "],
        ),
        (
            "id,group\n12,07\n7,12\n9,07\n",
            ["12 | 100 | ", "7 | 60 | ", "9 | 100 | "],
        ),
        (
            "id,project team\n1,07\n12,\n2,07\n",
            ["1 | 100 | ", "12 | 60 | ", "2 | 100 | "],
        ),
    ] {
        scene.write("roster.csv", roster);
        scene.grade("--roster roster.csv");
        assert_eq!(scene.grades("id score note"), grades, "{roster}");
    }
}

#[test]
fn a_students_own_work_is_not_given_to_a_tutorial_group_with_that_number() {
    let scene = Scene::new();
    scene.hand_in(&[("1.sh", RIGHT), ("2.sh", SMALL_ONLY), ("3.sh", WRONG)]);
    scene.write("roster.csv", "id,group\n1,2\n2,1\n3,1\n");
    scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id score note"),
        ["1 | 100 | ", "2 | 60 | ", "3 | 0 | "]
    );
}

#[test]
fn a_team_whose_name_is_typed_in_two_ways_needs_a_look() {
    let scene = Scene::new();
    scene.hand_in(&[("owls.sh", RIGHT)]);
    scene.write("roster.csv", "id,group\n1,owls\n2,Owls\n");
    assert_has(
        &scene.grade("--roster roster.csv"),
        "2: nothing was handed in; the work in owls may be their group's",
    );
}
