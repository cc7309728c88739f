//! Which of the files that were handed in may be the exercise's main file.

use std::collections::HashSet;
use std::path::Path;

use super::Submission;
use super::built::BuiltFolders;
use super::imports::{imported, reachable};
use super::likeness::Likeness;
use super::paths::{ends_in, file_name, folder_of, prefer};
use super::tree::{Entry, Tree};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::{EXERCISES, FIXTURES, SOLUTIONS};
use crate::course::profile::{BuiltIn, Profile};

pub struct Search<'a> {
    exercise: &'a Exercise,
    tree: &'a Tree,
    likeness: Likeness,
    own_files: Vec<&'a str>,
    /// Those that look like work on this exercise.
    attempts: Vec<&'a str>,
}

impl<'a> Search<'a> {
    pub fn new(exercise: &'a Exercise, tree: &'a Tree) -> Self {
        let (likeness, own_files) = (Likeness::to(exercise), own_files(exercise, tree));
        let is_attempt = |name: &&str| {
            let mut languages = exercise.languages.iter();
            // Unless declarations can be told, a file under another name may only be using them.
            let declares = |one: &Language| {
                one.is_source(name) && one.profile.is_some_and(|own| !own.declaring.is_empty())
            };
            languages.any(|one| declares(one) || is_named_for(one, name))
                && !is_scaffolding(name)
                && likeness.is_attempt(name, &tree.files[*name])
        };
        let attempts = own_files.iter().copied().filter(is_attempt).collect();
        Self {
            exercise,
            tree,
            likeness,
            own_files,
            attempts,
        }
    }

    /// A file under another name counts, unless one with the right name has been worked on.
    pub fn candidates(&self) -> Vec<&'a str> {
        let languages = self.exercise.languages.iter();
        let by_name: Vec<&str> = languages.flat_map(|one| self.named_for(one)).collect();
        let is_untouched = |name: &&str| self.likeness.is_starter(&self.tree.files[*name]);
        if by_name.iter().all(is_untouched) && !self.attempts.is_empty() {
            self.attempts.clone()
        } else if by_name.is_empty() {
            self.any_source()
        } else {
            by_name
        }
    }

    /// Whether one of `names` may be this exercise's file, and not just some other program's.
    pub fn may_include_work(&self, names: &[&str]) -> bool {
        let mut languages = self.exercise.languages.iter();
        if self.likeness.can_tell() {
            !self.attempts.is_empty()
        } else {
            languages.any(|one| names.iter().any(|name| is_named_for(one, name)))
        }
    }

    /// The other answers that are neither part of `submission` nor a copy of a part.
    pub fn passed_over(&self, submission: &Submission) -> impl Iterator<Item = &'a str> {
        let (language, read) = (&submission.language, |name: &str| {
            submission.files.get(name).cloned()
        });
        let reached = match language.profile {
            Some(profile) => reachable(profile, language.files(), read),
            None => language.files().to_vec(),
        };
        let is_used = |name: &String| reached.contains(name);
        let entry = |path: &String| self.tree.files.get(path.strip_prefix(&self.tree.prefix)?);
        let used = submission.paths.iter().filter(|(name, _)| is_used(name));
        let used: HashSet<&Entry> = used.filter_map(|(_, path)| entry(path)).collect();
        let main = submission.main_path();
        let main = main.strip_prefix(&self.tree.prefix).unwrap_or(&main);
        let is_answer = |name: &&str| {
            self.attempts.contains(name) || self.rivals(name, main) || self.is_misnamed(name, main)
        };
        let answers: Vec<&str> = self.own_files.iter().copied().filter(is_answer).collect();
        let is_other = move |name: &&str| !used.contains(&self.tree.files[*name]);
        answers.into_iter().filter(is_other)
    }

    /// Whether `name` is another version of `main`, to which an editor added its own extension.
    fn is_misnamed(&self, name: &str, main: &str) -> bool {
        let is_named = |extension: &&str| name.eq_ignore_ascii_case(&format!("{main}.{extension}"));
        let is_copy = matches!(&self.tree.files[name], Entry::Data(own) if self.tree.source(main) == Some(own));
        ["txt", "rtf", "doc", "docx", "odt"].iter().any(is_named) && !is_copy
    }

    /// Whether `name` is a second program beside `main`, or is named like another version of it.
    fn rivals(&self, name: &str, main: &str) -> bool {
        let (Some(language), Some(source)) =
            (self.exercise.language_of(name), self.tree.source(name))
        else {
            return false;
        };
        let stem = |path| {
            Path::new(path)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
        };
        let (own, file) = (stem(name), file_name(name));
        let main_source = String::from_utf8_lossy(self.tree.source(main).unwrap_or_default());
        let is_something_else = folder_of(name) != folder_of(main)
            || source.trim_ascii().is_empty()
            || is_scaffolding(name)
            || own
                .split(['_', '-', ' '])
                .any(|word| word.starts_with("test"))
            || Path::new(name)
                .with_extension("")
                .to_string_lossy()
                .ends_with("Test")
            || main_source.contains(file)
            || self.exercise.starter_folder().join(file).exists()
            || self.exercise.root.join(FIXTURES).join(&own).is_dir();
        let is_program = language.driver_files().is_empty() && !self.likeness.can_tell();
        !is_something_else
            && match language.profile.filter(|_| is_program) {
                // Any Python file runs as a program.
                Some(profile) => profile.id == BuiltIn::Python || profile.has_entry(source),
                None => !self.likeness.can_tell() && own.contains(&stem(main)),
            }
    }

    /// The files that have the name of the language's main file, narrowed to the best placed.
    fn named_for(&self, language: &Language) -> Vec<&'a str> {
        let names = self.own_files.iter().copied();
        let names = names.filter(|name| is_named_for(language, name)).collect();
        let in_project = format!("{}/{}", self.exercise.name, language.main_file());
        let in_workspace = format!("{EXERCISES}/{in_project}");
        let mut names = prefer(names, |name| ends_in(name, &in_workspace));
        // A folder's name rules out the student's other projects, but no second attempt at this one.
        if names.iter().any(|name| ends_in(name, &in_project)) {
            let busy: HashSet<&str> = self.attempts.iter().map(|name| folder_of(name)).collect();
            names.retain(|name| ends_in(name, &in_project) || busy.contains(folder_of(name)));
        }
        names
    }

    fn any_source(&self) -> Vec<&'a str> {
        let fits = |name: &str, language: &Language| {
            let mut drivers = language.driver_files().into_iter();
            language.is_source(name) && !drivers.any(|driver| file_name(driver) == file_name(name))
        };
        let names = self.own_files.iter().copied();
        let names = names
            .filter(|name| !is_scaffolding(name))
            .filter(|name| self.exercise.languages.iter().any(|one| fits(name, one)));
        roots(self.exercise, self.tree, names.collect())
    }
}

/// Those of the sources called `names` that no other imports: a program's main file is among them.
pub fn roots<'a>(exercise: &Exercise, tree: &Tree, names: Vec<&'a str>) -> Vec<&'a str> {
    let about = |name: &str| {
        let language = exercise.language_of(name)?;
        Some((language, language.profile?, tree.source(name)?))
    };
    if names.len() < 2 {
        return names;
    }
    let imports =
        |name: &&str| about(name).map(|(_, own, source)| imported(own, file_name(name), source));
    let served: HashSet<String> = names.iter().filter_map(imports).flatten().collect();
    let is_served = |name: &str| {
        let below = name.match_indices('/').map(|(slash, _)| &name[slash + 1..]);
        below.chain([name]).any(|tail| served.contains(tail))
    };
    prefer(prefer(names, |name| !is_served(name)), |name| {
        about(name).is_some_and(|(language, profile, source)| {
            language.driver_files().is_empty() && profile.has_entry(source)
        })
    })
}

/// All but the files of a driver, of the course's other exercises and references, and of a build.
fn own_files<'a>(exercise: &Exercise, tree: &'a Tree) -> Vec<&'a str> {
    let is_other_exercise = |folder: &str| {
        folder != exercise.name && exercise.root.join(EXERCISES).join(folder).is_dir()
    };
    let names = tree.files.keys().map(String::as_str);
    let folders: HashSet<&str> = names.clone().flat_map(folders_above).collect();
    let exercises = format!("{EXERCISES}/");
    let is_foreign = |folder: &str| {
        let (top, own) = (folder_of(folder), file_name(folder));
        let is_beside = |path: &str| folders.contains(&*format!("{top}{path}{}", exercise.name));
        ends_in(folder, "driver/src")
            || (own == SOLUTIONS && is_beside(&exercises))
            || ((ends_in(top, &exercises) || is_beside("")) && is_other_exercise(own))
    };
    let mut names: Vec<&str> = names
        .filter(|name| !folders_above(name).any(is_foreign))
        .collect();
    let built = BuiltFolders::of(tree);
    if names
        .iter()
        .any(|name| exercise.language_of(name).is_some() && !built.hold(name))
    {
        names.retain(|name| !built.hold(name));
    }
    names
}

pub fn is_named_for<'a>(language: &'a Language, name: &'a str) -> bool {
    let stem = |name| Path::new(name).file_stem().unwrap_or_default();
    language.is_source(name) && stem(name).eq_ignore_ascii_case(stem(language.main_file()))
}

fn is_scaffolding(name: &str) -> bool {
    Profile::of_file(name).is_some_and(|profile| profile.scaffolding.contains(&file_name(name)))
        || name.split('/').any(|part| part == "tests")
}

fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(slash, _)| &path[..slash])
}
