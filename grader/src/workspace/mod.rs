//! A person's own copy of a course: making it, updating it, and keeping track of their work in it.

mod cargo;
pub mod contents;
mod editor;
pub mod install;
pub mod progress;
pub mod reset;
pub mod solution;

use std::path::{Path, PathBuf};

use crate::course::Exercise;
pub use crate::course::layout::STATE;
use crate::util::error::Result;
use crate::util::files::{self, Files};
use crate::util::text;

/// The Markdown that tells a student what to do.
pub fn assignment(exercise: &Exercise) -> Result<String> {
    let bytes = files::read(&exercise.folder().join("README.md"))?;
    Ok(text::decode_to_string(&bytes))
}

/// Keeps `replaced` in a folder that no earlier backup has used, and returns that folder.
pub fn back_up(root: &Path, label: &str, replaced: &Files) -> Result<PathBuf> {
    let backups = root.join(STATE).join("backups");
    let mut folders = (1..=u32::MAX).map(|number| backups.join(format!("{label}-{number}")));
    let folder = folders.find(|folder| !folder.exists()).unwrap_or(backups);
    files::write_all(&folder, replaced)?;
    Ok(folder)
}
