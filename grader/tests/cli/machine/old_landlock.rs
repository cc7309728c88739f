//! Linux 5.13 to 5.18, where Landlock itself refuses to move a file to another folder.

use crate::common::landlock::first_landlock;
use crate::common::{Scratch, assert_has, printed, tally};

#[test]
fn work_builds_and_moves_its_own_files_and_no_others() {
    let course = Scratch::tally();
    let (secret, planted) = (course.write("secret", "kept"), course.path("planted"));
    let moves = format!(
        r#"use std::fs::*;
        create_dir_all("a").unwrap();
        write("a/file", "").unwrap();
        rename("a/file", "file").unwrap();
        hard_link("file", "a/linked").unwrap();
        remove_file("a/linked").unwrap();
        assert!(hard_link({secret:?}, "a/taken").is_err());
        assert!(rename("file", {planted:?}).is_err() && rename({secret:?}, "a/taken").is_err());
        assert!(rename("file", "a/../../escaped").is_err() && read({secret:?}).is_err());
        use std::os::unix::fs::OpenOptionsExt;
        assert!(File::options().read(true).custom_flags({empties}).open({secret:?}).is_err());"#,
        empties = libc::O_TRUNC | 3,
    );
    let mut check = course.check(&tally::check_first(&moves), "--report json=report.json");
    check.env("LD_PRELOAD", first_landlock());
    check
        .env("GRADER_CACHE", course.path("cache"))
        .env("GRADER_LOG", "debug");
    let log = printed(&check.assert());
    let report = course.saved_report();
    assert_eq!(report["score"], 100, "{report:#}");
    assert_eq!(report["protections"]["files"], "landlock");
    assert_eq!(course.read("secret"), "kept");
    assert!(!planted.exists());
    course.assert_nothing_is_left();
    // Else all this would pass for a pretence that did not take.
    assert_has(&log, "moving for the job");
}
