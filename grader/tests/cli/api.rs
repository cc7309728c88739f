//! The rule that the work makes nothing public that the starter does not.

use crate::common::tally::RIGHT;
use crate::common::{Scratch, report};

#[test]
fn every_kind_of_public_item_is_found_with_its_line() {
    let extras = [
        ("pub const SIZE: usize = 9;", "SIZE"),
        ("pub static NAME: &str = \"\";", "NAME"),
        ("pub fn helper() {}", "helper"),
        ("pub enum Unit { Row }", "Unit"),
        ("pub type Grid = [u8; 81];", "Grid"),
        ("pub trait Draw {}", "Draw"),
        ("pub mod util {}", "util"),
        ("pub use std::collections::HashSet;", "HashSet"),
        ("#[macro_export] macro_rules! cell { () => {} }", "cell!"),
        (
            "mod inner { impl crate::Tally { pub fn get(&self) {} } }",
            "Tally::get",
        ),
        (
            "#[cfg(not(test))] #[doc(hidden)] pub fn secret() {}",
            "secret",
        ),
        ("mod glob { pub fn lifted() {} } pub use glob::*;", "lifted"),
    ];
    let source: String = extras
        .iter()
        .flat_map(|(item, _)| [item, "\n"])
        .chain([RIGHT])
        .collect();
    let report = report(&mut Scratch::tally().check(&source, "--case api"));
    let problems = report["cases"][0]["failure"]["problems"]
        .as_array()
        .unwrap();
    assert_eq!(problems.len(), extras.len());
    for ((problem, (_, name)), line) in problems.iter().zip(extras).zip(1..) {
        assert_eq!(problem["message"], format!("`{name}` is public"));
        assert_eq!(
            (&problem["location"]["file"], &problem["location"]["line"]),
            (&"mine.rs".into(), &line.into())
        );
    }
}

#[test]
fn a_macro_is_blamed_only_for_what_it_makes_public_unasked() {
    let macros = "macro_rules! make { ($vis:vis $name:ident) => { $vis fn $name() {} } } \
                  macro_rules! keep { ($($item:item)*) => { $($item)* } }";
    let problems = |source: &str| {
        let source = format!("{macros}\n{source}");
        let report = report(&mut Scratch::tally().check(&source, "--case api"));
        let case = &report["cases"][0];
        let problems = case["failure"]["problems"].as_array().cloned();
        let line = |p: &serde_json::Value| {
            format!(
                "{}: {}",
                p["location"]["line"],
                p["message"].as_str().unwrap()
            )
        };
        let lines: Vec<_> = problems.iter().flatten().map(line).collect();
        assert_eq!(case["verdict"] == "passed", lines.is_empty(), "{case}");
        lines
    };
    let calls = "make!(pub free);
        impl Tally { make!(pub method); }
        keep! { pub struct Kept; }
        std::thread_local! { pub static SEEN: u8 = 0; }
        make!(pub(crate) own); thread_local! { static OWN: u8 = 0; }
        mod inner { make!(pub unreachable); }";
    assert_eq!(
        problems(&format!("{calls}\n{RIGHT}")),
        [
            "2: `make!` makes something public",
            "3: `make!` makes something public",
            "4: `keep!` makes something public",
            "5: `std::thread_local!` makes something public",
        ]
    );
    let (_, methods) = RIGHT.split_once("impl Tally").unwrap();
    let made = "keep! { pub struct Tally { pub(crate) counts: [u32; 10] } }";
    for required_by_macro in [
        format!("keep! {{ {RIGHT} }}"),
        format!("mod inner {{ {made} }} pub use inner::Tally; impl Tally {methods}"),
    ] {
        assert_eq!(problems(&required_by_macro), [""; 0], "{required_by_macro}");
    }
}

#[test]
fn deep_nesting_cannot_end_the_grader() {
    let nested = format!(
        "#[cfg(any())] const X: u8 = {}1{};\n{RIGHT}",
        "(".repeat(20_000),
        ")".repeat(20_000)
    );
    Scratch::tally()
        .check(&nested, "--case api")
        .assert()
        .code(1);
}
