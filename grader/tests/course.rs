//! The course that this repository ships.

mod common;

use common::grader;

#[test]
fn is_sound() {
    grader().arg("verify").assert().success();
}
