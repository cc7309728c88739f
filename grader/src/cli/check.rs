//! `grader check`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use super::choice::Choice;
use super::{Context, Status, console};
use crate::course::{Course, Exercise};
use crate::diagnose::{self, Listener};
use crate::engine::{self, Grader, Options, Work};
use crate::model::{Audience, Case, CaseReport, ExerciseReport, Isolation, Rerun, Verdict};
use crate::render::{Format, github, text};
use crate::util::error::{Error, Result};
use crate::util::invocation::Invocation;
use crate::util::{files, parallel};
use crate::workspace::progress::Progress;

#[derive(Default, clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else all]
    #[arg(value_name = "EXERCISE")]
    pub exercises: Vec<String>,

    #[command(flatten)]
    choice: Choice,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also write the report to a file (repeatable)
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse_report)]
    reports: Vec<(Format, PathBuf)>,

    /// How many cases to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// List every failing case
    #[arg(long, short)]
    verbose: bool,

    /// Run every case, however many time out
    #[arg(long)]
    keep_going: bool,

    /// Only score the work, and look for no cause of a failure
    #[arg(long)]
    no_diagnosis: bool,
}

fn parse_report(argument: &str) -> Result<(Format, PathBuf), String> {
    let halves = argument
        .split_once('=')
        .filter(|(_, file)| !file.is_empty());
    let (format, file) = halves.ok_or("write it as FORMAT=FILE, such as json=report.json")?;
    let names = Format::value_variants()
        .iter()
        .filter_map(ValueEnum::to_possible_value);
    let names: Vec<String> = names.map(|name| name.get_name().to_owned()).collect();
    let format = Format::from_str(format, true)
        .map_err(|_| format!("the formats are {}", names.join(", ")))?;
    Ok((format, file.into()))
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let course = context.course()?;
    let suites = args.choice.suites(&args.exercises, &course)?;
    let (info, seed) = (course.info()?, args.choice.seed.or(course.seed));
    let report = |exercises| {
        engine::report(info.clone(), seed, exercises).for_audience(args.choice.audience)
    };

    let (mut reports, mut status) = (Vec::new(), Status::Passed);
    for mut suite in suites {
        suite.stops_early = args.is_only_feedback();
        let grader = Grader::new(suite, args.options());
        let mut screen = Screen::new(args, &grader.suite.exercise, &context.grader);
        let work = args.choice.work(&course, &grader.suite.exercise)?;
        let exercise = grade(args, &grader, &work, &mut screen, context)?;
        if let Some(failure) = exercise.build.as_ref().filter(|_| exercise.score.is_none()) {
            console::error(&failure.to_string());
            reports.push(exercise);
            status = Status::Error;
            break;
        }
        warn_if_unconfined(&args.choice, &course, &grader.suite.exercise, &exercise);
        let is_own =
            args.choice.submission.is_none() && !args.choice.solution && args.choice.seed.is_none();
        if let Some(own) = work.submission().filter(|_| is_own) {
            Progress::new(&course, info.digest.clone()).note(own, &exercise);
        }
        screen.finish(&report(vec![exercise.clone()]).exercises[0])?;
        if !matches!(exercise.verdict, Verdict::Passed | Verdict::NotRun) {
            status = Status::Failed;
        }
        reports.push(exercise);
    }

    let report = report(reports);
    for (format, file) in &args.reports {
        files::write(file, format.render(&report))?;
    }
    if args.format == Format::Github {
        console::out_with_commands(&args.format.render(&report))?;
        github::summarise(&report)?;
    } else if args.format != Format::Text {
        console::verbatim(&args.format.render(&report))?;
    } else if status != Status::Error {
        console::out(&text::closing(&report))?;
    }
    if report
        .exercises
        .iter()
        .all(|exercise| exercise.verdict == Verdict::NotRun)
    {
        return Err(Error::new("no case could be run here"));
    }
    Ok(status)
}

impl Args {
    /// Whether nobody could take the result for a grade.
    fn is_only_feedback(&self) -> bool {
        let is_read_once = self.format == Format::Text && self.reports.is_empty();
        is_read_once && self.choice.audience == Audience::Student && !self.keep_going
    }

    fn options(&self) -> Options {
        Options {
            jobs: self.jobs.unwrap_or_else(parallel::all_cores),
            audience: self.choice.audience,
            run_optional: self.choice.solution,
            always_shrink: self.format != Format::Text || !self.reports.is_empty(),
            ..Options::default()
        }
    }
}

fn grade(
    args: &Args,
    grader: &Grader,
    work: &Work,
    screen: &mut Screen,
    context: &Context,
) -> Result<ExerciseReport> {
    console::progress(&format!("{}: building", grader.suite.exercise.name));
    let result = if args.no_diagnosis {
        grader.score(work, &context.cancel)
    } else {
        diagnose::grade(grader, work, screen, &context.cancel)
    };
    let mut report = result.or_else(|error| grader.without_score(error))?.report;
    if !args.choice.solution {
        report.mark_for_hand_in();
    }
    Ok(report)
}

/// A student runs only their own code, and has no answers to keep from it.
fn warn_if_unconfined(
    choice: &Choice,
    course: &Course,
    exercise: &Exercise,
    report: &ExerciseReport,
) {
    let has_secrets = exercise.has_reference() && !course.publishes_solutions;
    let is_instructor = has_secrets || choice.audience == Audience::Instructor;
    let is_open = report
        .protections
        .is_some_and(|held| held.files == Isolation::None);
    if choice.submission.is_some() && is_instructor && is_open {
        console::warning(
            "this system could not keep the submission from the course's files, or from yours",
        );
    }
}

/// Prints the text format as grading goes, so that the first failure need not wait for the last.
struct Screen<'a> {
    args: &'a Args,
    exercise: &'a Exercise,
    grader: &'a Invocation,
    /// None once it is printed, with the first failure if there is one.
    heading: Option<String>,
}

impl<'a> Screen<'a> {
    fn new(args: &'a Args, exercise: &'a Exercise, grader: &'a Invocation) -> Self {
        Self {
            args,
            exercise,
            grader,
            heading: Some(text::heading(&exercise.name, &exercise.title)),
        }
    }

    fn print(&mut self, text: &str) -> Result<()> {
        if self.args.format != Format::Text {
            return Ok(());
        }
        console::out(&(self.heading.take().unwrap_or_default() + text))
    }

    fn finish(&mut self, exercise: &ExerciseReport) -> Result<()> {
        if self.heading.is_some() {
            self.print(&text::opening(exercise, console::layout()))?;
        }
        let listed = if self.args.verbose {
            usize::MAX
        } else {
            text::LISTED
        };
        self.print(&text::rest(exercise, listed, console::layout()))
    }
}

impl Listener for Screen<'_> {
    fn started_group(&mut self, name: &str) {
        console::progress(&format!("{}: running {name}", self.exercise.name));
    }

    fn first_failure(&mut self, case: &CaseReport) {
        // If the rest are as small, that is said above it.
        if case
            .failure
            .as_ref()
            .is_some_and(|failure| failure.cosmetic.is_some())
        {
            return;
        }
        // If printing fails, it fails again in `finish`, where that can be reported.
        let _ = self.print(&text::first_failure(case, console::layout()));
    }

    fn rerun(&mut self, case: &Case, is_shrunk: bool) -> Option<Rerun> {
        Some(
            self.args
                .choice
                .rerun(self.grader, self.exercise, case, is_shrunk),
        )
    }
}
