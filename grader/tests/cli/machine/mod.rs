//! A machine's fault is never a grade. Each test makes its fault on its own processes and folders.

mod bounds;
mod cache;
#[cfg(target_env = "gnu")]
mod old_landlock;
mod ordinary;
mod shortage;
mod signals;

use std::process::Output;

use serde_json::Value;

use crate::common::Scratch;

/// The two commands that grade, each for the one submission in the folder `in`.
#[derive(Clone, Copy, Debug)]
enum Way {
    Check,
    Class,
}

const BOTH: [Way; 2] = [Way::Check, Way::Class];

impl Way {
    fn line(self, exercise: &str, file: &str) -> String {
        match self {
            Self::Check => format!("check {exercise} --submission in/{file} --format json"),
            Self::Class => format!("class {exercise} in --out out"),
        }
    }

    /// None if there is no score, in which case the exit status must say so.
    fn score(self, course: &Scratch, run: &Output) -> Option<u64> {
        let score = match self {
            Self::Check => serde_json::from_slice::<Value>(&run.stdout)
                .ok()
                .and_then(|report| {
                    let report = &report["exercises"][0];
                    report["score"]
                        .as_u64()
                        .filter(|_| report["verdict"] != "grader_error")
                }),
            Self::Class if !course.path("out/grades.csv").exists() => None,
            Self::Class => course.grades("score")[0].parse().ok(),
        };
        assert_eq!(score.is_none(), run.status.code() == Some(2), "{run:?}");
        score
    }

    /// With the machine well again, and with whatever the run before has stored.
    #[track_caller]
    fn assert_full_marks(self, course: &Scratch, line: &str) {
        let run = course.process(line).output().unwrap();
        assert_eq!(self.score(course, &run), Some(100), "{self:?}: {run:?}");
    }
}

/// For tests that mostly wait, on a pause before a retry or on a stopped process.
fn side_by_side<T: Send>(all: impl IntoIterator<Item = T>, test: impl Fn(T) + Sync) {
    std::thread::scope(|scope| {
        for one in all {
            scope.spawn(|| test(one));
        }
    });
}

/// All that a run printed or wrote about why it gave no score.
fn reasons(course: &Scratch, run: &Output) -> String {
    let results = std::fs::read(course.path("out/class.json")).unwrap_or_default();
    String::from_utf8_lossy(&[&run.stdout[..], &run.stderr, &results].concat()).into_owned()
}
