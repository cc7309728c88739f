//! A machine's fault is never a grade. Each test makes its fault on its own processes and folders.

mod bounds;
mod cache;
#[cfg(target_env = "gnu")]
mod old_landlock;
mod ordinary;
mod processes;
mod refusals;
mod repeatable;
mod shortage;
mod signals;

use std::process::Output;

use serde_json::Value;

use crate::common::{Scratch, report};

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

/// An exercise with the one case `all/one`, which wants `output`. `settings` name its language.
fn one_case(settings: &str, output: &str) -> Scratch {
    let settings =
        format!("title = 'One case'\n{settings}\n[[groups]]\nname = 'all'\npoints = 100\n");
    let course = Scratch::exercise("single", &settings);
    course.case("all/one", "", output);
    course
}

/// The same for a script in `sh`, under these `limits`.
fn shell_case(limits: &str, output: &str) -> Scratch {
    let language = "[languages.shell]\nfiles = ['main.sh']\nrun = ['sh', '{build}/main.sh']";
    one_case(&format!("limits = {{ {limits} }}\n{language}"), output)
}

/// The same for a built-in language, in which the program is `file`.
fn language_case(language: &str, file: &str, output: &str) -> Scratch {
    let language = format!("[languages.{language}]\nfiles = ['{file}']");
    one_case(
        &format!("limits = {{ cpu_seconds = 60 }}\n{language}"),
        output,
    )
}

#[track_caller]
fn assert_passes(course: &Scratch, file: &str, source: &str) {
    let report = report(&mut course.check_file(file, source, ""));
    assert_eq!(report["verdict"], "passed", "{report:#}");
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
