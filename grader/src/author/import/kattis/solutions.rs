//! Takes the jury's submissions as samples, and finds the reference and the time limit by them.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use regex_lite::Regex;

use super::package::{Package, words};
use crate::author::samples::{self, Wanted};
use crate::course::Exercise;
use crate::course::profile::{PROFILES, Profile, extension};
use crate::engine::{Grader, Options, TestSuite, Work};
use crate::model::Verdict;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

/// A submission of the jury's in a built-in language.
pub struct Solution {
    /// Such as `accepted/ann.cpp`.
    pub path: String,
    pub files: Files,
    pub is_folder: bool,
}

/// The submissions that can be graded here. Each of the others gets a line in `left_out`.
pub fn read(
    package: &Package,
    languages: &[&Profile],
    left_out: &mut Vec<String>,
) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    for verdict in package.list("submissions")? {
        for name in package.list(&format!("submissions/{verdict}"))? {
            let path = format!("{verdict}/{name}");
            let full = format!("submissions/{path}");
            let (files, is_folder) = (package.read_all(&full)?, package.is_folder(&full)?);
            let is_in = |language: &&Profile| files.keys().any(|name| language.is_source(name));
            let reason = if Wanted::of_folder(&verdict).is_none() {
                "its folder names no verdict"
            } else if !PROFILES.iter().any(is_in) {
                "its language is not built in"
            } else if !languages.iter().any(is_in) {
                "the problem does not allow its language"
            } else if files
                .iter()
                .any(|(name, bytes)| extension(name) == "py" && is_python_2(bytes))
            {
                "it is Python 2"
            } else {
                solutions.push(Solution {
                    path,
                    files,
                    is_folder,
                });
                continue;
            };
            left_out.push(format!("{path}: {reason}"));
        }
    }
    Ok(solutions)
}

/// By its first line, or by a statement or a function that Python 3 has not.
fn is_python_2(source: &[u8]) -> bool {
    let source = String::from_utf8_lossy(source);
    let signs = r"\A#!.*(python2|pypy2)|(?m:^[^#'\x22\n]*(\bprint +[^(=\s]|\b(raw_input|xrange) *\()|^\w+ *= *raw_input\b)";
    let is_declared_3 = source
        .lines()
        .next()
        .is_some_and(|first| first.starts_with("#!") && first.contains('3'));
    !is_declared_3
        && Regex::new(signs)
            .expect("the pattern is valid")
            .is_match(&source)
}

impl Solution {
    pub fn write(&self, solution_folder: &Path) -> Result<()> {
        let path = solution_folder.join(samples::FOLDER).join(&self.path);
        let folder = path.parent().filter(|_| !self.is_folder);
        files::write_all(folder.unwrap_or(&path), &self.files)
    }
}

/// What came of running the accepted solutions.
pub struct Timing {
    /// The quickest of those that passed with the best score.
    pub reference: Submission,
    /// The most CPU time that any of them took on a case, and which one took it.
    pub slowest: (Duration, String),
}

/// Grades each accepted solution. One that fails here gets a line in `failed`, unless the package
/// accepts everything: it is then filed as partly accepted.
pub fn time(
    package: &Package,
    exercise: &Exercise,
    solutions: &[Solution],
    failed: &mut Vec<String>,
    progress: &dyn Fn(&str),
    cancel: &Cancel,
) -> Result<Option<Timing>> {
    let grader = Grader::new(TestSuite::new(exercise.clone(), None)?, Options::default());
    let flags = words(&package.yaml("data/testdata.yaml")?["grader_flags"]).unwrap_or_default();
    let accepts_all = flags.iter().any(|flag| flag == "always_accept");
    let mut passed = Vec::new();
    for solution in solutions
        .iter()
        .filter(|one| one.path.starts_with("accepted/"))
    {
        progress(&solution.path);
        let path = exercise
            .solution_folder()
            .join(samples::FOLDER)
            .join(&solution.path);
        let work = Work::Source(Submission::handed_in(exercise, &path)?);
        let result = match grader.score(&work, cancel) {
            Err(error @ (Error::Cancelled | Error::Machine(_))) => return Err(error),
            other => other.or_else(|error| grader.without_score(error))?,
        };
        let times = result
            .runs
            .iter()
            .flat_map(|run| &run.cases)
            .map(|seen| seen.cpu);
        match work.submission().zip(times.max()) {
            Some((code, time)) if result.report.verdict == Verdict::Passed => {
                passed.push((time, &solution.path, code.clone(), result.report.score));
            }
            _ if accepts_all && Wanted::Partial.is_met_by(&result.report) => {
                let folder = exercise.solution_folder().join(samples::FOLDER);
                let folder = folder.join("partially_accepted");
                files::create_folder(&folder)?;
                let name = path.file_name().unwrap_or_default();
                files::rename(&path, &folder.join(name)).cannot("move", &path)?;
            }
            _ => failed.push(format!(
                "{}: {}",
                solution.path,
                samples::outcome(&result.report)
            )),
        }
    }
    let slowest = passed
        .iter()
        .map(|&(time, path, ..)| (time, path.clone()))
        .max()
        .unwrap_or_default();
    let quickest = passed
        .into_iter()
        .min_by_key(|&(time, .., score)| (Reverse(score), time));
    Ok(quickest.map(|(.., reference, _)| Timing { reference, slowest }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn python_2_is_told_from_python_3() {
        for old in [
            "#!/usr/bin/env python2\nprint(1)",
            "if x: print 'a'",
            "n = int(raw_input())",
            "import sys\nread = raw_input",
        ] {
            assert!(is_python_2(old.as_bytes()), "{old}");
        }
        for new in [
            "print (1)",
            "# print it\nprint('print x')",
            "#!/usr/bin/python3\nxrange = range\nxrange(1)",
        ] {
            assert!(!is_python_2(new.as_bytes()), "{new}");
        }
    }
}
