//! Finds rustc, and all that it must be able to read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use once_cell::sync::OnceCell;

use crate::course::profile::RUST;
use crate::language::system::System;
use crate::language::tool::{Tool, ask};
use crate::util::error::{Error, Result};
use crate::util::files;

/// The oldest Rust that builds the grader.
const OLDEST_RELEASE: &str = concat!(env!("CARGO_PKG_RUST_VERSION"), ".0");

pub struct Toolchain {
    /// The compiler itself. rustup's proxy would read the home folder, which a build may not.
    pub rustc: PathBuf,
    /// What `rustc --version` prints.
    pub version: String,
    /// The variables by which a confined rustc finds its linker and its libraries.
    pub environment: Vec<(&'static str, OsString)>,
    /// What a confined build must be able to read.
    pub folders: Vec<PathBuf>,
    /// Whether it links with Microsoft's linker.
    pub is_msvc: bool,
}

static TOOLCHAIN: OnceCell<Toolchain> = OnceCell::new();

impl Toolchain {
    /// The toolchain that rustup would choose in the course's folder, never in a student's.
    pub fn find(course: &Path) -> Result<&'static Self> {
        TOOLCHAIN.get_or_try_init(|| {
            let found = files::find_program("rustc").ok_or_else(|| {
                Error::new(format!(
                    "rustc is not on the PATH; {}",
                    System::THIS.how_to_install(&RUST)
                ))
            })?;
            let mut question = Command::new(&found);
            question.args(["--print=sysroot", "--print=target-libdir"]);
            let said = ask(question.current_dir(course))?;
            let sysroot = PathBuf::from(said.lines().next().unwrap_or_default());
            let inner = sysroot
                .join("bin")
                .join(found.file_name().unwrap_or_default());
            let rustc = Tool {
                path: if inner.is_file() { inner } else { found },
            };
            let (about, linker) = (rustc.about()?, Tool::find("cc"));
            let mut folders = vec![sysroot.join("bin"), sysroot.join("lib")];
            // Homebrew and clusters link parts of the sysroot, and LLVM, in from elsewhere.
            let parts = [&rustc.path, &sysroot.join("lib/rustlib")].map(PathBuf::clone);
            let parts = parts.iter().chain(&about.libraries);
            let real = parts.filter_map(|path| path.canonicalize().ok());
            let is_outside = |path: &PathBuf| !folders.iter().any(|own| path.starts_with(own));
            let outside: Vec<PathBuf> = real.filter(is_outside).collect();
            folders.extend(outside);
            folders.extend(linker.iter().flat_map(Tool::folders));
            let search_path = linker.and_then(|linker| linker.search_path());
            Ok(Self {
                environment: search_path
                    .into_iter()
                    .chain(about.library_path())
                    .collect(),
                version: about.version,
                rustc: rustc.path,
                folders,
                is_msvc: said.ends_with(r"-msvc\lib"),
            })
        })
    }

    /// The instructor's own release, so that a platform compiles what their laptop compiles.
    pub fn release_to_install(course: &Path) -> &'static str {
        Self::find(course).map_or(OLDEST_RELEASE, |own| pinned(&own.version))
    }
}

fn pinned(version: &str) -> &str {
    let numbers = |release: &str| -> Option<Vec<u32>> {
        release.split('.').map(|part| part.parse().ok()).collect()
    };
    let release = version.split(' ').nth(1);
    release
        .filter(|release| numbers(release) >= numbers(OLDEST_RELEASE))
        .unwrap_or(OLDEST_RELEASE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stable_release_that_builds_the_grader_is_pinned() {
        assert_eq!(pinned("rustc 1.200.1 (abc 2040-01-01)"), "1.200.1");
        for other in ["rustc 1.200.0-nightly (abc)", "rustc 1.9.0 (abc)", "?"] {
            assert_eq!(pinned(other), OLDEST_RELEASE);
        }
    }
}
