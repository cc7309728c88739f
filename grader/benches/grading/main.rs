//! What grading `sudoku` costs, beside its peers in the same run. Prints the tables of docs/internals/figures.md.
//!
//! `cargo bench --bench grading` runs every part; name some after `--` to run only those.

mod class;
#[path = "../../tests/common/mod.rs"]
mod common;
mod cost;
mod dialogue;
mod marking;
mod peer;
mod single;
mod template;
mod unit_tests;
mod waiting;
mod watch;
mod work;

use std::env;

use common::Scratch;

/// Measures on a fresh copy of the exercise, and prints a table.
type Part = fn(&Scratch);

const PARTS: [(&str, Part); 11] = [
    ("rust", single::rust),
    ("java", single::java),
    ("unit-tests", unit_tests::beside_their_runners),
    ("dialogue", dialogue::beside_plain_cases),
    ("template", template::beside_stored_cases),
    ("watch", watch::save_to_verdict),
    ("marking", marking::save_beside_a_rewrite),
    ("init", waiting::first_init),
    ("endless", waiting::endless_loop),
    ("class-100", |course| class::of(100, course)),
    ("class-1000", |course| class::of(1000, course)),
];

fn main() {
    // cargo adds `--bench`.
    let is_name = |word: &String| !word.starts_with('-');
    let chosen: Vec<String> = env::args().skip(1).filter(is_name).collect();
    let known = PARTS.map(|(name, _)| name);
    for name in &chosen {
        assert!(known.contains(&&**name), "the parts are {known:?}");
    }
    for (name, part) in PARTS {
        if chosen.is_empty() || chosen.iter().any(|one| one == name) {
            println!("\n{name}\n");
            part(&Scratch::shipped("sudoku"));
        }
    }
}
