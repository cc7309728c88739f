//! Tells a project's files apart: the work, the tests, and what the course supplies.

use std::collections::BTreeSet;

use toml::Table;

use super::Project;
use super::cargo::HELPERS;
use crate::course::language::RUST_DRIVER;
use crate::course::layout::{CARGO_LOCK, REQUIREMENTS};
use crate::course::manifest::MANIFEST;
use crate::course::profile::{BuiltIn, JAVA, extension, found};
use crate::submission::imports::{quoted_names, reachable};
use crate::submission::paths::{file_name, folder_of, stem};
use crate::util::error::{Error, Result};
use crate::util::files::Files;
use crate::util::text;

pub const CONFTEST: &str = "conftest.py";
pub const TEST_FOLDERS: [&str; 2] = ["test", "tests"];
/// What a file of tests holds. In Rust's src/, an example in the docs is a test too.
const RUST_TEST: &str = r"(?m)^[^/\n]*(#\[(?:[\w:]*test\b|test_case|cfg\((?:all\()?test))";
const RUST_EXAMPLE: &str = r"(?m)^\s*(//[/!] ?```)";
const PYTHON_TEST: &str = r"(?m)^\s*((?:async )?def test|class Test|class \w+\(.*Test)";
const JAVA_TEST: &str = r"(@(?:[\w.]*Test\b|TestFactory)|extends \w*Test)";

#[derive(Default)]
pub struct Parts {
    /// The student's files, as they start.
    pub starter: Files,
    pub reference: Option<Files>,
    /// Those that must be handed in, the main one first.
    pub required: Vec<String>,
    pub tests: Vec<String>,
    /// The course's own sources, which the work may use.
    pub driver: Vec<String>,
    pub jars: Vec<String>,
    /// The other files and folders that the tests get.
    pub support: Vec<String>,
}

/// By the conventions of pytest, unittest, Maven and Gradle.
pub fn is_named_as_test(name: &str) -> bool {
    let stem = stem(name);
    if JAVA.is_source(name) {
        let is_named = stem.ends_with("Test") || stem.ends_with("Tests");
        return !name.contains("src/main/") && (is_named || is_in_test_folder(name));
    }
    let is_plain = is_in_test_folder(name) && stem.starts_with("test");
    is_plain || stem.starts_with("test_") || stem.ends_with("_test") || TEST_FOLDERS.contains(&stem)
}

fn is_in_test_folder(name: &str) -> bool {
    folder_of(name)
        .split('/')
        .any(|own| TEST_FOLDERS.contains(&own))
}

/// The first part of a path.
fn top(name: &str) -> &str {
    name.split_once('/').map_or(name, |(top, _)| top)
}

fn has(pattern: &str, source: &[u8]) -> bool {
    !found(pattern, &text::decode_to_string(source)).is_empty()
}

impl Project {
    pub(super) fn parts(&self) -> Result<Parts> {
        let mut tests: Vec<String> = self.files.keys().cloned().collect();
        tests.retain(|name| self.holds_tests(name, &self.files[name]));
        let solved = self.solution.iter().flat_map(Files::keys);
        let names: BTreeSet<&String> = self.files.keys().chain(solved).collect();
        let mut work: Vec<&str> = names.into_iter().map(String::as_str).collect();
        work.retain(|name| self.may_be_work(name));
        let required = match self.language.id {
            BuiltIn::Rust => self.crate_roots(&mut work, &tests),
            _ => self.modules(&mut work, &tests),
        };
        if required.is_empty() {
            return Err(Error::new(match self.language.id {
                BuiltIn::Rust => "it has no src/lib.rs or src/main.rs",
                _ => "its tests name no source file that a student could write",
            }));
        }
        let among = |files: &Files| -> Files {
            let own = files
                .iter()
                .filter(|(name, _)| work.contains(&name.as_str()));
            own.map(|(name, bytes)| (name.clone(), bytes.clone()))
                .collect()
        };
        let mut starter: Files = required
            .iter()
            .map(|name| (name.clone(), Vec::new()))
            .collect();
        starter.extend(among(&self.files));
        let reference = self
            .solution
            .as_ref()
            .map(|own| starter.clone().into_iter().chain(among(own)).collect());

        let mut parts = Parts {
            starter,
            reference,
            required,
            tests,
            ..Parts::default()
        };
        self.add_the_rest(&mut parts);
        Ok(parts)
    }

    /// A Python module that nothing imports is not handed out, since it may be an answer.
    fn add_the_rest(&self, parts: &mut Parts) {
        let solved = parts.reference.iter().flat_map(Files::keys);
        let imported =
            self.imported_by(parts.tests.iter().chain(parts.starter.keys()).chain(solved));
        let sources: BTreeSet<&str> = self
            .files
            .keys()
            .filter(|name| self.language.is_source(name))
            .map(|name| top(name))
            .collect();
        let mut support = BTreeSet::new();
        for name in self.files.keys() {
            let is_known = [MANIFEST, CARGO_LOCK, REQUIREMENTS, RUST_DRIVER].contains(&&**name)
                || self.language.scaffolding.contains(&&**name)
                || top(name) == HELPERS;
            if is_known || parts.starter.contains_key(name) || parts.tests.contains(name) {
            } else if extension(name) == "jar" {
                parts.jars.push(name.clone());
            } else if !self.language.is_source(name) {
                let is_whole = !sources.contains(top(name)) || TEST_FOLDERS.contains(&top(name));
                support.insert(if is_whole { top(name) } else { name });
            } else if self.language.id == BuiltIn::Rust || is_in_test_folder(name) {
                // A source that a group names by itself would be taken for a file of tests.
                support.extend(folder_of(name).strip_suffix('/'));
            } else if self.language.id == BuiltIn::Java
                || self.given.contains(name)
                || imported.iter().any(|own| top(own) == top(name))
            {
                parts.driver.push(name.clone());
            }
        }
        // A test that needs some file to read may well take the manifest.
        let mut tests = parts
            .tests
            .iter()
            .map(|name| quoted_names(&self.files[name]));
        if self.files.contains_key(MANIFEST) && tests.any(|names| names.contains("cargo.toml")) {
            support.insert(MANIFEST);
        }
        parts.support = support.into_iter().map(String::from).collect();
    }

    /// The `roots`, and the files that they or pytest's setup import, in the starter or the solution.
    fn imported_by<'a>(&'a self, roots: impl Iterator<Item = &'a String>) -> Vec<String> {
        let setup = self.files.keys().filter(|name| file_name(name) == CONFTEST);
        let roots: Vec<&String> = roots.chain(setup).collect();
        reachable(self.language, &roots, |name| {
            let versions = self.solution.iter().chain([&self.files]);
            let versions: Vec<Vec<u8>> =
                versions.filter_map(|all| all.get(name).cloned()).collect();
            (!versions.is_empty()).then(|| versions.join(&b'\n'))
        })
    }

    pub(super) fn holds_tests(&self, name: &str, source: &[u8]) -> bool {
        self.language.is_source(name)
            && match (
                self.language.id,
                name.split('/').collect::<Vec<_>>().as_slice(),
            ) {
                (BuiltIn::Rust, ["tests", _] | ["tests", _, "main.rs"]) => true,
                (BuiltIn::Rust, ["src", "bin", ..]) => false,
                (BuiltIn::Rust, ["src", ..]) => has(RUST_TEST, source) || has(RUST_EXAMPLE, source),
                (BuiltIn::Rust, _) => false,
                (BuiltIn::Java, _) => {
                    let is_abstract = has(
                        &format!(r"(abstract class {})\b", regex_lite::escape(stem(name))),
                        source,
                    );
                    is_named_as_test(name) && has(JAVA_TEST, source) && !is_abstract
                }
                _ => is_named_as_test(name) && has(PYTHON_TEST, source),
            }
    }

    fn is_changed(&self, name: &str) -> bool {
        let text = |files: &Files| files.get(name).map(|own| text::decode(own));
        let solved = self.solution.as_ref().and_then(text);
        solved.is_some() && solved != text(&self.files)
    }

    fn may_be_work(&self, name: &str) -> bool {
        if self.language.id == BuiltIn::Rust {
            let mut sources = self.files.iter().filter(|(own, _)| own.starts_with("src/"));
            let includes = |source| {
                has(r"(include_(?:str|bytes)!)", source)
                    && quoted_names(source).contains(&file_name(name).to_lowercase())
            };
            let is_data =
                !self.language.is_source(name) && ![MANIFEST, "README.md"].contains(&name);
            return name.starts_with("src/")
                || (is_data && sources.any(|(_, source)| includes(source)));
        }
        let is_the_courses = is_named_as_test(name)
            || is_in_test_folder(name)
            || self.language.scaffolding.contains(&file_name(name))
            || self.given.iter().any(|own| own == name);
        self.language.is_source(name) && !is_the_courses
    }

    /// A program beside a library is the course's driver, unless the task is in the program.
    fn crate_roots(&self, work: &mut Vec<&str>, tests: &[String]) -> Vec<String> {
        let manifest: Table = toml::from_slice(&self.files[MANIFEST]).unwrap_or_default();
        let declared = [
            manifest.get("lib"),
            manifest.get("bin").and_then(|all| all.get(0)),
        ];
        let [library, program] = declared.map(|target| target?.get("path")?.as_str());
        let [library, program] = [
            library.unwrap_or("src/lib.rs"),
            program.unwrap_or(RUST_DRIVER),
        ];
        let is_tested = |name| tests.iter().any(|own| own == name);
        let is_task = !is_tested(library) && (self.is_changed(program) || is_tested(program));
        let mut roots = vec![program, library];
        if work.contains(&library) && !is_task {
            work.retain(|name| *name != RUST_DRIVER);
            roots.remove(0);
        }
        roots.retain(|name| work.contains(name));
        roots.into_iter().map(String::from).collect()
    }

    /// Narrows `work` to the student's own modules or classes, and gives those that the tests need.
    fn modules(&self, work: &mut Vec<&str>, tests: &[String]) -> Vec<String> {
        let imported = self.imported_by(tests.iter());
        let is_imported = |name: &str| imported.iter().any(|own| own == name);
        let sources: String = tests
            .iter()
            .map(|test| text::decode_to_string(&self.files[test]))
            .collect();
        let words = found(r"(\w+)", &sources);
        let is_named = |name: &str| is_imported(name) || words.contains(&stem(name));
        // The work lies in src/, or else where the solution differs, or else at the top.
        let place = |name: &str| {
            name.split_once('/')
                .map_or(String::new(), |(top, _)| top.to_owned())
        };
        let changed = work.iter().filter(|name| self.is_changed(name));
        let mut places: Vec<String> = changed.map(|name| place(name)).collect();
        if places.is_empty() {
            let mut usual = ["src", ""].map(String::from).into_iter();
            let holds_work = |own: &String| {
                work.iter()
                    .any(|name| place(name) == *own && is_named(name))
            };
            places.extend(usual.find(holds_work));
        }
        work.retain(|name| places.is_empty() || places.contains(&place(name)));
        // A folder is the work as a whole. At the top, helpers and answers may lie beside it.
        let has_imported = work.iter().any(|name| is_imported(name));
        work.retain(|name| match self.solution {
            _ if name.contains('/') => true,
            Some(_) => self.is_changed(name),
            None => is_imported(name) || (!has_imported && is_named(name)),
        });

        let mut required = work.clone();
        required.retain(|name| self.files.contains_key(*name) || is_named(name));
        if required.iter().any(|name| stem(name) != "__init__") {
            required.retain(|name| stem(name) != "__init__" || self.is_changed(name));
        }
        let is_subject = |name: &str| tests.iter().any(|test| stem(test).contains(stem(name)));
        required.sort_by_key(|name| (!self.is_changed(name), !is_subject(name), !is_named(name)));
        required.into_iter().map(String::from).collect()
    }
}
