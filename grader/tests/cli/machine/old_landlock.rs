//! Linux 5.13 to 5.18. The grader is told that Landlock has its first version, so it makes the
//! rules of that version, and the kernel then refuses what those kernels do.

use std::process::Command;

use crate::common::{Scratch, assert_has, printed, tally};

/// Stands before the C library's `syscall`, in the grader alone.
const PRETENCE: &str = r#"
unsafe extern "C" {
    fn dlsym(handle: isize, name: *const std::ffi::c_char) -> Option<Call>;
}
type Call = unsafe extern "C" fn(i64, i64, i64, i64, i64, i64, i64) -> i64;
static REAL: std::sync::OnceLock<Call> = std::sync::OnceLock::new();

#[unsafe(no_mangle)]
unsafe extern "C" fn syscall(call: i64, a: i64, b: i64, c: i64, d: i64, e: i64, f: i64) -> i64 {
    if (call, a, c as i32) == (444, 0, 1) {
        return 1;
    }
    let real = REAL.get().copied().unwrap_or_else(|| unsafe { dlsym(-1, c"syscall".as_ptr()) }.unwrap());
    unsafe { real(call, a, b, c, d, e, f) }
}

#[unsafe(link_section = ".init_array")]
#[used]
static START: extern "C" fn() = {
    extern "C" fn start() {
        REAL.set(unsafe { dlsym(-1, c"syscall".as_ptr()) }.unwrap()).unwrap();
    }
    start
};
"#;

#[test]
fn work_builds_and_moves_its_own_files_and_no_others() {
    let course = Scratch::tally();
    course.write("old.rs", PRETENCE);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=cdylib", "old.rs"]);
    assert!(rustc.current_dir(course.root()).status().unwrap().success());

    let (secret, planted) = (course.write("secret", "kept"), course.path("planted"));
    let moves = format!(
        r#"use std::fs::*;
        create_dir_all("a").unwrap();
        write("a/file", "").unwrap();
        rename("a/file", "file").unwrap();
        assert!(rename("file", {planted:?}).is_err() && rename({secret:?}, "a/taken").is_err());
        assert!(rename("file", "a/../../escaped").is_err() && read({secret:?}).is_err());
        use std::os::unix::fs::OpenOptionsExt;
        assert!(File::options().read(true).custom_flags({empties}).open({secret:?}).is_err());"#,
        empties = libc::O_TRUNC | 3,
    );
    let mut check = course.check(&tally::check_first(&moves), "--report json=report.json");
    check.env("LD_PRELOAD", course.path("libold.so"));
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
    assert_has(&log, "renaming for the job");
}
