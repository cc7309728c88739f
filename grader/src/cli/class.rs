//! `grader class`

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::{Context, Status};
use crate::class::download::Download;
use crate::class::folder::Folder;
use crate::class::layout::{Contents, Layout, Time};
use crate::class::results::{self, AttemptPolicy, ClassResults, Group, Provenance};
use crate::class::roster::Roster;
use crate::class::run::ClassRun;
use crate::class::shard::Shard;
use crate::class::summary::summary;
use crate::class::{dates, export, overrides, students};
use crate::cli::console;
use crate::engine::{Grader, Options, TestSuite};
use crate::language::Toolchain;
use crate::model::CourseInfo;
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::text::count;
use crate::util::{files, parallel};

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 every student has a score; 2 otherwise.")]
pub struct Args {
    exercise: String,

    /// A download from A+, Moodle, Canvas or Gradescope, or a folder or archive with a folder,
    /// archive or file for each student
    source: PathBuf,

    /// The folder for the results; with the same one, a run goes on or regrades what changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// A CSV with the ids and names of everybody in the class, or Moodle's grading worksheet
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,

    /// A CSV of scores set by hand, with the columns id, score and reason
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,

    /// Which of a student's attempts counts
    #[arg(long, value_enum, default_value_t)]
    attempt: AttemptPolicy,

    /// Mark work from A+ or Gradescope late after this, such as 2026-03-01T23:59:59+02:00
    #[arg(long, value_name = "TIME", value_parser = parse_deadline)]
    deadline: Option<Time>,

    /// For the import file: the exercise's id in A+, or the assignment's name in Canvas
    #[arg(long, value_name = "ID")]
    assignment: Option<String>,

    /// What the source is [default: told from its names]
    #[arg(long, value_enum)]
    layout: Option<Layout>,

    /// How many students to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Grade only the I-th of N parts of the class, for `grader merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Use nothing that was stored: build and run everything again
    #[arg(long)]
    regrade: bool,

    /// Go on even if students' code cannot be kept from the answers, each other and your files
    #[arg(long)]
    allow_unconfined: bool,
}

fn parse_deadline(text: &str) -> Result<Time, String> {
    dates::parse(text, None)
}

pub fn run(args: &Args, context: &Context) -> Result<Status> {
    let _empty_store = args.regrade.then(Store::start_empty).transpose()?;
    let (course, cancel) = (context.course()?, &context.cancel);
    let (suite, info) = (
        TestSuite::new(course.exercise(&args.exercise)?, course.seed)?,
        course.info()?,
    );
    let (exercise, groups) = (&suite.exercise.clone(), scored_groups(&suite));
    let download = Download::open(&args.source, &args.out)?;
    let mut contents = Contents::read(&download, exercise, args.layout)?;
    args.check_against(&contents)?;
    let roster = args.roster.as_ref().map(|p| Roster::read(p, &contents));
    let roster = roster.transpose()?;
    let mut students = students::enrol(&contents, roster.as_ref())?;
    if let Some(path) = &args.overrides {
        overrides::apply(path, &mut students, groups.iter().map(|g| g.points).sum())?;
    }

    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let folder = Folder::claim(&args.out, &exercise.name, shard)?;
    if info.built_in
        && folder
            .previous
            .as_ref()
            .is_some_and(|old| !old.provenance.course.built_in)
    {
        let cause = "these grades rest on a course of your own, not the built-in one; \
            run this in that course's folder, or name it with --course";
        return Err(Error::in_file(&args.out, None, cause));
    }
    let grader = args.grader(suite, folder.store(args.regrade)?, &info, cancel)?;
    let provenance = args.provenance(&grader.suite, &info, &download, contents.layout)?;
    let class = ClassRun {
        download: &download,
        hand_ins: &contents.hand_ins,
        grader: &grader,
        folder: &folder,
        provenance: &provenance,
        seed: course.seed,
    };
    folder.begin()?;
    let teams = shard.share(students::teams(&students));
    let jobs = args.jobs.unwrap_or_else(parallel::all_cores);
    grader.prepare(jobs, cancel)?;
    let rows = class.run(&teams, jobs, cancel).inspect_err(|error| {
        if matches!(error, Error::Cancelled) {
            console::note("interrupted; the same command goes on from here");
        }
    })?;
    let anew = count(grader.graded_anew(), "submission");
    console::note(&format!("judged {anew} anew"));

    let roster = roster.unwrap_or_default();
    contents.strays.extend(roster.strays);
    let mistakes = grader.suite.evidence.iter();
    let assignment = args.assignment.as_ref().unwrap_or(&exercise.title);
    let results = ClassResults {
        version: results::VERSION,
        provenance,
        shard,
        title: exercise.title.clone(),
        groups,
        mistakes: mistakes.map(|m| (m.name.clone(), m.says.clone())).collect(),
        rows,
        strays: contents.strays,
        worksheet: roster.worksheet,
        column: roster.columns.into_iter().find(|c| c.is_for(assignment)),
    };
    publish(&results, &folder)
}

/// Writes the files about the whole class, and tells how it went.
pub fn publish(results: &ClassResults, folder: &Folder) -> Result<Status> {
    folder.finish(results)?;
    let previous = folder.previous.as_ref();
    console::out(&summary(results, previous, &folder.path))?;
    if let Some(advice) = export::advice(results) {
        console::warning(&advice);
    }
    if previous.is_some_and(|old| {
        old.provenance.overrides.is_some() && results.provenance.overrides.is_none()
    }) {
        console::warning("the last run had --overrides and this one has not, so none is applied");
    }
    match results.rows.iter().filter(|r| r.score().is_none()).count() {
        0 => Ok(Status::Passed),
        unscored => Err(Error::new(format!(
            "there is no score for {}",
            count(unscored, "student")
        ))),
    }
}

fn scored_groups(suite: &TestSuite) -> Vec<Group> {
    let mut groups = Vec::new();
    for group in &suite.groups {
        let (name, points) = (group.config.name.to_string(), group.points);
        if points > 0 && group.unavailable.is_some() {
            console::warning(&format!(
                "this is a student's copy of the course, so group `{name}` is left out"
            ));
        } else if points > 0 {
            groups.push(Group { name, points });
        }
    }
    groups
}

impl Args {
    fn check_against(&self, contents: &Contents) -> Result<()> {
        if let Some(input) = self.inputs().find(|p| Folder::endangers(&self.out, p)) {
            let cause = "the results would be written over this; move it, or choose another --out";
            return Err(Error::in_file(input, None, cause));
        }
        let layout = contents.layout.in_words();
        let is_number = |id: &String| id.parse::<u64>().is_ok();
        let cause = if contents.hand_ins.is_empty() {
            let example = contents.strays.first();
            let example = example.map(|stray| format!("; {:?}: {}", stray.entry, stray.reason));
            format!("no student's work is here{}", example.unwrap_or_default())
        } else if self.deadline.is_some() && contents.hand_ins.iter().all(|h| h.time.is_none()) {
            format!("this is {layout} that does not tell when work came, as --deadline needs")
        } else if contents.layout == Layout::Aplus && !self.assignment.iter().all(is_number) {
            format!("this is {layout}, so --assignment is the exercise's id there, a number")
        } else {
            return Ok(());
        };
        Err(Error::in_file(&self.source, None, cause))
    }

    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let tables = self.roster.iter().chain(&self.overrides);
        [&self.source].into_iter().chain(tables)
    }

    /// Fails at once if the exercise's first language cannot be built, or cannot be confined.
    fn grader(
        &self,
        suite: TestSuite,
        store: Store,
        course: &CourseInfo,
        cancel: &Cancel,
    ) -> Result<Grader> {
        let options = Options {
            // Students are graded side by side, so each gets one core.
            jobs: NonZeroUsize::MIN,
            for_workspace: true,
            secrets: self.inputs().chain([&self.out]).cloned().collect(),
            require_isolation: !self.allow_unconfined,
            store: Some((store, course.digest.clone())),
            ..Options::default()
        };
        let grader = Grader::new(suite, options);
        match grader.exposure(cancel) {
            Ok(exposure) => exposure.iter().for_each(|cause| console::warning(cause)),
            Err(Error::Unconfined(cause)) => {
                let flag = "or add --allow-unconfined to grade all the same";
                return Err(Error::new(format!("{cause}; {flag}.")));
            }
            Err(error) => return Err(error),
        }
        Ok(grader)
    }

    fn provenance(
        &self,
        suite: &TestSuite,
        course: &CourseInfo,
        download: &Download,
        layout: Layout,
    ) -> Result<Provenance> {
        let digest = |path: &Option<PathBuf>| {
            let bytes = path.as_deref().map(files::read).transpose();
            bytes.map(|bytes| bytes.map(Digest::of))
        };
        Ok(Provenance {
            exercise: suite.exercise.name.clone(),
            grader: env!("CARGO_PKG_VERSION").to_owned(),
            course: course.clone(),
            rustc: Toolchain::version_used(),
            layout,
            download: download.digest(),
            roster: digest(&self.roster)?,
            overrides: digest(&self.overrides)?,
            attempt: self.attempt,
            deadline: self.deadline,
            assignment: self.assignment.clone(),
        })
    }
}
