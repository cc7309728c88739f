//! Keeps a build or a run from the answers, from other students and from the machine.

#[cfg(target_os = "linux")]
mod bpf;
#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod renames;
#[cfg(target_os = "linux")]
mod syscalls;

use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(target_os = "linux")]
pub use self::{
    linux::{Seal, with_renames},
    syscalls::can_filter,
};
use crate::model::Protections;

/// A sanitizer's search for leaks stops the threads with `ptrace`, and fails without it.
const SANITIZER_OPTIONS: &str = "detect_leaks=0";

/// Whose code it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Student,
    /// The reference and its kin. They live in our private cache, so they keep our user.
    Course,
}

impl Protections {
    /// What holds for a program that is not confined.
    pub fn limits_only() -> Self {
        Self {
            memory: super::usage::IS_AVAILABLE,
            ..Self::default()
        }
    }
}

/// What one piece of work may reach.
#[derive(Clone)]
pub struct Confinement {
    /// Besides the system's programs and libraries.
    readable: Vec<PathBuf>,
    /// The user to run as, where that is the only way to isolate files.
    user: Option<u32>,
}

impl Confinement {
    /// The same, and also able to read `folder`, which is the work's own.
    pub fn reading(&self, folder: &Path) -> Self {
        let readable = self
            .readable
            .iter()
            .cloned()
            .chain([folder.to_owned()])
            .collect();
        Self {
            readable,
            user: self.user,
        }
    }

    /// Makes `command` start in `scratch`, with the usual variables unless it has its own.
    pub(super) fn prepare(command: &mut Command, scratch: &Path) {
        command.current_dir(scratch);
        if !cfg!(target_os = "linux") {
            return;
        }
        for (name, value) in [
            ("PATH", Path::new("/usr/bin:/bin")),
            ("LANG", Path::new("C.UTF-8")),
            ("ASAN_OPTIONS", Path::new(SANITIZER_OPTIONS)),
            ("TMPDIR", scratch),
            ("HOME", scratch),
        ] {
            if command.get_envs().all(|(own, _)| own != name) {
                command.env(name, value);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub fn can_filter() -> bool {
    false
}

#[cfg(not(target_os = "linux"))]
pub fn with_renames<T>(_: &Path, work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(not(target_os = "linux"))]
#[expect(clippy::unused_self, reason = "as on Linux")]
impl Confinement {
    pub fn new(readable: Vec<PathBuf>, _: Trust) -> Self {
        Self {
            readable,
            user: None,
        }
    }

    pub fn protections(&self, _: &[&Path]) -> Protections {
        Protections::limits_only()
    }
}

#[cfg(target_os = "linux")]
impl Confinement {
    /// Confines as well as this system can, leaving `readable` within reach.
    pub fn new(readable: Vec<PathBuf>, trust: Trust) -> Self {
        let user = linux::other_user(&readable).filter(|_| trust == Trust::Student);
        Self { readable, user }
    }

    /// What holds. Files count as isolated only if all of `secrets` are out of reach.
    pub fn protections(&self, secrets: &[&Path]) -> Protections {
        use crate::model::Isolation;
        let files = match self.user {
            Some(_) if !secrets.iter().any(|path| linux::anyone_reaches(path)) => {
                Isolation::OtherUser
            }
            None if linux::landlock_hides(secrets, &self.readable) => Isolation::Landlock,
            _ => Isolation::None,
        };
        Protections {
            files,
            syscalls: syscalls::can_filter(),
            environment: true,
            memory: true,
        }
    }

    /// What will confine the process of `job`.
    pub(super) fn seal(
        &self,
        job: &super::Job,
        scratch: &Path,
        own_signals: super::OwnSignals,
    ) -> std::io::Result<Seal> {
        let filter = syscalls::Filter::new(job.is_build, own_signals);
        let sees_itself = !job.cap_allocations && !job.is_build;
        Seal::new(&self.readable, scratch, self.user, filter, sees_itself)
    }
}
