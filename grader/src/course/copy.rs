//! The course as a workspace of its own, for a student or for an instructor.

use std::path::Path;

use toml::{Table, Value};

use super::layout::{
    COURSE_FILE, EVIDENCE_FILE, EXERCISE_FILE, EXERCISES, FIXTURES, SOLUTIONS, STARTER,
};
use super::mistakes::Evidence;
use super::toml_file::{FORMAT_VERSION, TomlFile};
use super::{Course, Exercise, cases};
use crate::model::Audience;
use crate::util::error::Result;
use crate::util::files::Files;

/// All that a student may know of a hidden group.
const PUBLIC_KEYS: [&str; 8] = [
    "name", "kind", "points", "needs", "hidden", "optional", "count", "scoring",
];

impl Course {
    /// The files of a working workspace, with each starter in the student's place.
    /// A student's has no references, seed or hidden cases.
    pub fn copy_for(&self, audience: Audience) -> Result<Files> {
        let mut files = self.files()?;
        let exercises = self.all_exercises()?;
        if audience == Audience::Student {
            let checkers = public_checkers(&exercises)?;
            let is_checker = |name: &str| {
                checkers
                    .iter()
                    .any(|path| Path::new(name).starts_with(path))
            };
            files.retain(|name, _| is_checker(name) || self.is_for_students(name, &exercises));
            files.insert(COURSE_FILE.to_owned(), self.settings(None).into_bytes());
            for exercise in &exercises {
                files.extend(censored(exercise)?);
            }
        }
        let placed =
            |(name, bytes): (&String, &Vec<u8>)| Some((in_students_place(name)?, bytes.clone()));
        files.extend(files.iter().filter_map(placed).collect::<Files>());
        if files.contains_key("Cargo.toml") {
            let manifest = workspace_manifest(
                TomlFile::read(&self.root.join("Cargo.toml"))?.parse()?,
                &files,
            );
            files.insert("Cargo.toml".to_owned(), manifest.into_bytes());
        }
        Ok(files)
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
        format!("version = {FORMAT_VERSION}\ntitle = {title}\nexercises = {exercises}\n{seed}")
    }

    /// Of the fixtures, only what is known to be public: a draft or a stray folder may be secret.
    fn is_for_students(&self, name: &str, exercises: &[Exercise]) -> bool {
        let listed = |folder: &str| exercises.iter().find(|exercise| exercise.name == folder);
        match name.split('/').collect::<Vec<_>>()[..] {
            [FIXTURES, folder, EXERCISE_FILE] => listed(folder).is_some(),
            [FIXTURES, folder, group, _, ..] => {
                listed(folder).is_some_and(|exercise| exercise.shows_cases_of(group))
            }
            [FIXTURES | SOLUTIONS, ..] => false,
            [EXERCISES, folder, _, ..] => {
                let is_draft = self.root.join(FIXTURES).join(folder).is_dir();
                listed(folder).is_some()
                    || !(is_draft
                        || self
                            .root
                            .join(EXERCISES)
                            .join(folder)
                            .join(STARTER)
                            .is_dir())
            }
            _ => true,
        }
    }
}

/// The checker programs that students need for the cases that they have.
fn public_checkers(exercises: &[Exercise]) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for exercise in exercises {
        let shown = exercise
            .groups
            .iter()
            .filter(|group| exercise.shows_cases_of(&group.name));
        let own = cases::checkers(exercise, shown)?.into_iter();
        paths.extend(own.map(|path| format!("{FIXTURES}/{}/{path}", exercise.name)));
    }
    Ok(paths)
}

/// Where the student's copy of `name` lies, if that is a starter.
pub fn in_students_place(name: &str) -> Option<String> {
    let (exercise, file) = name.split_once(&format!("/{STARTER}/"))?;
    Some(format!("{exercise}/{file}"))
}

/// The exercise's settings and evidence, where they say anything about a hidden group.
fn censored(exercise: &Exercise) -> Result<Files> {
    let path = |file: &str| format!("{FIXTURES}/{}/{file}", exercise.name);
    let mut files = Files::new();

    let mistakes = Evidence::load_public(exercise)?;
    if !mistakes.is_empty() {
        files.insert(
            path(EVIDENCE_FILE),
            Evidence::to_json(mistakes).into_bytes(),
        );
    }

    if exercise.groups.iter().any(|group| group.hidden) {
        let mut settings: Table =
            TomlFile::read(&exercise.root.join(path(EXERCISE_FILE)))?.parse()?;
        let groups = settings
            .get_mut("groups")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten();
        for group in groups.filter_map(Value::as_table_mut) {
            if group.get("hidden") == Some(&Value::Boolean(true)) {
                group.retain(|key, _| PUBLIC_KEYS.contains(&key));
            }
        }
        files.insert(path(EXERCISE_FILE), settings.to_string().into_bytes());
    }
    Ok(files)
}

/// The course's own Cargo.toml, less what it says of packages that are not among `files`.
fn workspace_manifest(mut manifest: Table, files: &Files) -> String {
    let has_folder = |member: &Value| {
        let top = member
            .as_str()
            .and_then(|member| member.split('/').next())
            .unwrap_or_default();
        files
            .keys()
            .any(|name| name.starts_with(&format!("{top}/")))
    };
    if let Some(workspace) = manifest.get_mut("workspace").and_then(Value::as_table_mut) {
        workspace.remove("default-members");
        if let Some(members) = workspace.get_mut("members").and_then(Value::as_array_mut) {
            members.retain(has_folder);
        }
    }
    let manifests = files
        .iter()
        .filter(|(name, _)| name.ends_with("/Cargo.toml"));
    let manifests: String = manifests
        .map(|(_, bytes)| String::from_utf8_lossy(bytes))
        .collect();
    let profiles = manifest
        .get_mut("profile")
        .and_then(Value::as_table_mut)
        .into_iter()
        .flatten();
    for (_, profile) in profiles {
        if let Some(packages) = profile.get_mut("package").and_then(Value::as_table_mut) {
            packages.retain(|name, _| manifests.contains(&format!("name = \"{name}\"")));
        }
    }
    manifest.to_string()
}
