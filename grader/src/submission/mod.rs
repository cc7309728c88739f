//! The files of one piece of work, picked from wherever they were handed in.

pub mod archive;
mod likeness;
mod search;
mod select;
pub mod tree;

use std::collections::BTreeMap;
use std::path::Path;

pub use self::select::select;
use self::tree::{Links, Tree};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::model::{Failure, Location};
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::{escape, text};

#[derive(Clone)]
pub struct Submission {
    pub language: Language,
    /// Under the names that the exercise gives them, as UTF-8 with LF.
    pub files: Files,
    /// What the student calls each of `files`.
    pub paths: BTreeMap<String, String>,
    /// Other files that look like attempts at the exercise, safe to show.
    pub passed_over: Vec<String>,
}

/// A submission, or why none was found. That is the student's failure, not the grader's.
pub type Found = std::result::Result<Submission, Box<Failure>>;

impl Submission {
    /// What the student has written in exercises/. In the built-in course that is the starter.
    pub fn own(exercise: &Exercise, is_built_in: bool) -> Result<Found> {
        if is_built_in {
            return Ok(Ok(Self::starter(exercise)?));
        }
        Self::in_place(exercise, &exercise.folder())
    }

    pub fn starter(exercise: &Exercise) -> Result<Self> {
        Self::of_course(exercise, &exercise.starter_folder(), "starter")
    }

    pub fn reference(exercise: &Exercise) -> Result<Self> {
        Self::of_course(exercise, &exercise.solution_folder(), "reference")
    }

    /// A source file under any name, a folder or an archive.
    pub fn handed_in(exercise: &Exercise, path: &Path) -> Result<Found> {
        Ok(match Tree::read(exercise, path)? {
            Ok(tree) => select(exercise, &tree),
            Err(cause) => Err(Box::new(Failure::new(format!(
                "{}: {cause}",
                files::shown(path)
            )))),
        })
    }

    fn of_course(exercise: &Exercise, folder: &Path, what: &str) -> Result<Self> {
        Self::in_place(exercise, folder)?.map_err(|_| {
            let path = folder.join(exercise.languages[0].main_file());
            Error::in_file(
                &path,
                None,
                format!("the {what} of `{}` is not here", exercise.name),
            )
        })
    }

    /// The files that lie in `folder` under the very names that the exercise asks for.
    fn in_place(exercise: &Exercise, folder: &Path) -> Result<Found> {
        let main_files = exercise.languages.iter().map(Language::main_file);
        let tree = Tree::from_folder(exercise, folder, Links::Follow)?;
        let present: Vec<&str> = main_files
            .filter(|name| tree.files.contains_key(*name))
            .collect();
        if present.is_empty() {
            let path = files::shown(&folder.join(exercise.languages[0].main_file()));
            let advice =
                "If you moved or renamed it, put it back. `grader reset` writes a new one.";
            return Ok(Err(Box::new(
                Failure::new(format!("{path} is missing")).advise(advice),
            )));
        }
        Ok(select::among(exercise, &tree, &present))
    }

    /// Where `line` of the file that the build calls `name` is, if that file is the student's.
    pub fn locate(&self, name: &str, line: usize) -> Option<Location> {
        let name = name.replace('\\', "/");
        let source = text::lines(self.files.get(&name)?).nth(line.checked_sub(1)?);
        Some(Location {
            file: escape::text(self.paths.get(&name)?),
            line,
            source: source.map(|source| escape::line(source.trim_ascii(), 120)),
        })
    }

    /// A compiler's or a program's `message`, with each `file:line` as the student knows it.
    pub fn with_own_paths(&self, message: &str) -> String {
        let own = |word: &str| {
            let start = word.len() - word.trim_start_matches(['(', '"']).len();
            let (name, rest) = word[start..].split_once(':')?;
            let path = self
                .paths
                .get(name.replace('\\', "/").trim_start_matches("./"))?;
            Some(format!("{}{path}:{rest}", &word[..start]))
        };
        let words = message.split_inclusive(char::is_whitespace);
        words
            .map(|word| own(word).unwrap_or_else(|| word.to_owned()))
            .collect()
    }

    pub fn main_path(&self) -> String {
        escape::text(&self.paths[self.language.main_file()])
    }
}
