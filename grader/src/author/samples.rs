//! Whole solutions in `solutions/NAME/samples/VERDICT/`, each of which must get that verdict.

use std::path::PathBuf;

use crate::course::Exercise;
use crate::model::{ExerciseReport, Verdict};
use crate::render::words;
use crate::util::error::{Error, Result};
use crate::util::files;

pub const FOLDER: &str = "samples";

pub struct Sample {
    pub path: PathBuf,
    pub wanted: Wanted,
}

/// What a sample must get. Folders are named as verdicts are in the JSON report, or as problem
/// packages name them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Wanted {
    Passed,
    /// Some points, but not all.
    Partial,
    Failed,
    /// One of these from the build, or on some case.
    OneOf(Vec<Verdict>),
}

impl Wanted {
    pub fn named(folder: &str) -> Option<Self> {
        let crashes = [
            Verdict::Crashed,
            Verdict::Panicked,
            Verdict::Exception,
            Verdict::MemoryLimit,
        ];
        Some(match folder {
            "passed" | "accepted" => Self::Passed,
            "partially_accepted" => Self::Partial,
            "rejected" => Self::Failed,
            // One folder may hold samples in Rust and in other languages.
            "panicked" | "exception" => Self::OneOf(vec![Verdict::Panicked, Verdict::Exception]),
            "wrong_answer" => Self::OneOf(vec![Verdict::WrongOutput]),
            "time_limit_exceeded" => Self::OneOf(vec![Verdict::TimedOut]),
            "run_time_error" => Self::OneOf(crashes.into()),
            "brute_force" => Self::OneOf([&crashes[..], &[Verdict::TimedOut]].concat()),
            own => {
                let verdict: Verdict = serde_json::from_value(own.into()).ok()?;
                verdict.is_failure().then(|| Self::OneOf(vec![verdict]))?
            }
        })
    }

    pub fn is_met_by(&self, report: &ExerciseReport) -> bool {
        let mut verdicts = report
            .cases
            .iter()
            .map(|case| case.verdict)
            .chain([report.verdict]);
        match self {
            Self::Passed => report.verdict == Verdict::Passed,
            Self::Partial => report
                .score
                .is_some_and(|score| 0 < score && score < report.max_score),
            Self::Failed => report.verdict.is_failure() && report.build.is_none(),
            Self::OneOf(wanted) => verdicts.any(|verdict| wanted.contains(&verdict)),
        }
    }
}

/// The exercise's samples, and an error for each folder that names no verdict.
pub fn list(exercise: &Exercise) -> Result<(Vec<Sample>, Vec<Error>)> {
    let (root, mut samples, mut errors) = (
        exercise.solution_folder().join(FOLDER),
        Vec::new(),
        Vec::new(),
    );
    let folders = if root.is_dir() {
        files::list(&root)?
    } else {
        Vec::new()
    };
    for name in folders.iter().filter(|name| *name != "README.md") {
        let folder = root.join(name);
        let Some(wanted) = Wanted::named(name).filter(|_| folder.is_dir()) else {
            let cause =
                "a sample goes in a folder named for its verdict, such as passed or wrong_output";
            errors.push(Error::in_file(&folder, None, cause));
            continue;
        };
        samples.extend(files::list(&folder)?.into_iter().map(|own| Sample {
            path: folder.join(own),
            wanted: wanted.clone(),
        }));
    }
    Ok((samples, errors))
}

/// What a solution got, in a line.
pub fn outcome(report: &ExerciseReport) -> String {
    match (&report.build, report.featured()) {
        (Some(build), _) => {
            let first = build
                .log
                .iter()
                .find(|line| line.contains("error"))
                .map(|line| format!(": {line}"));
            format!("{}{}", build.summary, first.unwrap_or_default())
        }
        (_, Some(case)) => format!(
            "it earns {}; {}: {}",
            words::points(report),
            case.name,
            words::case(case)
        ),
        _ => "it passes".to_owned(),
    }
}
