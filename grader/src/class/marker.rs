//! Grades one submission of a class, unless the memo has its result.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};

use super::memo::{Memo, Remembered};
use crate::cli::console;
use crate::course::language::Language;
use crate::engine::{Observer, Options, TestSuite};
use crate::language::{Recipe, Work};
use crate::model::{Audience, ExerciseReport, GroupKind, Isolation, Protections};
use crate::sandbox::Trust;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;
use crate::util::parallel::Lazy;

/// Students are graded side by side, so each gets one core.
const OPTIONS: Options = Options {
    jobs: NonZeroUsize::MIN,
    audience: Audience::Student,
    run_optional: false,
    always_shrink: false,
};

pub struct Marker<'a> {
    suite: &'a TestSuite,
    /// Changes with any file of the course.
    course_digest: &'a str,
    memo: Memo,
    guard: Guard,
    /// For each of the exercise's languages, found when it is first met.
    tools: Vec<Lazy<Tools>>,
    cases_are_made: Lazy<()>,
    graded_anew: AtomicUsize,
}

/// What students' code must not reach.
pub struct Guard {
    pub secrets: Vec<PathBuf>,
    pub allow_unconfined: bool,
}

struct Tools {
    /// Changes with all that a build depends on, but for the student's files.
    key: Digest,
    protections: Protections,
}

impl<'a> Marker<'a> {
    /// Fails at once if the exercise's first language cannot be built, or cannot be confined.
    pub fn new(
        suite: &'a TestSuite,
        course_digest: &'a str,
        cache: PathBuf,
        guard: Guard,
        cancel: &Cancel,
    ) -> Result<Self> {
        let languages = &suite.exercise.languages;
        let marker = Self {
            suite,
            course_digest,
            memo: Memo(cache),
            guard,
            tools: languages.iter().map(|_| Lazy::new()).collect(),
            cases_are_made: Lazy::new(),
            graded_anew: 0.into(),
        };
        marker.tools(&languages[0], cancel)?;
        Ok(marker)
    }

    /// How many submissions the memo had no result for.
    pub fn graded_anew(&self) -> usize {
        self.graded_anew.load(Ordering::Relaxed)
    }

    /// An error is one that concerns the whole class. Any other is a report without a score.
    pub fn grade(&self, found: &Found, cancel: &Cancel) -> Result<ExerciseReport> {
        let work = Work::new(&self.suite.exercise, found.clone());
        let Ok(submission) = found else {
            return self.suite.grade(&work, OPTIONS, &mut (), cancel);
        };
        let tools = match self.tools(&submission.language, cancel) {
            Ok(tools) => tools,
            Err(error) => return self.failed(error),
        };
        let paths = submission.paths.values();
        let program = paths.fold(
            tools.key.clone().with_files(&submission.files),
            Digest::with,
        );
        let result = program.clone().with(self.course_digest);
        let result = result.with(submission.passed_over.join("\n")).finish();
        if let Some(report) = self.memo.result(&result) {
            return Ok(report);
        }

        self.cases_are_made.get(|| self.make_cases(cancel))?;
        self.graded_anew.fetch_add(1, Ordering::Relaxed);
        let work = self.memo.remembered(work, &program.finish());
        let mut watcher = RaceWatcher {
            suite: self.suite,
            work: &work,
        };
        let graded = self.suite.grade(&work, OPTIONS, &mut watcher, cancel);
        // The signal that stops us may have reached the compiler or a run first.
        cancel.check()?;
        let mut report = match graded {
            Ok(report) => report,
            Err(error) => return self.failed(error),
        };
        report.protections = Some(tools.protections);
        self.suite.address_to_workspace(&mut report);
        work.save()?;
        if !work.was_disturbed() {
            self.memo.keep_result(&result, &report)?;
        }
        Ok(report)
    }

    pub fn failed(&self, error: Error) -> Result<ExerciseReport> {
        match error {
            Error::Cancelled => Err(error),
            error => Ok(self.suite.failed(&error.to_string())),
        }
    }

    /// So that a broken reference stops the run, rather than fail every student in turn.
    fn make_cases(&self, cancel: &Cancel) -> Result<()> {
        let sections = self.suite.sections.iter();
        sections
            .filter(|section| section.group.kind == GroupKind::Generated)
            .filter(|section| section.unavailable.is_none() && !section.group.optional)
            .try_for_each(|section| self.suite.cases(section, cancel).map(drop))
    }

    fn tools(&self, language: &Language, cancel: &Cancel) -> Result<&Tools> {
        let exercise = &self.suite.exercise;
        let mut languages = exercise.languages.iter();
        let index = languages.position(|known| known.name() == language.name());
        self.tools[index.unwrap_or(0)].get(|| {
            let recipe = Recipe::new(exercise, language, cancel)?;
            let protections = self.guard.check(&recipe)?;
            // The starter and an `api` group decide what a build says about public items.
            let starter = Submission::starter(exercise).map(|starter| starter.files);
            let has_api = exercise.groups.iter().any(|g| g.kind == GroupKind::Api);
            let key = recipe
                .key()
                .with(this_grader()?)
                .with_files(&starter.unwrap_or_default())
                .with(format!("{} {has_api} {protections:?}", language.name()));
            Ok(Tools { key, protections })
        })
    }
}

impl Guard {
    fn check(&self, recipe: &Recipe) -> Result<Protections> {
        let confinement = recipe.confinement(Trust::Student);
        let secrets: Vec<&Path> = self.secrets.iter().map(PathBuf::as_path).collect();
        let protections = confinement.protections(&secrets);
        if protections.files != Isolation::None {
            return Ok(protections);
        }
        let is_open = |paths: &[&Path]| confinement.protections(paths).files == Isolation::None;
        let open = secrets.iter().filter(|path| is_open(&[path]));
        let open: Vec<String> = open.map(|path| files::shown(path)).collect();
        let (cause, remedy) = if is_open(&[]) {
            (
                "this system cannot keep students' code from the answers, from other students' \
                work or from your own files"
                    .to_owned(),
                "Grade on Linux with Landlock, or as root in a container",
            )
        } else {
            (
                format!("students' code could read {}", open.join(", ")),
                "Move that into a folder that is closed to other users, and that the language's \
                tools do not read",
            )
        };
        if self.allow_unconfined {
            console::warning(&cause);
            return Ok(protections);
        }
        Err(Error::new(format!(
            "{cause}\n{remedy}; or add --allow-unconfined to grade all the same."
        )))
    }
}

/// Two builds of one version may judge differently.
fn this_grader() -> Result<String> {
    let about = env::current_exe().and_then(fs::metadata);
    let about = about.cannot("find", "the grader's own file")?;
    let (version, time) = (env!("CARGO_PKG_VERSION"), about.modified().ok());
    Ok(format!("{version} {} {time:?}", about.len()))
}

/// Tells the memo when the race begins.
struct RaceWatcher<'a> {
    suite: &'a TestSuite,
    work: &'a Remembered<'a>,
}

impl Observer for RaceWatcher<'_> {
    fn started_group(&mut self, name: &str) {
        let kind = self.suite.exercise.group(name).map(|group| group.kind);
        self.work.set_racing(kind == Some(GroupKind::Race));
    }
}
