//! `grader gradebook`. How students are matched is tested in class/gradebook/join.rs.

use super::policy::{DEADLINE, timed_class};
use super::scene::Scene;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};
use crate::common::{assert_has, copy_folder, printed};

/// A course with `double` and its copy `again`, whose classes go in `in` and `in2`.
pub fn two_exercises() -> Scene {
    let scene = Scene::new();
    for top in ["exercises", "fixtures", "solutions"] {
        let folder = scene.path(top);
        copy_folder(&folder.join("double"), &folder.join("again"));
    }
    scene.edit(
        "fixtures/course.toml",
        "\"double\"",
        "\"double\", \"again\"",
    );
    scene
}

fn plain_term() -> Scene {
    let scene = two_exercises();
    scene.write("roster.csv", "id,name\nann,Ann\nbo,=Bo\ncy,<Cy>\ndi,Di\n");
    scene.hand_in(&[("ann.sh", RIGHT), ("bo.sh", RIGHT), ("cy.sh", WRONG)]);
    scene.write("in2/ann.sh", SMALL_ONLY);
    scene.write("in2/cy.sh", WRONG);
    scene.write("in2/di.sh", RIGHT);
    scene.grade("--roster roster.csv");
    let second = "class again in2 --out out2 --roster roster.csv";
    scene.run(second).success();
    scene
}

#[test]
fn points_add_up_and_weights_give_a_percentage() {
    let scene = plain_term();
    let said = printed(&scene.run("gradebook out out2 --out term/book").success());
    assert_eq!(
        scene.read("term/book/gradebook.csv"),
        "id,name,double,again,total\nann,Ann,100,60,160\nbo,'=Bo,100,missing,100\n\
        cy,<Cy>,0,0,0\ndi,Di,missing,100,100\n"
    );
    assert_has(&said, "again   3 handed in, mean 53%, the hardest");
    assert_has(
        &said,
        "Falling behind\n  cy (<Cy>)\n    double 0 of 100: wrong output\n    again 0 of 100: wrong output\n\n",
    );
    let page = scene.read("term/book/index.html");
    assert_has(&page, "href=\"../../out2/review/ann.html\"");
    assert!(!page.contains("<Cy>"));

    let weighted = "gradebook out out2 --out term/book --weights double=1,again=2";
    let said = printed(&scene.run(weighted).success());
    let table = scene.read("term/book/gradebook.csv");
    let totals = table.lines().map(|line| line.rsplit(',').next().unwrap());
    assert_eq!(
        totals.collect::<Vec<_>>(),
        ["total", "73.33", "33.33", "0", "66.67"]
    );
    assert_has(&said, "bo (=Bo)\n    again missing: handed in nothing");
}

#[test]
fn the_lowest_is_dropped_and_an_excuse_uses_up_no_drop() {
    let scene = plain_term();
    let lines = |flags: &str| {
        scene
            .run(&format!("gradebook out out2 --out book {flags}"))
            .success();
        let table = scene.read("book/gradebook.csv");
        let grades = table
            .lines()
            .map(|line| line.splitn(3, ',').last().unwrap().to_owned());
        grades.collect::<Vec<_>>()
    };
    assert_eq!(
        lines("--drop-lowest 1 --weights double=1,again=3"),
        [
            "double,again,total,dropped",
            "100,60,100,again",
            "100,missing,100,again",
            "0,0,0,again",
            "missing,100,100,double"
        ]
    );
    for table in [
        "id,exercise\nann,double\ncy,double\ncy,again\n",
        "Excused;\r\n;\r\nAssignment;Student ID;Why\r\nDouble;ANN;ill\r\nagain, double;cy;\r\n",
    ] {
        scene.write("excused.csv", table);
        assert_eq!(
            lines("--drop-lowest 1 --excused excused.csv")[1..4],
            [
                "excused,60,120,",
                "100,missing,200,again",
                "excused,excused,,"
            ]
        );
    }
    for (table, message) in [
        (
            "id,exercise\nann,agian\n",
            "excused.csv:2: `agian` is not among the exercises",
        ),
        ("id,exercise\nanne,again\n", "did you mean `ann`?"),
        (
            "id,reason\nann,ill\n",
            "excused.csv:2: this line has no exercise",
        ),
        (
            "id,exercise,reason\nann,double, again\n",
            "`again` is an exercise, but stands in another column",
        ),
        (
            "id,week\nann,2\n",
            "excused.csv:1: the heading `week` is not known",
        ),
    ] {
        scene.write("excused.csv", table);
        let assert = scene.run("gradebook out out2 --out book --excused excused.csv");
        assert_has(&printed(&assert.code(2)), message);
    }
}

#[test]
fn it_says_where_the_points_of_those_who_are_behind_went() {
    let scene = timed_class();
    scene.write(
        "set.csv",
        "id,score,adjust,reason\n1,10,,Copied\n3,,-20,Style\n",
    );
    scene.grade(&format!(
        "{DEADLINE} --late-penalty 20%/day --overrides set.csv"
    ));
    let said = printed(&scene.run("gradebook out --out book").success());
    for why in [
        "10 of 100: set by hand",
        "40 of 100: late by 2 days 12 hours 1 minute, which cost 60",
        "16 of 100: wrong output in large (large/secret, given ",
        "); late by 1 day 1 minute, which cost 24; 20 taken by hand",
    ] {
        assert_has(&said, why);
        assert_has(
            &scene.read("book/index.html"),
            why.rsplit(": ").next().unwrap(),
        );
    }
}

#[test]
fn work_that_is_not_marked_yet_is_no_error_of_the_graders() {
    let scene = Scene::new();
    scene.edit(&scene.settings(), "points = 40", "points = 20");
    scene.append(
        &scene.settings(),
        "[[groups]]\nname = 'design'\nkind = 'manual'\npoints = 20\n",
    );
    scene.hand_in(&[("ann.sh", RIGHT)]);
    scene.grade("");
    let said = printed(&scene.run("gradebook out --out book").code(2));
    assert_has(&said, "No total\n  ann in double: not marked yet\n");
    assert_has(&scene.read("book/gradebook.csv"), "ann,,unmarked,\n");
}

#[test]
fn missing_work_a_grader_error_and_a_zero_are_three_things() {
    let scene = two_exercises();
    let language = "[languages.other]\nfiles = [\"answer.x\"]\nrun = [\"no-such-tool\"]\n";
    scene.append(&scene.settings(), language);
    scene.write("roster.csv", "id\nabsent\nfailed\nzero\n");
    scene.hand_in(&[("failed.x", RIGHT), ("zero.sh", WRONG)]);
    scene.refusal("--roster roster.csv");
    let said = printed(&scene.run("gradebook out --out book").code(2));
    assert_has(&said, "No total\n  failed in double: the grader failed\n");
    assert_eq!(
        scene.read("book/gradebook.csv"),
        "id,name,double,total\nabsent,,missing,0\nfailed,,error,\nzero,,0,0\n"
    );
}

#[test]
fn moodles_participants_are_joined_by_address_and_else_listed() {
    let scene = two_exercises();
    let people = [
        ("Ann Lee", "ann", RIGHT),
        ("Ann Lee", "lee", WRONG),
        ("Bo Wu", "bo", SMALL_ONLY),
    ];
    let lay_out = |folder: &str, numbers: [u32; 3]| {
        let line = |((name, user, answer), number): (&(&str, &str, &str), u32)| {
            let file = format!("{folder}/{name}_{number}_assignsubmission_file/answer.sh");
            scene.write(&file, answer);
            format!("Participant {number},{name},{user}@example.org,Submitted,,100.00,-\n")
        };
        let header = "Identifier,Full name,Email address,Status,Grade,Maximum grade,\
            Last modified (grade)\n";
        let lines: String = people.iter().zip(numbers).map(line).collect();
        scene.write(&format!("{folder}.csv"), header.to_owned() + &lines);
    };
    lay_out("in", [11, 12, 13]);
    lay_out("in2", [12, 13, 11]);
    let gradebook = || printed(&scene.run("gradebook out out2 --out book").success());

    scene.grade("--roster in.csv");
    let second = "class again in2 --out out2";
    scene.run(&format!("{second} --roster in2.csv")).success();
    // Version 0.1 had the addresses in its copy of the worksheet alone.
    let mut old = scene.json("out/class.json");
    for row in old["rows"].as_array_mut().unwrap() {
        row.as_object_mut().unwrap().remove("email").unwrap();
    }
    scene.write("out/class.json", old.to_string());
    assert!(!gradebook().contains("matched"));
    assert_eq!(
        scene.read("book/gradebook.csv"),
        "id,name,double,again,total\nann@example.org,Ann Lee,100,100,200\n\
        bo@example.org,Bo Wu,60,60,120\nlee@example.org,Ann Lee,0,0,0\n"
    );

    scene.run(&format!("{second} --unset roster")).success();
    let said = gradebook();
    assert_has(&said, "again/12 (Ann Lee) may be the same as ");
    assert_has(&said, "1 of the students could be matched by name alone");
    assert_has(
        &scene.read("book/gradebook.csv"),
        "ann@example.org,Ann Lee,100,missing,100\nbo@example.org,Bo Wu,60,60,120\n",
    );
}

#[test]
fn nothing_is_added_twice_or_in_part() {
    let scene = plain_term();
    scene
        .run("class double in --out part --shard 1/2")
        .success();
    for (arguments, message) in [
        (
            "out out --out book",
            "has the grades of `double`, as out has",
        ),
        ("part --out book", "join the shards with `grader merge`"),
        ("in --out book", "in: this is no folder that `grader class`"),
        ("out out2 --out book --weights again=2", "lacks `double`"),
        ("out out2 --out book --drop-lowest 2", "must be under 2"),
    ] {
        let assert = scene.run(&format!("gradebook {arguments}")).code(2);
        assert_has(&printed(&assert), message);
    }
    assert!(!scene.path("book").exists());
}

#[test]
fn no_other_file_is_overwritten() {
    let scene = plain_term();
    scene.write("mine/gradebook.csv", "my own");
    let before = scene.results("out");
    for (folder, file) in [("out", "index.html"), ("mine", "gradebook.csv")] {
        let assert = scene.run(&format!("gradebook out --out {folder}")).code(2);
        assert_has(
            &printed(&assert),
            &format!("{folder}: its {file} would be replaced"),
        );
    }
    assert_eq!(scene.results("out"), before);
    assert_eq!(scene.read("mine/gradebook.csv"), "my own");
}
