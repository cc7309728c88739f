//! The program under test. It is built and run only for what the store does not already hold.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, fs, mem};

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::checkers::Checkers;
use super::{Grader, Tools};
use crate::course::config::Group;
use crate::course::{Exercise, compile_hints};
use crate::language::testing::{TestFiles, Testee, Unit};
use crate::language::together;
use crate::model::{
    Build, Case, ExerciseReport, GroupKind, Input, Limits, Output, Protections, Rejection, Verdict,
};
use crate::sandbox::{Confinement, Program, Trust};
use crate::store::Store;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result, retry};
use crate::util::{escape, files};

/// A run that printed more is not kept: a class of endless loops would fill the disk.
const MAX_KEPT_OUTPUT: usize = 256 << 10;

/// What is to be graded.
pub enum Work {
    /// Source code, or the reason why none was found.
    Source(Found),
    /// A program that is ready to run, with its source if that is the course's own.
    Built(Program, Option<Submission>),
}

impl Work {
    pub fn submission(&self) -> Option<&Submission> {
        match self {
            Self::Source(found) => found.as_ref().ok(),
            Self::Built(_, source) => source.as_ref(),
        }
    }
}

pub struct Subject<'a> {
    pub exercise: &'a Exercise,
    pub checkers: &'a Checkers,
    /// Whether the score is somebody's grade, and so may rest on no guess.
    pub is_graded: bool,
    work: &'a Work,
    /// None unless there is source to build.
    tools: Option<&'a Tools>,
    /// With a key that changes with all that the build depends on.
    store: Option<(&'a Store, Digest)>,
    known: Mutex<Known>,
    built: OnceCell<Built>,
    /// The tests that have been built against it, by all that they were built from.
    units: Mutex<BTreeMap<String, Arc<Unit>>>,
    /// The runs of this grading, so that diagnosis need not repeat them.
    recent: Mutex<BTreeMap<String, Output>>,
}

struct Built {
    build: Build,
    program: Program,
    confinement: Confinement,
    folder: TempDir,
}

/// What the store holds about one program.
#[derive(Default, Serialize, Deserialize)]
struct Known {
    build: Option<Build>,
    /// By input and limits, with a digest for each stream: most of a class prints the same.
    runs: BTreeMap<String, Output<String>>,
}

impl<'a> Subject<'a> {
    pub fn new(grader: &'a Grader, work: &'a Work, cancel: &Cancel) -> Result<Self> {
        let (mut tools, mut store) = (None, None);
        if let Some(code) = work.submission() {
            let own = *tools.insert(grader.tools(&code.language, cancel)?);
            store = grader.options.store.as_ref().map(|(store, _)| {
                // The starter and an `api` group decide what a build says about public items.
                let exercise = &grader.suite.exercise;
                let starter = Submission::starter(exercise).map(|starter| starter.files);
                let about = (
                    code.language.name(),
                    &code.paths,
                    exercise.has_group(GroupKind::Api),
                );
                let key = own.builder.key().with(this_grader());
                let key = key.with(format!("{about:?} {:?}", own.protections));
                (
                    store,
                    key.with_files(&starter.unwrap_or_default())
                        .with_files(&code.files),
                )
            });
        }
        let known = store
            .as_ref()
            .and_then(|(store, key)| store.load("runs", key.clone()));
        Ok(Self {
            exercise: &grader.suite.exercise,
            checkers: &grader.suite.checkers,
            is_graded: grader.options.require_isolation,
            work,
            tools,
            store,
            known: Mutex::new(known.unwrap_or_default()),
            built: OnceCell::new(),
            units: Mutex::default(),
            recent: Mutex::default(),
        })
    }

    pub fn submission(&self) -> Option<&'a Submission> {
        self.work.submission()
    }

    /// Changes with all that a report says of the work. None if nothing is stored for it.
    pub fn key(&self) -> Option<Digest> {
        let (_, key) = self.store.as_ref()?;
        Some(key.clone().with(self.submission()?.passed_over.join("\n")))
    }

    /// Whether the rule about public items can be tested.
    pub fn has_api(&self) -> bool {
        match self.work {
            Work::Source(found) => found.iter().all(|code| code.language.has_api()),
            Work::Built(..) => false,
        }
    }

    /// False for a program that `--exec` names.
    pub fn has_source(&self) -> bool {
        !matches!(self.work, Work::Built(_, None))
    }

    pub fn testee(&self, cancel: &Cancel) -> Result<Testee<'_>> {
        let built = self.built(cancel)?;
        let (tools, work) = self.tools.zip(self.submission()).expect("it was built");
        Ok(Testee {
            builder: &*tools.builder,
            work,
            built: built.folder.path(),
            confinement: &built.confinement,
        })
    }

    /// One unit of the tests of `group`, which is built when its first test is run.
    pub fn unit(
        &self,
        group: &Group,
        files: &TestFiles,
        name: &str,
        cancel: &Cancel,
    ) -> Result<Arc<Unit>> {
        // Groups that pick from the same files share a build, unless one of them is hidden.
        let about = (name, group.hidden, &group.command);
        let key = files
            .digest(Digest::default().with(format!("{about:?}")))
            .finish();
        let mut units = self.units.lock().unwrap_or_else(PoisonError::into_inner);
        if !units.contains_key(&key) {
            let unit = retry(|| self.testee(cancel)?.build(group, files, name, cancel))?;
            units.insert(key.clone(), unit.into());
        }
        Ok(Arc::clone(&units[&key]))
    }

    /// A case's `limits`, with the allowance of the work's language.
    pub fn limits(&self, limits: Limits) -> Limits {
        self.submission()
            .map_or(limits, |code| code.language.limits(limits))
    }

    pub fn build(&self, cancel: &Cancel) -> Result<Build> {
        let known = self.known().build.clone();
        let build = match (self.work, known) {
            (Work::Built(..), _) => Build::default(),
            (Work::Source(Err(failure)), _) => {
                let (verdict, failure) = (Verdict::MissingFile, (**failure).clone());
                Rejection { verdict, failure }.into()
            }
            (_, Some(build)) => build,
            (_, None) => self.built(cancel)?.build.clone(),
        };
        let mut build = self.known().build.insert(build).clone();
        // The hint is not stored with the build, since the course may reword it.
        if let Some(rejection) = &mut build.rejection {
            rejection.failure.hint = compile_hints::find(&self.exercise.compile_hints, rejection);
        }
        Ok(build)
    }

    /// The work's run on `case`. Only a run with the same number of `attempt` is ever reused.
    pub fn run(&self, case: &Case, attempt: usize, cancel: &Cancel) -> Result<Output> {
        let key = run_key(case, attempt);
        let recent = self.recent().get(&key).cloned();
        if let Some(output) = recent.or_else(|| self.stored_run(&key)) {
            return Ok(output);
        }
        let output = self.run_afresh(&case.input, case.limits, cancel)?;
        self.take_as_run(case, attempt, &output);
        Ok(output)
    }

    /// For a run whose time matters.
    pub fn run_afresh(&self, input: &Input, limits: Limits, cancel: &Cancel) -> Result<Output> {
        self.program(cancel)?
            .run(input, self.limits(limits), cancel)
    }

    fn stored_run(&self, key: &str) -> Option<Output> {
        let ((store, _), run) = (self.store.as_ref()?, self.known().runs.get(key)?.clone());
        run.try_map(|digest| recall(store, &digest))
    }

    pub fn program(&self, cancel: &Cancel) -> Result<&Program> {
        match self.work {
            Work::Built(program, _) => Ok(program),
            Work::Source(_) => match self.built(cancel)? {
                Built { build, program, .. } if build.rejection.is_none() => Ok(program),
                _ => Err(Error::new("the work built once, and now does not")),
            },
        }
    }

    /// Whether the store holds no run of it.
    pub fn is_new(&self) -> bool {
        self.known().runs.is_empty()
    }

    /// The outputs of the first of `inputs`, from one process. The build must say that it `may_share`.
    pub fn run_together(
        &self,
        inputs: &[&Input],
        limits: Limits,
        cancel: &Cancel,
    ) -> Result<Vec<Output>> {
        let Some(Tools { builder, .. }) = self.tools else {
            return Ok(Vec::new());
        };
        let scratch = &self.built(cancel)?.folder;
        match builder.shared_program(scratch.path(), &builder.confinement(Trust::Student)) {
            Some(program) => together::run(&program, inputs, self.limits(limits), cancel),
            None => Ok(Vec::new()),
        }
    }

    pub fn take_as_run(&self, case: &Case, attempt: usize, output: &Output) {
        let is_small = |bytes: &Vec<u8>| bytes.len() <= MAX_KEPT_OUTPUT;
        if let Some(output) = output.clone().try_map(|bytes| Some(bytes).filter(is_small)) {
            self.recent().insert(run_key(case, attempt), output);
        }
    }

    /// Stores the build and the runs, so that a corrected output.txt runs nothing.
    pub fn save(&self) {
        if let Some((store, key)) = &self.store {
            let mut known = self.known();
            for (key, output) in mem::take(&mut *self.recent()) {
                let kept = output.try_map(|bytes| Some(keep(store, &bytes)));
                known.runs.extend(kept.map(|run| (key, run)));
            }
            store.save("runs", key.clone(), &*known);
        }
    }

    /// Adds to `report` what was graded, and under which protections.
    pub fn describe(&self, report: &mut ExerciseReport) {
        report.protections = match self.work {
            Work::Built(..) => Some(Protections::limits_only()),
            Work::Source(_) => self.tools.map(|tools| tools.protections),
        };
        report.toolchain = self.tools.and_then(|tools| tools.builder.version());
        if let Some(code) = self.submission() {
            report.language = Some(code.language.name().to_owned());
            report.files = code.paths.values().map(escape::text).collect();
            report.passed_over.clone_from(&code.passed_over);
        }
    }

    fn built(&self, cancel: &Cancel) -> Result<&Built> {
        let source = self.tools.zip(self.submission());
        let (tools, code) = source.ok_or_else(|| Error::new("there is nothing to build"))?;
        let (builder, confinement) = (&tools.builder, tools.builder.confinement(Trust::Student));
        let build = || {
            let folder = files::scratch()?;
            Ok(Built {
                build: builder.build(code, &confinement, folder.path(), cancel)?,
                program: builder.program(code, folder.path(), &confinement),
                confinement: confinement.clone(),
                folder,
            })
        };
        self.built.get_or_try_init(|| retry(build))
    }

    fn recent(&self) -> MutexGuard<'_, BTreeMap<String, Output>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run_key(case: &Case, attempt: usize) -> String {
    let about = format!("{:?} {attempt}", case.limits);
    case.input.digest().with(about).finish()
}

fn keep(store: &Store, bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return String::new();
    }
    let digest = Digest::of(bytes);
    store.put("output", Digest::default().with(&digest), bytes);
    digest
}

fn recall(store: &Store, digest: &str) -> Option<Vec<u8>> {
    match digest {
        "" => Some(Vec::new()),
        _ => store.get("output", Digest::default().with(digest)),
    }
}

/// Changes with each build of the grader, since two builds of one version may judge differently.
pub fn this_grader() -> String {
    let about = env::current_exe().and_then(fs::metadata).ok();
    let about = about.map(|about| (about.len(), about.modified().ok()));
    format!("{} {about:?}", env!("CARGO_PKG_VERSION"))
}
