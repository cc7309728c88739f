//! What every export needs in order to grade on another machine, and the exports for Git hosts.
//! Those for learning platforms are in `class::lms`, beside each one's download.
//!
//! An export carries the grader's own source, so its entry script always meets the very grader
//! that wrote it. What passes between the two is therefore no public interface.

pub mod archive;
mod bundle;
pub mod git_host;
mod source;

use std::path::PathBuf;

pub use self::bundle::Bundle;
use crate::model::{GroupReport, Verdict, Visible};
use crate::util::files::Files;

/// What the instructor asks for.
pub struct Request {
    /// Absolute.
    pub out: PathBuf,
    pub image: Option<String>,
}

pub struct Export {
    pub folder: PathBuf,
    pub files: Files,
    /// What is left for the instructor to do.
    pub steps: Vec<String>,
}

pub fn named<const N: usize>(files: [(&str, Vec<u8>); N]) -> Files {
    files.map(|(name, bytes)| (name.to_owned(), bytes)).into()
}

pub fn filled(template: &impl askama::Template) -> Vec<u8> {
    (template.render().expect("writing to a string cannot fail") + "\n").into()
}

/// `text` as a string of JSON, which is also one of YAML.
pub fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}

/// The groups that a platform lists as its tests.
pub fn tests(report: &Visible) -> impl Iterator<Item = &GroupReport> {
    let groups = report.exercises[0].groups.iter();
    groups.filter(|group| group.verdict != Verdict::NotRun)
}
