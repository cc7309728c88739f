//! One run of `grader class`: checks its inputs, then grades and publishes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::dates::LateMark;
use super::download::Download;
use super::lms::platform_state::PlatformState;
use super::lms::{Contents, Layout, Request, import};
use super::marks::Marks;
use super::people::students::{self, Student};
use super::policy::Policy;
use super::policy::extensions::Extensions;
use super::results::folder::Folder;
use super::results::marking::Rubric;
use super::results::shard::Shard;
use super::results::{self, ClassResults, Group, Provenance};
use super::run::ClassRun;
use super::settings::{Setting, Settings};
use super::tables::{TableFlags, Tables};
use super::{names, publish};
use crate::course::Course;
use crate::engine::{Grader, Options, TestSuite};
use crate::model::CourseInfo;
use crate::store::Store;
use crate::submission::UNCLEAR;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::{files, parallel};

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 every student has a score, or waits to be marked; 2 otherwise."
)]
pub struct Job {
    /// The exercise to grade
    exercise: String,

    /// A download from A+, Moodle, Canvas, Blackboard or Gradescope, or a folder or archive with
    /// a folder, archive or file for each student
    source: PathBuf,

    /// The folder for the results; with the same one, a run goes on or regrades what changed
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// How many students to grade at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Grade only the I-th of N parts of the class, for `grader merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Use no stored result: build and run everything again
    #[arg(long)]
    regrade: bool,

    /// Go on even if students' code cannot be kept from the answers, each other and your files
    #[arg(long)]
    allow_unconfined: bool,

    /// Drop a setting that the results have kept
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',')]
    unset: Vec<Setting>,

    #[command(
        flatten,
        next_help_heading = "Settings, which the results keep for later runs"
    )]
    tables: TableFlags,

    #[command(flatten)]
    settings: Box<Settings>,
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
        let (exercise, groups) = (&suite.exercise.clone(), scored_groups(&suite, course)?);
        let (info, shard) = (course.info()?, self.shard.unwrap_or(Shard::WHOLE));
        let previous = self.previous(&exercise.name, &info, shard)?;
        let earlier = previous.as_ref().map(|old| old.provenance.settings.clone());
        let settings = self.settings.over(earlier.unwrap_or_default(), &self.unset);
        let settings = settings.map_err(Error::new)?;
        let tables = Tables::new(&self.tables, &self.unset, previous.as_ref(), &self.out)?;
        let table_files = tables.files();
        let inputs = table_files.values().chain([&self.source]).cloned();
        let inputs: Vec<PathBuf> = inputs.collect();
        Folder::check_inputs(&self.out, &inputs)?;

        let download = Download::open(&self.source, &self.out)?;
        let request = Request {
            layout: settings.layout,
            assignment: settings.assignment.as_deref(),
            path: settings.path.as_ref(),
            listed: tables.possible_ids(),
            zone: settings.policy.zone(),
        };
        let mut contents = Contents::read(&download, exercise, &request)?;
        self.check_download(&contents, &settings, previous.as_ref())?;
        let roster = tables.roster(&contents, request.assignment.unwrap_or(&exercise.title))?;
        import::check(&settings, contents.layout, roster.as_ref()).map_err(Error::new)?;
        let students = students::enrol(&contents, roster.as_ref())?;
        self.check_times(&settings.policy, &contents, &students, warn)?;
        let decisions = tables.overrides(&students, groups.iter().map(|g| g.points).sum())?;
        let extensions = extensions(&tables, &settings.policy, &students, warn)?;

        let provenance = Provenance {
            exercise: exercise.name.clone(),
            grader: env!("CARGO_PKG_VERSION").to_owned(),
            course: info,
            rustc: None,
            layout: contents.layout,
            download: download.digest(),
            roster: tables.digest(Setting::Roster)?,
            overrides: tables.digest(Setting::Overrides)?,
            extensions: tables.digest(Setting::Extensions)?,
            settings,
        };
        let folder = Folder::claim(&self.out, previous)?;
        let marks = Marks::read(&self.out, &exercise.name)?;
        let store = (
            folder.store(self.regrade)?,
            provenance.course.digest.clone(),
        );
        let grader = self.grader(suite, store, inputs, warn, cancel)?;
        let roster = roster.unwrap_or_default();
        let class = ClassRun {
            download: &download,
            hand_ins: &contents.hand_ins,
            grader: &grader,
            folder: &folder,
            provenance: &provenance,
            seed: course.seed,
            extensions: &extensions,
            decisions: &decisions,
            column: roster.column.as_ref(),
        };
        folder.begin()?;
        let jobs = self.jobs.unwrap_or_else(parallel::all_cores);
        grader.prepare(jobs, cancel)?;
        let rows = class.run(&shard.share(students::teams(&students)), jobs, cancel)?;
        let problems = rows.iter().filter_map(|row| row.problem.as_ref());
        let unclear = problems.filter(|own| own.starts_with(UNCLEAR));
        if provenance.settings.path.is_none() && unclear.count() > 1 {
            warn(
                "several students have more than one file that could be the work; if their folders \
                hold other exercises too, say where this one lies with --path",
            );
        }

        contents.strays.extend(roster.strays);
        let mistakes = grader.suite.evidence.iter();
        let mut results = ClassResults {
            version: results::VERSION,
            provenance,
            files: folder.paths_to(table_files),
            shard,
            title: exercise.title.clone(),
            groups,
            mistakes: mistakes.map(|m| (m.name.clone(), m.says.clone())).collect(),
            rows,
            clusters: Vec::new(),
            cases: Vec::new(),
            catches: Vec::new(),
            platform: PlatformState::new(&contents, &students),
            strays: contents.strays,
            marked_but_absent: Vec::new(),
            worksheet: roster.worksheet,
            column: roster.column,
        };
        publish::publish(&mut results, &folder, &marks, jobs, cancel)?;
        Ok(Finished {
            results,
            folder,
            graded_anew: grader.graded_anew(),
        })
    }

    fn previous(
        &self,
        exercise: &str,
        course: &CourseInfo,
        shard: Shard,
    ) -> Result<Option<ClassResults>> {
        let previous = Folder::inspect(&self.out, exercise, shard)?;
        if course.built_in && previous.iter().any(|old| !old.provenance.course.built_in) {
            let cause = "these grades rest on a course of your own, not the built-in one; \
                run this in that course's folder, or name it with --course";
            return Err(Error::in_file(&self.out, None, cause));
        }
        Ok(previous)
    }

    fn check_download(
        &self,
        contents: &Contents,
        settings: &Settings,
        previous: Option<&ClassResults>,
    ) -> Result<()> {
        let is_guessed = settings.layout.is_none() && !self.unset.contains(&Setting::Layout);
        let earlier = previous.map(|old| old.provenance.layout);
        let cause = if contents.hand_ins.is_empty() {
            let example = contents.strays.first();
            let example = example.map(|stray| format!("; {:?}: {}", stray.entry, stray.reason));
            format!("no student's work is here{}", example.unwrap_or_default())
        } else if let Some(earlier) = earlier.filter(|&old| is_guessed && old != contents.layout) {
            format!(
                "this seems to be {}, but the results in {} are of {}; say which with --layout",
                contents.layout.in_words(),
                files::shown(&self.out),
                earlier.in_words()
            )
        } else {
            return Ok(());
        };
        Err(Error::in_file(&self.source, None, cause))
    }

    /// Refuses a deadline or a penalty that could apply to nobody.
    fn check_times(
        &self,
        policy: &Policy,
        contents: &Contents,
        students: &[Student],
        warn: &dyn Fn(&str),
    ) -> Result<()> {
        let flag = match (&policy.deadline, policy.late_penalty) {
            (None, None) => return Ok(()),
            (Some(_), _) => "--deadline",
            (None, Some(_)) => "--late-penalty",
        };
        let (hand_ins, layout) = (&contents.hand_ins, contents.layout.in_words());
        let members = students.iter().map(|student| &student.member);
        // Blackboard's times can be read only in the zone of a deadline.
        let has_times = contents.layout == Layout::Blackboard
            || hand_ins.iter().any(|hand_in| hand_in.time.is_some())
            || members.clone().any(|member| member.handed_in.is_some());
        let marks = hand_ins.iter().map(|hand_in| hand_in.late);
        let mut marks = marks.chain(members.map(|member| member.late));
        let has_marks = marks.any(|mark| mark != LateMark::Untold);
        let cause = match (has_times, has_marks, &policy.deadline) {
            (false, false, _) if contents.layout == Layout::Moodle => {
                format!("{flag} needs the times of Moodle's grading worksheet; give it as --roster")
            }
            (false, false, _) => {
                format!("this is {layout} that does not tell when work came, as {flag} needs")
            }
            (true, false, None) => format!("for {layout}, --late-penalty needs --deadline"),
            (false, true, _) if policy.grace.is_some() || policy.cutoff.is_some() => {
                format!("{layout} has only late marks, but --grace and --cutoff need times")
            }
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

    /// Fails at once if the exercise's first language cannot be built, or cannot be confined.
    fn grader(
        &self,
        suite: TestSuite,
        store: (Store, String),
        inputs: Vec<PathBuf>,
        warn: &dyn Fn(&str),
        cancel: &Cancel,
    ) -> Result<Grader> {
        let options = Options {
            // Students are graded side by side, so each gets one core.
            jobs: NonZeroUsize::MIN,
            for_workspace: true,
            secrets: [inputs, vec![self.out.clone()]].concat(),
            require_isolation: !self.allow_unconfined,
            store: Some(store),
            ..Options::default()
        };
        let grader = Grader::new(suite, options);
        match grader.exposure(cancel) {
            Ok(exposure) => exposure.iter().for_each(|cause| warn(cause)),
            Err(Error::Unconfined(cause)) => {
                let flag = "or add --allow-unconfined to grade anyway";
                return Err(Error::new(format!("{cause}; {flag}.")));
            }
            Err(error) => return Err(error),
        }
        Ok(grader)
    }
}

fn extensions(
    tables: &Tables,
    policy: &Policy,
    students: &[Student],
    warn: &dyn Fn(&str),
) -> Result<Extensions> {
    let Some(deadline) = &policy.deadline else {
        if tables.has(Setting::Extensions) {
            return Err(Error::new("--extensions needs --deadline"));
        }
        return Ok(Extensions::default());
    };
    let listed = tables.extensions(students, deadline.zone())?;
    for id in students.iter().map(|student| &student.id) {
        if let Some(time) = listed.get(id).filter(|&time| time < deadline) {
            let (id, time) = (names::shown(id), time.shown_as_deadline());
            warn(&format!(
                "the extension of {id}, to {time}, ends before --deadline, which counts instead"
            ));
        }
    }
    Ok(Extensions::new(&listed, students, deadline.zone()))
}

/// The groups that have points. A student's copy of the course lacks the cases of some.
fn scored_groups(suite: &TestSuite, course: &Course) -> Result<Vec<Group>> {
    let mut groups = Vec::new();
    for group in suite.groups.iter().filter(|group| group.points > 0) {
        let (name, points) = (group.config.name.to_string(), group.points);
        let rubric = Rubric::of(&group.config);
        if group.unavailable.is_some() && rubric.is_none() {
            let cause = format!(
                "this is a student's copy of the course, which lacks the cases of group `{name}`; \
                grade with the instructor's, by naming it with --course"
            );
            return Err(Error::in_file(&course.root, None, cause));
        }
        groups.push(Group {
            name,
            points,
            rubric,
        });
    }
    Ok(groups)
}
