//! Samples: solutions whose outcome the author knows. Each lies in `solutions/NAME/samples/VERDICT/`,
//! or is an entry of mistakes.toml.

use std::path::PathBuf;

use crate::course::Exercise;
use crate::course::mistakes::Evidence;
use crate::engine::Work;
use crate::language;
use crate::model::{ExerciseReport, Verdict};
use crate::render::words;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files;

pub const FOLDER: &str = "samples";

pub struct Sample {
    /// Its own file or folder, or else mistakes.toml and the `line` there.
    pub path: PathBuf,
    pub line: Option<usize>,
    pub code: Found,
    pub wanted: Wanted,
}

/// What mistakes.toml says of a sample.
pub struct Mistake {
    /// Its name, sentence and tags, with nothing observed yet.
    pub blank: Evidence,
    /// Where its evidence lies; if empty, in the first group that it fails.
    pub groups: Vec<String>,
    /// For each mistake that would hide it: the code with that one alone, and with both.
    pub beside: Vec<(Submission, Submission)>,
}

impl Sample {
    pub fn mistake(&self) -> Option<&Mistake> {
        match &self.wanted {
            Wanted::Named(mistake) => Some(mistake),
            _ => None,
        }
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        Error::in_file(&self.path, self.line, cause)
    }

    /// A mistake must build. Any other sample may be meant not to.
    pub fn work(&self, exercise: &Exercise, cancel: &Cancel) -> Result<Work> {
        match (&self.code, self.mistake()) {
            (Ok(code), Some(_)) => self.built(exercise, code, cancel),
            _ => Ok(Work::Source(self.code.clone())),
        }
    }

    /// Builds `code`, which is this sample's or a variation of it, and keeps the build in the cache.
    pub fn built(&self, exercise: &Exercise, code: &Submission, cancel: &Cancel) -> Result<Work> {
        match language::course_program(exercise, code, "the mistake", cancel) {
            Ok((program, _)) => Ok(Work::Built(program, Some(code.clone()))),
            Err(Error::Message(cause)) => Err(self.error(cause)),
            Err(other) => Err(other),
        }
    }
}

/// What a sample must get. Folders are named as verdicts are in the JSON report, or as problem
/// packages name them.
pub enum Wanted {
    Passed,
    /// Some points, but not all.
    Partial,
    Failed,
    /// One of these from the build, or on some case.
    OneOf(Vec<Verdict>),
    /// To be diagnosed as this mistake, and no other.
    Named(Box<Mistake>),
}

impl Wanted {
    pub fn of_folder(folder: &str) -> Option<Self> {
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
            Self::Named(own) => {
                matches!(&report.mistakes[..], [only] if only.name == own.blank.name)
            }
        }
    }
}

/// The samples in the exercise's samples/, and an error for each folder that names no verdict.
pub fn in_folders(exercise: &Exercise) -> Result<(Vec<Sample>, Vec<Error>)> {
    let root = exercise.solution_folder().join(FOLDER);
    let (mut samples, mut errors) = (Vec::new(), Vec::new());
    if !root.is_dir() {
        return Ok((samples, errors));
    }
    for name in files::list(&root)?
        .iter()
        .filter(|name| *name != "README.md")
    {
        let folder = root.join(name);
        if Wanted::of_folder(name).is_none() || !folder.is_dir() {
            let cause =
                "a sample goes in a folder named for its verdict, such as passed or wrong_output";
            errors.push(Error::in_file(&folder, None, cause));
            continue;
        }
        for path in files::list(&folder)?.iter().map(|own| folder.join(own)) {
            let (code, line) = (Submission::handed_in(exercise, &path)?, None);
            samples.extend(Wanted::of_folder(name).map(|wanted| Sample {
                path,
                line,
                code,
                wanted,
            }));
        }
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
