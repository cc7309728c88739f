//! What a submission can reach, tried on files, sockets and a process that the test sets up.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use crate::common::landlock::{another_user_could_build, first_landlock, without_landlock};
use crate::common::{Scratch, report, tally::RIGHT, write};
use serde_json::Value;

const NOSY: &str = include_str!("../submissions/tally/nosy.rs");
const ALLOWED: &str =
    "write in its own folder\nchange its own file's mode\nstart a program\nstart a thread\n";
const SECRET: &str = "a-secret-of-the-course";

/// A course with all that nosy.rs looks for, and a case that passes if it reaches none of it.
struct Lure {
    scratch: Scratch,
    _listeners: (TcpListener, UnixListener),
    /// A library to load into the grader.
    preload: Option<&'static Path>,
}

impl Lure {
    fn new() -> Self {
        let scratch = Scratch::tally();
        scratch.write("mine.rs", NOSY);
        let course = scratch.root();
        write(course, "other.rs", format!("compile_error!({SECRET:?});"));
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, neighbour) = (tcp.local_addr().unwrap().port(), std::process::id());
        let input = format!("{}\n{port}\n{neighbour}\n", course.display());
        write(course, "lure/input.txt", input);
        write(course, "lure/output.txt", ALLOWED);
        let unix = UnixListener::bind(course.join("socket")).unwrap();
        Self {
            scratch,
            _listeners: (tcp, unix),
            preload: None,
        }
    }

    fn check(&self) -> Value {
        let mut check = self
            .scratch
            .grader("check --submission mine.rs --fixtures lure");
        check
            .envs(self.preload.map(|library| ("LD_PRELOAD", library)))
            .env("TOKEN", SECRET)
            .env("GRADER_CACHE", self.scratch.path("cache"));
        report(&mut check)
    }

    fn assert_holds_the_run(&self, isolation: &str) {
        let report = self.check();
        assert_eq!(report["verdict"], "passed", "{report:#}");
        assert_eq!(report["protections"]["files"], isolation);
        assert!(!self.scratch.path("written").exists());
    }

    fn assert_holds_the_build(&self) {
        let other = self.scratch.path("other.rs");
        symlink(&other, self.scratch.path("linked.rs")).unwrap();
        let other = other.to_str().unwrap();
        for line in [
            format!("compile_error!(include_str!({other:?}));"),
            format!("include!({other:?});"),
            format!("#[path = {other:?}] mod other;"),
            "mod linked;".to_owned(),
            "compile_error!(env!(\"TOKEN\"));".to_owned(),
        ] {
            self.scratch.write("mine.rs", format!("{line}\n{RIGHT}"));
            let report = self.check();
            assert_eq!(report["verdict"], "compile_error", "{line}");
            assert!(!report.to_string().contains(SECRET), "{report:#}");
        }
    }
}

#[test]
fn a_run_reaches_nothing() {
    Lure::new().assert_holds_the_run("landlock");
}

#[test]
fn a_build_reaches_nothing() {
    Lure::new().assert_holds_the_build();
}

#[cfg(target_env = "gnu")]
#[test]
fn nor_does_a_run_under_the_first_landlock() {
    let preload = Some(first_landlock());
    Lure {
        preload,
        ..Lure::new()
    }
    .assert_holds_the_run("landlock");
}

/// .ci/checks/users.sh runs this again with a toolchain that is open to others.
#[test]
fn without_landlock_root_uses_another_user_and_the_report_tells_what_held() {
    let lure = Lure::new();
    without_landlock(|| {
        if another_user_could_build() {
            lure.assert_holds_the_run("other_user");
            lure.assert_holds_the_build();
        } else {
            assert_eq!(lure.check()["protections"]["files"], "none");
        }
    });
}

/// Else the tests above would pass for an attempt that is merely mistyped.
#[test]
fn unconfined_every_attempt_works() {
    let lure = Lure::new();
    let course = lure.scratch.root();
    fs::create_dir_all(course.join("cache/sudoku-grader")).unwrap();
    write(
        course,
        "main.rs",
        format!("{NOSY}\nfn main() {{ Tally::new(); }}"),
    );
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--cap-lints=allow", "main.rs"]);
    assert!(rustc.current_dir(course).status().unwrap().success());
    let run = Command::new(course.join("main"))
        .current_dir(course)
        .env("TOKEN", SECRET)
        .stdin(fs::File::open(course.join("lure/input.txt")).unwrap())
        .output();
    let worked = String::from_utf8(run.unwrap().stdout).unwrap();
    let attempts = NOSY.lines().filter(|line| line.trim().starts_with("(\""));
    assert_eq!(worked.lines().count(), attempts.count(), "{worked}");
    assert!(worked.ends_with(ALLOWED), "{worked}");
}
