//! The files of one piece of work, picked from wherever they were handed in.

mod absent;
pub mod archive;
mod built;
mod gather;
pub mod imports;
mod index;
mod likeness;
pub mod paths;
mod search;
mod select;
pub mod tree;

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

pub use self::absent::UNCLEAR;
use self::paths::{file_name, folder_of, normalised, prefer};
use self::search::{is_named_for, roots};
pub use self::select::select;
use self::tree::{Links, Tree};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::manifest::MANIFEST;
use crate::course::profile::Profile;
use crate::model::{Failure, Location};
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::{escape, text};

/// The folders beside a reference that hold other programs.
const NOT_THE_REFERENCE: [&str; 3] = ["samples/", "generator/", "mistakes/"];

/// The folder of a build, in a scratch folder or in the store, at the start of a path.
static BUILD_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    // A path with a space, as in a user's name, can be told from the words before it only if known.
    let temporary = env::temp_dir();
    let temporary = regex_lite::escape(&temporary.to_string_lossy());
    let folder = r#"[^\s"'(]*\b(?:grader-\w{6}|program-\w{32})[/\\](?:\./)?"#;
    Regex::new(&format!(r"(?:{temporary}|(?:[A-Z]:)?[/\\]){folder}")).expect("the pattern is valid")
});
/// A path before its line number, as compilers and runtimes write it.
static PATH: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"([^\s"'(\[:]+)(:|", line )"#).expect("the pattern is valid"));

#[derive(Clone)]
pub struct Submission {
    pub language: Language,
    /// Under the names that the exercise gives them, text as UTF-8 with LF.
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

    /// An error if the exercise has none.
    pub fn starter(exercise: &Exercise) -> Result<Self> {
        let folder = exercise.starter_folder();
        Self::in_place(exercise, &folder)?.map_err(|_| absent(exercise, &folder, "starter"))
    }

    /// It may be in any of the exercise's languages, and under any name.
    pub fn reference(exercise: &Exercise) -> Result<Self> {
        let folder = exercise.solution_folder();
        let mut tree = Tree::from_folder(exercise, &folder, Links::Follow)?;
        tree.files.retain(|name, _| {
            !NOT_THE_REFERENCE.iter().any(|top| name.starts_with(top))
                && !exercise.generator.has(name)
        });
        let mut names = named_in_place(exercise, &tree);
        if names.is_empty() {
            let sources = tree.files.keys().map(String::as_str);
            let sources = sources.filter(|name| exercise.language_of(name).is_some());
            let sources = prefer(sources.collect(), |name| folder_of(name).is_empty());
            names = roots(exercise, &tree, sources);
        }
        // Of references in several languages, the first language's counts.
        for language in &exercise.languages {
            names = prefer(names, |name| language.is_source(name));
        }
        if names.is_empty() {
            return Err(absent(exercise, &folder, "reference"));
        }
        select::among(exercise, &tree, &names).map_err(|failure| {
            let cause = format!("the reference of `{}`: {failure}", exercise.name);
            Error::in_file(&folder, None, cause)
        })
    }

    /// A program of the course's own, in any built-in language: a source file, or a folder.
    pub fn tool(path: &Path) -> Result<Self> {
        let (folder, mut all) = if path.is_dir() {
            (path, files::read_all(path, "")?)
        } else {
            let folder = path.parent().unwrap_or(Path::new(""));
            let own = (files::name_in(folder, path), files::read(path)?);
            (folder, Files::from([own]))
        };
        let sources = all.keys().map(String::as_str);
        let sources = sources.filter(|name| Profile::of_file(name).is_some());
        let mut sources = prefer(sources.collect(), |name| name.ends_with("__main__.py"));
        sources = prefer(sources, |name| {
            Profile::of_file(name).is_some_and(|profile| profile.has_entry(&all[name]))
        });
        sources = prefer(sources, |name| name.to_lowercase().starts_with("main."));
        let (main, profile) = match sources[..] {
            [main] => (
                main.to_owned(),
                Profile::of_file(main).expect("it is source"),
            ),
            [] => {
                return Err(Error::in_file(
                    path,
                    None,
                    "this is in no built-in language",
                ));
            }
            _ => {
                let cause = format!("it is unclear which of {} to run", sources.join(", "));
                return Err(Error::in_file(path, None, cause));
            }
        };
        imports::reachable(profile, &[&main], |name| {
            let source = files::read(&folder.join(name)).ok()?;
            Some(all.entry(name.to_owned()).or_insert(source).clone())
        });
        let shown = |name: &String| (name.clone(), files::shown(&folder.join(name)));
        Ok(Self {
            language: Language::plain(profile, &main),
            paths: all.keys().map(shown).collect(),
            files: all,
            passed_over: Vec::new(),
        })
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

    /// The files that lie in `folder` under the very names that the exercise asks for.
    fn in_place(exercise: &Exercise, folder: &Path) -> Result<Found> {
        let tree = Tree::from_folder(exercise, folder, Links::Follow)?;
        let present = named_in_place(exercise, &tree);
        if present.is_empty() {
            let path = files::shown(&folder.join(exercise.languages[0].main_file()));
            let advice = if exercise.starter_folder().is_dir() {
                "If you moved or renamed it, put it back. `grader reset` writes a new one."
            } else {
                "Write your program in that file."
            };
            return Ok(Err(Box::new(
                Failure::new(format!("{path} is missing")).advise(advice),
            )));
        }
        Ok(select::among(exercise, &tree, &present))
    }

    /// Where `line` of the file that the build calls `name` is, if that file is the student's.
    pub fn locate(&self, name: &str, line: usize) -> Option<Location> {
        let name = self.name_of(name)?;
        let source = text::lines(self.files.get(name)?).nth(line.checked_sub(1)?);
        Some(Location {
            file: escape::text(self.paths.get(name)?),
            line,
            source: source.map(|source| escape::line(source.trim_ascii(), 120)),
        })
    }

    /// A compiler's or a program's `message`, with each `file:line` as the student knows it.
    pub fn with_own_paths(&self, message: &str) -> String {
        let own = |found: &Captures| match self.name_of(&found[1]) {
            Some(name) => format!("{}{}", self.paths[name], &found[2]),
            None => found[0].to_owned(),
        };
        let message = BUILD_FOLDER.replace_all(message, "");
        PATH.replace_all(&message, own).into_owned()
    }

    /// Which of the files a compiler or a runtime means by `path`.
    fn name_of(&self, path: &str) -> Option<&String> {
        let path = BUILD_FOLDER.split(path).last()?.replace('\\', "/");
        let path = &*normalised(&path)?;
        // A language with packages names a file without its folders.
        let is_bare = self
            .language
            .profile
            .is_some_and(|own| own.package.is_some());
        let mut names = self.paths.keys();
        let exact = self.paths.get_key_value(path).map(|(name, _)| name);
        exact.or_else(|| names.find(|name| is_bare && file_name(name) == path))
    }

    /// Each line of source, after its file's name and its number.
    pub fn source_lines(&self) -> impl Iterator<Item = (&str, usize, &str)> {
        let sources = self
            .files
            .iter()
            .filter(|(name, _)| self.language.takes_along(name));
        sources.flat_map(|(name, bytes)| {
            let lines = (1..).zip(str::from_utf8(bytes).unwrap_or_default().lines());
            lines.map(move |(number, line)| (&**name, number, line))
        })
    }

    /// The data files, for a working folder. A program may be meant to start in the top folder or
    /// in its main file's, so each is there under its path from both.
    pub fn data(&self) -> Files {
        let (language, mut data) = (&self.language, Files::new());
        for (name, bytes) in &self.files {
            if !language.takes_along(name)
                && !language.files().contains(name)
                && file_name(name) != MANIFEST
            {
                let beside = name.strip_prefix(folder_of(language.main_file()));
                for path in beside.into_iter().chain([&**name]) {
                    data.insert(path.to_owned(), bytes.clone());
                }
            }
        }
        data
    }

    pub fn main_path(&self) -> String {
        escape::text(&self.paths[self.language.main_file()])
    }
}

/// The files that lie where a language's main file should, in the order of the languages.
fn named_in_place<'a>(exercise: &Exercise, tree: &'a Tree) -> Vec<&'a str> {
    let named = |language: &Language| {
        let main = language.main_file();
        let names = tree.files.keys().map(String::as_str);
        let alike =
            |name: &&str| folder_of(name) == folder_of(main) && is_named_for(language, name);
        names.filter(alike).collect::<Vec<_>>()
    };
    exercise.languages.iter().flat_map(named).collect()
}

fn absent(exercise: &Exercise, folder: &Path, what: &str) -> Error {
    let path = folder.join(exercise.languages[0].main_file());
    let cause = format!("the {what} of `{}` is not here", exercise.name);
    Error::in_file(&path, None, cause)
}

#[cfg(test)]
impl Submission {
    /// A whole program of one file.
    pub fn of_text(name: &str, source: &str) -> Self {
        Self {
            language: Language::plain(Profile::of_file(name).unwrap(), name),
            files: [(name.to_owned(), source.into())].into(),
            paths: [(name.to_owned(), name.to_owned())].into(),
            passed_over: Vec::new(),
        }
    }
}
