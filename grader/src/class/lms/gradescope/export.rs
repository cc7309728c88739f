//! Gradescope, which builds an image from a zip and reads results.json.

use std::path::Path;

use askama::Template;
use serde_json::{Value, json};

use crate::model::{ExerciseReport, GroupKind, GroupReport, Verdict, Visible};
use crate::platform::{Bundle, Export, archive, filled, named, tests};
use crate::render::{budget, failure, findings, words};
use crate::submission::tree::extension;
use crate::util::files::Files;

/// For the failures of all groups together. Gradescope names no limit; its page must still load.
const MAX_OUTPUT: usize = 512 << 10;
const RACE: &str = "CPU time, as a multiple of the reference's";

#[derive(Template)]
#[template(path = "export/gradescope/setup.sh", escape = "none")]
struct Setup<'a> {
    bundle: &'a Bundle,
}

#[derive(Template)]
#[template(path = "export/gradescope/run_autograder", escape = "none")]
struct Run<'a> {
    bundle: &'a Bundle,
}

/// `out` is the zip, or else the folder for it.
pub fn export(bundle: &Bundle, out: &Path) -> Export {
    let name = out.file_name().unwrap_or_default().display().to_string();
    let (folder, name) = match out.parent() {
        Some(folder) if extension(&name) == "zip" => (folder, name),
        _ => (out, "autograder.zip".to_owned()),
    };
    let mut contents = bundle.files();
    contents.extend(named([
        ("setup.sh", filled(&Setup { bundle })),
        ("run_autograder", filled(&Run { bundle })),
    ]));

    let mut groups = bundle.exercise.groups.iter();
    let has_race = groups.any(|group| group.kind == GroupKind::Race);
    let steps = [
        Some(format!(
            "Create a programming assignment whose autograder is worth {} points.",
            bundle.points
        )),
        has_race.then(|| "Enable its leaderboard, which ranks the race.".to_owned()),
        Some(format!(
            "Upload {name} under Configure Autograder, on the default Ubuntu image."
        )),
        bundle.has_reference.then(|| {
            "Keep the zip from students: it holds the references and hidden cases.".to_owned()
        }),
        Some(
            "In its settings, give the container 3 GB or more: a build may take 2 GiB.".to_owned(),
        ),
    ];
    Export {
        folder: folder.to_owned(),
        files: named([(&name, archive::zip(&contents))]),
        steps: steps.into_iter().flatten().collect(),
    }
}

pub fn results(report: &Visible) -> Files {
    let exercise = &report.exercises[0];
    let share = MAX_OUTPUT / exercise.groups.len().max(1);
    let numbered = tests(report).zip(1..);
    let tests = numbered.map(|(group, number)| test(exercise, group, number, share));
    let ranked =
        |ratio: f64| json!({"name": RACE, "value": (ratio * 1e3).round() / 1e3, "order": "asc"});
    let results = json!({
        "score": exercise.score,
        "output": overview(report),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests.collect::<Vec<_>>(),
        "leaderboard": Vec::from_iter(exercise.race.map(|race| ranked(race.ratio))),
    });
    named([("results.json", format!("{results:#}\n").into())])
}

fn overview(report: &Visible) -> String {
    let exercise = &report.exercises[0];
    let build = exercise.build.iter();
    let build = build.map(|build| failure::plain(None, exercise.verdict, build));
    let paragraph = |words: String| words + "\n\n";
    let mut text = paragraph(words::outcome(exercise));
    text.extend(words::cosmetic(exercise).map(paragraph));
    text.extend(build.chain([findings::summary(exercise)]));
    text.extend(words::passed_over(exercise).map(paragraph));
    text + &words::provenance(report)
}

/// A hidden group is visible too, without its cases: hiding a test would hide the total.
fn test(exercise: &ExerciseReport, group: &GroupReport, number: usize, most_bytes: usize) -> Value {
    let cases = failure::worth_showing(exercise.cases_of(&group.name));
    let (failures, rest) = budget::within(most_bytes, cases.filter_map(failure::of_case));
    let (result, rest) = (words::result(exercise, group), rest.unwrap_or_default());
    json!({
        "name": group.name,
        "number": number.to_string(),
        "score": group.score,
        "max_score": group.max_score,
        "status": if group.verdict == Verdict::Passed { "passed" } else { "failed" },
        "output": format!("{result}\n\n{failures}{rest}").trim_end(),
        "output_format": "text",
        "visibility": "visible",
    })
}
