//! Stands in for a kernel that has no Landlock, such as gVisor's.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// Does `work` on a thread where neither it nor the processes that it starts find Landlock.
pub fn without_landlock<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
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
