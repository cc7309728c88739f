//! Groups of unit tests and lints. The same behaviours are held of each framework.

mod command;
mod course;
mod frameworks;
mod libraries;
mod lint;
mod rust;

use serde_json::Value;

use crate::common::Scratch;

/// A course whose exercise `calc` has these `files`, by their names in its folder.
fn calc(settings: &str, files: &[(&str, &str)]) -> Scratch {
    // No machine is so slow as to meet this by chance.
    let head = "title = 'Calc'\nlimits = { cpu_seconds = 20 }\n";
    let course = Scratch::exercise("calc", &format!("{head}{settings}"));
    for (name, source) in files {
        course.write(&format!("exercises/calc/{name}"), source);
    }
    course
}

/// Each case as `NAME VERDICT`, without its group.
fn outcomes(report: &Value) -> Vec<String> {
    let cases = report["cases"].as_array().unwrap().iter();
    let outcome = |case: &Value| {
        let name = case["name"].as_str().unwrap().split_once('/').unwrap().1;
        format!("{name} {}", case["verdict"].as_str().unwrap())
    };
    let mut all: Vec<String> = cases.map(outcome).collect();
    all.sort();
    all
}
