//! A course on disk: what is to be graded, and against what.

pub mod cases;
pub mod compile_hints;
pub mod config;
pub mod dialogue;
mod exercise;
pub mod explain;
pub mod language;
pub mod layout;
pub mod manifest;
pub mod mistakes;
pub mod profile;
mod rubric;
pub mod template;
pub mod toml_file;
pub mod trials;
pub mod values;

use std::env;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde::Deserialize;
use toml::{Spanned, Value};

use self::compile_hints::CompileHint;
pub use self::exercise::Exercise;
use self::layout::{COURSE_FILE, EXERCISE_FILE, EXERCISES, FIXTURES};
use self::toml_file::{FORMAT_VERSION, TomlFile};
use self::values::Name;
use crate::model::CourseInfo;
use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result, did_you_mean};
use crate::util::files::{self, Files};
use crate::util::text;

const BUILT_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/course.tar.gz"));

pub struct Course {
    /// An absolute path.
    pub root: PathBuf,
    pub is_built_in: bool,
    pub title: String,
    /// In the order in which they are taken.
    pub exercise_names: Vec<String>,
    pub seed: Option<u64>,
    /// Whether students may see a reference once they have passed.
    pub publishes_solutions: bool,
    compile_hints: Vec<CompileHint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseFile {
    #[serde(rename = "version")]
    _version: u32,
    title: String,
    exercises: Vec<Spanned<Name>>,
    seed: Option<u64>,
    #[serde(default)]
    publish_solutions: bool,
    #[serde(default)]
    compile_hints: Vec<Spanned<CompileHint>>,
}

impl Course {
    /// The course in `chosen`, else the nearest above the current folder, else the built-in one.
    pub fn locate(chosen: Option<&Path>) -> Result<Self> {
        match chosen {
            Some(folder) => Self::open(folder),
            None => Self::above(&here()?).unwrap_or_else(Self::built_in),
        }
    }

    /// The nearest course at or above `folder`.
    pub fn above(folder: &Path) -> Option<Result<Self>> {
        folder
            .ancestors()
            .find(|folder| folder.join(COURSE_FILE).is_file())
            .map(Self::open)
    }

    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(COURSE_FILE).is_file() {
            let cause = format!("not a course: it has no {COURSE_FILE}");
            return Err(Error::in_file(folder, None, cause));
        }
        // On Windows a canonical path is one that nobody would type.
        let root = if cfg!(windows) {
            std::path::absolute(folder)
        } else {
            folder.canonicalize()
        };
        let root = root.cannot("open", folder)?;
        let source = TomlFile::read(&root.join(COURSE_FILE))?;
        let file: CourseFile = source.parse_versioned()?;
        let mut exercise_names = Vec::new();
        for entry in &file.exercises {
            let name = entry.get_ref().to_string();
            if exercise_names.contains(&name) {
                return Err(source.error(&entry.span(), format!("`{name}` is listed twice")));
            }
            exercise_names.push(name);
        }
        Ok(Self {
            root,
            is_built_in: false,
            title: file.title,
            exercise_names,
            seed: file.seed,
            publishes_solutions: file.publish_solutions,
            compile_hints: compile_hints::checked(file.compile_hints, &source)?,
        })
    }

    pub fn built_in() -> Result<Self> {
        let root =
            Store::shared()?.folder("course", Digest::default().with(BUILT_IN), |folder| {
                tar::Archive::new(GzDecoder::new(BUILT_IN))
                    .unpack(folder)
                    .cannot("unpack to", folder)
            })?;
        if !root.join(COURSE_FILE).is_file() {
            return Err(Error::new(format!(
                "no course here: no folder above has a {COURSE_FILE}; name one with --course"
            )));
        }
        Ok(Self {
            is_built_in: true,
            ..Self::open(&root)?
        })
    }

    pub fn exercise(&self, name: &str) -> Result<Exercise> {
        // Tab completion gives `exercises/sudoku/`.
        let name = name
            .trim_end_matches('/')
            .trim_start_matches(&format!("{EXERCISES}/"));
        if !self.exercise_names.iter().any(|known| known == name) {
            return Err(self.no_exercise(name));
        }
        let mut exercise = Exercise::load(&self.root, name)?;
        exercise
            .compile_hints
            .extend_from_slice(&self.compile_hints);
        Ok(exercise)
    }

    fn no_exercise(&self, name: &str) -> Error {
        let settings = self.root.join(FIXTURES).join(name).join(EXERCISE_FILE);
        if settings.is_file() {
            let cause = format!("`{name}` is not listed: add it to `exercises`");
            return Error::in_file(&self.root.join(COURSE_FILE), None, cause);
        }
        let nearest = did_you_mean(name, self.exercise_names.iter().map(String::as_str));
        let known = match self.exercise_names.as_slice() {
            [] => "The course has none yet: `grader new NAME` writes one".to_owned(),
            names => format!("The exercises are: {}", names.join(", ")),
        };
        Error::new(format!("there is no exercise `{name}`{nearest}\n{known}"))
    }

    pub fn all_exercises(&self) -> Result<Vec<Exercise>> {
        self.exercise_names
            .iter()
            .map(|name| self.exercise(name))
            .collect()
    }

    /// The exercises that are named, else the one whose folder we stand in, else all.
    pub fn choose(&self, names: &[String]) -> Result<Vec<Exercise>> {
        let mut chosen: Vec<Exercise> = Vec::new();
        for name in names
            .iter()
            .map(String::as_str)
            .chain(self.standing_in().filter(|_| names.is_empty()))
        {
            let exercise = self.exercise(name)?;
            if chosen.iter().all(|earlier| earlier.name != exercise.name) {
                chosen.push(exercise);
            }
        }
        if self.exercise_names.is_empty() {
            let cause = "no exercise is listed yet; `grader new NAME` adds one";
            Err(Error::in_file(&self.root.join(COURSE_FILE), None, cause))
        } else if chosen.is_empty() {
            self.all_exercises()
        } else {
            Ok(chosen)
        }
    }

    /// The exercise whose folder, in exercises/, solutions/ or fixtures/, is the current one.
    pub fn standing_in(&self) -> Option<&str> {
        let here = here().ok()?;
        let folder = here.strip_prefix(&self.root).ok()?.iter().nth(1)?;
        self.exercise_names
            .iter()
            .map(String::as_str)
            .find(|&name| folder == name)
    }

    /// The text of a course.toml for this course, with `seed` in place of its own.
    pub fn settings(&self, seed: Option<u64>) -> String {
        let (title, exercises) = (
            Value::from(self.title.as_str()),
            Value::from(self.exercise_names.clone()),
        );
        let seed = seed
            .map(|seed| format!("seed = {seed}\n"))
            .unwrap_or_default();
        let hints = compile_hints::to_toml(&self.compile_hints);
        format!(
            "version = {FORMAT_VERSION}\ntitle = {title}\nexercises = {exercises}\n{seed}{hints}"
        )
    }

    /// The course's own files: none that students edit.
    pub fn files(&self) -> Result<Files> {
        let names = layout::course_files(&self.root).cannot("read", &self.root)?;
        let read = |name: String| Ok((name.clone(), files::read(&self.root.join(name))?));
        names.into_iter().map(read).collect()
    }

    /// How a report identifies this course. Line ends count only in a case's data files.
    pub fn info(&self) -> Result<CourseInfo> {
        let mut files = self.files()?;
        let is_data = |name: &str| {
            name.split('/')
                .any(|part| [cases::FILES, cases::WRITTEN].contains(&part))
        };
        for (_, bytes) in files.iter_mut().filter(|(name, _)| !is_data(name)) {
            *bytes = text::decode(bytes);
        }
        Ok(CourseInfo {
            title: self.title.clone(),
            built_in: self.is_built_in,
            digest: Digest::default().with_files(&files).finish(),
        })
    }
}

fn here() -> Result<PathBuf> {
    env::current_dir().cannot("find", "the current folder")
}
