//! The course's files that one group of tests is made of.

use std::path::PathBuf;

use crate::course::Exercise;
use crate::course::config::Group;
use crate::course::layout::{self, STARTER};
use crate::course::profile::{BuiltIn, Profile};
use crate::model::Location;
use crate::submission::imports::reachable;
use crate::submission::paths::file_name;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::{escape, text};

/// Python runs these before a test in or below their folder.
const PYTHON_SETUP: [&str; 2] = ["conftest.py", "__init__.py"];

pub struct TestFiles {
    /// The files that hold tests.
    pub tests: Vec<String>,
    /// Those and all that they need, but for the work's own files.
    pub files: Files,
    /// The starter, if some of the tests share a file with the work.
    pub starter: Files,
    /// Whether the tests in the work's own files are run in place of the starter's.
    pub own_tests: bool,
    folder: PathBuf,
}

impl TestFiles {
    pub fn read(exercise: &Exercise, group: &Group) -> Result<Self> {
        let (folder, language) = (exercise.folder(), &exercise.languages[0]);
        let starter = exercise.starter_folder();
        let is_work = |name: &str| {
            language.files().iter().any(|own| own == name) || starter.join(name).is_file()
        };
        let is_rust = language.profile.is_some_and(|own| own.id == BuiltIn::Rust);
        let mut all = Self {
            tests: Vec::new(),
            files: Files::new(),
            starter: Files::new(),
            own_tests: group.own_tests,
            folder: folder.clone(),
        };
        for name in &group.files.0 {
            let mut names = vec![name.clone()];
            if folder.join(name).is_dir() {
                names.clear();
                layout::list(&folder, name, &mut names).cannot("read", folder.join(name))?;
                names.retain(|name| !is_work(name));
            } else if language.is_source(name) {
                all.tests.push(name.clone());
            }
            for name in names {
                let place = if is_work(&name) { &starter } else { &folder };
                if !place.join(&name).is_file() {
                    let cause = format!(
                        "group `{}` names this file, and it is not there",
                        group.name
                    );
                    return Err(Error::in_file(&place.join(name), None, cause));
                } else if is_rust && is_work(&name) && !name.starts_with("tests/") {
                    all.starter = files::read_all(&starter, "")?;
                } else {
                    all.files
                        .insert(name.clone(), files::read(&place.join(name))?);
                }
            }
        }
        if let Some(profile) = language.profile {
            all.add_imports(profile, is_work);
        }
        for (name, bytes) in all.files.iter_mut().chain(&mut all.starter) {
            if language.is_source(name) {
                *bytes = text::decode_to_string(bytes).into_bytes();
            }
        }
        Ok(all)
    }

    fn add_imports(&mut self, profile: &Profile, is_work: impl Fn(&str) -> bool) {
        let mut roots: Vec<String> = self.files.keys().cloned().collect();
        roots.retain(|name| profile.is_source(name));
        for name in self.tests.iter().filter(|_| profile.id == BuiltIn::Python) {
            let folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]);
            for folder in folders.chain([""]) {
                roots.extend(PYTHON_SETUP.map(|file| format!("{folder}{file}")));
            }
        }
        reachable(profile, &roots, |name| {
            if !self.files.contains_key(name) && !is_work(name) {
                let bytes = files::read(&self.folder.join(name)).ok()?;
                self.files.insert(name.to_owned(), bytes);
            }
            self.files.get(name).cloned()
        });
    }

    pub fn digest(&self, key: Digest) -> Digest {
        let about = format!("{:?} {}", self.tests, self.own_tests);
        key.with(about)
            .with_files(&self.files)
            .with_files(&self.starter)
    }

    /// The name here of the file that a tool calls `path`, which may lack its folders or have more.
    pub fn name_of(&self, path: &str) -> Option<&str> {
        let path = path.replace('\\', "/");
        let is_meant = |name: &&String| {
            path == **name || path == file_name(name) || path.ends_with(&format!("/{name}"))
        };
        let name = self.tests.iter().chain(self.files.keys()).find(is_meant)?;
        Some(name)
    }

    pub fn source(&self, name: &str) -> &[u8] {
        let bytes = self.files.get(name).or(self.starter.get(name));
        bytes.map_or(&[], Vec::as_slice)
    }

    /// Where a student finds the file.
    pub fn path(&self, name: &str) -> PathBuf {
        if self.files.contains_key(name) {
            self.folder.join(name)
        } else {
            self.folder.join(STARTER).join(name)
        }
    }

    pub fn locate(&self, path: &str, line: usize) -> Option<Location> {
        let name = self.name_of(path)?;
        let source = text::lines(self.source(name)).nth(line.checked_sub(1)?);
        Some(Location {
            file: escape::text(files::shown(&self.path(name))),
            line,
            source: source.map(|source| escape::line(source.trim_ascii(), 120)),
        })
    }
}
