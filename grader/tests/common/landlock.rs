//! Stands in for other kernels: with an old Landlock, with none, or where tracing is forbidden.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// Replaces the C library's `syscall` in the grader, to say that Landlock has its first version.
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

/// For `LD_PRELOAD`. The grader then makes the rules of Linux 5.13 to 5.18, and the kernel allows
/// and refuses what those versions do.
pub fn first_landlock() -> &'static Path {
    static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
        // It is built apart and then moved, since another test program may be using it.
        let folder = tempfile::tempdir_in(super::cache()).unwrap();
        super::write(folder.path(), "old.rs", PRETENCE);
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2024", "--crate-type=cdylib", "old.rs"]);
        assert!(rustc.current_dir(&folder).status().unwrap().success());
        let library = super::cache().join("first-landlock.so");
        std::fs::rename(folder.path().join("libold.so"), &library).unwrap();
        library
    });
    &LIBRARY
}

/// Does `work` on a thread where neither it nor the processes that it starts find Landlock.
pub fn without_landlock<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    without(libc::SYS_landlock_create_ruleset, work)
}

/// The same for `ptrace`.
pub fn without_tracing<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    without(libc::SYS_ptrace, work)
}

fn without<T: Send>(call: libc::c_long, work: impl FnOnce() -> T + Send) -> T {
    let rules = [(call, Vec::new())].into();
    let refuse = SeccompAction::Errno(libc::ENOSYS.unsigned_abs());
    let architecture = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture).unwrap();
    let filtered = || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        work()
    };
    std::thread::scope(|scope| scope.spawn(filtered).join().unwrap())
}

/// Whether the grader can then isolate Rust as another user.
pub fn another_user_could_build() -> bool {
    let sysroot = Command::new("rustc").arg("--print=sysroot").output();
    let sysroot = String::from_utf8(sysroot.unwrap().stdout).unwrap();
    let is_open = |folder: &Path| {
        folder
            .ancestors()
            .all(|step| step.metadata().unwrap().mode() & 1 == 1)
    };
    rustix::process::geteuid().is_root()
        && is_open(Path::new(sysroot.trim()))
        && is_open(&std::env::temp_dir())
}
