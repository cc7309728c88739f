//! The claims that hold of a sound course.

use itertools::Itertools;

use super::bless::{Outputs, SEEDING};
use super::handout::Handout;
use super::samples::{self, Wanted};
use super::{catalogue, drawn, evidence, lint};
use crate::compare::{self, Masks};
use crate::course::mistakes::Evidence;
use crate::course::{Course, Exercise};
use crate::diagnose;
use crate::engine::{Drawing, Grader, Options, TestGroup, TestSuite, Work};
use crate::model::{Audience, ExerciseReport, Failure, Feed, GroupKind, Verdict};
use crate::render::words;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::invocation::Invocation;
use crate::util::{files, parallel};

const FULL_MARKS: u32 = 100;
/// How many problems a claim lists, and how many lines of each, so that it fits a screen.
const LISTED: usize = 6;
const MAX_LINES: usize = 8;

/// What verifying has to tell, as it goes.
pub enum Finding {
    /// It holds if there are no problems.
    Claim(String, Vec<String>),
    Note(String),
    /// A heading, and lines for the author to read over.
    Examples(String, Vec<String>),
    Progress(String),
}

pub struct Verifier<'a> {
    pub course: &'a Course,
    pub grader: &'a Invocation,
    pub cancel: &'a Cancel,
    pub tell: &'a mut dyn FnMut(Finding) -> Result<()>,
}

impl Verifier<'_> {
    pub fn listing(&mut self) -> Result<()> {
        let unlisted = lint::in_course(self.course)?;
        if !unlisted.is_empty() {
            self.claim("every exercise is listed", unlisted)?;
        }
        Ok(())
    }

    pub fn exercise(&mut self, exercise: &Exercise) -> Result<()> {
        // Unit tests hold their own answers, so a course of them may have no solutions.
        let mut groups = exercise.groups.iter();
        let needs_reference =
            groups.any(|own| !own.kind.is_self_contained() && own.kind != GroupKind::Manual);
        let reference = (needs_reference || exercise.has_reference())
            .then(|| Submission::reference(exercise))
            .transpose()?;
        let points: u32 = exercise
            .groups
            .iter()
            .map(|own| u32::from(own.points))
            .sum();
        let off =
            (points != FULL_MARKS).then(|| format!("those in exercise.toml add up to {points}"));
        self.claim("the groups' points add up to 100", off)?;
        if !self.claim(
            "no case is incomplete or stray",
            lint::in_exercise(exercise)?,
        )? {
            return Ok(());
        }

        let unended = first(lint::unended_inputs(exercise)?, LISTED, "cases").join(", ");
        if !unended.is_empty() {
            self.note(format!("a program that reads up to a newline may hang, since the input has none at its end in: {unended}"))?;
        }

        let options = Options {
            audience: Audience::Instructor,
            run_optional: true,
            ..Options::default()
        };
        let grader = Grader::new(TestSuite::new(exercise.clone(), self.course.seed)?, options);
        let (mut proven, mut is_reference_right) = (Vec::new(), false);
        if let Some(reference) = reference {
            let report = self.grade(&grader, Ok(reference), "grading the reference")?;
            let failures = self.failures(exercise, &report)?;
            is_reference_right = self.claim("the reference passes every case", failures)?;
            proven.extend(report.language);
            if is_reference_right {
                self.free_prompts(&grader.suite)?;
                self.drawn(&grader.suite)?;
            }
        } else {
            let folder = files::shown(&exercise.solution_folder());
            self.note(format!(
                "there is no {folder}, so nothing shows that the tests can be passed"
            ))?;
        }
        proven.extend(self.starters(&grader)?);
        if is_reference_right {
            proven.extend(self.samples(&grader)?);
        }
        let handout = self.handout(exercise)?;
        self.languages(&grader, &proven, &handout)
    }

    /// The reference passes an output.txt that has its own prompts, but no other wording would.
    fn free_prompts(&mut self, suite: &TestSuite) -> Result<()> {
        let mut problems = Vec::new();
        let is_stored = |group: &&TestGroup| group.config.kind == GroupKind::Cases;
        for group in suite.groups.iter().filter(is_stored) {
            for case in group.protocol.cases(parallel::all_cores(), self.cancel)? {
                if case.input.feed != Feed::Terminal
                    || case.is_conversation()
                    || case.compare.checker.is_some()
                {
                    continue;
                }
                let answers = suite.reference.run(case, self.cancel)?.answers();
                let masks = Masks::new(&suite.exercise.masks, &group.config.masks);
                if compare::stdout(case, &answers, &masks).is_some() {
                    let bless = self.grader.with(["bless", &suite.exercise.name]);
                    problems.push(format!("{} does; take them out with: {bless}", case.name));
                }
            }
        }
        if !problems.is_empty() {
            self.claim("where prompts are free, no output.txt has any", problems)?;
        }
        Ok(())
    }

    fn drawn(&mut self, suite: &TestSuite) -> Result<()> {
        let groups = suite.exercise.groups.iter();
        for (group, &seed) in groups
            .filter(|group| group.has_separate_trials())
            .cartesian_product(&self.course.seed)
        {
            let (reference, jobs, cancel) = (&*suite.reference, parallel::all_cores(), self.cancel);
            let all = Drawing {
                reference,
                group,
                seed,
                jobs,
                cancel,
            }
            .graded()?;
            let heading = format!(
                "`{}` has {} trials, such as these:",
                group.name,
                all.trials.len()
            );
            (self.tell)(Finding::Examples(heading, drawn::examples(&all)))?;
            drawn::doubts(group, &all)
                .into_iter()
                .try_for_each(|doubt| self.note(doubt))?;
        }
        Ok(())
    }

    fn note(&mut self, note: String) -> Result<()> {
        (self.tell)(Finding::Note(note))
    }

    /// Tells of the files that `init` would leave out.
    fn handout(&mut self, exercise: &Exercise) -> Result<Handout> {
        let alone = std::slice::from_ref(exercise);
        let handout = Handout::of(self.course, alone, Audience::Student, self.cancel)?;
        if !handout.answers.files.is_empty() {
            let names = handout.answers.files.iter();
            let problems =
                names.map(|name| format!("{name} does, so `init` and `export` leave it out"));
            self.claim("no file for students passes the exercise", problems)?;
        }
        let folder = format!("{}/", files::name_in(&exercise.root, &exercise.folder()));
        let mut own = handout
            .undeclared
            .iter()
            .filter(|name| name.starts_with(&folder));
        own.try_for_each(|name| {
            self.note(format!("students do not get {name}: it is not in .starter/, and README.md has no link to it"))
        })?;
        Ok(handout)
    }

    /// Tells of a claim, and returns whether it holds.
    fn claim(
        &mut self,
        claim: &str,
        problems: impl IntoIterator<Item = impl ToString>,
    ) -> Result<bool> {
        let problems: Vec<String> = problems.into_iter().map(|one| one.to_string()).collect();
        let shortened = |problem: &String| {
            first(
                problem.lines().map(String::from).collect(),
                MAX_LINES,
                "lines",
            )
            .join("\n")
        };
        let listed = first(
            problems.iter().map(shortened).collect(),
            LISTED + 1,
            "problems",
        );
        (self.tell)(Finding::Claim(claim.to_owned(), listed)).map(|()| problems.is_empty())
    }

    /// An error, such as a missing compiler, gives a report without a score, and verifying goes on.
    fn grade(&mut self, grader: &Grader, code: Found, doing: &str) -> Result<ExerciseReport> {
        (self.tell)(Finding::Progress(doing.to_owned()))?;
        let result = grader.score(&Work::Source(code), self.cancel);
        Ok(result.or_else(|error| grader.without_score(error))?.report)
    }

    /// Tries the tools of each language that is not `proven`, before a student is the first to.
    fn languages(&mut self, grader: &Grader, proven: &[String], handout: &Handout) -> Result<()> {
        let exercise = &grader.suite.exercise;
        let mut problems = Vec::new();
        for language in &exercise.languages {
            let drivers = language
                .driver_files()
                .into_iter()
                .map(|file| exercise.folder().join(file));
            let lost = drivers.filter(|path| {
                !handout
                    .files
                    .contains_key(&files::name_in(&exercise.root, path))
            });
            let cause =
                "this driver is missing, or `init` takes it for a student's file and leaves it out";
            problems.extend(lost.map(|path| Error::in_file(&path, None, cause).to_string()));
            if proven.iter().any(|name| name == language.name()) {
                continue;
            }
            // Empty files may well be refused, but only broken tools give an error.
            let names = language.files().iter();
            let empty = Submission {
                language: language.clone(),
                files: names
                    .clone()
                    .map(|name| (name.clone(), Vec::new()))
                    .collect(),
                paths: names.map(|name| (name.clone(), name.clone())).collect(),
                passed_over: Vec::new(),
            };
            match grader.build_only(&Work::Source(Ok(empty)), self.cancel) {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => problems.push(format!("{}: {error}", language.name())),
                Ok(()) if language.driver_files().is_empty() => {}
                Ok(()) => self.note(format!(
                    "no starter or sample in {} has been built with its driver",
                    language.name()
                ))?,
            }
        }
        if exercise.languages.len() > 1 || !problems.is_empty() {
            self.claim(
                "every language can be built, here and in a student's copy",
                problems,
            )?;
        }
        Ok(())
    }

    /// Returns the languages that have a starter.
    fn starters(&mut self, grader: &Grader) -> Result<Vec<String>> {
        let exercise = &grader.suite.exercise;
        let (mut languages, mut problems) = (Vec::new(), Vec::new());
        // A course of unit tests often starts from code that is broken, or is partly right.
        let is_strict = !exercise
            .groups
            .iter()
            .any(|group| group.kind.is_self_contained());
        for language in &exercise.languages {
            let mut alone = exercise.clone();
            alone.languages = vec![language.clone()];
            let path = exercise.starter_folder().join(language.main_file());
            if !path.is_file() {
                continue;
            }
            let report = self.grade(
                grader,
                Ok(Submission::starter(&alone)?),
                "grading the starter",
            )?;
            let earned = report.groups.iter().filter(|group| group.score > 0);
            let earned =
                earned.map(|group| format!("it earns {} in `{}`", group.score, group.name));
            let own: Vec<String> = if is_strict {
                report
                    .build
                    .iter()
                    .map(Failure::to_string)
                    .chain(earned)
                    .collect()
            } else if report.verdict == Verdict::Passed {
                vec!["it passes as it stands".to_owned()]
            } else {
                let error = report.build.iter().filter(|_| report.score.is_none());
                error.map(Failure::to_string).collect()
            };
            problems.extend(
                own.into_iter()
                    .map(|problem| match exercise.languages.len() {
                        1 => problem,
                        _ => format!("{}: {problem}", language.name()),
                    }),
            );
            languages.push(language.name().to_owned());
        }
        if languages.is_empty() {
            return Ok(languages);
        }
        let claim = if is_strict {
            "the starter builds and earns 0"
        } else {
            "the starter does not pass"
        };
        self.claim(claim, problems)?;
        let own = Submission::own(exercise, self.course.is_built_in)?.ok();
        let [own, starter] =
            [own, Submission::starter(exercise).ok()].map(|work| Some(work?.files));
        if own != starter {
            let [own, starter] =
                [exercise.folder(), exercise.starter_folder()].map(|own| files::shown(&own));
            self.note(format!(
                "{own} differs from {starter}, which is what students get"
            ))?;
        }
        Ok(languages)
    }

    /// Grades the samples and the catalogued mistakes. Returns the languages in which one was built.
    fn samples(&mut self, grader: &Grader) -> Result<Vec<String>> {
        let exercise = &grader.suite.exercise;
        (self.tell)(Finding::Progress(
            "grading the samples and mistakes".to_owned(),
        ))?;
        let (mut all, strays) = samples::in_folders(exercise)?;
        let in_folders = all.len();
        all.extend(catalogue::read(exercise)?);
        let fresh = evidence::gather(exercise, &all, self.cancel)?;
        let students = evidence::students_grader(exercise, fresh.clone())?;
        // The wanted verdict may show only in a group that waits for another.
        let mut suite = TestSuite::without_evidence(exercise.clone(), self.course.seed)?;
        suite.groups.retain(|group| !group.config.optional);
        for group in &mut suite.groups {
            group.config.needs.clear();
            group.config.needs_passed.clear();
        }
        let unblocked = Grader::new(suite, Options::default());
        let reports = parallel::map(
            &all,
            parallel::all_cores(),
            self.cancel,
            |sample, cancel| {
                let work = sample.work(exercise, cancel)?;
                let outcome = match sample.wanted {
                    Wanted::Named(_) => diagnose::grade(&students, &work, &mut (), cancel),
                    Wanted::OneOf(_) => unblocked.score(&work, cancel),
                    _ => grader.score(&work, cancel),
                };
                Ok(outcome.or_else(|error| grader.without_score(error))?.report)
            },
        )?;

        let (mut wrong_verdicts, mut wrong_names) = (strays, Vec::new());
        for (index, (sample, report)) in all.iter().zip(&reports).enumerate() {
            if sample.wanted.is_met_by(report) {
                continue;
            }
            match index.checked_sub(in_folders).map(|mistake| &fresh[mistake]) {
                Some(own) => wrong_names.push(sample.error(misdiagnosis(own, report, &fresh))),
                None => wrong_verdicts.push(sample.error(samples::outcome(report))),
            }
        }
        if fresh != Evidence::load(exercise)? {
            let path = files::shown(&Evidence::path(exercise));
            let bless = self.grader.with(["bless", &exercise.name]);
            wrong_names.push(Error::new(format!(
                "{path} is stale; update it with: {bless}"
            )));
        }
        for (claim, count, problems) in [
            ("every sample gets its verdict", in_folders, wrong_verdicts),
            (
                "every catalogued mistake is caught and named",
                fresh.len(),
                wrong_names,
            ),
        ] {
            if count > 0 || !problems.is_empty() {
                self.claim(&format!("{claim} ({count})"), problems)?;
            }
        }
        let built = reports.into_iter().filter(|report| report.build.is_none());
        Ok(built.filter_map(|report| report.language).collect())
    }

    /// What the reference fails, by its `report`.
    fn failures(&self, exercise: &Exercise, report: &ExerciseReport) -> Result<Vec<String>> {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let lines = failed.map(|case| format!("{}: {}", case.name, words::case(case)));
        let mut lines = first(lines.collect(), LISTED - 1, "cases");
        if report.verdict == Verdict::WrongOutput {
            // `bless` is advised only if it would help.
            let bless = self.grader.with(["bless", &report.name]);
            lines.push(match Outputs::find(exercise, self.cancel) {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(obstacle) => obstacle.to_string(),
                Ok(outputs) if outputs.stale.is_empty() => format!("No stored output is stale, so the reference's output may vary from run to run.\n{SEEDING}"),
                Ok(_) => format!("If the reference is right, update the outputs with: {bless}"),
            });
        }
        lines.extend(report.build.iter().map(Failure::to_string));
        Ok(lines)
    }
}

fn first(mut lines: Vec<String>, most: usize, what: &str) -> Vec<String> {
    if lines.len() > most + 1 {
        let rest = lines.split_off(most).len();
        lines.push(format!("and {rest} more {what}"));
    }
    lines
}

/// Why a mistake did not get its own name, and that alone, in `report`.
fn misdiagnosis(own: &Evidence, report: &ExerciseReport, catalogue: &[Evidence]) -> String {
    const ADVICE: &str = "add a case that tells them apart";
    let is_twin = |other: &&Evidence| other.name != own.name && other.witnesses == own.witnesses;
    let named: Vec<&str> = report.mistakes.iter().map(|other| &*other.name).collect();
    let cause = if own.witnesses.is_empty() {
        "slips through: no visible, scored case of its groups fails".to_owned()
    } else if let Some(twin) = catalogue.iter().find(is_twin) {
        format!("looks just like `{}`; {ADVICE}", twin.name)
    } else if named.is_empty() {
        "is caught but not named; add a case that only it fails".to_owned()
    } else {
        format!("is taken for `{}`; {ADVICE}", named.join("` and `"))
    };
    format!("`{}` {cause}", own.name)
}
