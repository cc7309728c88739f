//! The peer: `cargo test` on a submission with the same fixtures, which is how Exercism grades Rust.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::common;

/// The `sudoku` exercise as a workspace with one test for each stored case.
pub struct Peer(TempDir);

impl Peer {
    pub fn new(submission: &str) -> Self {
        let (root, folder) = (common::root(), TempDir::new().unwrap());
        for part in ["exercises/sudoku", "exercises/support"] {
            common::copy_folder(&root.join(part), &folder.path().join(part));
        }
        let manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"exercises/*\"]\nlints = {}\n\
            package = { version = \"0.1.0\", license = \"MIT\" }";
        common::write(folder.path(), "Cargo.toml", manifest);

        let mut tests = "fn replay(case: &str) {
            let mut program = std::process::Command::new(env!(\"CARGO_BIN_EXE_sudoku\"));
            let printed = program.arg(format!(\"{case}/input.txt\")).output().unwrap().stdout;
            assert_eq!(printed, std::fs::read(format!(\"{case}/output.txt\")).unwrap());
        }\n"
        .to_owned();
        let files = common::files_below(&root.join("fixtures/sudoku"));
        let cases = files
            .iter()
            .filter(|file| file.ends_with("input.txt"))
            .filter_map(|file| file.parent()?.to_str());
        for (number, case) in cases.enumerate() {
            writeln!(tests, "#[test] fn case_{number}() {{ replay({case:?}) }}").unwrap();
        }
        common::write(folder.path(), "exercises/sudoku/tests/graded.rs", tests);
        let peer = Self(folder);
        peer.save(submission);
        peer
    }

    pub fn save(&self, submission: &str) {
        common::write(self.0.path(), "exercises/sudoku/src/lib.rs", submission);
    }

    /// The CPU time of a `cargo test` with nothing built.
    pub fn cold(&self) -> Duration {
        let _ = fs::remove_dir_all(self.0.path().join("target"));
        cpu_time(&mut self.cargo_test())
    }

    pub fn cargo_test(&self) -> Command {
        let mut cargo = Command::new("cargo");
        cargo
            .args(["test", "--offline", "--package", "sudoku"])
            .current_dir(self.0.path());
        cargo.env("CARGO_TARGET_DIR", Path::new("target"));
        cargo
    }
}

/// The user and system time of `command`, which must succeed, and of all that it starts.
pub fn cpu_time(command: &mut Command) -> Duration {
    let before = children_time();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success(), "{command:?} failed");
    children_time().saturating_sub(before)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "std cannot tell CPU time")]
pub fn children_time() -> Duration {
    // SAFETY: rusage is plain integers, and the call writes only to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &raw mut usage);
        usage
    };
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec.unsigned_abs())
            + Duration::from_micros(time.tv_usec.try_into().unwrap())
    };
    duration(usage.ru_utime) + duration(usage.ru_stime)
}

#[cfg(not(unix))]
pub fn children_time() -> Duration {
    panic!("this benchmark measures CPU time on Unix only")
}
