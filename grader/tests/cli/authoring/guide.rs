//! Follows the author's guide step by step.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;

use crate::common::{self, Scratch, grader_in, read, report, write};

/// Follows the sections of the guide that are wanted, and hands the course out last.
/// Returns the students' copy.
fn follow_the_guide(start: &Scratch, is_wanted: impl Fn(&str) -> bool) -> PathBuf {
    let mut here = start.root().to_owned();
    let guide = read(common::root().join("docs/authors/README.md"));
    let mut sections: Vec<&str> = guide.split("\n## ").filter(|own| is_wanted(own)).collect();
    sections.sort_by_key(|section| section.starts_with("Prove"));
    let guide = sections.concat();
    let parts: Vec<&str> = guide.split("```").collect();
    for pair in parts.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if let Some(lead) = pair[0].trim_end().strip_suffix("`:") {
            write(&here, lead.rsplit('`').next().unwrap(), block);
        } else if language == "sh" {
            for line in block.lines() {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    ["cd", folder] => here.push(folder),
                    ["rm", "-r", ref names @ ..] => {
                        for path in names.iter().map(|name| here.join(name)) {
                            fs::remove_file(&path)
                                .or_else(|_| fs::remove_dir_all(&path))
                                .unwrap();
                        }
                    }
                    ["grader", ref arguments @ ..] => {
                        drop(grader_in(&here).args(arguments).assert().success());
                    }
                    _ => panic!("the test cannot follow {line:?}"),
                }
            }
        }
    }
    here.join("../for-students")
}

#[test]
#[ignore = "needs gcc, Python and a JDK"]
fn the_authors_guide_works_in_every_language() {
    let start = Scratch::empty();
    let students = follow_the_guide(&start, |_| true);
    let read_own = |name: &str| read(students.join("fixtures/first-line/basics").join(name));
    assert_eq!(
        read_own("copies/written/first line.txt"),
        "Roses are red,\n"
    );
    assert_eq!(read_own("no-file/stderr.txt"), "Nothing to copy\n");
    let dice = read(start.path("my-course/solutions/dice/main.py"));
    write(&students, "exercises/dice/main.py", dice);
    grader_in(&students)
        .args(["check", "dice"])
        .assert()
        .success();
    write(&students, "exercises/factor/main.py", "print(13)");
    grader_in(&students)
        .args(["check", "factor"])
        .assert()
        .success();
    // Cargo must still accept a workspace in which some exercises are no packages.
    for folder in [students, start.path("my-course")] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["metadata", "--no-deps", "--offline"])
            .current_dir(folder)
            .assert()
            .success();
    }
}

#[test]
fn the_authors_guide_works_in_rust() {
    let start = Scratch::empty();
    let is_wanted = |section: &str| {
        ["Start", "A Rust", "Prove"]
            .iter()
            .any(|title| section.starts_with(title))
    };
    let students = follow_the_guide(&start, is_wanted);
    let one_space = "pub fn answer(line: &str) -> String { line.split(' ').count().to_string() }";
    write(&students, "exercises/word-count/src/lib.rs", one_space);
    let report = report(grader_in(&students).args(["check", "word-count"]));
    assert_eq!(common::mistakes(&report), ["splits-at-each-space"]);
}
