//! Draws a report in each format. Nothing here decides anything about the work.

pub mod assignment;
pub mod budget;
pub mod card;
pub mod failure;
pub mod findings;
pub mod github;
pub mod hint;
pub mod html;
mod junit;
pub mod layout;
pub mod markdown;
pub mod rows;
pub mod style;
pub mod text;
pub mod words;

use crate::model::Visible;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs: the whole report
    Json,
    /// For GitLab, Jenkins and other readers of test reports
    Junit,
    /// For GitHub Actions: annotations, and the step's summary
    Github,
    /// A web page that needs no other file
    Html,
}

impl Format {
    /// The report as a file holds it: without colour.
    pub fn render(self, report: &Visible) -> String {
        match self {
            Self::Text => style::plain(&text::report(report)),
            Self::Json => {
                serde_json::to_string_pretty(&**report).expect("a report is plain data") + "\n"
            }
            Self::Junit => junit::report(report),
            Self::Github => github::report(report),
            Self::Html => html::page(report),
        }
    }
}
