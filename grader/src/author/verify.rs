//! The claims that hold of a sound course.

use super::catalogue::{self, VariantRun, try_catalogue};
use super::lint;
use super::samples::{self, Wanted};
use crate::course::mistakes::{self, Evidence};
use crate::course::{Course, Exercise, layout};
use crate::engine::{Grader, Options, TestSuite, Work};
use crate::model::{Audience, ExerciseReport, Failure, Verdict};
use crate::render::words;
use crate::submission::{Found, Submission};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;
use crate::util::invocation::Invocation;

const FULL_MARKS: u32 = 100;
/// How many problems a claim lists, and how many lines of each, so that it fits a screen.
const LISTED: usize = 6;
const MAX_LINES: usize = 8;

/// What verifying has to tell, as it goes.
pub enum Finding {
    /// It holds if there are no problems.
    Claim(String, Vec<String>),
    Note(String),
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
        let reference = Submission::reference(exercise)?;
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

        let options = Options {
            audience: Audience::Instructor,
            run_optional: true,
            ..Options::default()
        };
        let grader = Grader::new(TestSuite::new(exercise.clone(), self.course.seed)?, options);
        let report = self.grade(&grader, Ok(reference), "grading the reference")?;
        let is_reference_right =
            self.claim("the reference passes every case", self.failures(&report))?;
        let mut proven = self.starters(&grader)?;
        proven.extend(report.language);
        if is_reference_right {
            proven.extend(self.samples(&grader)?);
        }
        self.languages(&grader, &proven)?;
        if is_reference_right {
            self.mistakes(exercise)?;
        }
        Ok(())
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

    /// Tools that fail are a finding like any other, so they give a report without a score.
    fn grade(&mut self, grader: &Grader, code: Found, doing: &str) -> Result<ExerciseReport> {
        (self.tell)(Finding::Progress(doing.to_owned()))?;
        let result = grader.score(&Work::Source(code), self.cancel);
        Ok(result.or_else(|error| grader.without_score(error))?.report)
    }

    /// Finds out now what would else be met with the first student who chooses another language.
    fn languages(&mut self, grader: &Grader, proven: &[String]) -> Result<()> {
        let exercise = &grader.suite.exercise;
        let handed_out = layout::course_files(&exercise.root).cannot("read", &exercise.root)?;
        let mut problems = Vec::new();
        for language in &exercise.languages {
            let drivers = language
                .driver_files()
                .into_iter()
                .map(|file| exercise.folder().join(file));
            let lost =
                drivers.filter(|path| !handed_out.contains(&files::name_in(&exercise.root, path)));
            let cause =
                "this driver is missing, or `init` takes it for a student's file and leaves it out";
            problems.extend(lost.map(|path| Error::in_file(&path, None, cause).to_string()));
            if proven.iter().any(|name| name == language.name()) {
                continue;
            }
            // Empty files may well be refused, but only broken tools give an error.
            let files = language
                .files()
                .iter()
                .map(|name| (name.clone(), Vec::new()));
            let empty = Submission {
                language: language.clone(),
                files: files.collect(),
                paths: language
                    .files()
                    .iter()
                    .map(|name| (name.clone(), name.clone()))
                    .collect(),
                passed_over: Vec::new(),
            };
            match grader.build_only(&Work::Source(Ok(empty)), self.cancel) {
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(error) => problems.push(format!("{}: {error}", language.name())),
                Ok(()) if language.driver_files().is_empty() => {}
                Ok(()) => (self.tell)(Finding::Note(format!(
                    "no starter or sample in {} has been built with its driver",
                    language.name()
                )))?,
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
            let own = report.build.iter().map(Failure::to_string).chain(earned);
            problems.extend(own.map(|problem| match exercise.languages.len() {
                1 => problem,
                _ => format!("{}: {problem}", language.name()),
            }));
            languages.push(language.name().to_owned());
        }
        if languages.is_empty() {
            return Ok(languages);
        }
        self.claim("the starter builds and earns 0", problems)?;
        let own = Submission::own(exercise, self.course.is_built_in)?.ok();
        if own.map(|own| own.files)
            != Submission::starter(exercise)
                .ok()
                .map(|starter| starter.files)
        {
            (self.tell)(Finding::Note(format!(
                "{} differs from {}, which is what students get",
                files::shown(&exercise.folder()),
                files::shown(&exercise.starter_folder())
            )))?;
        }
        Ok(languages)
    }

    /// Returns the languages in which a sample was built.
    fn samples(&mut self, grader: &Grader) -> Result<Vec<String>> {
        let exercise = &grader.suite.exercise;
        let (all, errors) = samples::list(exercise)?;
        let mut problems: Vec<String> = errors.iter().map(Error::to_string).collect();
        let mut languages = Vec::new();
        // The wanted verdict may show only in a group that waits for another.
        let mut suite = TestSuite::without_evidence(exercise.clone(), self.course.seed)?;
        suite.groups.retain(|group| !group.config.optional);
        suite
            .groups
            .iter_mut()
            .for_each(|group| group.config.needs.clear());
        let unblocked = Grader::new(suite, Options::default());
        for sample in &all {
            let path = files::shown(&sample.path);
            let own = if matches!(sample.wanted, Wanted::OneOf(_)) {
                &unblocked
            } else {
                grader
            };
            let report = self.grade(
                own,
                Submission::handed_in(exercise, &sample.path)?,
                &format!("grading {path}"),
            )?;
            if !sample.wanted.is_met_by(&report) {
                problems.push(format!("{path}: {}", samples::outcome(&report)));
            }
            languages.extend(report.language.filter(|_| report.build.is_none()));
        }
        if !all.is_empty() || !problems.is_empty() {
            self.claim(
                &format!("every sample gets its verdict ({})", all.len()),
                problems,
            )?;
        }
        Ok(languages)
    }

    fn failures(&self, report: &ExerciseReport) -> Vec<String> {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let lines = failed.map(|case| format!("{}: {}", case.name, words::case(case)));
        let mut lines = first(lines.collect(), LISTED - 1, "cases");
        if report.verdict == Verdict::WrongOutput {
            let bless = self.grader.with(["bless", &report.name]);
            lines.push(format!(
                "If the reference is right, update the outputs with: {bless}"
            ));
        }
        lines.extend(report.build.iter().map(Failure::to_string));
        lines
    }

    fn mistakes(&mut self, exercise: &Exercise) -> Result<()> {
        (self.tell)(Finding::Progress(
            "running the catalogued mistakes".to_owned(),
        ))?;
        let runs = try_catalogue(exercise, self.cancel)?;
        let fresh: Vec<Evidence> = runs.iter().map(|run| run.evidence.clone()).collect();
        let path = mistakes::catalogue_path(exercise);
        let named = catalogue::names(exercise, &runs, self.cancel)?;
        let problem = |(run, named): (&VariantRun, Vec<String>)| {
            let cause = misdiagnosis(&run.evidence, &named, &fresh)?;
            let cause = format!("`{}` {cause}", run.evidence.name);
            Some(Error::in_file(&path, Some(run.line), cause).to_string())
        };
        let mut problems: Vec<String> = runs.iter().zip(named).filter_map(problem).collect();
        if fresh != Evidence::load(exercise)? {
            let path = files::shown(&Evidence::path(exercise));
            let bless = self.grader.with(["bless", &exercise.name]);
            problems.push(format!("{path} is stale; update it with: {bless}"));
        }
        if !runs.is_empty() || !problems.is_empty() {
            let claim = format!(
                "every catalogued mistake is caught and named ({})",
                runs.len()
            );
            self.claim(&claim, problems)?;
        }
        Ok(())
    }
}

fn first(mut lines: Vec<String>, most: usize, what: &str) -> Vec<String> {
    if lines.len() > most + 1 {
        let rest = lines.split_off(most).len();
        lines.push(format!("and {rest} more {what}"));
    }
    lines
}

/// Why the variant would not get its own name, if it would not.
fn misdiagnosis(own: &Evidence, named: &[String], catalogue: &[Evidence]) -> Option<String> {
    const ADVICE: &str = "add a case that tells them apart";
    let is_twin = |other: &&Evidence| other.name != own.name && other.witnesses == own.witnesses;
    Some(match (named, catalogue.iter().find(is_twin)) {
        _ if own.witnesses.is_empty() => {
            "slips through: no visible, scored case of its groups fails".to_owned()
        }
        ([only], _) if *only == own.name => return None,
        (_, Some(twin)) => format!("looks just like `{}`; {ADVICE}", twin.name),
        ([], None) => "is caught but not named; add a case that only it fails".to_owned(),
        (others, None) => format!("is taken for `{}`; {ADVICE}", others.join("` and `")),
    })
}
