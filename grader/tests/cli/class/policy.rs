//! Late work, extensions, adjustments and comments. The arithmetic is tested in class/policy/tests.rs.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use super::scene::{APLUS_HEADER, Scene};
use crate::common::double::{RIGHT, SMALL_ONLY};
use crate::common::{assert_has, files_below};

pub const DEADLINE: &str = "--deadline '1.3.2026 23:59 +02:00'";

/// An A+ download. Student 1 is just in time, 2 tries again late, 3 is late and 4 is very late.
pub fn timed_class() -> Scene {
    let scene = Scene::new();
    let mut info = APLUS_HEADER.to_owned();
    let attempts = [
        (1, 1, "01 21:59:00", RIGHT),
        (2, 1, "01 10:00:00", SMALL_ONLY),
        (2, 2, "04 10:00:00", RIGHT),
        (3, 1, "02 22:00:00", SMALL_ONLY),
        (4, 1, "20 10:00:00", SMALL_ONLY),
    ];
    for ((id, index, time, answer), number) in attempts.into_iter().zip(500..) {
        let file = format!("{id}_file1_submission{index}");
        scene.hand_in(&[(&file, format!("{answer}# {number}\n"))]);
        let rest = format!("answer.sh,0,{number},Student {id},file1,{index}");
        writeln!(info, "{file},{id},2026-03-{time} +0000,{rest}").unwrap();
    }
    scene.hand_in(&[("info.csv", info)]);
    scene
}

#[test]
fn a_change_of_policy_runs_nothing_and_lists_who_moved() {
    let scene = timed_class();
    scene.grade(&format!("{DEADLINE} --attempt best"));
    assert_eq!(scene.grades("score"), ["100", "100", "60", "60"]);
    // A term is longer than an unused entry lasts in other caches.
    let long_ago = SystemTime::now() - Duration::from_secs(200 * 24 * 3600);
    for file in files_below(&scene.path("out/.class/cache")) {
        let file = std::fs::File::options().write(true).open(file);
        file.unwrap().set_modified(long_ago).unwrap();
    }

    let said = scene.grade(&format!("{DEADLINE} --attempt best --late-penalty 10%/day"));
    assert_has(&said, "judged 0 submissions anew");
    assert_has(
        &said,
        "Since the last run\n  2 (Student 2): 100 → 70\n  3 (Student 3): 60 → 48\n  \
        4 (Student 4): 60 → 0\n\n",
    );
    assert_eq!(
        scene.grades("score tested penalty late"),
        [
            "100 | 100 | 0 | false",
            "70 | 100 | 30 | true",
            "48 | 60 | 12 | true",
            "0 | 60 | 60 | true"
        ]
    );

    let said = scene.grade(&format!("{DEADLINE} --attempt best --late-penalty 15%/day"));
    assert_has(&said, "judged 0 submissions anew");
    assert_has(&said, "2 (Student 2): 70 → 60 (tested 100 → 60)");
    assert_has(&scene.read("out/feedback/2.html"), "attempt 1 of 2");
}

#[test]
fn extensions_are_read_as_people_type_them_in_the_deadlines_zone() {
    let scene = timed_class();
    let flags = format!("{DEADLINE} --late-penalty 50% --extensions own.csv");
    // Student 3 came at midnight in that zone, and student 2 just after their extension.
    for table in [
        "id,deadline\n3,2026-03-03 00:00\n2,2026-03-04 11:59\n",
        "Extensions;\r\n;\r\nDeadline;Student ID\r\n3.3.2026 0.00;3\r\n4.3.2026 11:59;2\r\n",
        "id,due date,time,why\n3,3 March 2026,12:00 AM,ill\n2,\"Mar 4, 2026\",11:59 am,\n",
        "id,deadline\n3,2026-03-02T22:00Z\n2,2026-03-04T09:59Z\n",
    ] {
        scene.write("own.csv", table);
        scene.grade(&flags);
        assert_eq!(scene.grades("score"), ["100", "50", "60", "30"], "{table}");
    }
}

#[test]
fn an_extension_that_is_unclear_is_refused_with_its_line() {
    let scene = timed_class();
    let flags = format!("{DEADLINE} --late-penalty 50% --extensions own.csv");
    for (lines, message) in [
        ("3,4/3/2026", "own.csv:2: `4/3/2026` is ambiguous"),
        ("3,next week", "own.csv:2: `next week` is not a date"),
        ("3,", "own.csv:2: this line has no deadline"),
        ("3,46095.5", "format it as a date"),
        ("33,4.3.2026", "own.csv:2: neither the download nor"),
        ("3,4.3.2026\n3,5.3.2026", "own.csv:3: `3` is on line 2 too"),
    ] {
        scene.write("own.csv", format!("id,deadline\n{lines}\n"));
        assert_has(&scene.refusal(&flags), message);
    }
    scene.write("own.csv", "id,deadline,days\n3,4.3.2026,2\n");
    assert_has(
        &scene.refusal(&flags),
        "own.csv:1: the heading `days` is not known",
    );
}

#[test]
fn an_extension_before_the_deadline_is_told_of_and_costs_nothing() {
    let scene = timed_class();
    let flags = format!("{DEADLINE} --late-penalty 50% --extensions own.csv");
    scene.write("own.csv", "id,deadline\n1,3.1.2026\n");
    assert_has(&scene.grade(&flags), "ends before --deadline");
    assert_eq!(scene.grades("score")[0], "100");
}

#[test]
fn an_adjustment_follows_a_regrade_and_the_student_sees_one_score_with_its_steps() {
    let scene = timed_class();
    scene.write(
        "set.csv",
        "id,score,adjust,reason,comment\n1,,,,<b>Neat</b>\n3,,+5,Told by 4,Good tests\n\
        4,40,,Agreed,\n",
    );
    let flags = format!("{DEADLINE} --late-penalty 10%/day --overrides set.csv");
    scene.grade(&flags);
    assert_eq!(scene.grades("score"), ["100", "70", "53", "40"]);
    let page = scene.read("out/feedback/3.html");
    for step in [
        "Score: 53 of 100",
        "From the tests</td><td class=\"number\">60",
        "late by 1 day 1 minute (due 2026-03-01 23:59 +02:00): 10% for each day begun",
        "−12",
        "Adjusted by hand</td><td class=\"number\">+5",
        "Good tests",
    ] {
        assert_has(&page, step);
    }
    assert_eq!(page.matches(" of 100").count(), 1);
    assert!(!page.contains("Told by"));
    assert_has(&scene.read("out/review/3.html"), "Told by 4");
    assert_has(&scene.read("out/feedback/1.html"), "&#60;b&#62;Neat");

    scene.case("large/secret", "7\n", "14\n");
    let said = scene.grade(&flags);
    assert_has(&said, "3 (Student 3): 53 → 85 (tested 60 → 100)");
    assert_has(&said, "4 (Student 4): still 40 (tested 60 → 100)");
}

#[test]
fn a_penalty_that_needs_an_unknown_time_is_flagged_and_not_taken() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann_1_11_answer.sh", RIGHT),
        ("bo_LATE_2_12_answer.sh", RIGHT),
    ]);
    scene.grade("--late-penalty 20%");
    assert_eq!(scene.grades("score penalty"), ["100 | 0", "80 | 20"]);

    scene.write("set.csv", "id,adjust,reason\n2,-1,Style\n");
    let said = scene.grade("--late-penalty 10%/day --overrides set.csv");
    assert_has(&said, "Needs a look\n  2 (bo): ");
    assert_has(&said, "no penalty was taken");
    assert_eq!(scene.grades("score penalty"), ["100 | 0", "99 | "]);
}

#[test]
fn a_policy_that_could_apply_to_nobody_is_refused() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.sh", RIGHT), ("bo.sh", RIGHT)]);
    let said = scene.refusal("--late-penalty 20%");
    assert_has(&said, "does not tell when work came");
    let scene = timed_class();
    for (flags, message) in [
        ("--late-penalty 20%", "--late-penalty needs --deadline"),
        ("--late-penalty 0.1/day", "write it as 10%/day"),
        ("--deadline '1.3.2026 23:59'", "has no time zone"),
        ("--extensions own.csv", "--deadline"),
    ] {
        assert_has(&scene.refusal(flags), message);
    }
    assert!(!scene.path("out").exists());
}

#[test]
fn moodles_worksheet_gives_the_times_and_one_that_cannot_be_read_is_flagged() {
    let scene = Scene::new();
    let mut worksheet = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,\
        Last modified (submission),Last modified (grade)\n"
        .to_owned();
    for (id, status, time) in [
        (1, "", "Sunday, 1 March 2026, 11:59 PM"),
        (2, " - 1 day 2 hours late", "Tuesday, 3 March 2026, 1:59 AM"),
        (3, " - 1 day 2 hours late", "3/4/2026 01:59"),
    ] {
        let file = format!("Name {id}_{id}_assignsubmission_file/answer.sh");
        scene.hand_in(&[(&file, RIGHT)]);
        let rest = format!("Submitted{status},,100.00,Yes,\"{time}\",-");
        writeln!(worksheet, "Participant {id},Name {id},{rest}").unwrap();
    }
    scene.write("sheet.csv", worksheet);
    let flags = format!("{DEADLINE} --late-penalty 10%/day");
    assert_has(&scene.refusal(&flags), "give it as --roster");
    let said = scene.grade(&format!("{flags} --roster sheet.csv"));
    assert_eq!(
        scene.grades("score penalty late"),
        ["100 | 0 | false", "80 | 20 | true", "100 |  | true"]
    );
    assert_has(&said, "in the roster, `3/4/2026 01:59` is ambiguous");
}

/// An A+ download of right work, which `ids` handed in together at `time`.
fn one_attempt(ids: &str, time: &str) -> Scene {
    let (scene, file) = (Scene::new(), format!("{ids}_file1_submission1"));
    let info = format!("{APLUS_HEADER}{file},{ids},{time},answer.sh,0,501,Ada Fenn,file1,1\n");
    scene.hand_in(&[(&file, RIGHT), ("info.csv", &info)]);
    scene
}

#[test]
fn a_deadline_lasts_its_minute_and_late_days_follow_its_zones_calendar() {
    for (deadline, time, grade) in [
        (
            "2026-03-01 23:59 +02:00",
            "2026-03-01 23:59:30 +0200",
            "100 | false",
        ),
        (
            "2026-03-01 23:59:00 +02:00",
            "2026-03-01 23:59:30 +0200",
            "90 | true",
        ),
        (
            "2026-03-28 23:59 Europe/Helsinki",
            "2026-03-30 00:30:00 +0300",
            "80 | true",
        ),
        (
            "2026-10-24 23:59 Europe/Helsinki",
            "2026-10-25 23:30:00 +0200",
            "90 | true",
        ),
    ] {
        let scene = one_attempt("1", time);
        // The second run has the deadline from the results.
        for flags in [
            &format!("--deadline '{deadline}' --late-penalty 10%/day"),
            "",
        ] {
            assert_has(&scene.grade(flags), &format!("--deadline {deadline}\n"));
            assert_eq!(scene.grades("score late"), [grade], "{deadline}");
        }
    }
}

#[test]
fn an_extension_past_a_change_of_the_clocks_keeps_to_the_local_time() {
    let scene = one_attempt("1", "2026-10-27 11:30:00 +0200");
    scene.write("own.csv", "id,deadline\n1,27.10.2026 12:00\n");
    scene.grade(
        "--deadline '2026-10-23 12:00 Europe/Helsinki' --late-penalty 20% --extensions own.csv",
    );
    assert_eq!(scene.grades("score late"), ["100 | false"]);
}

#[test]
fn a_teams_extension_is_the_teams() {
    let scene = one_attempt("1+2", "2026-03-03 12:00:00 +0200");
    scene.write("roster.csv", "id,team\n1,Owls\n2,Owls\n");
    for whose in ["1", "Owls"] {
        scene.write("own.csv", format!("id,deadline\n{whose},2026-03-05\n"));
        scene.grade(&format!(
            "{DEADLINE} --late-penalty 10%/day --extensions own.csv --roster roster.csv"
        ));
        assert_eq!(
            scene.grades("id score late"),
            ["1 | 100 | false", "2 | 100 | false"]
        );
    }
    assert_has(&scene.read("out/review/2.html"), "Extension to 2026-03-05");
}

#[test]
fn a_grace_period_a_cap_and_a_cutoff_are_kept_explained_and_unset() {
    let scene = timed_class();
    scene.write("own.csv", "id,deadline\n3,2.3.2026 23:50\n");
    let flags = "--late-penalty 30%/day --late-cap 50% --grace 15m --extensions own.csv";
    scene.grade(&format!("{DEADLINE} {flags}"));
    assert_eq!(
        scene.grades("score late"),
        ["100 | false", "50 | true", "60 | false", "30 | true"]
    );
    let told =
        |id: u8, words: &str| assert_has(&scene.read(&format!("out/feedback/{id}.html")), words);
    told(
        3,
        "late by 9 minutes, within the grace period (due 2026-03-02 23:50 +02:00): up to 15m",
    );
    told(4, "30% for each day begun, at most 50%");

    // The cutoff is in the zone of the deadline that was kept: student 2 came at 12:00 there.
    assert_has(
        &scene.grade("--cutoff '4.3.2026 11:59'"),
        "--late-cap 50%\n  --grace 15m\n  --cutoff 2026-03-04 11:59 +02:00\n",
    );
    scene.grade("");
    assert_eq!(
        scene.grades("score tested"),
        ["100 | 100", "60 | 60", "60 | 60", "0 | 60"]
    );
    told(
        2,
        "Not counted, as work is not accepted after 2026-03-04 11:59 +02:00: attempt 2",
    );
    told(
        4,
        "after the cutoff (due 2026-03-01 23:59 +02:00): work is not accepted after 2026-03-04",
    );
    assert_has(
        &scene.read("out/index.html"),
        "a grace period of 15m · late work loses 30% for each day begun, at most 50% · none is accepted after",
    );

    scene.grade("--unset cutoff,grace,late-cap");
    assert_eq!(scene.grades("score"), ["100", "10", "42", "0"]);
}

#[test]
fn limits_on_lateness_that_make_no_sense_are_refused() {
    let scene = timed_class();
    for (flags, message) in [
        ("--grace 15m", "--grace needs --deadline"),
        ("--cutoff 2.3.2026", "--cutoff needs --deadline"),
        ("--late-cap 50%", "--late-cap needs --late-penalty"),
        ("--late-cap 0.5", "write it as 50%"),
        (
            &format!("{DEADLINE} --cutoff 28.2.2026"),
            "before --deadline",
        ),
        (
            &format!("{DEADLINE} --cutoff 2/3/2026"),
            "in --cutoff, `2/3/2026` is ambiguous",
        ),
        (
            &format!("{DEADLINE} --cutoff 2.3.2026 --penalty-by platform"),
            "--cutoff needs --penalty-by grader",
        ),
    ] {
        assert_has(&scene.refusal(flags), message);
    }
    let scene = Scene::new();
    scene.hand_in(&[("bo_LATE_2_12_answer.sh", RIGHT)]);
    assert_has(
        &scene.refusal(&format!("{DEADLINE} --grace 1h")),
        "has only late marks",
    );
}
