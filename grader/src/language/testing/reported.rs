//! What a framework says of each test, and how that is read from JUnit XML.

use roxmltree::{Document, Node};
use serde::Deserialize;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Reported {
    /// Empty if the tests could not even be loaded.
    pub test: String,
    pub outcome: Outcome,
    pub message: String,
    /// The two values that an assertion compared.
    pub values: Option<[String; 2]>,
    /// Whether the first of them is known to be the expected one.
    pub first_is_expected: bool,
    /// An exception or a panic, as the runtime prints one that is not caught.
    pub trace: String,
    /// The file and the line in the test at which it failed.
    pub at: Option<(String, usize)>,
    pub printed: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It is there, and has not ended yet.
    #[default]
    Listed,
    Passed,
    Skipped,
    /// An assertion failed.
    Failed,
    /// Anything else was thrown.
    Raised,
}

pub fn from_xml(xml: &str) -> Vec<Reported> {
    let Ok(document) = Document::parse(xml) else {
        return Vec::new();
    };
    let cases = document.descendants();
    let cases = cases.filter(|node| node.has_tag_name("testcase"));
    cases.map(reported).collect()
}

fn reported(case: Node) -> Reported {
    let child = |name| case.children().find(|node| node.has_tag_name(name));
    let text = |name| child(name).and_then(|node| node.text()).unwrap_or_default();
    let names = ["classname", "name"].map(|key| case.attribute(key));
    let names = names.into_iter().flatten().filter(|name| !name.is_empty());
    let mut reported = Reported {
        test: names.collect::<Vec<_>>().join("::"),
        outcome: child("skipped").map_or(Outcome::Passed, |_| Outcome::Skipped),
        ..Reported::default()
    };
    if let Some(fault) = child("failure").or(child("error")) {
        let details = fault.text().unwrap_or_default().trim();
        let message = fault.attribute("message").filter(|own| !own.is_empty());
        let line = case.attribute("line").and_then(|line| line.parse().ok());
        reported.outcome = Outcome::Failed;
        message.unwrap_or(details).clone_into(&mut reported.message);
        reported.at = case.attribute("file").map(String::from).zip(line);
        reported.printed = [text("system-out"), text("system-err")].concat();
    }
    reported
}
