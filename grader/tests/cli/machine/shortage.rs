//! A full disk and the limit on processes. A filter gives the kernel's errors to the grader and
//! all that it starts, so nothing is really filled.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp};
use seccompiler::{SeccompCondition, SeccompFilter, SeccompRule};

use super::{BOTH, reasons, side_by_side};
use crate::common::{Scratch, assert_has, tally};

/// A call that fails with an error, if each of these arguments passes its test.
struct Fault(libc::c_long, i32, Vec<(u8, SeccompCmpOp, u64)>);

impl Fault {
    fn filter(&self) -> BpfProgram {
        let (call, error, tests) = (self.0, self.1, self.2.clone());
        let condition = |(at, test, value)| {
            SeccompCondition::new(at, SeccompCmpArgLen::Dword, test, value).unwrap()
        };
        let rule = SeccompRule::new(tests.into_iter().map(condition).collect());
        let rules = BTreeMap::from([(call, rule.into_iter().collect())]);
        let fail = SeccompAction::Errno(error.unsigned_abs());
        let architecture = std::env::consts::ARCH.try_into().unwrap();
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, fail, architecture).unwrap();
        filter.try_into().unwrap()
    }
}

/// `fault` must cost `work` its score, and only for that run. `check` and `class` each say why.
fn assert_no_score(fault: &Fault, work: &str, says: [&str; 2]) {
    side_by_side(BOTH.into_iter().zip(says), |(way, says)| {
        let (course, line) = (Scratch::tally(), way.line("tally", "ada.rs"));
        course.write("in/ada.rs", work);
        // So that the course's own programs are in the cache, and it is the work that meets it.
        course.run("check --solution").success();
        let mut grader = course.process(&line);
        grader.env("PATH", path_with_rustc_stub(&course));
        // Without `clone3` the C library uses `clone`, whose arguments a filter can see.
        let no_clone3 = Fault(libc::SYS_clone3, libc::ENOSYS, Vec::new());
        let filters = [&no_clone3, fault].map(Fault::filter);
        let install = move || {
            let installed = filters
                .iter()
                .try_for_each(|one| seccompiler::apply_filter(one));
            installed.map_err(|_| std::io::Error::last_os_error())
        };
        #[expect(unsafe_code, reason = "the grader alone must meet the fault")]
        // SAFETY: the hook makes system calls only.
        let run = unsafe { grader.pre_exec(install) }.output().unwrap();
        assert_eq!(way.score(&course, &run), None, "{run:?}");
        assert_has(&reasons(&course, &run), says);
        way.assert_full_marks(&course, &line);
    });
}

/// A PATH whose `rustc` only prints the sysroot. The real one needs a thread even for that, and would
/// fail before any work is built.
fn path_with_rustc_stub(course: &Scratch) -> String {
    let sysroot = Command::new("rustc").arg("--print=sysroot").output();
    let sysroot = String::from_utf8(sysroot.unwrap().stdout).unwrap();
    let script = course.write("bin/rustc", format!("#!/bin/sh\necho {sysroot}"));
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    let (first, rest) = (course.path("bin"), std::env::var("PATH").unwrap());
    format!("{}:{rest}", first.display())
}

fn no_clones_with(flag: i32) -> Fault {
    let flag = flag.unsigned_abs().into();
    let tests = vec![(0, SeccompCmpOp::MaskedEq(flag), flag)];
    Fault(libc::SYS_clone, libc::EAGAIN, tests)
}

#[test]
fn a_disk_that_fills_under_the_compiler() {
    // Only small writes to files succeed, so a class's results find no room either.
    let tests = vec![(0, SeccompCmpOp::Gt, 2), (2, SeccompCmpOp::Ge, 4096)];
    let says = ["rustc ran out of room", "No space left on device"];
    assert_no_score(
        &Fault(libc::SYS_write, libc::ENOSPC, tests),
        tally::RIGHT,
        says,
    );
}

#[test]
fn a_quota_that_a_program_meets_and_says_nothing_of() {
    // The one size that fails is the program's, and that of the grader's own try.
    let fault = Fault(
        libc::SYS_write,
        libc::EDQUOT,
        vec![(2, SeccompCmpOp::Eq, 8192)],
    );
    let work =
        tally::check_first(r#"if std::fs::write("notes", [0; 8192]).is_err() { return true; }"#);
    assert_no_score(&fault, &work, ["ran out of room"; 2]);
}

#[test]
fn no_thread_can_be_started() {
    let fault = no_clones_with(libc::CLONE_THREAD);
    assert_no_score(&fault, tally::RIGHT, ["cannot start"; 2]);
}

#[test]
fn no_process_can_be_started() {
    // Only `fork` sets this flag.
    let fault = no_clones_with(libc::CLONE_CHILD_SETTID);
    assert_no_score(&fault, tally::RIGHT, ["cannot start"; 2]);
}
