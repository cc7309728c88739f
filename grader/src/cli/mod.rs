//! The command line, with a module for each subcommand.

mod add_case;
mod bless;
mod check;
mod choice;
mod class;
mod completions;
pub mod console;
mod export;
mod grade_for;
mod gradebook;
mod help;
mod hint;
mod import;
mod init;
mod list;
mod merge;
mod new;
mod pack;
mod reset;
mod review;
mod run;
mod show;
mod verify;
mod watch;

use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::course::{Course, Exercise};
use crate::language::api;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, IoContext, Result};
use crate::util::invocation::Invocation;
use crate::workspace::progress::Progress;

/// Grades programming exercises, and says exactly what is wrong.
#[derive(Parser)]
#[command(name = "grader", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,

    /// The course's folder [default: the nearest one above, or else the built-in course]
    #[arg(
        long,
        global = true,
        value_name = "DIR",
        help_heading = "Options of every command"
    )]
    course: Option<PathBuf>,

    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        default_value = "auto",
        help_heading = "Options of every command"
    )]
    color: clap::ColorChoice,
}

const EXIT_STATUS: &str = "Exit status: 0 all passed; 1 the work failed; \
    2 bad usage, a broken course, no case to run, or the grader's own fault.";

#[derive(Subcommand)]
enum Command {
    /// Grade your work once
    #[command(alias = "test")]
    Check(check::Args),
    /// Grade your work each time that you save it
    Watch(watch::Args),
    /// Print an assignment, or its solution once you have passed
    Show(show::Args),
    /// Run the case that fails, and see all that your code prints
    Run(run::Args),
    /// Write a zip of the files to hand in, and grade it
    Pack(pack::Args),
    /// Show each exercise's state and score
    List,
    /// Give a hint for what fails now, a step further each time
    Hint(hint::Args),
    /// Start an exercise afresh, and keep a copy of your work
    Reset(reset::Args),
    /// Write a workspace to work in, or update one
    Init(init::Args),
    /// Add an exercise to the course
    New(new::Args),
    /// Add the exercises of a project, a course or a problem package
    Import(import::Args),
    /// Write each output.txt from the reference, and show what changed
    Bless(bless::Args),
    /// Store an input that a class page lists as a case
    AddCase(add_case::Args),
    /// Prove the course sound
    Verify(verify::Args),
    /// Grade a whole class, from a course system's download or a folder
    Class(Box<class::Args>),
    /// Mark a graded class by hand, in the browser
    Review(review::Args),
    /// Join the shards of a class that was graded in parts
    Merge(merge::Args),
    /// Add up the results of several exercises
    Gradebook(gradebook::Args),
    /// Set up grading on a course platform or a git host
    Export(export::Args),
    /// Print a script that completes these commands in a shell
    Completions(completions::Args),
    #[command(name = api::SUBCOMMAND, hide = true)]
    SurveyApi,
    #[command(hide = true)]
    GradeFor(grade_for::Args),
}

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    Error = 2,
}

/// What every subcommand is given.
pub struct Context {
    chosen_course: Option<PathBuf>,
    pub cancel: Cancel,
    /// How to call the grader in a command that we suggest.
    pub grader: Invocation,
}

impl Context {
    pub fn course(&self) -> Result<Course> {
        let course = Course::locate(self.chosen_course.as_deref())?;
        if course.is_built_in {
            console::note(&format!(
                "no course here, so using the built-in one, \"{}\"",
                course.title
            ));
        }
        Ok(course)
    }

    /// The course, for a command that changes it. `init_flags` are those that would make one.
    pub fn course_on_disk(&self, init_flags: &[&str]) -> Result<Course> {
        let course = Course::locate(self.chosen_course.as_deref())?;
        if course.is_built_in {
            let init = self
                .grader
                .with(["init", "my-course"])
                .with(init_flags.iter().copied());
            return Err(Error::new(format!(
                "there is no course in this folder or above it; `{init}` makes one to work in"
            )));
        }
        Ok(course)
    }
}

/// The exercise that is `named`, else the one whose folder we stand in, else the one last edited.
fn one_exercise(course: &Course, named: Option<&String>) -> Result<Exercise> {
    let chosen = course.choose(named.map_or(&[], std::slice::from_ref))?;
    let progress = Progress::new(course, String::new());
    let exercise = progress.last_edited(chosen.iter()).or(chosen.first());
    exercise
        .cloned()
        .ok_or_else(|| Error::new("the course has no exercise"))
}

impl Cli {
    /// Exits if the arguments are bad, or ask for help.
    pub fn from_arguments() -> Self {
        let matches = help::grouped(Self::command()).get_matches();
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<Status> {
        match self.color {
            clap::ColorChoice::Auto => {}
            clap::ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
            clap::ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
        }
        let grader = Invocation::current(self.course.as_deref());
        let context = &Context {
            chosen_course: self.course,
            cancel: Cancel::on_interrupt(),
            grader,
        };
        match self.command {
            Command::Check(args) => check::run(&args, context),
            Command::Watch(args) => watch::run(&args, context),
            Command::Show(args) => show::run(&args, context),
            Command::Run(args) => run::run(&args, context),
            Command::Pack(args) => pack::run(&args, context),
            Command::List => list::run(context),
            Command::Hint(args) => hint::run(&args, context),
            Command::Reset(args) => reset::run(&args, context),
            Command::Init(args) => init::run(&args, context),
            Command::Import(args) => import::run(&args, context),
            Command::New(args) => new::run(&args, context),
            Command::Class(args) => class::run(&args, context),
            Command::Review(args) => review::run(&args, context),
            Command::Merge(args) => merge::run(&args, context),
            Command::Gradebook(args) => gradebook::run(&args),
            Command::Completions(args) => completions::run(&args),
            Command::AddCase(args) => add_case::run(&args, context),
            Command::Bless(args) => bless::run(&args, context),
            Command::Verify(args) => verify::run(&args, context),
            Command::Export(args) => export::run(&args, context),
            Command::GradeFor(args) => grade_for::run(&args, context),
            Command::SurveyApi => api::serve()
                .map(|()| Status::Passed)
                .cannot("survey", "standard input"),
        }
    }
}
