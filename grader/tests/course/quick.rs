//! The quick and the plain way to build Rust give equal reports on every frozen submission.

use crate::common::{Scratch, assert_quick_is_plain, files_below, read, root};

#[test]
#[ignore = "slow: builds each submission twice"]
fn every_frozen_submission_gets_the_same_report_either_way() {
    let course = Scratch::shipped("sudoku");
    let mut files = files_below(&root().join("grader/tests/submissions/sudoku"));
    files.push(root().join("exercises/sudoku/.starter/src/lib.rs"));
    files.retain(|file| file.extension().is_some_and(|kind| kind == "rs"));
    let is_quick = |file: &&_| assert_quick_is_plain(|| course.check(&read(file), ""));
    let quick = files.iter().filter(is_quick).count();
    assert!(quick > files.len() / 2, "{quick} of {files:?}");
}
