//! Writes a project into the course, and keeps it if its reference passes and its starter does not.

use std::fs;
use std::path::Path;
use std::time::Duration;

use toml::{Table, Value};

use super::parts::Parts;
use super::{Project, python};
use crate::author::{bless, listing, samples, scaffold};
use crate::course::layout::{CARGO_LOCK, EXERCISE_FILE, EXERCISES, FIXTURES, SOLUTIONS, STARTER};
use crate::course::profile::BuiltIn;
use crate::course::{Course, Exercise};
use crate::engine::{Graded, Grader, Options, TestSuite, Work};
use crate::model::{ExerciseReport, Verdict};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::{files, text};

/// The limit under which the reference is timed.
const GENEROUS_SECONDS: f64 = 60.0;
/// Right work in Rust may be this many times as slow as the reference.
const SLACK: f64 = 10.0;
const LEAST_SECONDS: f64 = 2.0;
const HALF_MARKS: u32 = 50;

/// What the author should know of an exercise that is now in the course.
pub struct Added {
    pub starter: ExerciseReport,
    pub has_reference: bool,
    pub cases: usize,
    pub notes: Vec<String>,
}

/// Adds `project` as the exercise `name`, before any of the `later` ones. None if an earlier run
/// has added it. After an error nothing is left.
pub fn add(
    root: &Path,
    name: &str,
    project: &Project,
    later: &[String],
    cancel: &Cancel,
) -> Result<Option<Added>> {
    let (course, parts) = (Course::open(root)?, project.parts()?);
    let starter = root.join(EXERCISES).join(name).join(STARTER);
    if course.exercise_names.iter().any(|own| own == name) {
        let is_same = |(file, bytes): (&String, &Vec<u8>)| {
            fs::read(starter.join(file)).is_ok_and(|own| text::decode(&own) == text::decode(bytes))
        };
        if parts.starter.iter().all(is_same) {
            return Ok(None);
        }
        return Err(Error::new(
            "another exercise has this name; --name gives a new one",
        ));
    }
    let mut draft = Draft {
        root,
        name,
        project,
        parts,
        own_tests: false,
        is_all_or_nothing: false,
        except: Vec::new(),
        seconds: LEAST_SECONDS,
    };
    let added = scaffold::create(&course, name, || draft.settle(cancel))?;
    listing::move_before(&course, name, later)?;
    Ok(Some(added))
}

struct Draft<'a> {
    root: &'a Path,
    name: &'a str,
    project: &'a Project,
    parts: Parts,
    own_tests: bool,
    is_all_or_nothing: bool,
    except: Vec<String>,
    seconds: f64,
}

impl Draft<'_> {
    fn settle(&mut self, cancel: &Cancel) -> Result<Added> {
        self.write_files()?;
        let exercise = self.write_settings()?;
        bless::stale_locks(&exercise)?
            .iter()
            .try_for_each(bless::Stale::write)?;
        // The project's own lock file has now given its versions.
        let seed = exercise.folder().join(CARGO_LOCK);
        if seed.exists() {
            fs::remove_file(&seed).cannot("remove", &seed)?;
        }
        let has_reference = self.parts.reference.is_some();
        if has_reference {
            self.fit_to_reference(cancel)?;
        }
        let (mut graded, cases) = self.grade(Submission::starter, cancel)?;
        if graded.report.verdict == Verdict::Passed {
            let advice = "; import the unsolved project, and name the solved one with --solution";
            let advice = if has_reference { "" } else { advice };
            return Err(Error::new(format!(
                "its starter passes as it stands{advice}"
            )));
        }
        if graded.report.score > Some(HALF_MARKS) {
            self.is_all_or_nothing = true;
            (graded, _) = self.grade(Submission::starter, cancel)?;
        }
        Ok(Added {
            starter: graded.report,
            has_reference,
            cases,
            notes: self.notes(),
        })
    }

    /// Finds the tests that the reference passes, and the time limit.
    fn fit_to_reference(&mut self, cancel: &Cancel) -> Result<()> {
        self.seconds = GENEROUS_SECONDS;
        let shares_a_file = self
            .parts
            .tests
            .iter()
            .any(|name| self.parts.starter.contains_key(name));
        let graded = match self.grade_reference(cancel) {
            // The task may be to mend or to write the tests themselves.
            Err(error @ Error::Message(_)) if shares_a_file => {
                self.own_tests = true;
                let graded = self.grade_reference(cancel);
                cancel.check()?;
                graded.map_err(|_| error)?
            }
            other => other?,
        };
        let cases = graded.runs.iter().flat_map(|run| &run.cases);
        if self.own_tests {
            // Nobody could guess the name of a test that only the reference has.
            let given = self
                .parts
                .tests
                .iter()
                .filter_map(|name| self.project.files.get(name));
            let given: String = given.map(|source| text::decode_to_string(source)).collect();
            let tests = cases
                .clone()
                .filter_map(|seen| seen.case.strip_prefix("tests/"));
            let is_new = |test: &&str| {
                test.rsplit("::")
                    .next()
                    .is_some_and(|own| !given.contains(own))
            };
            self.except = tests.filter(is_new).map(String::from).collect();
        }
        let slowest: Duration = cases.map(|seen| seen.cpu).max().unwrap_or_default();
        // In Python and Java that is the time of a whole file of tests, and the language's own
        // factor gives room besides.
        let slack = if self.project.language.id == BuiltIn::Rust {
            SLACK
        } else {
            1.0
        };
        self.seconds = (slack * slowest.as_secs_f64()).ceil().max(LEAST_SECONDS);
        Ok(())
    }

    fn grade_reference(&self, cancel: &Cancel) -> Result<Graded> {
        let (graded, _) = self.grade(Submission::reference, cancel)?;
        if graded.report.verdict != Verdict::Passed {
            return Err(Error::new(format!(
                "its solution does not pass: {}",
                samples::outcome(&graded.report)
            )));
        }
        Ok(graded)
    }

    /// Grades under the settings as they are now. Also gives the number of cases.
    fn grade(
        &self,
        work: fn(&Exercise) -> Result<Submission>,
        cancel: &Cancel,
    ) -> Result<(Graded, usize)> {
        let exercise = self.write_settings()?;
        let work = Work::Source(Ok(work(&exercise)?));
        let suite = TestSuite::new(exercise, None)?;
        let cases = suite.groups.iter().map(|group| group.names.len()).sum();
        Ok((
            Grader::new(suite, Options::default()).score(&work, cancel)?,
            cases,
        ))
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.own_tests {
            notes.push(
                "the solution changes the tests, so a student's own are run, and could be emptied"
                    .to_owned(),
            );
        }
        if self.is_all_or_nothing {
            notes.push(
                "the starter passes most of the tests, so the points are for passing all"
                    .to_owned(),
            );
        }
        for (name, source) in self.project.solution.iter().flatten() {
            let is_other = self
                .project
                .files
                .get(name)
                .is_none_or(|own| text::decode(own) != text::decode(source));
            let is_work = self
                .parts
                .reference
                .as_ref()
                .is_some_and(|own| own.contains_key(name));
            if is_other && !is_work && self.project.holds_tests(name, source) {
                notes.push(format!(
                    "the solution's own {name} is left out; a hidden group could take it"
                ));
            }
        }
        notes
    }

    fn title(&self) -> &str {
        self.project.statement.title.as_deref().unwrap_or(self.name)
    }

    fn is_python(&self) -> bool {
        self.project.language.id == BuiltIn::Python
    }

    fn write_files(&self) -> Result<()> {
        let (folder, statement) = (
            self.root.join(EXERCISES).join(self.name),
            &self.project.statement,
        );
        for all in [
            &self.project.files,
            &self.parts.starter,
            &statement.licences,
        ] {
            files::write_all(&folder, all)?;
        }
        files::write_all(&folder.join(STARTER), &self.parts.starter)?;
        if let Some(reference) = &self.parts.reference {
            files::write_all(&self.root.join(SOLUTIONS).join(self.name), reference)?;
        }
        if self.is_python() {
            files::write(
                &folder.join(python::PYTEST_SETTINGS),
                python::pytest_settings(&self.parts.tests),
            )?;
        }
        let mut sources = self
            .parts
            .tests
            .iter()
            .map(|name| text::decode_to_string(&self.project.files[name]));
        let own_way = match self.project.language.id {
            BuiltIn::Rust if self.parts.tests.is_empty() => "",
            BuiltIn::Rust if sources.any(|own| own.contains("#[ignore")) => {
                " `cargo test -- --include-ignored` runs the same tests."
            }
            BuiltIn::Rust => " `cargo test` runs the same tests.",
            BuiltIn::Python => " `pytest` runs the same tests.",
            _ => " Tests that are marked as disabled count too.",
        };
        let task = format!(
            "Write `{}`, and run `grader check` in this folder.{own_way}",
            self.parts.required.join("` and `")
        );
        files::write(
            &folder.join("README.md"),
            statement.readme(self.title(), &task),
        )
    }

    fn write_settings(&self) -> Result<Exercise> {
        let Self { parts, project, .. } = self;
        let mut language = lists([
            ("files", &parts.required),
            ("driver", &parts.driver),
            ("jars", &parts.jars),
        ]);
        language.extend(
            project
                .is_optimised
                .then(|| ("opt_level".to_owned(), 3.into())),
        );
        let groups = self
            .groups()
            .into_iter()
            .map(|group| format!("\n[[groups]]\n{group}"));
        let settings = format!(
            "version = 1\ntitle = {}\nlimits = {{ cpu_seconds = {} }}\n\n[languages.{}]\n{language}{}",
            Value::from(self.title()),
            self.seconds,
            project.language.name,
            groups.collect::<String>(),
        );
        files::write(
            &self.root.join(FIXTURES).join(self.name).join(EXERCISE_FILE),
            settings,
        )?;
        Exercise::load(self.root, self.name)
    }

    /// The last one has all the points.
    fn groups(&self) -> Vec<Table> {
        let Self { parts, project, .. } = self;
        let mut files = [&parts.tests[..], &parts.support].concat();
        files.extend(
            self.is_python()
                .then(|| python::PYTEST_SETTINGS.to_owned())
                .filter(|own| !parts.support.contains(own)),
        );
        let (name, kind, mut keys) = if !parts.tests.is_empty() {
            (
                "tests",
                "tests",
                lists([("files", &files), ("except", &self.except)]),
            )
        } else if parts.required[0].ends_with("lib.rs") {
            (
                "builds",
                "lint",
                lists([("args", &vec!["--cap-lints=allow".to_owned()])]),
            )
        } else {
            ("runs", "runs", Table::new())
        };
        keys.extend(
            self.own_tests
                .then(|| ("own_tests".to_owned(), true.into())),
        );
        keys.extend(
            self.is_all_or_nothing
                .then(|| ("scoring".to_owned(), "all".into())),
        );
        let mut all = vec![(name, kind, keys)];
        if let Some(arguments) = &project.lint {
            all.push((
                "style",
                "lint",
                lists([("needs", &vec![name.to_owned()]), ("args", arguments)]),
            ));
        }
        let last = all.len() - 1;
        let group = |(index, (name, kind, keys)): (usize, (&str, &str, Table))| {
            let points = if index == last { 100 } else { 0 };
            let mut group = toml::toml! {
                name = name
                kind = kind
                points = points
            };
            group.extend(
                keys.into_iter()
                    .chain(lists([("hints", &project.statement.hints)])),
            );
            group
        };
        all.into_iter().enumerate().map(group).collect()
    }
}

/// A table of those lists that are not empty.
fn lists<const N: usize>(all: [(&str, &Vec<String>); N]) -> Table {
    let all = all.into_iter().filter(|(_, list)| !list.is_empty());
    all.map(|(key, list)| (key.to_owned(), list.clone().into()))
        .collect()
}
