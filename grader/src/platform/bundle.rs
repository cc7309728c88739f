//! What every platform needs to grade one exercise: a toolchain, the grader and the course.

use askama::Template;

use super::{archive, filled, named, source};
use crate::course::language::Language;
use crate::course::layout::{REQUIREMENTS, SOLUTIONS};
use crate::course::profile::Profile;
use crate::course::{Course, Exercise};
use crate::engine::TestSuite;
use crate::language::{Toolchain, libraries};
use crate::model::GroupKind;
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};

pub struct Bundle {
    pub exercise: Exercise,
    /// The release of Rust to install.
    pub rust: String,
    /// What the groups that can run on the platform are worth.
    pub points: u32,
    /// The scored groups that cannot.
    pub left_out: Vec<String>,
    pub has_reference: bool,
    /// As one .tar.gz, so that a second export leaves no old case behind, and git changes no line end.
    pub course: Vec<u8>,
}

#[derive(Template)]
#[template(path = "export/install.sh", escape = "none")]
struct Installer<'a> {
    bundle: &'a Bundle,
}

impl Bundle {
    /// `contents` are the files that the course hands out to the platform.
    pub fn new(course: &Course, exercise: Exercise, mut contents: Files) -> Result<Self> {
        // Grading needs no sample solutions, and they may be students' own.
        contents.retain(|name, _| {
            !matches!(
                name.split('/').collect::<Vec<_>>()[..],
                [SOLUTIONS, _, "samples" | "mistakes", ..]
            )
        });
        contents.extend(libraries::vendored(&exercise)?);
        // Opened as the platform will open it, so that a broken course is found here.
        TestSuite::new(exercise.clone(), course.seed)?;
        let scratch = files::scratch()?;
        files::write_all(scratch.path(), &contents)?;
        let sent = Course::open(scratch.path())?;
        let suite = TestSuite::new(sent.exercise(&exercise.name)?, sent.seed)?;

        let (mut points, mut left_out) = (0, Vec::new());
        for group in suite.groups.iter().filter(|group| group.points > 0) {
            match group.unavailable {
                None => points += group.points,
                Some(_) => left_out.push(group.config.name.to_string()),
            }
        }
        if points == 0 {
            return Err(Error::new(format!(
                "nothing of `{}` could be graded there: it has no scored group whose cases can be sent",
                exercise.name
            )));
        }
        Ok(Self {
            rust: Toolchain::release_to_install(&course.root).to_owned(),
            has_reference: suite.exercise.has_reference(),
            course: archive::tar_gz(&contents),
            exercise,
            points,
            left_out,
        })
    }

    /// The languages that install.sh installs besides Rust. They go by name, so `[languages.java]`
    /// gets a JDK even if it has its own `run`.
    pub fn toolchains(&self) -> impl Iterator<Item = &'static Profile> {
        let profiles = self.languages().filter_map(Profile::named);
        profiles.filter(|profile| !profile.packages.is_empty())
    }

    /// Whether install.sh must add JUnit, pip and clippy, for the languages that have use for them.
    pub fn has_tools(&self) -> bool {
        let exercise = &self.exercise;
        [GroupKind::Tests, GroupKind::Lint]
            .into_iter()
            .any(|kind| exercise.has_group(kind))
            || exercise.folder().join(REQUIREMENTS).is_file()
    }

    /// The languages that the instructor must add to install.sh.
    pub fn other_languages(&self) -> impl Iterator<Item = &str> {
        self.languages()
            .filter(|name| Profile::named(name).is_none())
    }

    /// The script that installs Rust and the grader, and the source that it builds.
    pub fn tools(&self) -> Files {
        named([
            ("install.sh", filled(&Installer { bundle: self })),
            ("grader.tar.gz", source::package()),
        ])
    }

    /// The tools and the course.
    pub fn files(&self) -> Files {
        let mut files = self.tools();
        files.insert("course.tar.gz".to_owned(), self.course.clone());
        files
    }

    fn languages(&self) -> impl Iterator<Item = &str> {
        self.exercise.languages.iter().map(Language::name)
    }
}
