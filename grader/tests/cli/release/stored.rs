//! The stored course, workspace and class results open, update, merge and regrade.

use std::fs;

use predicates::str::contains;

use super::{Stored, assert_keeps_keys, assert_same_report};
use crate::common::review::Review;
use crate::common::{self, files_below};

const OWN: &str = "workspace/exercises/words/src/lib.rs";

/// The results in `folder` have the files, columns, keys and grades that the release wrote.
fn assert_same_results(stored: &Stored, folder: &str) {
    let old = Stored::new();
    let headings = |stored: &Stored, folder: &str| {
        let table = stored.read(&format!("{folder}/grades.csv"));
        table.lines().next().unwrap().to_owned()
    };
    let (was, is) = (headings(&old, "results"), headings(stored, folder));
    assert!(is.starts_with(&was), "a column has moved or gone: {is}");

    let (old_rows, rows) = (old.grades("results"), stored.grades(folder));
    let scores: Vec<&str> = rows.iter().map(|row| row["score"].as_str()).collect();
    assert_eq!(scores, ["0", "50", "57", "82", "100", "95"]);
    for (old_row, row) in old_rows.iter().zip(&rows) {
        // A note's words may change, and `late` was false where it is not known.
        let is_promised = |heading: &str| !["note", "late"].contains(&heading);
        for (heading, cell) in old_row.iter().filter(|(heading, _)| is_promised(heading)) {
            assert_eq!(&row[heading], cell, "{heading} of {}", row["id"]);
        }
    }

    for file in files_below(&old.path("results")) {
        let name = file.strip_prefix(old.path("results")).unwrap();
        let name = name.to_str().unwrap();
        let (was, is) = (format!("results/{name}"), format!("{folder}/{name}"));
        match name.split('/').next().unwrap() {
            ".class" => {}
            "class.json" => assert_keeps_keys(name, &old.json(&was), &stored.json(&is)),
            "results" => assert_same_report(name, &old.json(&was), &stored.json(&is)),
            "submissions" => assert_eq!(stored.read(&is), old.read(&was)),
            _ => assert!(stored.path(&is).is_file(), "{is} is missing"),
        }
    }
}

#[test]
fn the_course_is_still_sound_and_its_outputs_fresh() {
    let stored = Stored::new();
    stored.grader("course", "bless --check").assert().success();
    stored.grader("course", "verify").assert().success();
}

#[test]
fn an_instructors_copy_updates_and_keeps_its_seed_and_its_owners_changes() {
    let stored = Stored::new();
    common::copy_folder(&stored.path("course"), &stored.path("newer"));
    let case = "fixtures/words/secret/1-gap/input.txt";
    fs::write(stored.path("newer").join(case), "corrected\n").unwrap();
    let own = "course/exercises/words/README.md";
    fs::write(stored.path(own), "My own words\n").unwrap();
    let seed = || {
        let settings = stored.read("course/fixtures/course.toml");
        settings.parse::<toml::Table>().unwrap()["seed"].clone()
    };
    let old_seed = seed();

    let mut update = stored.grader("", "init course --update --course newer");
    update.assert().success();
    assert_eq!(stored.read(&format!("course/{case}")), "corrected\n");
    assert_eq!(stored.read(own), "My own words\n");
    assert_eq!(seed(), old_seed);
}

#[test]
fn the_course_still_gives_a_workspace_that_works() {
    let stored = Stored::new();
    let init = stored.grader("", "init fresh --course course").assert();
    assert!(!common::printed(&init.success()).contains("Left out"));
    let reference = stored.read("course/solutions/words/src/lib.rs");
    fs::write(stored.path("fresh/exercises/words/src/lib.rs"), reference).unwrap();
    let check = stored.grader("fresh", "check").assert();
    check.success().stdout(contains("70 of 70"));
}

#[test]
fn the_workspace_opens_with_its_score_and_its_hints() {
    let stored = Stored::new();
    let grader = |arguments| stored.grader("workspace", arguments).assert();
    grader("list").success().stdout(contains("57/70"));
    grader("check").code(1).stdout(contains("57 of 70"));
    let hint = "Several spaces part two words";
    grader("hint").success().stdout(contains(hint));

    let reference = stored.read("course/solutions/words/src/lib.rs");
    fs::write(stored.path(OWN), reference).unwrap();
    let solved = grader("check --format json").success();
    let report = serde_json::from_slice(&solved.get_output().stdout).unwrap();
    let old = stored.json("reports/workspace.json");
    assert_same_report("the workspace's report", &old, &report);

    grader("reset words").success();
    assert!(stored.read(OWN).contains("todo!"));
}

#[test]
fn the_workspace_updates_and_keeps_the_students_work() {
    let stored = Stored::new();
    let work = stored.read(OWN);
    // Only the stored record can tell that the student has not changed these.
    let (assignment, case) = ("exercises/words/README.md", "fixtures/words/plain/2-even");
    fs::write(stored.path("course").join(assignment), "Corrected\n").unwrap();
    fs::remove_dir_all(stored.path("course").join(case)).unwrap();

    let mut update = stored.grader("workspace", "init . --update --course ../course");
    update.assert().success();
    let workspace = stored.path("workspace");
    assert_eq!(common::read(workspace.join(assignment)), "Corrected\n");
    assert!(!workspace.join(case).join("input.txt").exists());
    assert!(!workspace.join("fixtures/words/secret").exists());
    assert_eq!(stored.read(OWN), work);
    assert!(workspace.join(".vscode/launch.json").is_file());
    common::assert_has(&stored.read("workspace/README.md"), "grader pack");
    let check = stored.grader("workspace", "check").assert();
    check.code(1).stdout(contains("57 of 70"));
}

#[test]
fn the_class_is_regraded_in_place_to_the_same_results() {
    let stored = Stored::new();
    // The release stored grades that rested on a machine's fault, so none of its cache is used.
    let said = common::printed(&stored.class("--out results").assert().success());
    common::assert_has(&said, "judged 5 submissions anew");
    assert_same_results(&stored, "results");
}

#[test]
fn the_class_is_regraded_with_the_roster_and_overrides_that_class_json_has() {
    let stored = Stored::new();
    let line = "class words download --course course --allow-unconfined --out results";
    stored.grader("", line).assert().success();
    assert_same_results(&stored, "results");
}

#[test]
fn the_shards_merge_to_the_same_results() {
    let stored = Stored::new();
    let mut merge = stored.grader("", "merge shard1 shard2 --out merged");
    merge.assert().success();
    assert_same_results(&stored, "merged");
}

#[test]
fn the_shards_are_regraded_in_place_and_then_merge_over_the_old_results() {
    let stored = Stored::new();
    for shard in ["--out shard1 --shard 1/2", "--out shard2 --shard 2/2"] {
        stored.class(shard).assert().success();
    }
    let mut merge = stored.grader("", "merge shard1 shard2 --out results");
    merge.assert().success();
    assert_same_results(&stored, "results");
}

#[test]
fn the_results_open_in_a_gradebook() {
    let stored = Stored::new();
    let mut gradebook = stored.grader("", "gradebook results --out book");
    gradebook.assert().success();
    let table = stored.read("book/gradebook.csv");
    assert_eq!(
        table,
        "id,name,words,total\nabsent,Student 6,missing,0\nbroken,Student 3,50,50\n\
        gaps,Student 2,57,57\npanics,Student 4,82,82\nright,Student 1,100,100\n\
        shell,Student 5,95,100\n"
    );
    let page = stored.read("book/index.html");
    assert!(page.contains("href=\"../results/feedback/"), "{page}");
}

#[test]
fn the_results_can_be_marked_as_they_are() {
    let stored = Stored::new();
    let mut command = common::process_in(&stored.path(""));
    command.args(["review", "results"]);
    let review = Review::spawn(command);
    assert_same_results(&stored, "results");
    let id = &stored.grades("results")[4]["id"];
    review.mark(id, serde_json::json!({ "do": "adjust", "value": "-1" }));
    stored.class("--out results").assert().success();
    assert_eq!(stored.grades("results")[4]["score"], "99");
}
