//! Keeps a build or a run from the answers, from other students and from the machine.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod syscalls;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(target_os = "linux")]
use crate::model::{Isolation, Protections};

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
}

#[cfg(not(target_os = "linux"))]
#[expect(clippy::unused_self, clippy::unnecessary_wraps, reason = "as on Linux")]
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

    pub(super) fn apply(&self, command: &mut Command, scratch: &Path, _: bool) -> io::Result<()> {
        command.current_dir(scratch);
        Ok(())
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

    /// Makes `command` start in `scratch`, with only the variables that were set on it.
    pub(super) fn apply(
        &self,
        command: &mut Command,
        scratch: &Path,
        may_fork: bool,
    ) -> io::Result<()> {
        let own = command
            .get_envs()
            .filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned())));
        let own: Vec<_> = own.collect();
        command
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("LANG", "C.UTF-8");
        command
            .env("TMPDIR", scratch)
            .env("HOME", scratch)
            .envs(own)
            .current_dir(scratch);
        linux::confine(command, &self.readable, scratch, self.user, may_fork)
    }
}
