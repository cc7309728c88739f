//! The platforms that run the grader themselves: what is sent to each, and what it is told.

use super::{aplus, classroom50, gradescope};
use crate::model::{Audience, Visible};
use crate::platform::{Bundle, Export, Request, git_host, named};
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
            Self::Aplus => aplus::export::export(bundle, request),
            Self::Gradescope => gradescope::export::export(bundle, &request.out),
            Self::Classroom50 => classroom50::export::export(bundle, &request.out)?,
            Self::Github => git_host::github(bundle, &request.out),
            Self::Gitlab => git_host::gitlab(bundle, &request.out),
        })
    }

    /// The files that tell the platform of `report`, which has one exercise, with a score.
    pub fn results(self, report: &Visible) -> Files {
        match self {
            Self::Aplus => aplus::export::results(report),
            Self::Gradescope => gradescope::export::results(report),
            Self::Classroom50 => classroom50::export::results(report),
            Self::Github => Files::new(),
            Self::Gitlab => named([
                ("junit.xml", Format::Junit.render(report).into()),
                ("report.html", Format::Html.render(report).into()),
            ]),
        }
    }
}
