//! The submissions: the model-written ones of the tests, and edits of them.

use crate::common::edited;

pub const RUST: &str = include_str!("../../tests/submissions/sudoku/plain.rs");
pub const JAVA: &str = include_str!("../../tests/submissions/java/Sudoku.java");
const FIRST_REPEAT: &str = include_str!("../../tests/submissions/sudoku/first-repeat.rs");

/// Names the largest of several repeated digits, which few cases show.
pub fn rust_wrong() -> String {
    edited(RUST, &[("(1..10).find", "(1..10).rev().find")])
}

pub fn rust_panicking() -> String {
    edited(RUST, &[("j > 8", "j > 9")])
}

pub fn rust_endless() -> String {
    let head = "pub fn check(&self) -> bool {";
    edited(RUST, &[(head, &format!("{head} loop {{}}"))])
}

/// The wrong and the panicking work in Java.
pub fn java_wrong() -> String {
    let upwards = "digit = '1'; digit <= '9'; digit++";
    edited(JAVA, &[(upwards, "digit = '9'; digit >= '1'; digit--")])
}

pub fn java_throwing() -> String {
    edited(JAVA, &[("j > 8", "j > 9")])
}

/// Of every ten students: four right, four wrong, one that panics and one that does not compile.
pub fn of_student(number: u32) -> String {
    let source = match number % 10 {
        0 => include_str!("../../tests/submissions/sudoku/bits.rs").to_owned(),
        1 => include_str!("../../tests/submissions/sudoku/modules.rs").to_owned(),
        2 | 3 => RUST.to_owned(),
        4 | 5 => FIRST_REPEAT.to_owned(),
        6 => edited(RUST, &[("c < '1'", "c < '0'")]),
        7 => edited(RUST, &[("#---+---+---#---", "#---+---+---+---")]),
        8 => rust_panicking(),
        _ => edited(RUST, &[("[0; 10];", "[0; 10]")]),
    };
    distinct(&source, number)
}

/// Rust that no cache has seen.
pub fn distinct(source: &str, number: u32) -> String {
    format!("{source}\nconst _NUMBER: u32 = {number};\n")
}
