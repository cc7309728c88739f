//! The real course, in Rust.

use crate::common::{PLAIN, edited, root};
use crate::scene::{Scene, assert_has, zip};

#[test]
fn only_the_students_own_files_are_taken_and_mistakes_are_named() {
    let scene = Scene::new();
    let project = zip(&[
        ("sudoku/src/lib.rs", PLAIN),
        ("sudoku/src/main.rs", "fn main() { panic!() }"),
        ("sudoku/build.rs", "fn main() { panic!() }"),
        ("sudoku/Cargo.toml", "not even TOML"),
    ]);
    scene.hand_in(&[
        ("ann.zip", project),
        ("bo.rs", edited(PLAIN, &[("c < '1'", "c < '0'")]).into()),
        ("cy/lib.rs", "pub struct Sudoku {".into()),
    ]);
    let line = format!("class sudoku in --out out --course '{}'", root().display());
    scene.run(&line).success();
    assert_eq!(
        scene.grades("id verdict"),
        ["ann | passed", "bo | wrong_output", "cy | compile_error"]
    );
    let kept = crate::common::files_below(&scene.path("out/submissions/ann"));
    assert_eq!(kept, [scene.path("out/submissions/ann/src/lib.rs")]);
    assert_has(
        &scene.read("out/index.html"),
        "<strong>accepts-zero</strong>",
    );

    let alone = crate::common::grade("sudoku", &scene.read("in/bo.rs"));
    let in_class = &scene.json("out/results/bo.json")["exercises"][0];
    for key in ["score", "groups", "mistakes"] {
        assert_eq!(in_class[key], alone[key]);
    }
}

#[test]
#[ignore = "needs a JDK"]
fn java_and_rust_are_graded_side_by_side() {
    let scene = Scene::new();
    let right = include_str!("../submissions/java/Sudoku.java");
    let project = zip(&[("sudoku/src/main/java/fi/example/Sudoku.java", right)]);
    let zero = edited(right, &[("c < '1'", "c < '0'")]);
    scene.hand_in(&[
        ("ann.zip", project),
        ("bo/Sudoku.java", zero.into()),
        ("cy.rs", PLAIN.into()),
    ]);
    let line = format!("class sudoku in --out out --course '{}'", root().display());
    scene.run(&line).success();
    assert_eq!(
        scene.grades("id verdict"),
        ["ann | passed", "bo | wrong_output", "cy | passed"]
    );
    let report = &scene.json("out/results/bo.json")["exercises"][0];
    assert_eq!(crate::common::mistakes(report), ["accepts-zero"]);
}

#[test]
fn grades_from_a_course_of_ones_own_are_not_replaced_by_the_built_in_ones() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.rs", PLAIN)]);
    let line = "class sudoku in --out out";
    let own = format!("{line} --course '{}'", root().display());
    scene.run(&own).success();
    std::fs::remove_dir_all(scene.path("fixtures")).unwrap();
    let said = crate::scene::printed(&scene.run(line).code(2));
    assert_has(&said, "these grades rest on a course of your own");
}
