//! Rosters and overrides, as spreadsheets save them.

use super::scene::Scene;
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY};

fn scene() -> Scene {
    let scene = Scene::new();
    scene.hand_in(&[("007.sh", RIGHT), ("k2.sh", SMALL_ONLY)]);
    scene
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let tabs = "id\tname\n007\tŠárka Öst\nk2\tLee, Bo\nk3\tCy Wu\n";
    let utf16 = format!("\u{FEFF}{tabs}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let rosters: [&[u8]; 6] = [
        "id,name\n007,Šárka Öst\nk2,\"Lee, Bo\"\nk3,Cy Wu".as_bytes(),
        "\u{FEFF}Programming 3, spring;\r\n;\r\nName;Student ID\r\n\r\nŠárka Öst;7\r\n;\r\nLee, Bo; K2 \r\nCy Wu;k3\r\n".as_bytes(),
        b"sep=;\rID;Name\r=\"007\";\x8A\xE1rka \xD6st\rk2;Lee, Bo\rk3;Cy Wu\r",
        &utf16,
        "id,username,first name,last name\n1,007,Šárka,Öst\n2,k2,\"Lee,\",Bo\n3,k3,Cy,Wu\n".as_bytes(),
        "id,name\n007,Šárka Öst\nk2,\"Lee, Bo\"\nid,name\nk3,Cy Wu\nk3,Cy Wu\n".as_bytes(),
    ];
    let scene = scene();
    for roster in rosters {
        scene.write("roster.csv", roster);
        scene.grade("--roster roster.csv");
        assert_eq!(
            scene.grades("id name score note"),
            [
                "007 | Šárka Öst | 100 | ",
                "k2 | Lee, Bo | 60 | ",
                "k3 | Cy Wu | 0 | nothing was handed in"
            ],
            "{}",
            String::from_utf8_lossy(roster)
        );
    }
}

#[test]
fn a_roster_may_be_pasted_with_its_fence_and_have_ids_that_became_floats() {
    let scene = scene();
    scene.write("roster.csv", "```csv\nid,name\n7.0,Ann\n13.0,Cy\n```\n");
    scene.grade("--roster roster.csv");
    assert_eq!(scene.grades("id name"), ["007 | Ann", "13 | Cy", "k2 | "]);
}

#[test]
fn whoever_is_only_on_one_side_is_told_of() {
    let scene = scene();
    scene.write(
        "roster.csv",
        "id,name,section\n007,Ann,\n\n,No Number,\n,,Tue\n",
    );
    let said = scene.grade("--roster roster.csv");
    assert_has(&said, "k2: not on the roster");
    assert_has(&said, "roster.csv:5: this line has no id");
    assert_eq!(
        scene.grades("id score"),
        ["007 | 100", "No Number | 0", "k2 | 60"]
    );
}

#[test]
fn a_roster_in_doubt_is_refused_with_its_line() {
    let scene = scene();
    for (roster, message) in [
        (
            "007,Ann\nk2,Bo\n",
            "roster.csv: no line of this roster is a header",
        ),
        ("id,name\n55,Ann\n", "roster.csv:1: nobody on this roster"),
        (
            "id,name\nk2,Ann\nk2,Bo\n",
            "roster.csv:3: Bo has the id k2, as Ann has on line 2",
        ),
        (
            "id,name\nk2,\"Ann\n007,Bo\n",
            "roster.csv:2: a quote is not closed",
        ),
        (
            "id,name\nk2,Lee, Bo\n",
            "roster.csv:2: this line has more cells",
        ),
        ("k2,Bo\n007,Ann\n", "no line of this roster is a header"),
        (
            "Old,New\nk2,007\n007,k2\n",
            "roster.csv:1: both `Old` and `New` have the download's ids",
        ),
        (
            "id,name,crew\n007,Ann,\n8,Bo,k2\n9,Cy,k2\n",
            "roster.csv:1: the download has work by `k2`, which is no id here, but stands under `crew`",
        ),
        ("PK\x03\x04", "roster.csv: this workbook cannot be read"),
    ] {
        scene.write("roster.csv", roster);
        assert_has(&scene.refusal("--roster roster.csv"), message);
    }
}

#[test]
fn an_override_survives_a_regrade_and_its_reason_stays_with_the_instructor() {
    let scene = scene();
    scene.write("set.csv", "ID;Score;Reason\nK2;85,0;Helped by 007\n");
    scene.grade("--overrides set.csv");
    scene.case("small/two", "2\n", "5\n");
    let said = scene.grade("--overrides set.csv");
    assert_has(
        &said,
        "Since the last run\n  007: 100 → 70\n  k2: still 85 (tested 60 → 30)\n\n",
    );
    assert_eq!(
        scene.grades("id score note")[1],
        "k2 | 85 | set by hand, not 30: Helped by 007"
    );
    let page = scene.read("out/feedback/k2.html");
    assert_has(&page, "85 of 100");
    assert_has(&page, "Set by hand to 85");
    assert!(!page.contains("30 of 100") && !page.contains("Helped"));
}

#[test]
fn a_bad_override_stops_the_run_before_it_starts() {
    let scene = scene();
    for (lines, message) in [
        (
            "k22,5,why",
            ":2: neither the download nor a roster has the id `k22`; did you mean `k2`?",
        ),
        (
            "k2,7.5,why",
            ":2: the score `7.5` is not a whole number from 0 to 100",
        ),
        ("k2,101,why", ":2: the score `101`"),
        ("k2,,why", ":2: this line has a reason, but no score"),
        ("k2,5,", ":2: give a reason"),
        ("k2,7,5,why", ":2: this line has more cells"),
        ("k2,5,a\nk2,6,b", ":3: `k2` is on line 2 too"),
        ("k2,5,\"a\n007,6,b", ":2: a quote is not closed"),
    ] {
        scene.write("set.csv", format!("id,score,reason\n{lines}\n"));
        assert_has(&scene.refusal("--overrides set.csv"), message);
    }
    assert!(!scene.path("out").exists());
}

#[test]
fn overrides_that_could_publish_a_private_remark_are_refused() {
    let scene = scene();
    let all = "id,score,adjust,reason,comment\nk2,60,,Second chance, suspect copying";
    for (table, message) in [
        (
            "id,score,comment,feedback,adjust\nk2,60,Suspect,See me,",
            ":1: the heading `feedback` is not known",
        ),
        (
            "id,new score,comment\nk2,60,Suspect",
            ":1: the heading `new score` is not known",
        ),
        (
            "id,score,comment\nk2,60,Suspect",
            ":1: it is unclear whether students may read",
        ),
        (
            "id,score,comment,note\nk2,60,Suspect,",
            ":1: it is unclear whether students may read",
        ),
        (
            "id,comment,Comment\nk2,Suspect,See me",
            ":1: `Comment` is a second column for `comment`",
        ),
        (
            "id,,comment\nk2,60,Suspect",
            ":2: `60` stands under no heading",
        ),
        (&format!("{all},"), ":2: this line has more cells"),
        (all, ":2: the comment seems to be the rest of the reason"),
    ] {
        scene.write("set.csv", table);
        assert_has(&scene.refusal("--overrides set.csv"), message);
    }
    assert!(!scene.path("out").exists());
}

#[test]
fn a_rosters_ids_are_told_by_their_values_and_its_other_ids_are_kept() {
    let scene = scene();
    for (roster, kept) in [
        (
            "Tunnus;Sukunimi;Etunimi;Nro\n007;Lee;Ann;s1\nk2;Wu;Bo;s2\n",
            "roster:Nro",
        ),
        (
            "Spring term\nid,Prénom,Nom,Compte\ns1,Ann,Lee,007\ns2,Bo,Wu,k2\n",
            "roster:id",
        ),
    ] {
        scene.write("roster.csv", roster);
        scene.grade("--roster roster.csv");
        assert_eq!(
            scene.grades(&format!("id name score {kept}")),
            ["007 | Ann Lee | 100 | s1", "k2 | Bo Wu | 60 | s2"]
        );
    }
}

#[test]
fn a_student_with_no_account_has_a_row_under_the_institutions_id() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("double-night-owl/answer.sh", SMALL_ONLY),
        ("double-wizkid77/answer.sh", RIGHT),
    ]);
    let roster = "identifier,github_username,github_id,name\n\
        s1001,wizkid77,5550001,Pia Oak\ns1002,night-owl,5550002,\ns1003,,,\n";
    scene.write("roster.csv", roster);
    scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id roster:identifier score note"),
        [
            "night-owl | s1002 | 60 | ",
            "s1003 | s1003 | 0 | nothing was handed in",
            "wizkid77 | s1001 | 100 | "
        ]
    );
}

#[test]
fn a_student_with_no_account_has_a_row_whatever_the_headings() {
    let scene = Scene::new();
    scene.hand_in(&[("poak/answer.sh", RIGHT)]);
    for (roster, rows) in [
        (
            "identifier,github_username\nPia Oak,poak\nAl Fir,\n",
            ["Al Fir | ", "poak | "],
        ),
        (
            "Student's surname;Given name(s);Unit;NetID;Campus no\nOak;Pia;CS;poak;12 345\nFir;Al;EE;;12 346\n",
            ["12 346 | Al Fir", "poak | Pia Oak"],
        ),
        (
            "Family,Given,Kürzel,Matr.-Nr.\nOak,Pia,poak,7001\nFir,Al,,7002\n",
            ["7002 | Al Fir", "poak | Pia Oak"],
        ),
        (
            "Login;Surname, first name;No\npoak;Oak, Pia;1\n;Fir, Al;2\n",
            ["2 | Fir, Al", "poak | Oak, Pia"],
        ),
    ] {
        scene.write("roster.csv", roster);
        scene.grade("--roster roster.csv");
        assert_eq!(scene.grades("id name"), rows, "{roster}");
    }
}

#[test]
fn a_rosters_total_is_no_student_unless_it_handed_in_work() {
    let scene = scene();
    scene.hand_in(&[("sum.sh", RIGHT)]);
    for last in ["Total,3", "3,TOTAL:", ",Total: 3", "Yhteensä,"] {
        scene.write(
            "roster.csv",
            format!("id,name\n007,Ann\nk2,Bo\nsum,Sum\n{last}\n"),
        );
        let said = scene.grade("--roster roster.csv");
        assert_has(&said, "roster.csv:5: this line seems to be a total");
        assert_eq!(scene.grades("id note"), ["007 | ", "k2 | ", "sum | "]);
    }
}
