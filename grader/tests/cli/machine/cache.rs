//! A cache that a power cut has damaged.

use std::fs;

use crate::common::{Scratch, files_below, report, tally};

#[test]
fn emptied_or_altered_entries_are_made_again() {
    let course = Scratch::tally();
    let score = || {
        let mut check = course.check(tally::RIGHT, "");
        report(check.env("GRADER_CACHE", course.path("cache")))["score"].take()
    };
    assert_eq!(score(), 100);
    let empty: fn(&mut Vec<u8>) = Vec::clear;
    let alter: fn(&mut Vec<u8>) = |bytes| bytes.iter_mut().rev().take(2).for_each(|end| *end ^= 1);
    for damage in [empty, alter] {
        let mut files = files_below(&course.path("cache"));
        // Without its checksums an entry is plainly damaged, so they are left as they are.
        files.retain(|file| !file.ends_with(".checksums"));
        assert!(files.iter().any(|file| file.ends_with("program")));
        for file in files {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(score(), 100);
    }
}
