//! Naming a mistake, and cutting a generated failure down.

use serde_json::Value;

use crate::common::tally::{self, ACCEPTS_ZERO, LARGEST_REPEAT};
use crate::common::{Scratch, mistakes, report};

fn grade(edits: &[(&str, &str)], flags: &str) -> Value {
    report(&mut Scratch::tally().check(&tally::with(edits), flags))
}

#[test]
fn two_mistakes_are_both_named_in_code_unlike_the_catalogues() {
    let edits = [
        ("digit < 1", "digit.is_negative()"),
        ("(1..10).find", "(1..10).rev().find"),
    ];
    let named = ["accepts-zero", "largest-repeat"];
    assert_eq!(mistakes(&grade(&edits, "")), named);
}

#[test]
fn a_mistake_outside_the_catalogue_gets_no_name_and_hides_no_other() {
    let edits = [ACCEPTS_ZERO, ("(1..10).find", "(4..7).find")];
    let report = grade(&edits, "--case add --case repeats");
    // It fails the very case that `largest-repeat` does, but in another way.
    assert_eq!(report["cases"][3]["name"], "repeats/2-smallest");
    assert_eq!(report["cases"][3]["verdict"], "wrong_output");
    assert_eq!(report["score"], 3);
    assert_eq!(mistakes(&report), ["accepts-zero"]);
}

#[test]
fn a_generated_failure_is_cut_down_to_what_it_needs() {
    let report = grade(&[LARGEST_REPEAT], "--case generated");
    let input = &report["cases"][0]["failure"]["input"];
    assert_eq!(input["shrunk_from"], 25);
    // Two digits twice each, and `check`.
    assert_eq!(input["rows"].as_array().unwrap().len(), 5, "{input:#}");
}

#[test]
fn a_generator_may_use_the_reference() {
    let course = Scratch::tally();
    let line = "fn main() { assert!(tally_solution::Tally::new().check());";
    course.edit("solutions/tally/generator/main.rs", "fn main() {", line);
    let report = course.report("check --solution --case generated");
    assert_eq!(report["verdict"], "passed");
}

#[cfg(unix)]
#[test]
fn the_seed_decides_the_generated_cases() {
    let course = Scratch::double_with_generator();
    course.write("mine.sh", crate::common::double::WRONG);
    let line = "check --submission mine.sh --case more/1";
    let input = |flags| {
        let mut report = course.report(&format!("{line} {flags}"));
        report["cases"][0]["failure"]["input"].take()
    };
    let own = input("");
    assert_eq!(own, input("--seed 20060403"));
    assert_ne!(own, input("--seed 7"));
}
