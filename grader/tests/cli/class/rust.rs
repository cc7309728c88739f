//! A class that writes Rust.

use crate::common::archive::zip;
use crate::common::{Scratch, assert_has, files_below, tally};

#[test]
fn only_the_students_own_files_are_taken_and_mistakes_are_named() {
    let scene = Scratch::tally();
    let project = zip(&[
        ("tally/src/lib.rs", tally::RIGHT),
        ("tally/src/main.rs", "fn main() { panic!() }"),
        ("tally/build.rs", "fn main() { panic!() }"),
        ("tally/Cargo.toml", "not even TOML"),
    ]);
    scene.write("in/ann.zip", project);
    scene.write("in/bo.rs", tally::with(&[tally::ACCEPTS_ZERO]));
    scene.write("in/cy/lib.rs", "pub struct Tally {");
    scene.run("class tally in --out out").success();
    assert_eq!(
        scene.grades("id verdict"),
        ["ann | passed", "bo | wrong_output", "cy | compile_error"]
    );
    let kept = files_below(&scene.path("out/submissions/ann"));
    assert_eq!(kept, [scene.path("out/submissions/ann/src/lib.rs")]);
    assert_has(
        &scene.read("out/index.html"),
        "<span class=\"tag\">accepts-zero</span>",
    );

    let alone = scene.report("check --submission in/bo.rs");
    let in_class = &scene.json("out/results/bo.json")["exercises"][0];
    for key in ["score", "groups", "mistakes"] {
        assert_eq!(in_class[key], alone[key]);
    }
}
