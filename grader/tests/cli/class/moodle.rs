//! Moodle's grading worksheet: what it tells, and how it goes back.

use super::scene::{Scene, WORKSHEET_HEADER};
use crate::common::assert_has;
use crate::common::double::RIGHT;

const DEADLINE: &str = "--deadline 2026-12-01T23:59+02:00";

/// A Moodle class with right work from each `(status, the cells from the grade on)`.
fn moodle(rows: &[(&str, &str)]) -> Scene {
    let scene = Scene::new();
    let row = |((status, rest), id): (&(&str, &str), u32)| {
        scene.write(
            &format!("in/S {id}_{id}_assignsubmission_file/answer.sh"),
            RIGHT,
        );
        format!("Participant {id},S {id},s{id}@example.org,{status},{rest}\n")
    };
    let rows: String = rows.iter().zip(501..).map(row).collect();
    scene.write("sheet.csv", format!("{WORKSHEET_HEADER}{rows}"));
    scene
}

#[test]
fn moodles_late_work_is_late_or_unknown_in_any_language() {
    let late = [
        "2 days 3 hours late",
        "2 Tage zu spät",
        "2 Tage später",
        "2 días 3 horas después",
        "2 dagar sent",
        "2 dagen laat",
        "2 nap késéssel",
        "Graded",
    ];
    let statuses = late.map(|detail| format!("Submitted - {detail}"));
    let scene = moodle(
        &statuses
            .each_ref()
            .map(|status| (&**status, ",100.00,Yes,-,-,")),
    );
    let said = scene.grade("--roster sheet.csv --late-penalty 20%");
    assert_eq!(
        scene.grades("late"),
        ["true", "true", "true", "true", "true", "true", "", "false"]
    );
    assert_has(&said, "Needs a look\n  507 (S 507): no penalty was taken");
}

#[test]
fn moodles_times_are_taken_from_the_worksheet_and_its_extensions_count() {
    let extended = "\"Submitted - Extension granted until: Friday, 4 December 2026, 11:59 PM\"";
    let scene = moodle(&[
        (
            "Submitted",
            ",100.00,Yes,\"Tuesday, 1 December 2026, 11:59 PM\",-,",
        ),
        (
            "Submitted - 1 day 1 min late",
            ",100.00,Yes,\"torstaina 3. joulukuuta 2026, 00.00\",-,",
        ),
        (
            extended,
            ",100.00,Yes,\"Wednesday, 2 December 2026, 9:00 AM\",-,",
        ),
        (
            "Submitted - 2 days late",
            ",100.00,Yes,2026年 12月 3日 10:00,-,",
        ),
    ]);
    // The time's column is found under a translated heading too.
    for heading in ["Last modified (submission)", "Viimeksi muutettu (palautus)"] {
        scene.edit("sheet.csv", "Last modified (submission)", heading);
        let said = scene.grade(&format!(
            "--roster sheet.csv {DEADLINE} --late-penalty 10%/day"
        ));
        assert_eq!(
            scene.grades("late penalty"),
            ["false | 0", "true | 20", "false | 0", "true | "]
        );
        assert_has(
            &said,
            "504 (S 504): no penalty was taken: it is marked late, but the download does not tell by how much",
        );
    }
}

#[test]
fn all_but_the_grades_goes_back_to_moodle_as_it_came() {
    let comments = [
        "\"- good\n- tidy; -2 late\"",
        "\"  =1+1\r\nA\u{308} \"",
        "'@ann",
    ];
    let rest = comments.map(|comment| format!(",100.00,Yes,-,-,{comment}"));
    let scene = moodle(&rest.each_ref().map(|rest| ("Submitted", &**rest)));
    scene.grade("--roster sheet.csv");
    let filled = scene
        .read("sheet.csv")
        .replace(",,100.00", ",100.00,100.00");
    let filled = filled.trim_start_matches('\u{FEFF}');
    assert_eq!(scene.read("out/moodle.csv"), filled);
}

#[test]
fn the_grades_that_moodle_will_skip_are_named() {
    let scene = moodle(&[
        ("Submitted", ",20.00,Yes,-,-,"),
        ("Submitted", "5.00,20.00,No,-,-,"),
    ]);
    let said = scene.grade("--roster sheet.csv --max-points 20");
    assert_has(
        &said,
        "locked or overridden in its gradebook:\n  502 (S 502)\n",
    );
    assert!(
        !said.contains("replaces") && !said.contains("tick"),
        "{said}"
    );

    scene.write("set.csv", "id,score,reason\n501,50,copied a part\n");
    let said = scene.grade("--roster sheet.csv --overrides set.csv");
    assert_has(&said, "modified more recently\":\n  501 (S 501): 20 → 10\n");
    assert_has(
        &scene.refusal("--roster sheet.csv --max-points 100"),
        "the roster says that the assignment is worth 20",
    );
}

#[test]
fn a_changed_worksheet_is_read_or_refused_with_its_line() {
    let scene = moodle(&[
        ("Submitted", "n/a,20.00,Yes,-,-,"),
        ("Submitted", ",20,Yes,-,-,"),
    ]);
    let clean = scene.read("sheet.csv");
    scene.write("sheet.csv", clean.replace("S 5", "S\u{A0}5"));
    scene.grade("--roster sheet.csv");
    assert_eq!(scene.grades("name note"), ["S 501 | ", "S 502 | "]);
    for (changed, cause) in [
        (
            clean.replace(",20,", ",,"),
            ":3: the maximum grade must be one number",
        ),
        (
            format!("{clean}Total,,,,0,40\n"),
            ":4: this line does not start with a participant's",
        ),
        (
            clean.replace("Participant ", ""),
            ":1: this is Moodle's worksheet, but",
        ),
    ] {
        scene.write("sheet.csv", changed);
        assert_has(&scene.refusal("--roster sheet.csv"), cause);
    }
}
