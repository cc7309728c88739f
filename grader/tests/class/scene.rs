//! A scratch folder with a course, in which a class is laid out and graded.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;
use zip::write::SimpleFileOptions;

use crate::common;

/// Answers to "print twice the number", worth 100, 60 and 0.
pub const RIGHT: &str = "read n; echo $((n * 2))\n";
pub const SMALL_ONLY: &str = "read n; echo $((n * 2 % 100))\n";
pub const WRONG: &str = "echo no\n";

pub const EXERCISE_FILE: &str = "fixtures/double/exercise.toml";
const EXERCISE: &str = r#"version = 1
title = "Doubling"

[languages.shell]
files = ["answer.sh"]
run = ["sh", "{build}/answer.sh"]

[[groups]]
name = "small"
points = 60

[[groups]]
name = "large"
points = 40
hidden = true
"#;

pub struct Scene(TempDir);

impl Scene {
    pub fn new() -> Self {
        let scene = Self(TempDir::new().unwrap());
        // Where another user is what confines, the folder must be closed to others.
        let closed = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        std::fs::set_permissions(scene.root(), closed).unwrap();
        let course = "version = 1\ntitle = \"Test course\"\nexercises = [\"double\"]\n";
        scene.write("fixtures/course.toml", course);
        scene.write(EXERCISE_FILE, EXERCISE);
        scene.write("exercises/double/.starter/answer.sh", "# Yours.\n");
        for (case, number) in [
            ("small/one", 1),
            ("small/two", 2),
            ("large/secret", 777_777),
        ] {
            scene.case(case, number, 2 * number);
        }
        scene
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        common::write(self.root(), name, contents);
    }

    pub fn edit(&self, name: &str, find: &str, replace: &str) {
        self.write(name, common::edited(&self.read(name), &[(find, replace)]));
    }

    pub fn case(&self, name: &str, input: u32, output: u32) {
        let folder = format!("fixtures/double/{name}");
        self.write(&format!("{folder}/input.txt"), format!("{input}\n"));
        self.write(&format!("{folder}/output.txt"), format!("{output}\n"));
    }

    /// Lays `files` out in the folder `in`.
    pub fn hand_in(&self, files: &[(&str, impl AsRef<[u8]>)]) {
        for (name, contents) in files {
            self.write(&format!("in/{name}"), contents);
        }
    }

    pub fn read(&self, name: &str) -> String {
        common::read(self.path(name))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = common::process_in(self.root());
        command.args(shlex::split(line).unwrap());
        command
    }

    pub fn run(&self, line: &str) -> Assert {
        self.command(line).assert()
    }

    /// Grades `in` into `out`, which must succeed, and gives what was printed.
    pub fn grade(&self, flags: &str) -> String {
        let assert = self.run(&format!("class double in --out out {flags}"));
        printed(&assert.success())
    }

    /// What grading `in` into `out` prints as it fails.
    pub fn refusal(&self, flags: &str) -> String {
        let assert = self.run(&format!("class double in --out out {flags}"));
        printed(&assert.code(2))
    }

    /// Each line of out/grades.csv, as the cells under `headings` with ` | ` between them.
    pub fn grades(&self, headings: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path("out/grades.csv")).unwrap();
        let header = reader.headers().unwrap().clone();
        let column = |heading| header.iter().position(|cell| cell == heading).unwrap();
        let columns: Vec<usize> = headings.split(' ').map(column).collect();
        let line = |row: csv::StringRecord| {
            columns
                .iter()
                .map(|&at| &row[at])
                .collect::<Vec<_>>()
                .join(" | ")
        };
        reader.records().map(|row| line(row.unwrap())).collect()
    }

    /// Every file of results in `folder`, by its path there.
    pub fn results(&self, folder: &str) -> Vec<(PathBuf, String)> {
        let folder = self.path(folder);
        let files = common::files_below(&folder).into_iter();
        let files = files.filter(|path| !path.starts_with(folder.join(".class")));
        let entry = |path: PathBuf| {
            let name = path.strip_prefix(&folder).unwrap().to_owned();
            (name, common::read(path))
        };
        files.map(entry).collect()
    }
}

pub fn printed(assert: &Assert) -> String {
    let output = assert.get_output();
    String::from_utf8([&output.stdout[..], &output.stderr].concat()).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    zip_with_links(files, &[])
}

pub fn zip_with_links(files: &[(&str, impl AsRef<[u8]>)], links: &[(&str, &Path)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    for (name, target) in links {
        zip.add_symlink(name, target.display(), options).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar_gz(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut tar = tar::Builder::new(packer);
    for (name, contents) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(contents.as_ref().len() as u64);
        tar.append_data(&mut header, name, contents.as_ref())
            .unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// `bytes` with each `find` overwritten by `replace`, which is as long.
pub fn patched(mut bytes: Vec<u8>, find: &[u8], replace: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(find.len()).position(|part| part == find) {
        bytes[at..at + find.len()].copy_from_slice(replace);
    }
    bytes
}
