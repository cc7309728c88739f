//! Two tabs, two markers, or the shards of a class, each with marks of their own.

use serde_json::json;

use super::marks::{class, nothing_to_take, reworded, tick, typed};
use super::scene::Scene;
use crate::common::double::RIGHT;
use crate::common::review::{Review, add_manual_group};
use crate::common::{assert_has, copy_folder, printed};

#[test]
fn a_tab_that_is_behind_overwrites_nothing() {
    let scene = class(&[RIGHT, RIGHT]);
    let (review, second) = (Review::start(&scene, "out"), Review::start(&scene, "out"));
    let tabs = [review.page("1"), second.page("1"), review.page("2")];
    review.mark("1", typed("comment", "First."));
    for (server, tab) in [&review, &second].into_iter().zip(&tabs) {
        let reply = server.post("1", tab, typed("comment", "Second."));
        assert_eq!(reply.status, 409);
        assert_has(&reply.body, "First.");
    }
    assert_eq!(review.post("2", &tabs[2], tick("long")).status, 200);
    let tab = review.page("2");
    review.mark("1", reworded(Some("long"), "-6", "Mine."));
    assert_eq!(
        review
            .post("2", &tab, reworded(Some("long"), "-7", "No, mine."))
            .status,
        409
    );
    assert_eq!(scene.grades("score"), ["", "94"]);
}

#[test]
fn two_markers_join_their_marks_by_copying_and_settle_where_they_differ() {
    let scene = class(&[RIGHT; 4]);
    let mine = Review::start(&scene, "out");
    mine.mark("4", tick("long"));
    mine.settle();
    copy_folder(&scene.path("out"), &scene.path("theirs"));
    let theirs = Review::start(&scene, "theirs");
    mine.mark("1", tick("long"));
    mine.mark("3", tick("long"));
    for id in ["2", "3", "4"] {
        theirs.mark(id, tick("names"));
    }
    theirs.settle();
    let merged = scene.run("merge out theirs --out both").code(2);
    assert_has(&printed(&merged), "copy the files of one marks/ into");
    let join = || copy_folder(&scene.path("theirs/marks"), &scene.path("out/marks"));
    join();
    mine.settle();
    let differently = " | two markers have marked it differently";
    assert_eq!(
        scene.grades("score note"),
        ["95 | ", "98 | ", differently, "93 | "]
    );
    mine.mark("3", json!({ "do": "keep", "version": 1 }));
    mine.mark("3", nothing_to_take());

    mine.mark("1", reworded(Some("names"), "-3", "Mine."));
    theirs.mark("1", reworded(Some("names"), "-4", "Theirs."));
    join();
    mine.settle();
    assert_eq!(scene.grades("score"), ["95", "", "100", ""]);
    mine.mark("2", reworded(Some("names"), "-1", "Ours."));
    assert_eq!(scene.grades("score"), ["95", "99", "100", "94"]);
}

#[test]
fn the_marks_of_shards_outlive_a_merge_and_so_do_later_ones() {
    let scene = Scene::new();
    add_manual_group(&scene);
    for (id, item) in [(1, "long"), (2, "names")] {
        scene.hand_in(&[
            ("1/answer.sh", RIGHT),
            ("2/answer.sh", RIGHT),
            ("2/report.md", "Mine."),
        ]);
        scene
            .run(&format!("class double in --out s{id} --shard {id}/2"))
            .success();
        Review::start(&scene, &format!("s{id}")).mark(&id.to_string(), tick(item));
    }
    scene.run("merge s1 s2 --out out").success();
    assert_eq!(scene.grades("score"), ["95", "98"]);
    Review::start(&scene, "out").mark("1", tick("names"));
    scene.run("merge s1 s2 --out out").success();
    assert_eq!(scene.grades("score"), ["93", "98"]);
    assert_has(&scene.read("out/review/2.html"), "Mine.");
}
