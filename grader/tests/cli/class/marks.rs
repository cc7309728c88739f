//! Marks that are made in `grader review`, and the files that follow them.

use serde_json::{Value, json};

use super::scene::{APLUS_HEADER, Scene};
use crate::common::double::{RIGHT, SMALL_ONLY};
use crate::common::review::{Review, add_manual_group, attribute};
use crate::common::{assert_has, printed};

/// From Canvas, with the ids 1, 2 and so on. Nobody has a score yet.
pub fn class(answers: &[&str]) -> Scene {
    let scene = Scene::new();
    add_manual_group(&scene);
    for (id, answer) in (1..).zip(answers) {
        scene.write(&file_of(id), answer);
    }
    assert_has(&scene.grade(""), "mark their work with `grader review out`");
    scene
}

fn file_of(id: u32) -> String {
    format!("in/student_{id}_90{id}_answer.sh")
}

pub fn tick(item: &str) -> Value {
    json!({ "do": "tick", "group": "design", "item": item, "on": true })
}

pub fn nothing_to_take() -> Value {
    json!({ "do": "tick", "group": "design", "on": true })
}

pub fn typed(action: &str, value: &str) -> Value {
    json!({ "do": action, "group": "design", "value": value })
}

fn on_line(line: usize, value: &str) -> Value {
    json!({ "do": "line", "file": "answer.sh", "line": line, "value": value })
}

pub fn reworded(item: Option<&str>, points: &str, says: &str) -> Value {
    json!({ "do": "item", "group": "design", "item": item, "points": points, "says": says })
}

fn imported(scene: &Scene) -> Vec<String> {
    scene
        .read("out/canvas.csv")
        .lines()
        .skip(1)
        .map(String::from)
        .collect()
}

#[test]
fn a_rubric_that_could_give_a_wrong_grade_is_refused_with_its_line() {
    for (find, replace, cause) in [
        (
            "\"names\"",
            "\"long\"",
            ":24: the rubric item `long` is declared twice",
        ),
        (
            "-5",
            "-21",
            ":23: the rubric item `long` is worth more than its group's 20",
        ),
        (
            "Split it up.",
            " ",
            ":23: the rubric item `long` says nothing",
        ),
        (
            "says = \"Split",
            "text = \"Split",
            ":23: unknown key `text`",
        ),
        ("-5", "-2.5", ":23: invalid type"),
        (
            "kind = \"manual\"\n",
            "",
            ":18: group `design` has a `rubric`, which is for",
        ),
        (
            "points = 20",
            "points = 20\nneeds = ['small']",
            ":18: group `design` is marked by hand",
        ),
        (
            "\n]\n",
            "\n]\n[[groups]]\nname = 'x'\nneeds = ['design']",
            ":26: group `x` needs `design`",
        ),
    ] {
        let scene = Scene::new();
        add_manual_group(&scene);
        scene.edit(&scene.settings(), find, replace);
        assert_has(
            &printed(&scene.run("check").code(2)),
            &format!("exercise.toml{cause}"),
        );
    }
}

#[test]
fn a_student_passes_without_the_manual_group_and_the_course_is_sound() {
    let scene = Scene::new();
    add_manual_group(&scene);
    let said = printed(&scene.check_file("answer.sh", RIGHT, "").assert().success());
    assert_has(&said, "80 of 80; 20 more are marked by hand");
    scene.run("verify").success();
}

#[test]
fn a_rubric_that_adds_starts_from_nothing_and_must_reach_the_points() {
    let scene = class(&[RIGHT]);
    scene.edit(&scene.settings(), "-5", "15");
    scene.edit(&scene.settings(), "-2", "2");
    assert_has(&scene.refusal(""), "adds only 17 of its 20 points");
    scene.edit(&scene.settings(), "= 2,", "= 5,");
    scene.grade("");
    Review::start(&scene, "out").mark("1", tick("long"));
    assert_eq!(scene.grades("score group:design"), ["95 | 15"]);
}

#[test]
fn there_is_no_grade_until_the_group_is_marked_and_then_every_file_has_it() {
    let scene = class(&[RIGHT, SMALL_ONLY]);
    let columns = "score max_score tested group:design note";
    assert_eq!(scene.grades(columns)[0], " | 100 | 80 |  | unmarked");
    assert!(imported(&scene).is_empty());
    assert_has(&scene.read("out/feedback/1.html"), "no final score yet");

    let review = Review::start(&scene, "out");
    let changes = [
        tick("long"),
        tick("names"),
        typed("comment", "Well done."),
        typed("note", "Ask them."),
        on_line(1, "Two lines."),
    ];
    for change in changes {
        review.mark("1", change);
    }
    assert_eq!(
        scene.grades(columns),
        [
            "93 | 100 | 80 | 13 | Ask them.",
            " | 100 | 40 |  | unmarked"
        ]
    );
    assert_eq!(imported(&scene), ["student,1,,93"]);
    let feedback = scene.read("out/feedback/1.html");
    for told in [
        "Score: 93 of 100<",
        "For design, out of 20</td><td class=\"number\">+13",
        "Split it up.",
        "Well done.",
        "Two lines.",
    ] {
        assert_has(&feedback, told);
    }
    assert!(!feedback.contains("Ask them.") && !feedback.contains("no final score"));
    assert_eq!(
        scene.json("out/results/1.json")["student"]["groups"]["design"],
        13
    );
    assert_has(&review.page("2"), "hidden>Two lines.</button>");

    for (change, score) in [
        (typed("points", "7"), "87"),
        (typed("adjust", "−3"), "84"),
        (typed("score", "50"), "50"),
    ] {
        review.mark("1", change);
        assert_eq!(scene.grades("score")[0], score);
    }
    for change in [
        typed("points", "21"),
        typed("score", "-1"),
        typed("adjust", "1.5"),
        tick("other"),
        on_line(9, "?"),
    ] {
        assert_eq!(review.post("1", &review.page("1"), change).status, 422);
    }
    review.mark("2", tick("long"));
    review.mark(
        "2",
        json!({ "do": "tick", "group": "design", "item": "long", "on": false }),
    );
    assert_eq!(scene.grades("score"), ["50", ""]);
}

#[test]
fn a_kill_loses_nothing_and_a_regrade_writes_what_the_server_did() {
    let scene = class(&[RIGHT, SMALL_ONLY]);
    let review = Review::start(&scene, "out");
    review.mark("1", tick("long"));
    review.mark("2", on_line(1, "Why 100?"));
    review.mark("2", nothing_to_take());
    drop(review);
    scene.run("gradebook out --out book").success();
    assert_has(&scene.read("book/gradebook.csv"), "1,student,95");

    let files = || {
        let names = crate::common::files_below(&scene.path("out")).into_iter();
        let names = names.filter(|name| !name.starts_with(scene.path("out/.class")));
        names
            .map(|name| (std::fs::read(&name).unwrap(), name))
            .collect::<Vec<_>>()
    };
    let _review = Review::start(&scene, "out");
    let served = files();
    assert_has(&scene.grade("--regrade"), "No score moved.");
    assert!(files() == served);
    assert_eq!(imported(&scene), ["student,1,,95", "student,2,,60"]);
}

#[test]
fn a_change_to_the_rubric_reaches_all_who_have_the_item_until_the_course_changes_it() {
    let scene = class(&[RIGHT; 3]);
    let review = Review::start(&scene, "out");
    for (id, item) in [("1", "long"), ("2", "long"), ("3", "names")] {
        review.mark(id, tick(item));
    }
    review.mark("3", reworded(Some("long"), "-8", "Far too long."));
    assert_eq!(scene.grades("score"), ["92", "92", "98"]);
    assert_has(&scene.read("out/feedback/2.html"), "Far too long.");
    review.mark("3", reworded(None, "-20", "Copied."));
    let page = review.page("3");
    review.mark(
        "3",
        tick(attribute(
            &page[page.find("item-design.added").unwrap()..],
            "data-item",
        )),
    );
    review.settle();
    scene.grade("");
    assert_eq!(scene.grades("score"), ["92", "92", "80"]);

    scene.edit(&scene.settings(), "-5", "-1");
    scene.edit(&scene.settings(), "\"names\"", "\"naming\"");
    assert_has(
        &scene.grade(""),
        "3 (student): stale marks: they no longer fit",
    );
    assert_eq!(scene.grades("score"), ["99", "99", ""]);
}

#[test]
fn marks_on_changed_work_are_stale_until_they_are_kept_or_dropped() {
    let source = format!("# one\n# two\n{RIGHT}");
    let scene = class(&[&source, RIGHT, RIGHT, RIGHT]);
    let review = Review::start(&scene, "out");
    for id in ["1", "2", "3", "4"] {
        review.mark(id, tick("long"));
    }
    review.mark("1", on_line(1, "Gone."));
    review.mark("1", on_line(3, "Moved."));
    let old_tab = review.page("1");
    review.settle();
    scene.write(&file_of(1), format!("# two\n{RIGHT}"));
    scene.write("in/student_2_999_report.pdf", "%PDF-1.4");
    std::fs::remove_file(scene.path(&file_of(4))).unwrap();
    let said = scene.grade("");
    assert_has(&said, "1 (student): stale marks: the work has changed");
    assert_has(&said, "their marks are kept\n  4\n");
    assert_eq!(imported(&scene), ["student,3,,95"]);
    assert!(!scene.read("out/feedback/1.html").contains("Moved."));

    assert_eq!(
        review
            .post("1", &old_tab, json!({ "do": "keep", "version": 0 }))
            .status,
        409
    );
    assert_eq!(
        review.post("1", &review.page("1"), tick("names")).status,
        422
    );
    review.mark("1", json!({ "do": "keep", "version": 0 }));
    review.mark("2", json!({ "do": "keep" }));
    assert_eq!(
        scene.grades("score note"),
        ["95 | ", " | unmarked", "95 | "]
    );
    let feedback = scene.read("out/feedback/1.html");
    assert_has(&feedback, ", line 2</figcaption>");
    assert_has(&feedback, "On the earlier line `# one`: Gone.");
}

#[test]
fn one_action_marks_a_cluster_and_another_undoes_it_after_a_restart() {
    let scene = class(&[SMALL_ONLY, SMALL_ONLY, SMALL_ONLY, SMALL_ONLY, RIGHT]);
    let review = Review::start(&scene, "out");
    let cluster = json!({ "do": "cluster", "name": attribute(&review.page("1"), "data-name") });
    review.mark("2", tick("names"));
    for change in [
        tick("long"),
        typed("comment", "Not modulo."),
        typed("note", "Only this one."),
    ] {
        review.mark("1", change);
    }
    assert_has(
        &review.mark("1", cluster.clone()),
        "These keep marks of their own: student.",
    );
    assert_eq!(
        scene.grades("score note"),
        [
            "55 | Only this one.",
            "58 | ",
            "55 | ",
            "55 | ",
            " | unmarked"
        ]
    );
    assert_has(&scene.read("out/feedback/2.html"), "Not modulo.");
    review.mark("1", tick("names"));
    review.mark("1", cluster);
    assert_eq!(scene.grades("score"), ["53", "58", "53", "53", ""]);
    review.mark("4", typed("points", "1"));

    drop(review);
    let review = Review::start(&scene, "out");
    let said = [(); 3].map(|()| review.mark("1", json!({ "do": "undo" })));
    assert_eq!(
        said[2],
        "Undid marking the cluster, but for 1 student changed since."
    );
    assert_eq!(scene.grades("score"), ["55", "58", "", "41", ""]);
    assert!(!scene.read("out/feedback/2.html").contains("Not modulo."));
}

#[test]
fn a_score_in_the_overrides_wins_and_both_comments_are_shown() {
    let scene = class(&[RIGHT, RIGHT]);
    let review = Review::start(&scene, "out");
    for change in [
        nothing_to_take(),
        typed("adjust", "-10"),
        typed("comment", "Typed."),
    ] {
        review.mark("1", change);
    }
    review.settle();
    scene.write(
        "set.csv",
        "id,score,adjust,reason,comment\n1,,-1,Why,Filed.\n2,70,,By mail,\n",
    );
    scene.grade("--overrides set.csv");
    std::fs::remove_file(scene.path("set.csv")).unwrap();
    scene.grade("");
    assert_eq!(scene.grades("score"), ["99", "70"]);
    assert_eq!(
        scene.json("out/class.json")["rows"][0]["comment"],
        "Filed.\nTyped."
    );
    assert_eq!(
        review
            .post("1", &review.page("1"), typed("score", "5"))
            .status,
        422
    );
    scene.grade("--unset overrides");
    assert_eq!(scene.grades("score"), ["90", ""]);
}

#[test]
fn a_team_is_marked_as_one_and_late_work_loses_its_share_of_the_marks() {
    let scene = Scene::new();
    add_manual_group(&scene);
    let line = "7+8_file1_submission1,7+8,2026-12-02 10:00:00 +0000,answer.sh,0,1,A;B,file1,1\n";
    scene.hand_in(&[
        ("7+8_file1_submission1", RIGHT),
        ("info.csv", &format!("{APLUS_HEADER}{line}")),
    ]);
    scene.grade("--deadline 2026-12-01T23:59Z --late-penalty 50%");
    let review = Review::start(&scene, "out");
    review.mark("7", nothing_to_take());
    assert_eq!(scene.grades("score penalty"), ["50 | 50", "50 | 50"]);
    let time = || scene.json("out/aplus.json")["objects"][0]["submission_time"].to_string();
    let first = time();
    review.settle();
    review.mark("8", typed("score", "90"));
    assert_eq!(scene.grades("score penalty"), ["50 | 50", "90 | 0"]);
    assert!(time() > first, "a second import must count too");

    review.settle();
    scene.append("in/7+8_file1_submission1", "# Changed.\n");
    scene.grade("");
    review.mark("7", json!({ "do": "keep", "version": 0 }));
    assert_eq!(scene.grades("score"), ["50", "90"]);
    for page in ["review", "feedback"] {
        let page = scene.read(&format!("out/{page}/8.html"));
        assert_has(&page, "due 2026-12-01 23:59");
        assert!(
            !page.contains(">50<") && !page.contains("−50"),
            "no penalty was taken"
        );
    }
}

#[test]
fn an_edit_of_the_grades_is_kept_and_not_saved_over() {
    let scene = class(&[RIGHT]);
    let review = Review::start(&scene, "out");
    let page = review.page("1");
    scene.append("out/grades.csv", "mine\n");
    let reply = review.post("1", &page, tick("long"));
    assert_eq!(reply.status, 503);
    assert_has(&reply.body, "grades.csv, copied to out/kept/");
    review.mark("1", tick("long"));
    assert_eq!(scene.grades("score"), ["95"]);
}
