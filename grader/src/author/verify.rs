//! The claims that hold of a sound course.

use super::catalogue::{VariantRun, try_catalogue};
use super::lint;
use crate::course::mistakes::{self, Evidence};
use crate::course::{Course, Exercise};
use crate::engine::{Grader, Options, TestSuite, Work};
use crate::model::{Audience, ExerciseReport, Failure, Verdict};
use crate::render::words;
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files;
use crate::util::invocation::Invocation;

const FULL_MARKS: u32 = 100;
/// How many failing cases a claim lists.
const LISTED: usize = 5;

/// What verifying has to tell, as it goes.
pub enum Finding {
    /// It holds if there are no problems.
    Claim(String, Vec<String>),
    Note(String),
    Progress(&'static str),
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
        let report = self.grade(&grader, reference, "grading the reference")?;
        let is_reference_right =
            self.claim("the reference passes every case", self.failures(&report))?;
        self.starter(&grader)?;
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
        let holds = problems.is_empty();
        (self.tell)(Finding::Claim(claim.to_owned(), problems)).map(|()| holds)
    }

    fn grade(
        &mut self,
        grader: &Grader,
        code: Submission,
        doing: &'static str,
    ) -> Result<ExerciseReport> {
        (self.tell)(Finding::Progress(doing))?;
        Ok(grader
            .grade(&Work::Source(Ok(code)), &mut (), self.cancel)?
            .report)
    }

    fn starter(&mut self, grader: &Grader) -> Result<()> {
        let exercise = &grader.suite.exercise;
        let starter = Submission::starter(exercise)?;
        let own = Submission::own(exercise, self.course.is_built_in)?;
        let is_in_place = own.is_ok_and(|own| own.files == starter.files);
        let report = self.grade(grader, starter, "grading the starter")?;
        let earned = report.groups.iter().filter(|group| group.score > 0);
        let earned = earned.map(|group| format!("it earns {} in `{}`", group.score, group.name));
        let unbuilt = report.build.iter().map(Failure::to_string);
        self.claim("the starter builds and earns 0", unbuilt.chain(earned))?;
        if is_in_place {
            return Ok(());
        }
        (self.tell)(Finding::Note(format!(
            "{} differs from {}, which is what students get",
            files::shown(&exercise.folder()),
            files::shown(&exercise.starter_folder())
        )))
    }

    fn failures(&self, report: &ExerciseReport) -> Vec<String> {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let lines = failed.map(|case| format!("{}: {}", case.name, words::case(case)));
        let mut lines: Vec<String> = lines.collect();
        if lines.len() > LISTED {
            let rest = lines.split_off(LISTED).len();
            lines.push(format!("and {rest} more"));
        }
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
        (self.tell)(Finding::Progress("running the catalogued mistakes"))?;
        let runs = try_catalogue(exercise, self.cancel)?;
        let fresh: Vec<Evidence> = runs.iter().map(|run| run.evidence.clone()).collect();
        let path = mistakes::catalogue_path(exercise);
        let problem = |run: &VariantRun| {
            let cause = format!("`{}` {}", run.evidence.name, misdiagnosis(run, &fresh)?);
            Some(Error::in_file(&path, Some(run.line), cause).to_string())
        };
        let mut problems: Vec<String> = runs.iter().filter_map(problem).collect();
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

/// Why the variant would not get its own name, if it would not.
fn misdiagnosis(run: &VariantRun, catalogue: &[Evidence]) -> Option<String> {
    const ADVICE: &str = "add a case that tells them apart";
    let own = &run.evidence;
    let is_twin = |other: &&Evidence| other.name != own.name && other.witnesses == own.witnesses;
    Some(
        match (
            &run.diagnosis(catalogue)[..],
            catalogue.iter().find(is_twin),
        ) {
            _ if own.witnesses.is_empty() => {
                "slips through: no visible, scored case of its groups fails".to_owned()
            }
            ([only], _) if *only == own.name => return None,
            (_, Some(twin)) => format!("looks just like `{}`; {ADVICE}", twin.name),
            ([], None) => "is caught but not named; add a case that only it fails".to_owned(),
            (others, None) => format!("is taken for `{}`; {ADVICE}", others.join("` and `")),
        },
    )
}
