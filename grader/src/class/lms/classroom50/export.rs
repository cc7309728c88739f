//! Classroom 50, which runs autograder.py in GitHub Actions, in the student's own repository.

use std::path::Path;

use askama::Template;
use serde_json::json;

use crate::model::{GroupReport, Verdict, Visible};
use crate::platform::{Bundle, Export, filled, named, tests};
use crate::render::markdown;
use crate::util::error::{Error, Result};
use crate::util::files::Files;

/// The largest bundle that its runner fetches.
const MAX_BUNDLE: usize = 10 << 20;
/// For the failures in a release's text, which GitHub holds to 125,000 characters.
const MAX_FAILURES: usize = 60_000;

#[derive(Template)]
#[template(path = "export/classroom50/autograder.py", escape = "none")]
struct Autograder<'a> {
    bundle: &'a Bundle,
}

pub fn export(bundle: &Bundle, out: &Path) -> Result<Export> {
    let mut files = bundle.files();
    files.insert("autograder.py".to_owned(), filled(&Autograder { bundle }));
    if files.values().map(Vec::len).sum::<usize>() > MAX_BUNDLE {
        return Err(Error::new(
            "packed, the course is larger than the 10 MiB that Classroom 50 fetches",
        ));
    }
    let steps = [
        "Commit the files to your classroom50 repository, in CLASSROOM/autograders/ASSIGNMENT/.\n\
         They are served publicly, and hold no reference, seed or hidden case."
            .to_owned(),
        format!(
            "Give the assignment a template with exercises/{}/, as `grader init` writes it.",
            bundle.exercise.name
        ),
        "For final grades, run `grader class` on the cloned repositories:\n\
         students can edit the workflow that runs in their own."
            .to_owned(),
    ];
    Ok(Export {
        folder: out.to_owned(),
        files,
        steps: steps.into(),
    })
}

/// autograder.py adds to score.json whose submission it is.
pub fn results(report: &Visible) -> Files {
    let test = |group: &GroupReport| {
        json!({
            "test-name": group.name,
            "passed": group.verdict == Verdict::Passed,
            "score": group.score,
            "max-score": group.max_score,
        })
    };
    let score = json!({
        "score": report.exercises[0].score,
        "max-score": report.exercises[0].max_score,
        "tests": tests(report).map(test).collect::<Vec<_>>(),
    });
    named([
        ("score.json", score.to_string().into()),
        (
            "release-body.md",
            markdown::report(report, MAX_FAILURES).into(),
        ),
    ])
}
