//! One run of `grader class`: checks its inputs, then grades and publishes.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::dates::{LateMark, Time};
use super::download::Download;
use super::lms::moodle::worksheet::Worksheet;
use super::lms::platform_state::PlatformState;
use super::lms::{Contents, Layout, Request, WorkPath, import};
use super::people::roster::{Column, Roster};
use super::people::students::Student;
use super::people::{roster, students};
use super::policy::overrides::Overrides;
use super::policy::{AttemptPolicy, LatePenalty, extensions, overrides};
use super::results::folder::Folder;
use super::results::shard::Shard;
use super::results::{ClassResults, Group, Provenance};
use super::run::ClassRun;
use super::{dates, names, publish, results};
use crate::course::Course;
use crate::engine::{Grader, Options, TestSuite};
use crate::language::Toolchain;
use crate::model::CourseInfo;
use crate::store::Store;
use crate::submission::UNCLEAR;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, Result};
use crate::util::{files, parallel};

#[derive(clap::Args)]
pub struct Job {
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

    /// A CSV of decisions by hand, with the columns id, score or adjust, reason, and comment
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,

    /// Which of a student's attempts counts; the best is the best after penalties
    #[arg(long, value_enum, default_value_t)]
    attempt: AttemptPolicy,

    /// Work is late after this; give its zone, as in "2026-03-01 23:59 +02:00"
    #[arg(long, value_name = "TIME", value_parser = |text: &str| dates::parse(text, None))]
    deadline: Option<Time>,

    /// The share of its score that late work loses: 10%/day, 5%/hour, or 20% once
    #[arg(long, value_name = "RATE")]
    late_penalty: Option<LatePenalty>,

    /// A CSV of students' own deadlines, with the columns id and deadline
    #[arg(long, value_name = "FILE", requires = "deadline")]
    extensions: Option<PathBuf>,

    /// The exercise's id in A+, or the assignment's name in Canvas or Classroom 50
    #[arg(long, value_name = "ID")]
    assignment: Option<String>,

    /// What the exercise is worth on the platform; the import file is scaled to it
    #[arg(long, value_name = "N", value_parser = import::parse_max_points)]
    max_points: Option<f64>,

    /// Where in each student's folder the work lies, such as round3/sudoku or '*/sudoku'
    #[arg(long, value_name = "GLOB")]
    path: Option<WorkPath>,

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

pub struct Finished {
    pub results: ClassResults,
    pub folder: Folder,
    /// How many submissions had no stored result.
    pub graded_anew: usize,
}

impl Job {
    /// Every input is read and checked before anything is written. `warn` hears of doubtful ones.
    pub fn run(&self, course: &Course, warn: &dyn Fn(&str), cancel: &Cancel) -> Result<Finished> {
        let _empty_store = self.regrade.then(Store::start_empty).transpose()?;
        let mut suite = TestSuite::new(course.exercise(&self.exercise)?, course.seed)?;
        suite.leave_out_practice();
        let (exercise, groups) = (&suite.exercise.clone(), scored_groups(&suite, warn));
        let download = Download::open(&self.source, &self.out)?;
        let mut contents = Contents::read(&download, exercise, &self.request())?;
        self.check_download(&contents)?;
        let roster = self.roster.as_ref().map(|p| Roster::read(p, &contents));
        let roster = roster.transpose()?;
        let column = self.check_scale(&contents, roster.as_ref(), &exercise.title)?;
        let students = students::enrol(&contents, roster.as_ref())?;
        self.check_times(&contents, &students, warn)?;
        let max_score = groups.iter().map(|group| group.points).sum();
        let overrides = self.read_overrides(&students, max_score, warn)?;
        let extensions = self.read_extensions(&students, warn)?;

        let (info, shard) = (course.info()?, self.shard.unwrap_or(Shard::WHOLE));
        let folder = self.claim_folder(&exercise.name, &info, shard)?;
        let grader = self.grader(suite, folder.store(self.regrade)?, &info, warn, cancel)?;
        let provenance = self.provenance(&exercise.name, info, &download, contents.layout)?;
        let class = ClassRun {
            download: &download,
            hand_ins: &contents.hand_ins,
            path: self.path.as_ref(),
            grader: &grader,
            folder: &folder,
            provenance: &provenance,
            seed: course.seed,
            extensions: &extensions,
            decisions: &overrides.decisions,
        };
        folder.begin()?;
        let jobs = self.jobs.unwrap_or_else(parallel::all_cores);
        grader.prepare(jobs, cancel)?;
        let rows = class.run(&shard.share(students::teams(&students)), jobs, cancel)?;
        let problems = rows.iter().filter_map(|row| row.problem.as_ref());
        if self.path.is_none() && problems.filter(|own| own.starts_with(UNCLEAR)).count() > 1 {
            warn(
                "several students have more than one file that could be the work; if their folders hold other exercises too, say where this one lies with --path",
            );
        }

        let roster = roster.unwrap_or_default();
        contents.strays.extend(roster.strays);
        let mistakes = grader.suite.evidence.iter();
        let mut results = ClassResults {
            version: results::VERSION,
            provenance,
            shard,
            title: exercise.title.clone(),
            groups,
            mistakes: mistakes.map(|m| (m.name.clone(), m.says.clone())).collect(),
            rows,
            clusters: Vec::new(),
            cases: Vec::new(),
            platform: PlatformState::new(&contents, &students),
            strays: contents.strays,
            worksheet: roster.worksheet,
            column,
        };
        publish::publish(&mut results, &folder, jobs, cancel)?;
        Ok(Finished {
            results,
            folder,
            graded_anew: grader.graded_anew(),
        })
    }

    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let tables = [&self.roster, &self.overrides, &self.extensions];
        tables.into_iter().flatten().chain([&self.source])
    }

    fn request(&self) -> Request<'_> {
        let listed = self.roster.as_deref().map(roster::possible_ids);
        Request {
            layout: self.layout,
            assignment: self.assignment.as_deref(),
            path: self.path.as_ref(),
            listed: listed.unwrap_or_default(),
        }
    }

    /// Gives the assignment's column in Canvas's gradebook, if that is the roster.
    fn check_scale(
        &self,
        contents: &Contents,
        roster: Option<&Roster>,
        title: &str,
    ) -> Result<Option<Column>> {
        let assignment = self.assignment.as_deref().unwrap_or(title);
        let column = roster.map_or(Ok(None), |roster| roster.column_for(assignment))?;
        let worksheet = roster.and_then(|roster| roster.worksheet.as_ref());
        let stated = worksheet.and_then(Worksheet::maximum);
        let stated = stated.or(column.as_ref().map(|column| column.points));
        let fault = |points| import::max_points_fault(points, contents.layout, stated);
        let fault = self.max_points.and_then(fault);
        fault.map_or(Ok(column), |cause| Err(Error::new(cause)))
    }

    fn check_download(&self, contents: &Contents) -> Result<()> {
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
        } else if contents.layout == Layout::Aplus && !self.assignment.iter().all(is_number) {
            format!("this is {layout}, so --assignment is the exercise's id there, a number")
        } else {
            return Ok(());
        };
        Err(Error::in_file(&self.source, None, cause))
    }

    /// Refuses a deadline or a penalty that could apply to nobody.
    fn check_times(
        &self,
        contents: &Contents,
        students: &[Student],
        warn: &dyn Fn(&str),
    ) -> Result<()> {
        let flag = match (self.deadline, self.late_penalty) {
            (None, None) => return Ok(()),
            (Some(_), _) => "--deadline",
            (None, Some(_)) => "--late-penalty",
        };
        let (hand_ins, layout) = (&contents.hand_ins, contents.layout.in_words());
        let has_times = hand_ins.iter().any(|hand_in| hand_in.time.is_some())
            || students.iter().any(|student| student.handed_in.is_some());
        let marks = hand_ins.iter().map(|hand_in| hand_in.late);
        let mut marks = marks.chain(students.iter().map(|student| student.late));
        let has_marks = marks.any(|mark| mark != LateMark::Untold);
        let cause = match (has_times, has_marks, self.deadline) {
            (false, false, _) if contents.layout == Layout::Moodle => {
                format!("{flag} needs the times of Moodle's grading worksheet; give it as --roster")
            }
            (false, false, _) => {
                format!("this is {layout} that does not tell when work came, as {flag} needs")
            }
            (true, false, None) => format!("for {layout}, --late-penalty needs --deadline"),
            (false, true, Some(_)) => {
                warn(&format!(
                    "{layout} has no times, so its own late marks count, not --deadline"
                ));
                return Ok(());
            }
            _ => return Ok(()),
        };
        Err(Error::in_file(&self.source, None, cause))
    }

    fn read_overrides(
        &self,
        students: &[Student],
        max_score: u32,
        warn: &dyn Fn(&str),
    ) -> Result<Overrides> {
        let Some(path) = &self.overrides else {
            return Ok(Overrides::default());
        };
        let overrides = overrides::read(path, students, max_score)?;
        if overrides.has_private_comments {
            warn(&format!(
                "{} has no column `reason`, so its comments are taken for the reasons, which \
                students do not see; add that column to show them",
                files::shown(path)
            ));
        }
        Ok(overrides)
    }

    fn read_extensions(
        &self,
        students: &[Student],
        warn: &dyn Fn(&str),
    ) -> Result<HashMap<String, Time>> {
        let Some((path, deadline)) = self.extensions.as_ref().zip(self.deadline) else {
            return Ok(HashMap::new());
        };
        let extensions = extensions::read(path, students, deadline)?;
        for id in students.iter().map(|student| &student.id) {
            if let Some(&time) = extensions.get(id).filter(|&&time| time < deadline) {
                let (id, time) = (names::shown(id), dates::shown(time));
                warn(&format!(
                    "the extension of {id}, to {time}, ends before --deadline, which counts instead"
                ));
            }
        }
        Ok(extensions)
    }

    fn claim_folder(&self, exercise: &str, course: &CourseInfo, shard: Shard) -> Result<Folder> {
        let folder = Folder::claim(&self.out, exercise, shard)?;
        let previous = folder.previous.as_ref();
        if course.built_in && previous.is_some_and(|old| !old.provenance.course.built_in) {
            let cause = "these grades rest on a course of your own, not the built-in one; \
                run this in that course's folder, or name it with --course";
            return Err(Error::in_file(&self.out, None, cause));
        }
        Ok(folder)
    }

    /// Fails at once if the exercise's first language cannot be built, or cannot be confined.
    fn grader(
        &self,
        suite: TestSuite,
        store: Store,
        course: &CourseInfo,
        warn: &dyn Fn(&str),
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
            Ok(exposure) => exposure.iter().for_each(|cause| warn(cause)),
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
        exercise: &str,
        course: CourseInfo,
        download: &Download,
        layout: Layout,
    ) -> Result<Provenance> {
        let digest = |path: &Option<PathBuf>| {
            let bytes = path.as_deref().map(files::read).transpose();
            bytes.map(|bytes| bytes.map(Digest::of))
        };
        Ok(Provenance {
            exercise: exercise.to_owned(),
            grader: env!("CARGO_PKG_VERSION").to_owned(),
            course,
            rustc: Toolchain::version_used(),
            layout,
            download: download.digest(),
            roster: digest(&self.roster)?,
            overrides: digest(&self.overrides)?,
            extensions: digest(&self.extensions)?,
            attempt: self.attempt,
            deadline: self.deadline,
            late_penalty: self.late_penalty,
            assignment: self.assignment.clone(),
            path: self.path.as_ref().map(WorkPath::to_string),
            max_points: self.max_points,
        })
    }
}

fn scored_groups(suite: &TestSuite, warn: &dyn Fn(&str)) -> Vec<Group> {
    let mut groups = Vec::new();
    for group in &suite.groups {
        let (name, points) = (group.config.name.to_string(), group.points);
        if points > 0 && group.unavailable.is_some() {
            warn(&format!(
                "this is a student's copy of the course, so group `{name}` is left out"
            ));
        } else if points > 0 {
            groups.push(Group { name, points });
        }
    }
    groups
}
