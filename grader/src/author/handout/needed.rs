//! Which of a course's files it declares or is known to need. Anything else may be private.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};
use regex_lite::Regex;
use toml::{Table, Value};

use crate::course::cases::{self, Listing};
use crate::course::layout::{
    self, CARGO_LOCK, COURSE_FILE, EVIDENCE_FILE, EXERCISE_FILE, EXERCISES, FIXTURES, PIP_LOCK,
    REQUIREMENTS, SOLUTIONS, STARTER,
};
use crate::course::profile::Profile;
use crate::course::toml_file::TomlFile;
use crate::course::{Course, Exercise};
use crate::language::testing::TestFiles;
use crate::model::Audience;
use crate::submission::imports::reachable;
use crate::util::error::{IoContext, Result};
use crate::util::{files, text};

const MANIFEST: &str = "Cargo.toml";
const README: &str = "README.md";
const SUPPORT: &str = "support";

/// Those of `all`, the course's files, that go into a copy for `audience`.
pub fn files(
    course: &Course,
    exercises: &[Exercise],
    all: &[String],
    audience: Audience,
) -> Result<BTreeSet<String>> {
    let mut needed = Needed::new(course, all, audience);
    let at_top = all.iter().filter(|name| !name.contains('/'));
    needed.names.extend(at_top.cloned());
    needed.add(COURSE_FILE);
    for exercise in exercises {
        needed.add_assignment(exercise)?;
        needed.add_fixtures(exercise, audience)?;
    }
    for name in &course.exercise_names {
        needed.add_solution(name)?;
    }
    needed.add_solution(SUPPORT)?;
    Ok(needed.names)
}

/// The files on which the grading of `exercise` may depend, the course's own settings aside.
pub fn sources(course: &Course, exercise: &Exercise) -> Result<BTreeSet<String>> {
    let all = layout::course_files(&course.root).cannot("read", &course.root)?;
    let mut needed = Needed::new(course, &all, Audience::Instructor);
    // It tells where a dependency that a package inherits lies.
    needed.add(MANIFEST);
    needed.add_assignment(exercise)?;
    needed.add_fixtures(exercise, Audience::Instructor)?;
    needed.add_solution(&exercise.name)?;
    needed.add_solution(SUPPORT)?;
    let is_source = |name: &String| name != MANIFEST && !name.ends_with(README);
    Ok(needed.names.into_iter().filter(is_source).collect())
}

/// Whether the file lies in a folder that `grader class` has written.
fn is_in_results(root: &Path, name: &str) -> bool {
    let is_results = |folder: &Path| {
        let has = |file: &str| root.join(folder).join(file).exists();
        has("class.json") && (has("grades.csv") || has(".class"))
    };
    let mut folders = name.match_indices('/').map(|(slash, _)| &name[..slash]);
    folders.any(|folder| is_results(Path::new(folder)))
}

/// Every path is relative to the course's folder, with `/`.
struct Needed<'a> {
    course: &'a Course,
    available: BTreeSet<String>,
    names: BTreeSet<String>,
}

impl<'a> Needed<'a> {
    fn new(course: &'a Course, all: &[String], audience: Audience) -> Self {
        let is_available = |name: &&String| {
            !is_in_results(&course.root, name)
                && (audience == Audience::Instructor || !name.starts_with(SOLUTIONS))
        };
        Self {
            course,
            available: all.iter().filter(is_available).cloned().collect(),
            names: BTreeSet::new(),
        }
    }

    /// A file, or all that a folder holds.
    fn add(&mut self, path: &str) {
        let below = self.available.range(format!("{path}/")..format!("{path}0"));
        self.names
            .extend(self.available.get(path).into_iter().chain(below).cloned());
    }

    /// The same, with the files that a source file imports.
    fn add_source(&mut self, path: &str) {
        self.add(path);
        if let Some(profile) = Profile::of_file(path) {
            let read = |name: &str| fs::read(self.course.root.join(self.available.get(name)?)).ok();
            self.names.extend(reachable(profile, &[path], read));
        }
    }

    fn add_assignment(&mut self, exercise: &Exercise) -> Result<()> {
        let folder = format!("{EXERCISES}/{}", exercise.name);
        let readme = fs::read(exercise.folder().join(README)).unwrap_or_default();
        let linked = links(&text::decode_to_string(&readme));
        for file in linked
            .iter()
            .map(String::as_str)
            .chain([README, STARTER, REQUIREMENTS])
        {
            let path = joined(&folder, file);
            if path.starts_with(&format!("{folder}/")) {
                self.add(&path);
            }
        }
        for language in &exercise.languages {
            let jars = &language.settings.jars.0;
            for file in jars
                .iter()
                .map(String::as_str)
                .chain(language.driver_files())
            {
                self.add(&format!("{folder}/{file}"));
            }
            // A file that has no starter is its own.
            for file in language.files() {
                self.add_source(&format!("{folder}/{file}"));
            }
        }
        self.add_package(&folder)
    }

    fn add_fixtures(&mut self, exercise: &Exercise, audience: Audience) -> Result<()> {
        let folder = format!("{FIXTURES}/{}", exercise.name);
        for file in [EXERCISE_FILE, CARGO_LOCK, PIP_LOCK] {
            self.add(&format!("{folder}/{file}"));
        }
        for group in &exercise.groups {
            if audience.sees_cases(group.hidden) {
                for file in TestFiles::read(exercise, group)?.files.keys() {
                    self.add(&format!("{EXERCISES}/{}/{file}", exercise.name));
                }
            }
        }
        let groups = exercise.groups.iter().filter(|group| {
            audience == Audience::Instructor || exercise.shows_cases_of(&group.name)
        });
        for checker in cases::checkers(exercise, groups.clone())? {
            self.add_source(&format!("{folder}/{checker}"));
        }
        for group in groups {
            for case in Listing::of_group(exercise, group)?.cases {
                for part in case.parts()? {
                    self.add(&files::name_in(&exercise.root, &part));
                }
            }
        }
        if audience == Audience::Instructor {
            self.add(&format!("{folder}/{EVIDENCE_FILE}"));
            self.add(&format!("{folder}/{README}"));
        }
        Ok(())
    }

    /// What a generator reads cannot be known, so the folder is taken whole.
    fn add_solution(&mut self, name: &str) -> Result<()> {
        let folder = format!("{SOLUTIONS}/{name}");
        self.add_package(&folder)?;
        self.add(&folder);
        Ok(())
    }

    /// What cargo needs to build the package in `folder`, if there is one.
    fn add_package(&mut self, folder: &str) -> Result<()> {
        let name = format!("{folder}/{MANIFEST}");
        if !self.available.contains(&name) || !self.names.insert(name.clone()) {
            return Ok(());
        }
        let mut exercises = self.course.exercise_names.iter();
        let parts = if exercises.any(|own| folder == format!("{EXERCISES}/{own}")) {
            // The rest of its src/ and tests/ may be the author's own.
            &["build.rs", "src/main.rs", "tests/graded.rs"][..]
        } else {
            &["build.rs", "src", README]
        };
        for part in parts {
            self.add_source(&format!("{folder}/{part}"));
        }
        let manifest: Table = TomlFile::read(&self.course.root.join(name))?.parse()?;
        self.add_paths(folder, "", &manifest.into())
    }

    /// The packages and source files that `value`, which has this `key` in a manifest, names.
    fn add_paths(&mut self, folder: &str, key: &str, value: &Value) -> Result<()> {
        match value {
            Value::String(path) if ["path", "build"].contains(&key) => {
                let path = joined(folder, path);
                if self.available.contains(&path) {
                    self.add_source(&path);
                }
                self.add_package(&path)
            }
            Value::Array(items) => items
                .iter()
                .try_for_each(|item| self.add_paths(folder, key, item)),
            Value::Table(table) if table.get("workspace") == Some(&true.into()) => {
                if !self.names.contains(MANIFEST) {
                    return Ok(());
                }
                let root: Table = TomlFile::read(&self.course.root.join(MANIFEST))?.parse()?;
                let shared = || {
                    root.get("workspace")?
                        .get("dependencies")?
                        .get(key)?
                        .get("path")
                };
                shared().map_or(Ok(()), |path| self.add_paths("", "path", path))
            }
            Value::Table(table) => table
                .iter()
                .try_for_each(|(key, inner)| self.add_paths(folder, key, inner)),
            _ => Ok(()),
        }
    }
}

/// The paths that an assignment's links and pictures lead to.
fn links(markdown: &str) -> Vec<String> {
    let attribute = Regex::new(r#"(?:src|href)=["']([^"']+)"#).expect("the pattern is valid");
    let mut targets = Vec::new();
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                targets.push(dest_url.into_string());
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                targets.extend(
                    attribute
                        .captures_iter(&html)
                        .map(|found| found[1].to_owned()),
                );
            }
            _ => {}
        }
    }
    let path = |target: &String| {
        let path = target.split(['#', '?']).next().unwrap_or_default();
        percent_decode_str(path).decode_utf8_lossy().into_owned()
    };
    targets.iter().map(path).collect()
}

/// `path` from `folder`, without `.` and `..`.
fn joined(folder: &str, path: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
