//! Draws a report in each format. Nothing here decides anything about the work.

pub mod failure;
pub mod hint;
pub mod html;
pub mod style;
pub mod text;
pub mod words;

use crate::report::Visible;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Text,
    /// For programs: the whole report
    Json,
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
            Self::Html => html::page(report),
        }
    }
}
