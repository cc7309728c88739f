//! `grader check`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::ValueEnum;

use super::{Context, Status};
use crate::cli::console;
use crate::course::cases::{INPUT, OUTPUT, SETTINGS};
use crate::course::config::Group;
use crate::course::layout::EXERCISES;
use crate::course::{Course, Exercise};
use crate::engine::{self, Grader, Listener, Options, TestSuite, Work};
use crate::model::{Audience, Case, CaseReport, ExerciseReport, Isolation, Verdict};
use crate::render::{Format, github, text};
use crate::sandbox::Program;
use crate::submission::Submission;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result, did_you_mean};
use crate::util::invocation::Invocation;
use crate::util::{files, parallel};
use crate::workspace::STATE;
use crate::workspace::progress::Progress;

#[derive(Default, clap::Args)]
pub struct Args {
    /// [default: the exercise whose folder you stand in, or else all]
    #[arg(value_name = "EXERCISE")]
    pub exercises: Vec<String>,

    /// Grade the reference, not the code in exercises/
    #[arg(long, group = "work")]
    solution: bool,

    /// Grade this source file, folder or archive
    #[arg(long, group = "work", value_name = "PATH")]
    submission: Option<PathBuf>,

    /// Grade any program; `{input}` stands for the case's file, which else is its standard input
    #[arg(long, group = "work", value_name = "COMMAND")]
    exec: Option<String>,

    /// Run only this case or group, or those whose names hold or match this (repeatable)
    #[arg(long = "case", value_name = "PATTERN")]
    patterns: Vec<String>,

    /// Replay the cases in this folder and below, in place of the exercise's own
    #[arg(long, value_name = "DIR")]
    fixtures: Option<PathBuf>,

    /// Generate cases from this seed, in place of the course's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Also write the report to a file (repeatable)
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse_report)]
    reports: Vec<(Format, PathBuf)>,

    /// Who will read the report
    #[arg(long, value_enum, default_value_t)]
    audience: Audience,

    /// How many cases to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// List every failing case
    #[arg(long, short)]
    verbose: bool,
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
    let suites = suites(args, &course)?;
    let (info, seed) = (course.info()?, args.seed.or(course.seed));
    let report =
        |exercises| engine::report(info.clone(), seed, exercises).for_audience(args.audience);

    let (mut reports, mut status) = (Vec::new(), Status::Passed);
    for suite in suites {
        let grader = Grader::new(suite, args.options());
        let mut screen = Screen::new(args, &course, &grader.suite.exercise, &context.grader);
        let work = work(args, &course, &grader.suite.exercise)?;
        let exercise = grade(args, &grader, &work, &mut screen, context)?;
        if let Some(failure) = exercise.build.as_ref().filter(|_| exercise.score.is_none()) {
            console::error(&failure.to_string());
            reports.push(exercise);
            status = Status::Error;
            break;
        }
        let is_own = args.submission.is_none() && !args.solution && args.seed.is_none();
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
        console::out(&args.format.render(&report))?;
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

fn suites(args: &Args, course: &Course) -> Result<Vec<TestSuite>> {
    let exercises = course.choose(&args.exercises)?;
    let is_workspace = |path: &PathBuf| path.join(EXERCISES).is_dir();
    let is_for_one = args.exec.is_some()
        || args.fixtures.is_some()
        || args.submission.as_ref().is_some_and(|p| !is_workspace(p));
    if is_for_one && args.exercises.is_empty() && exercises.len() > 1 {
        return Err(Error::new(format!(
            "say which exercise this is for: {}",
            course.exercise_names.join(", ")
        )));
    }
    let suite = |exercise| match &args.fixtures {
        Some(folder) => TestSuite::from_folder(exercise, folder),
        None => TestSuite::new(exercise, args.seed.or(course.seed)),
    };
    let mut suites: Vec<TestSuite> = exercises.into_iter().map(suite).collect::<Result<_>>()?;
    if let Some(pattern) = args.patterns.iter().find(|pattern| {
        suites
            .iter()
            .all(|suite| suite.matching(pattern).is_empty())
    }) {
        return Err(no_match(pattern, &suites, args.audience));
    }
    if !args.patterns.is_empty() {
        for suite in &mut suites {
            let chosen: Vec<String> = args
                .patterns
                .iter()
                .flat_map(|pattern| suite.matching(pattern))
                .collect();
            suite.keep_only(|name| chosen.contains(name));
        }
        suites.retain(|suite| !suite.groups.is_empty());
    }
    Ok(suites)
}

fn no_match(pattern: &str, suites: &[TestSuite], audience: Audience) -> Error {
    let all = suites.iter().flat_map(|suite| &suite.groups);
    let wanted = pattern.split('/').next().unwrap_or(pattern);
    if let Some(reason) = all
        .clone()
        .filter(|group| *group.config.name == *wanted)
        .find_map(|s| s.unavailable)
    {
        return Error::new(format!(
            "no case matches `{pattern}` here: group `{wanted}` is {reason}"
        ));
    }
    let mut groups: Vec<&str> = Vec::new();
    for name in all.clone().map(|group| &*group.config.name) {
        if !groups.contains(&name) {
            groups.push(name);
        }
    }
    let seen = all.filter(|group| audience.sees_cases(group.config.hidden));
    let cases = seen.flat_map(|group| &group.names).map(String::as_str);
    let nearest = did_you_mean(pattern, cases.chain(groups.iter().copied()));
    Error::new(format!(
        "no case matches `{pattern}`{nearest}\nThe groups are: {}",
        groups.join(", ")
    ))
}

fn work(args: &Args, course: &Course, exercise: &Exercise) -> Result<Work> {
    Ok(Work::Source(match (&args.exec, &args.submission) {
        (Some(command), _) => return Ok(Work::Built(Program::from_command(command)?, None)),
        (_, Some(path)) => Submission::handed_in(exercise, path)?,
        _ if args.solution => Ok(Submission::reference(exercise)?),
        _ => Submission::own(exercise, course.is_built_in)?,
    }))
}

impl Args {
    fn options(&self) -> Options {
        Options {
            jobs: self.jobs.unwrap_or_else(parallel::all_cores),
            audience: self.audience,
            run_optional: self.solution,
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
    let result = grader.grade(work, screen, &context.cancel);
    let mut report = result.or_else(|error| grader.without_score(error))?.report;
    if args.submission.is_some()
        && report
            .protections
            .is_some_and(|held| held.files == Isolation::None)
    {
        console::warning(
            "this system could not keep the submission from the course's files, or from yours",
        );
    }
    if !args.solution {
        report.mark_for_hand_in();
    }
    Ok(report)
}

/// Prints the text format as grading goes, so that the first failure need not wait for the last.
struct Screen<'a> {
    args: &'a Args,
    course: &'a Course,
    exercise: &'a Exercise,
    /// `grader check`, on the same exercise and the same work.
    again: Invocation,
    /// None once it is printed, with the first failure if there is one.
    heading: Option<String>,
}

impl<'a> Screen<'a> {
    fn new(
        args: &'a Args,
        course: &'a Course,
        exercise: &'a Exercise,
        grader: &Invocation,
    ) -> Self {
        let mut words = vec!["check".to_owned(), exercise.name.clone()];
        words.extend(args.solution.then(|| "--solution".to_owned()));
        words.extend(
            args.submission
                .iter()
                .flat_map(|path| ["--submission".to_owned(), path.display().to_string()]),
        );
        words.extend(
            args.exec
                .iter()
                .flat_map(|command| ["--exec".to_owned(), command.clone()]),
        );
        if args.audience == Audience::Instructor {
            words.push("--audience=instructor".to_owned());
        }
        let heading = Some(text::heading(&exercise.name, &exercise.title));
        Self {
            args,
            course,
            exercise,
            again: grader.with(words),
            heading,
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
            self.print(&text::opening(exercise))?;
        }
        self.print(&text::rest(
            exercise,
            if self.args.verbose {
                usize::MAX
            } else {
                text::LISTED
            },
        ))
    }

    /// Saves a shrunk case as a fixture, which outlives the seed and can go into the course.
    fn save(&self, case: &Case) -> Result<PathBuf> {
        let name = format!(
            "{}-{}",
            self.exercise.name,
            &Digest::of(&case.input.stdin)[..6]
        );
        let folder = self.course.root.join(STATE).join("shrunk").join(name);
        files::write_atomically(&folder.join(INPUT), &case.input.stdin)?;
        files::write_atomically(&folder.join(OUTPUT), case.expected.stdout())?;
        // Under `--fixtures` no group applies, so the case must carry the group's rule.
        if case.compare != self.exercise.compare_in(&Group::default()) {
            let rule = toml::to_string(&case.compare).expect("a rule is plain data");
            files::write_atomically(&folder.join(SETTINGS), format!("[compare]\n{rule}"))?;
        }
        Ok(folder)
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
        let _ = self.print(&text::first_failure(case));
    }

    fn rerun(&mut self, case: &Case, is_shrunk: bool) -> Option<String> {
        let saved = is_shrunk.then(|| self.save(case).ok()).flatten();
        let folder = saved.or_else(|| case.path.clone().filter(|_| self.args.fixtures.is_some()));
        let words = match (folder, self.args.seed.filter(|_| case.path.is_none())) {
            (Some(folder), _) => vec!["--fixtures".to_owned(), files::shown(&folder)],
            (None, Some(seed)) => vec![
                format!("--seed={seed}"),
                "--case".to_owned(),
                case.name.clone(),
            ],
            (None, None) => vec!["--case".to_owned(), case.name.clone()],
        };
        Some(self.again.with(words).to_string())
    }
}
