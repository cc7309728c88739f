//! Grading on other people's machines: what is sent to each platform, and what it is told.
//!
//! An export carries the grader's own source, so its entry script always meets the very grader
//! that wrote it. What passes between the two is therefore no public interface.

mod aplus;
pub mod archive;
mod bundle;
mod classroom50;
mod git_host;
mod gradescope;
mod source;

use std::path::PathBuf;

pub use self::bundle::Bundle;
use crate::model::{Audience, GroupReport, Verdict, Visible};
use crate::render::Format;
use crate::util::error::Result;
use crate::util::files::Files;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// An exercise for A+, and the Dockerfile of its image
    Aplus,
    /// An autograder's zip
    Gradescope,
    /// An assignment's autograder
    Classroom50,
    /// A workflow that grades each push to a student's repository
    Github,
    /// A pipeline that grades each push to a student's repository
    Gitlab,
}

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

impl Platform {
    /// Students can read whatever is sent to a platform that runs in their own repository.
    pub fn edition(self) -> Audience {
        match self {
            Self::Aplus | Self::Gradescope => Audience::Instructor,
            Self::Classroom50 | Self::Github | Self::Gitlab => Audience::Student,
        }
    }

    /// Whether the result is a grade, rather than only a student's own feedback.
    pub fn gives_grades(self) -> bool {
        !matches!(self, Self::Github | Self::Gitlab)
    }

    pub fn export(self, bundle: &Bundle, request: &Request) -> Result<Export> {
        Ok(match self {
            Self::Aplus => aplus::export(bundle, request),
            Self::Gradescope => gradescope::export(bundle, &request.out),
            Self::Classroom50 => classroom50::export(bundle, &request.out)?,
            Self::Github => git_host::github(bundle, &request.out),
            Self::Gitlab => git_host::gitlab(bundle, &request.out),
        })
    }

    /// The files that tell the platform of `report`, which has one exercise, with a score.
    pub fn results(self, report: &Visible) -> Files {
        match self {
            Self::Aplus => aplus::results(report),
            Self::Gradescope => gradescope::results(report),
            Self::Classroom50 => classroom50::results(report),
            Self::Github => Files::new(),
            Self::Gitlab => named([
                ("junit.xml", Format::Junit.render(report).into()),
                ("report.html", Format::Html.render(report).into()),
            ]),
        }
    }
}

fn named<const N: usize>(files: [(&str, Vec<u8>); N]) -> Files {
    files.map(|(name, bytes)| (name.to_owned(), bytes)).into()
}

fn filled(template: &impl askama::Template) -> Vec<u8> {
    (template.render().expect("writing to a string cannot fail") + "\n").into()
}

/// `text` as a string of JSON, which is also one of YAML.
fn quoted(text: impl AsRef<str>) -> String {
    serde_json::Value::from(text.as_ref()).to_string()
}

/// The groups that a platform lists as its tests.
fn tests(report: &Visible) -> impl Iterator<Item = &GroupReport> {
    let groups = report.exercises[0].groups.iter();
    groups.filter(|group| group.verdict != Verdict::NotRun)
}
