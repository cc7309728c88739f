//! Rust that is built by one call of rustc gets the report that two calls give.

use crate::common::{Scratch, assert_quick_is_plain, tally};

#[test]
fn one_crate_or_two_the_report_is_the_same() {
    let course = Scratch::tally();
    let with = |more: &str| format!("{}\n{more}\n", tally::RIGHT);
    let public = "pub fn helper() {} mod inner { pub fn hidden() {} pub fn shown() {} }
        pub use inner::shown; thread_local! { pub static COUNT: u8 = 0; } fn main() { let idle = 1; }";
    let private = |words| tally::with(&[("pub fn check", words)]);
    for (source, is_quick) in [
        (with(public), true),
        (
            tally::check_first("let _ = [0][std::hint::black_box(1)];"),
            true,
        ),
        (private("fn check"), false),
        (private("pub(crate) fn check"), false),
        (with("use super::*;"), false),
        // rustc would call it `tally::String`.
        (
            with("struct String; pub fn leak() -> String { String }"),
            false,
        ),
    ] {
        let check = || course.check(&source, "");
        assert_eq!(assert_quick_is_plain(check), is_quick, "{source}");
    }
}
