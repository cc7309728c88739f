//! `grader verify`

use super::{Context, Status};
use crate::author::lint;
use crate::cli::console;
use crate::course::mistakes::{self, Evidence};
use crate::course::{Course, Exercise};
use crate::engine::evidence::try_catalogue;
use crate::engine::{Options, TestSuite};
use crate::language::Work;
use crate::model::{Audience, ExerciseReport, Failure, Verdict};
use crate::render::style::{BAD, GOOD, STRONG, paint};
use crate::render::words;
use crate::submission::Submission;
use crate::util::error::{Error, Result};
use crate::util::files;
use crate::util::text::count;

const FULL_MARKS: u32 = 100;
/// How many failing cases a fault lists.
const LISTED: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else all]
    #[arg(value_name = "EXERCISE")]
    exercises: Vec<String>,
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course()?;
    let mut audit = Audit {
        context,
        course: &course,
        faults: 0,
    };
    let unlisted = lint::in_course(&course)?;
    if args.exercises.is_empty() && !unlisted.is_empty() {
        audit.claim(
            "every exercise is listed",
            unlisted.iter().map(Error::to_string).collect(),
        )?;
    }
    for exercise in course.choose(&args.exercises)? {
        console::line(paint(STRONG, &exercise.name))?;
        audit.exercise(exercise)?;
    }
    if audit.faults > 0 {
        console::line(paint(
            BAD.bold(),
            format!(
                "The course is not sound: {} failed.",
                count(audit.faults, "check")
            ),
        ))?;
        return Ok(Status::Error);
    }
    console::line(paint(GOOD.bold(), "All is sound."))?;
    Ok(Status::Passed)
}

struct Audit<'a> {
    context: &'a Context,
    course: &'a Course,
    faults: usize,
}

impl Audit<'_> {
    /// Prints `claim`, which holds if there are no `faults`, and tells whether it does.
    fn claim(&mut self, claim: &str, faults: Vec<String>) -> Result<bool> {
        let holds = faults.is_empty();
        self.faults += usize::from(!holds);
        let sign = if holds {
            paint(GOOD, "✓")
        } else {
            paint(BAD, "✗ not so:")
        };
        console::line(format!("  {sign} {claim}"))?;
        for fault in faults {
            console::line(format!("      {}", fault.replace('\n', "\n      ")))?;
        }
        Ok(holds)
    }

    fn exercise(&mut self, exercise: Exercise) -> Result<()> {
        let reference = Submission::reference(&exercise)?;
        let points: u32 = exercise
            .groups
            .iter()
            .map(|group| u32::from(group.points))
            .sum();
        let off =
            (points != FULL_MARKS).then(|| format!("those in exercise.toml add up to {points}"));
        self.claim(
            "the groups' points add up to 100",
            off.into_iter().collect(),
        )?;
        let strays = lint::in_exercise(&exercise)?
            .iter()
            .map(Error::to_string)
            .collect();
        if !self.claim("no case is incomplete or stray", strays)? {
            return Ok(());
        }

        let suite = TestSuite::new(exercise, self.course.seed)?;
        let report = self.grade(&suite, reference, "the reference")?;
        let is_reference_right =
            self.claim("the reference passes every case", self.failures(&report))?;
        let starter = Submission::starter(&suite.exercise)?;
        let is_in_place = Submission::own(&suite.exercise, self.course.is_built_in)?
            .is_ok_and(|own| own.files == starter.files);
        let report = self.grade(&suite, starter, "the starter")?;
        let earned = report.groups.iter().filter(|group| group.score > 0);
        let earned = earned.map(|group| format!("it earns {} in `{}`", group.score, group.name));
        self.claim(
            "the starter builds and earns 0",
            build_failure(&report).into_iter().chain(earned).collect(),
        )?;
        if !is_in_place {
            let (own, pristine) = (suite.exercise.folder(), suite.exercise.starter_folder());
            console::note(&format!(
                "{} differs from {}, which is what students get",
                files::shown(&own),
                files::shown(&pristine)
            ));
        }
        if is_reference_right {
            self.mistakes(&suite)?;
        }
        Ok(())
    }

    fn grade(&self, suite: &TestSuite, code: Submission, what: &str) -> Result<ExerciseReport> {
        console::progress(&format!("grading {what}"));
        let options = Options {
            audience: Audience::Instructor,
            run_optional: true,
            ..Options::default()
        };
        suite.grade(
            &Work::new(&suite.exercise, Ok(code)),
            options,
            &mut (),
            &self.context.cancel,
        )
    }

    fn failures(&self, report: &ExerciseReport) -> Vec<String> {
        let failed = report.cases.iter().filter(|case| case.verdict.is_failure());
        let mut lines: Vec<String> = failed
            .map(|case| format!("{}: {}", case.name, words::case(case)))
            .collect();
        if lines.len() > LISTED {
            let rest = lines.split_off(LISTED).len();
            lines.push(format!("and {rest} more"));
        }
        if report.verdict == Verdict::WrongOutput {
            let bless = self.context.grader.with(["bless", &report.name]);
            lines.push(format!(
                "If the reference is right, update the outputs with: {bless}"
            ));
        }
        lines.extend(build_failure(report));
        lines
    }

    fn mistakes(&mut self, suite: &TestSuite) -> Result<()> {
        console::progress("running the catalogued mistakes");
        let trials = try_catalogue(&suite.exercise, &self.context.cancel)?;
        let fresh: Vec<Evidence> = trials.iter().map(|trial| trial.evidence.clone()).collect();
        let mut faults = Vec::new();
        for trial in &trials {
            let (name, named) = (&trial.evidence.name, trial.diagnosis(&fresh));
            let twin = fresh
                .iter()
                .find(|other| other.name != *name && other.witnesses == trial.evidence.witnesses);
            let cause = match (named.as_slice(), twin) {
                _ if trial.evidence.witnesses.is_empty() => {
                    "slips through: no visible, scored case of its groups fails".to_owned()
                }
                ([only], _) if only == name => continue,
                (_, Some(twin)) => format!(
                    "looks just like `{}`; add a case that tells them apart",
                    twin.name
                ),
                ([], None) => "is caught but not named; add a case that only it fails".to_owned(),
                (others, None) => format!(
                    "is taken for `{}`; add a case that tells them apart",
                    others.join("` and `")
                ),
            };
            let path = mistakes::catalogue_path(&suite.exercise);
            faults.push(
                Error::in_file(&path, Some(trial.line), format!("`{name}` {cause}")).to_string(),
            );
        }
        if fresh != Evidence::load(&suite.exercise)? {
            let bless = self.context.grader.with(["bless", &suite.exercise.name]);
            faults.push(format!(
                "{} is stale; update it with: {bless}",
                files::shown(&Evidence::path(&suite.exercise))
            ));
        }
        if !trials.is_empty() || !faults.is_empty() {
            self.claim(
                &format!(
                    "every catalogued mistake is caught and named ({})",
                    trials.len()
                ),
                faults,
            )?;
        }
        Ok(())
    }
}

fn build_failure(report: &ExerciseReport) -> Option<String> {
    report.build.as_ref().map(Failure::to_string)
}
