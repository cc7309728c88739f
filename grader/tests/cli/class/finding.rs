//! Finding the students in a download, and the work in each student's folder.

use std::io::{Cursor, Write};

use super::scene::Scene;
use crate::common::archive::zip;
use crate::common::assert_has;
use crate::common::double::{RIGHT, SMALL_ONLY, WRONG};

#[test]
fn a_path_tells_one_rounds_file_from_a_later_rounds() {
    let scene = Scene::new();
    let packed = zip(&[
        ("repo-main/round3/answer.sh", SMALL_ONLY),
        ("repo-main/round7/answer.sh", WRONG),
    ]);
    scene.hand_in(&[
        ("ann/round3/answer.sh", RIGHT.as_bytes()),
        ("ann/round7/answer.sh", WRONG.as_bytes()),
        ("bo.zip", &packed),
        ("cy/README.md", b""),
        ("cy/round7/answer.sh", RIGHT.as_bytes()),
        ("di/Round3/deep/answer.sh", RIGHT.as_bytes()),
        ("ed.zip", b"PK\x03\x04"),
    ]);
    assert_has(&scene.grade(""), "say where this one lies with --path");
    assert_eq!(scene.grades("id verdict")[0], "ann | missing_file");
    for path in ["round3", "'*3/'"] {
        scene.grade(&format!("--path {path}"));
        assert_eq!(
            scene.grades("id score"),
            ["ann | 100", "bo | 60", "cy | 0", "di | 100", "ed | 0"]
        );
        let notes = scene.grades("note");
        assert_has(&notes[2], "3 was not found");
        assert_has(&notes[4], "this archive cannot be read");
    }
}

#[test]
fn a_path_may_name_the_file_and_must_fit_somebody() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("ann/w/two.sh", RIGHT),
        ("ann/w/answer.sh", WRONG),
        ("bo/w/two.sh", SMALL_ONLY),
    ]);
    scene.grade("--path w/two.sh");
    assert_eq!(scene.grades("id score"), ["ann | 100", "bo | 60"]);
    assert_has(
        &scene.refusal("--path ann/w"),
        "no student has anything at --path `ann/w`; it starts inside a student's folder, as `w/answer.sh` does",
    );
}

#[test]
fn sections_are_joined_by_a_roster_and_refused_without_one() {
    let scene = Scene::new();
    scene.hand_in(&[
        ("tue/ann/answer.sh", RIGHT),
        ("tue/bo/answer.sh", SMALL_ONLY),
        ("wed/cy/answer.sh", WRONG),
        ("wed/di/answer.sh", RIGHT),
    ]);
    assert_has(
        &scene.refusal(""),
        "a folder for each section, which a --roster would join (tue, wed)",
    );
    scene.hand_in(&[("zed/answer.sh", RIGHT)]);
    scene.write("roster.csv", "id\nann\nbo\ncy\ndi\n");
    scene.grade("--roster roster.csv");
    assert_eq!(
        scene.grades("id score"),
        ["ann | 100", "bo | 60", "cy | 0", "di | 100", "zed | 100"]
    );
}

#[test]
fn a_folder_for_each_exercise_is_refused() {
    let scene = Scene::new();
    for name in ["double/ann", "double/bo", "triple/ann", "triple/bo"] {
        scene.write(&format!("in/{name}/answer.sh"), RIGHT);
    }
    scene.write("roster.csv", "id\nann\nbo\n");
    for flags in ["", "--roster roster.csv"] {
        let said = scene.refusal(flags);
        assert_has(&said, "this seems to hold a folder for each exercise");
        assert_has(&said, "(double, triple); grade each on its own");
    }
}

#[test]
fn several_whole_downloads_are_refused() {
    let scene = Scene::new();
    let packed = zip(&[("Bo_2_assignsubmission_file/answer.sh", RIGHT)]);
    scene.hand_in(&[
        (
            "tue/Ann_1_assignsubmission_file/answer.sh",
            RIGHT.as_bytes(),
        ),
        ("wed.zip", &packed),
    ]);
    assert_has(
        &scene.refusal(""),
        "whole downloads from a platform (tue, wed.zip)",
    );
}

/// A stream with no match of 258 bytes reads the same as Deflate and as Deflate64.
fn deflate64(name: &str, contents: &str) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    writer.start_file(name, options).unwrap();
    writer.write_all(contents.as_bytes()).unwrap();
    let mut bytes = writer.finish().unwrap().into_inner();
    let index = bytes.windows(4).position(|part| part == b"PK\x01\x02");
    for method in [8, index.unwrap() + 10] {
        assert_eq!(std::mem::replace(&mut bytes[method], 9), 8);
    }
    bytes
}

#[test]
fn a_zip_that_windows_packed_with_deflate64_opens() {
    let scene = Scene::new();
    scene.hand_in(&[("ann.zip", deflate64("w/src/answer.sh", RIGHT))]);
    scene.grade("");
    assert_eq!(scene.grades("id score"), ["ann | 100"]);
    scene.run("check double --submission in/ann.zip").success();
}

#[test]
fn a_seventeenth_archive_is_refused_wherever_the_work_lies() {
    let scene = Scene::new();
    let notes = zip(&[("notes.md", "")]);
    for (count, verdict) in [(16, "passed"), (17, "missing_file")] {
        let names: Vec<String> = (1..=count).map(|n| format!("z{n}.zip")).collect();
        let mut files = vec![("src/answer.sh", RIGHT.as_bytes())];
        files.extend(names.iter().map(|name| (&**name, &notes[..])));
        for (name, contents) in &files {
            scene.write(&format!("in/ann/{name}"), contents);
        }
        // The zip around them counts too.
        scene.write("in/bo.zip", zip(&files[..count]));
        scene.grade("");
        assert_eq!(scene.grades("verdict"), [verdict; 2]);
        for work in ["in/ann", "in/bo.zip"] {
            let report = scene.report(&format!("check double --submission {work}"));
            assert_eq!(report["verdict"], verdict, "{count} in {work}");
        }
    }
    assert_has(&scene.grades("note")[0], "it has more than 16 archives");
    scene.grade("--path src");
    assert_eq!(scene.grades("score")[0], "100");
}
