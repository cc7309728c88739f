//! What one piece of work may reach, and the environment in which it runs.

use std::path::{Path, PathBuf};

use super::os;
use crate::model::Protections;

/// Whose code it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trust {
    Student,
    /// The reference, a generator or a checker. They live in our private cache, so they always
    /// run as our own user.
    Course,
}

#[derive(Clone)]
pub struct Confinement {
    /// Besides the system's programs, libraries and public data.
    pub(super) readable: Vec<PathBuf>,
    /// The folder of the work's build, which is among those.
    pub(super) work: Option<PathBuf>,
    /// The user to run as, where that is the only way to isolate files.
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only Linux confines")
    )]
    pub(super) user: Option<u32>,
}

impl Confinement {
    /// Confines as well as this system can, leaving `readable` within reach.
    pub fn new(readable: Vec<PathBuf>, trust: Trust) -> Self {
        let user = os::other_user(&readable).filter(|_| trust == Trust::Student);
        Self {
            readable,
            work: None,
            user,
        }
    }

    /// The same, and also able to read `folder`, which is the work's own.
    pub fn reading(&self, folder: &Path) -> Self {
        let mut wider = self.clone();
        wider.readable.push(folder.to_owned());
        wider.work = Some(folder.to_owned());
        wider
    }

    /// What holds. Files count as isolated only if all of `secrets` are out of reach.
    pub fn protections(&self, secrets: &[&Path]) -> Protections {
        os::protections(self, secrets)
    }
}

impl Protections {
    /// What holds for a program that is not confined.
    pub fn limits_only() -> Self {
        Self {
            memory: true,
            ..Self::default()
        }
    }
}
