//! Students who fail in the same way, and cases that may be wrong.

use serde_json::json;

use super::scene::Scene;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};
use crate::common::{assert_has, printed};

/// Three ways to write one mistake, two to write another, and one student alone with a third.
fn class() -> Scene {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann.sh", "read number; echo $((number * number))\n"),
        ("bo.sh", "read n; echo $((n*n))\n"),
        ("cy.sh", "read a; b=$a; echo $((a * b))\n"),
        ("di.sh", SMALL_ONLY),
        ("ed.sh", "read n; echo $(((n + n) % 100))\n"),
        ("fay.sh", WRONG),
        ("gus.sh", RIGHT),
    ]);
    scene
}

#[test]
fn the_same_failures_are_a_cluster_however_the_code_is_written() {
    let scene = class();
    let said = scene.grade("");
    assert_has(
        &said,
        "Failing in the same way\n     3  small/one, given \"1\": expected \"2\", got \"1\"\n",
    );
    let results = scene.json("out/class.json");
    let clusters = results["clusters"].as_array().unwrap().iter();
    let clusters = clusters.map(|c| json!([c["students"], c["cases"], c["example"]["name"]]));
    assert_eq!(
        clusters.collect::<Vec<_>>(),
        [
            json!([
                ["ann", "bo", "cy"],
                ["small/one", "large/secret"],
                "small/one"
            ]),
            json!([["di", "ed"], ["large/secret"], "large/secret"]),
        ]
    );
    let rate = |at: usize| json!(["name", "passed", "tried"].map(|k| &results["cases"][at][k]));
    assert_eq!(rate(0), json!(["small/one", 3, 7]));
    assert_eq!(rate(2), json!(["large/secret", 1, 7]));

    let page = scene.read("out/index.html");
    assert_has(&page, "Copy <code>submissions/bo/answer.sh</code>");
    assert_has(&page, "They fail only hidden or generated cases");
    assert!(!said.contains("may be wrong"), "{said}");
}

#[test]
fn a_case_that_nearly_everybody_fails_alike_is_called_into_doubt() {
    let scene = Scene::new();
    for number in 0..5 {
        scene.write(&format!("in/s{number}.sh"), format!("{RIGHT}# {number}\n"));
    }
    scene.case("small/two", "2\n", "5\n");
    assert_has(
        &scene.grade(""),
        "Cases that may be wrong\n  small/two: 5 of 5 fail it in the same way, and 0 passed\n\n",
    );
    assert_has(&scene.read("out/index.html"), "review/s4.html#small%2Ftwo");
}

#[test]
fn one_slip_in_each_students_own_words_is_one_cluster() {
    let scene = Scene::new();
    for (id, prompt) in [("ann", "Number?"), ("bo", "Give n"), ("cy", "Hello")] {
        scene.write(&format!("in/{id}.sh"), format!("echo '{prompt}'; {RIGHT}"));
    }
    scene.hand_in(&[
        ("di.sh", format!("printf 'Number: '; {RIGHT}")),
        ("ed.sh", format!("printf 'n = '; {RIGHT}")),
    ]);
    assert_has(
        &scene.grade(""),
        "     3  small/one, given \"1\": a stray line, which no case expects: …\n     \
        2  small/one, given \"1\": the answer is right, but the prompt … is extra\n",
    );
}

#[test]
fn the_lines_under_a_cluster_give_every_member_the_instructors_sentence() {
    let scene = class();
    scene.grade("");
    let page = scene.read("out/index.html");
    let between = |start: &str, end: &str| {
        let (_, rest) = page.split_once(start).unwrap();
        rest.split_once(end).unwrap().0
    };
    let from = between("Copy <code>", "</code>");
    let to = between("</code> to <code>", "</code>");
    scene.write(to, scene.read(&format!("out/{from}")));
    let lines = between("<pre class=\"command\">", "</pre>");
    let lines = lines.replace("Your sentence for the students.", "You square it.");
    scene.write(
        "solutions/double/mistakes.toml",
        format!("version = 1\n{lines}\n"),
    );
    scene.run("bless double").success();
    scene.run("verify").success();

    assert_has(&scene.grade(""), "No score moved.");
    let is_told = |id: &&str| {
        scene
            .read(&format!("out/feedback/{id}.html"))
            .contains("You square it.")
    };
    let told = ["ann", "bo", "cy", "di", "ed", "fay", "gus"]
        .into_iter()
        .filter(is_told);
    assert_eq!(told.collect::<Vec<_>>(), ["ann", "bo", "cy"]);
}

#[test]
fn one_condition_is_one_cluster_whatever_is_printed() {
    let scene = Scene::new();
    let settings = scene.settings();
    scene.edit(
        &settings,
        "limits =",
        "generator = [\"sh\", \"trials.sh\"]\nlimits =",
    );
    scene.edit(&settings, "points = 40\nhidden = true", "points = 20");
    let group = "[[groups]]\nname = \"generated\"\nkind = \"generated\"\npoints = 20\n\
        count = 1\ntopics = [\"negative\", \"small\", \"large\"]\n";
    scene.append(&settings, group);
    let generator = r"for i in 1 2 3 4 5 6; do
        n=$(($1 % 7 * 10 + i + 10))
        echo -$n; echo '%% negative | n is negative'
        echo $n; echo '%% small | n is small'
        echo ${n}000; echo '%% large | n is large'
    done";
    scene.reference("trials.sh", generator);
    let each = |answer: &str| format!("while read n; do {answer}; done\n");
    scene.reference("answer.sh", &each("echo $((n * 2))"));
    scene.hand_in(&[
        ("ann.sh", each("echo $((${n#-} * 2))")),
        ("bo.sh", each("echo $((n < 0 ? 0 : n + n))")),
    ]);
    scene.grade("");

    let cluster = &scene.json("out/class.json")["clusters"][0];
    assert_eq!(cluster["students"], json!(["ann", "bo"]));
    assert_eq!(cluster["cause"]["tags"], json!(["n is negative"]));
    assert_eq!(cluster["alike"], json!([["ann"], ["bo"]]));
    let page = scene.read("out/index.html");
    assert_has(&page, "<b>2</b> They fail whenever n is negative</summary>");
    assert_has(&page, "Inputs that your stored cases lack");
    assert_has(
        &scene.read("out/review/bo.html"),
        "Fails whenever n is negative",
    );
}

/// A class in which two students pass every stored case, but fail on negative numbers. `key` is the
/// part of the template that gives the number, and `read` puts it in `n`.
fn caught(key: &str, read: &str) -> Scene {
    let scene = Scene::new();
    let settings = scene.settings();
    scene.edit(
        &settings,
        "points = 40\nhidden = true",
        "points = 20\nhidden = true",
    );
    let group = "[[groups]]\nname = 'random'\nkind = 'generated'\npoints = 20\ncount = 20\n";
    scene.append(
        &settings,
        &format!("{group}{key}\nvalues = {{ n = '-9..9' }}\n"),
    );
    let answer = |number: &str| format!("{read}; echo $(({number} * 2))\n");
    scene.reference("answer.sh", &answer("n"));
    scene.hand_in(&[
        ("ann.sh", answer("${n#-}")),
        ("bo.sh", answer("(n < 0 ? 0 : n)")),
        ("cy.sh", answer("n")),
        ("di.sh", answer("1000")),
    ]);
    scene.grade("");
    scene
}

#[test]
fn the_command_under_an_input_stores_a_case_that_catches_those_students() {
    for (key, read, file) in [
        ("input = \"{n}\\n\"", "read n", "output.txt"),
        (
            "args = ['{n}', \"it's $(x)\"]",
            "n=$1; [ $# = 2 ] || read n",
            "case.toml",
        ),
        ("typed = \"{n}\\n\"", "read n", "dialogue.txt"),
    ] {
        let scene = caught(key, read);
        let catches = scene.json("out/class.json")["catches"].take();
        assert_eq!(catches[0]["students"], json!(["ann", "bo"]), "{key}");
        let id = catches[0]["id"].as_str().unwrap();
        let command = format!("add-case out {id}");
        assert_has(
            &scene.read("out/index.html"),
            &format!(">grader {command}</pre>"),
        );

        scene.run(&command).success();
        assert_has(
            &scene.read(&format!("fixtures/double/small/caught-{id}/{file}")),
            "-",
        );
        assert_has(&printed(&scene.run(&command).code(2)), "added already");
        scene.grade("");
        assert_eq!(
            scene.grades("group:small"),
            ["40", "40", "60", "0"],
            "{key}"
        );
        assert_eq!(scene.json("out/class.json")["catches"], json!([]));
    }
}

#[test]
fn a_case_that_cannot_be_added_leaves_nothing_behind() {
    let scene = caught("input = \"{n}\\n\"", "read n");
    let id = scene.json("out/class.json")["catches"][0]["id"].take();
    let id = id.as_str().unwrap();
    scene.reference("answer.sh", "read n; echo $((n < 0 ? $$ : n * 2))\n");
    for (arguments, message) in [
        ("../x", "lists no input `../x`"),
        (&format!("{id} --group random"), "in `double`: small, large"),
        (id, "caught-"),
    ] {
        assert_has(
            &printed(&scene.run(&format!("add-case out {arguments}")).code(2)),
            message,
        );
    }
    assert!(
        !scene
            .path(&format!("fixtures/double/small/caught-{id}"))
            .exists()
    );
}
