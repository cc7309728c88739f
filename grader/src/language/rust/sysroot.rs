//! Where the chosen Rust is installed. To ask starts rustup and then rustc, which would be a
//! tenth of all grading, so the answer is remembered under everything that rustup chooses by.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::language::is_plain;
use crate::language::tool::{Tool, ask};
use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::Result;

/// The sysroot of `rustc` when it is called in the `course`'s folder.
pub fn find(rustc: &Tool, course: &Path) -> Result<PathBuf> {
    let (store, key) = (Store::shared()?, rustups_reasons(rustc, course));
    let known = key.clone().and_then(|key| store.load("sysroot", key));
    if let Some(sysroot) = known.filter(|folder: &PathBuf| folder.is_dir() && !is_plain()) {
        return Ok(sysroot);
    }
    let mut question = Command::new(&rustc.path);
    let sysroot = ask(question.arg("--print=sysroot").current_dir(course))?;
    if let Some(key) = key {
        store.save("sysroot", key, &sysroot);
    }
    Ok(sysroot.into())
}

/// None unless `rustc` is rustup under another name: we cannot know what anything else goes by.
fn rustups_reasons(rustc: &Tool, course: &Path) -> Option<Digest> {
    let size = |path: &Path| fs::metadata(path).ok().map(|about| about.len());
    let rustup = format!("rustup{}", env::consts::EXE_SUFFIX);
    if size(&rustc.path)? != size(&rustc.path.with_file_name(rustup))? {
        return None;
    }
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let settings = fs::read_to_string(home.join("settings.toml")).ok()?;
    let course = course.canonicalize().ok()?;
    let files = ["rust-toolchain", "rust-toolchain.toml"];
    let chooses = |folder: &Path| files.iter().any(|file| folder.join(file).exists());
    // A choice by folder is rare, and left to rustup.
    if course.ancestors().any(chooses) || !settings.trim_end().ends_with("[overrides]") {
        return None;
    }
    let chosen = env::var_os("RUSTUP_TOOLCHAIN");
    let linked = fs::read_dir(home.join("toolchains")).ok()?.flatten();
    let linked: Vec<_> = linked.map(|entry| entry.path().read_link().ok()).collect();
    let key = Digest::default().with(rustc.fingerprint().ok()?);
    Some(key.with(format!("{:?}", (home, settings, chosen, linked))))
}
