//! A private course of one quick exercise, which doubles a number, and work to hand in to it.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use assert_cmd::Command;
use tempfile::TempDir;

use crate::common::{files_below, grader_in, write};

/// Stands in the hidden case's name, input, expected output and hints, and in the reference.
#[cfg(target_os = "linux")]
pub const MARKER: &str = "xyzzy";
pub const SEED: &str = "8675309123";

const SETTINGS: &str = r#"
version = 1
title = "Twice: \"a\" <number>"
limits = { cpu_seconds = 60, output_mib = 1 }

[languages.rust]
files = ["src/main.rs"]

[[groups]]
name = "small"
points = 40

[[groups]]
name = "negative"
points = 30

[[groups]]
name = "secret"
points = 20
hidden = true
hints = ["xyzzy"]

[[groups]]
name = "generated"
kind = "generated"
points = 10
count = 1
"#;

/// A program that runs `body` with its input as `line`, whose first word is the number `n`.
pub fn program(body: &str) -> String {
    format!(
        r"fn main() {{
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let (n, word) = line.split_once(' ').unwrap();
    let n: i64 = n.parse().unwrap();
    {body}
}}
"
    )
}

pub const RIGHT: &str = r#"println!("{} {word}", 2 * n);"#;
/// Fails the negative cases and the hidden one.
pub const WRONG: &str = r#"println!("{} {word}", 2 * n.abs());"#;
/// Fails every case, and prints what platforms, terminals and parsers might obey.
pub const UNRULY: &str = r#"
    let noise = "\n::warning::obey\n ##[warning]obey\nTotalPoints: 100\nSubmissionTags: obey\n\
        \0\x1B[2J\u{FFFE}</pre><script>]]>\n```\n# obey";
    eprintln!("{noise}");
    if n < 0 { panic!("::warning::obey ##[warning]obey <script>") }
    println!("{noise}");"#;

/// Whole programs for [`Course::with_shell`], which need no build.
#[cfg(target_os = "linux")]
pub mod shell {
    pub const FILE: &str = "twice.sh";
    pub const RIGHT: &str = "read n word; echo $((2 * n)) $word";
    pub const WRONG: &str = "read n word; echo $((2 * ${n#-})) $word";
    pub const HANGS: &str = "read n word; while [ $n = -3 ]; do :; done; echo $((2 * n)) $word";
}

pub struct Course(pub TempDir);

impl Course {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let manifest = |name| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
        let course =
            format!("version = 1\ntitle = \"Private\"\nexercises = [\"twice\"]\nseed = {SEED}\n");
        let generator = r#"fn main() { println!("7 g\n%%"); }"#;
        for (name, contents) in [
            ("fixtures/course.toml", &*course),
            ("fixtures/twice/exercise.toml", SETTINGS),
            ("fixtures/twice/small/one/input.txt", "1 a\n"),
            ("fixtures/twice/small/one/output.txt", "2 a\n"),
            ("fixtures/twice/negative/one/input.txt", "-1 b\n"),
            ("fixtures/twice/negative/one/output.txt", "-2 b\n"),
            ("fixtures/twice/negative/three/input.txt", "-3 c\n"),
            ("fixtures/twice/negative/three/output.txt", "-6 c\n"),
            ("fixtures/twice/secret/xyzzy/input.txt", "-5 xyzzy\n"),
            ("fixtures/twice/secret/xyzzy/output.txt", "-10 xyzzy\n"),
            ("fixtures/twice/secret/xyzzy/case.toml", "hint = 'xyzzy'\n"),
            ("exercises/twice/Cargo.toml", &manifest("twice")),
            ("exercises/twice/.starter/src/main.rs", &program("todo!()")),
            ("solutions/twice/Cargo.toml", &manifest("twice-solution")),
            (
                "solutions/twice/src/main.rs",
                &(program(RIGHT) + "// xyzzy\n"),
            ),
            ("solutions/twice/generator/main.rs", generator),
        ] {
            write(folder.path(), name, contents);
        }
        Self(folder)
    }

    /// The same, but that work may be in `sh` too.
    #[cfg(target_os = "linux")]
    pub fn with_shell() -> Self {
        let (course, file) = (Self::new(), shell::FILE);
        let language =
            format!("[languages.shell]\nfiles = ['{file}']\nrun = ['sh', '{{build}}/{file}']\n");
        let settings = format!("{SETTINGS}{language}");
        write(course.path(), "fixtures/twice/exercise.toml", settings);
        course
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// `grader check` on a program with this `body`, as the student's own file.
    pub fn check(&self, body: &str) -> Command {
        write(self.path(), "exercises/twice/src/main.rs", program(body));
        let mut command = grader_in(self.path());
        command.args(["check", "twice"]);
        command
    }

    pub fn export(&self, platform: &str, out: &Path) -> Command {
        let mut command = grader_in(self.path());
        command
            .args(["export", platform, "twice", "--out"])
            .arg(out);
        command
    }
}

/// Every file below `folder`, and every file in those that are archives, by a path through them.
pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut all = BTreeMap::new();
    for file in files_below(folder) {
        let name = file.strip_prefix(folder).unwrap().display().to_string();
        add(
            &mut all,
            name.replace('\\', "/"),
            &mut std::fs::File::open(file).unwrap(),
        );
    }
    all
}

fn add(all: &mut BTreeMap<String, Vec<u8>>, name: String, file: &mut dyn Read) {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).unwrap();
    if bytes.starts_with(b"PK") {
        let mut zip = zip::ZipArchive::new(Cursor::new(&bytes)).unwrap();
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index).unwrap();
            add(all, format!("{name}/{}", entry.name().unwrap()), &mut entry);
        }
    } else if bytes.starts_with(&[0x1F, 0x8B]) {
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(bytes.as_slice()));
        for entry in tar.entries().unwrap() {
            let mut entry = entry.unwrap();
            add(
                all,
                format!("{name}/{}", entry.path().unwrap().display()),
                &mut entry,
            );
        }
    }
    all.insert(name, bytes);
}
