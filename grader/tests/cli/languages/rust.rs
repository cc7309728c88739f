use serde_json::json;

use super::{assert_fails, assert_right, doubling, grade};
use crate::common::{Scratch, assert_has, groups_that_lost, stdout, tally};

const RIGHT: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", 2 * text.trim().parse::<u8>().unwrap());
}";

fn whole_program() -> Scratch {
    doubling("rust", "files = ['main.rs']")
}

#[test]
fn a_whole_program_needs_a_main() {
    let no_main = ("compile_error", "work/a.rs has no `main`", None);
    assert_fails(&whole_program(), ("a.rs", "fn other() {}"), no_main);
}

#[test]
fn a_whole_program_may_use_its_own_library() {
    let (course, main) = (
        whole_program(),
        "fn main() { println!(\"{}\", my_tool::twice(21)); }",
    );
    let crate_with = |library| {
        [
            ("Cargo.toml", "[package]\nname = 'my-tool'"),
            ("src/main.rs", main),
            ("src/lib.rs", library),
        ]
    };
    assert_right(&course, &crate_with("pub fn twice(n: u8) -> u8 { 2 * n }"));
    let report = grade(&course, &crate_with("pub fn twice(n: u8) -> u8 { wrong }"));
    assert_eq!(report["build"]["location"]["file"], "work/src/lib.rs");
    assert_right(
        &course,
        &[("src/main.rs", RIGHT), ("src/lib.rs", "a draft")],
    );
}

#[test]
fn endless_recursion_is_told_at_its_call() {
    let source = "fn main() { search(0); }\nfn search(n: u64) -> u64 {\n search(n + 1) + 1 }";
    let told = ("crashed", "`search` calls itself without end", Some(3));
    assert_fails(&whole_program(), ("a.rs", source), told);
}

#[test]
fn a_time_out_says_how_many_answers_came() {
    let course = whole_program();
    course.case("all/many", "1\n2\n3\n", "2\n4\n6\n");
    course.short_limit("all/many");
    let mut check = course.check("fn main() { println!(\"2\"); loop {} }", "--case many");
    assert_has(&stdout(&mut check), "By then it had given 1 of 3 answers.");
}

#[test]
fn code_that_only_edition_2024_rejects_is_told_that() {
    let (course, source) = (whole_program(), RIGHT.replace("text", "gen"));
    let told = ("compile_error", "valid in edition 2021", Some(2));
    assert_fails(&course, ("a.rs", &source), told);
    let wrong = grade(&course, &[("a.rs", "fn main() { wrong }")]);
    assert!(!wrong.to_string().contains("edition"));
    course.edit(&course.settings(), "files", "edition = '2021'\nfiles");
    assert_right(&course, &[("a.rs", &source)]);
}

#[test]
fn a_signature_that_the_driver_can_call_costs_the_api_group_if_the_course_is_lenient() {
    let course = Scratch::tally();
    let edits = [
        ("pub fn check(&self)", "fn check(&mut self)"),
        ("pub struct", "pub(crate) struct"),
    ];
    let source = format!("// é\n{}", tally::with(&edits));
    assert_eq!(grade(&course, &[("lib.rs", &source)])["score"], 0);
    course.edit(&course.settings(), "files =", "lenient = true\nfiles =");
    let report = grade(&course, &[("lib.rs", &source)]);
    assert_eq!(groups_that_lost(&report), ["api"], "{report:#}");
    assert_has(&report.to_string(), "`Tally` is not public");
    assert_has(&report.to_string(), "`Tally::check` has another signature");
    let uncallable = tally::with(&[("check(&self)", "check(&self, _: u8)")]);
    let report = grade(&course, &[("lib.rs", &uncallable)]);
    assert_eq!(
        (&report["verdict"], &report["score"]),
        (&json!("api_mismatch"), &json!(0))
    );
}

/// As Homebrew and clusters have it: rustc's own libraries are found by a path of their own.
#[test]
#[cfg(target_os = "linux")]
fn a_rustc_whose_libraries_lie_outside_its_sysroot_works() {
    use std::path::{Path, PathBuf};
    use std::{env, fs, process};

    use crate::common::report;

    let asked = process::Command::new("rustc")
        .arg("--print=sysroot")
        .output();
    let real = PathBuf::from(String::from_utf8(asked.unwrap().stdout).unwrap().trim());
    let is_llvm = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().contains("LLVM");
    let libraries = fs::read_dir(real.join("lib")).unwrap();
    let (llvm, own): (Vec<_>, Vec<_>) = libraries
        .map(|entry| entry.unwrap().path())
        .partition(is_llvm);
    let moved = tempfile::tempdir_in(crate::common::cache()).unwrap();
    let (sysroot, elsewhere) = (moved.path().join("rust"), moved.path().join("llvm"));
    // rustc finds its sysroot from the real place of these files, so a symbolic link will not do.
    let put = |from: &Path, folder: &Path| {
        let to = folder.join(from.file_name().unwrap());
        fs::create_dir_all(folder).unwrap();
        if from.is_dir() {
            std::os::unix::fs::symlink(from, to).unwrap();
        } else if fs::hard_link(from, &to).is_err() {
            fs::copy(from, to).unwrap();
        }
    };
    put(&real.join("bin/rustc"), &sysroot.join("bin"));
    for (paths, folder) in [(own, &sysroot.join("lib")), (llvm, &elsewhere)] {
        for path in paths {
            put(&path, folder);
        }
    }

    let course = whole_program();
    let mut check = course.check(RIGHT, "");
    let path = format!("{}/bin:{}", sysroot.display(), env::var("PATH").unwrap());
    let report = report(check.env("PATH", path).env("LD_LIBRARY_PATH", elsewhere));
    assert_eq!(report["score"], 100, "{report:#}");
}
