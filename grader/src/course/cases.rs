//! Finds and reads the cases on disk: each is a folder, or a pair of files such as 1.in and 1.ans.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::config::{CaseFile, Group};
use super::dialogue::Dialogue;
use super::exercise::Exercise;
use super::layout::{self, is_litter};
use super::toml_file::TomlFile;
use crate::model::{Case, Collect, Compare, Exit, Expected, Feed, Input, Screen};
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};
use crate::util::text;

pub const INPUT: &str = "input.txt";
pub const OUTPUT: &str = "output.txt";
pub const DIALOGUE: &str = "dialogue.txt";
pub const STDERR: &str = "stderr.txt";
pub const SETTINGS: &str = "case.toml";
pub const FILES: &str = "files";
pub const WRITTEN: &str = "written";
/// The files that make a folder a case.
pub const PARTS: [&str; 5] = [INPUT, OUTPUT, DIALOGUE, STDERR, SETTINGS];
const ANSWERS: [&str; 2] = ["ans", "out"];

/// A case that has been found, and not yet read.
pub struct StoredCase {
    pub name: String,
    /// Its folder, or its `.in` file.
    pub path: PathBuf,
}

/// The cases in a folder and below it.
#[derive(Default)]
pub struct Listing {
    /// Sorted by name.
    pub cases: Vec<StoredCase>,
    /// The files that are part of no case, and the folders that hold nothing.
    pub strays: Vec<PathBuf>,
}

impl Listing {
    pub fn of_group(exercise: &Exercise, group: &Group) -> Result<Self> {
        let (folder, mut found) = (
            exercise.fixtures_folder().join(&*group.name),
            Self::default(),
        );
        if folder.is_dir() {
            found.search(&folder, &group.name, false)?;
        }
        Ok(found)
    }

    /// The case at `path`, or those below it, named by their paths from there.
    pub fn below(path: &Path) -> Result<Self> {
        let mut found = Self::default();
        if path.is_file() && has_extension(path, "in") {
            found.add("", path);
        } else {
            found.search(path, "", true)?;
        }
        if let Some(case) = found.cases.first_mut().filter(|case| case.name.is_empty()) {
            let full = path.canonicalize().unwrap_or(path.to_owned());
            let own = if path.is_file() {
                full.file_stem()
            } else {
                full.file_name()
            };
            case.name = own.unwrap_or_default().to_string_lossy().into_owned();
        }
        Ok(found)
    }

    fn add(&mut self, name: &str, path: &Path) {
        let (name, path) = (name.trim_start_matches('/').to_owned(), path.to_owned());
        self.cases.push(StoredCase { name, path });
    }

    fn search(&mut self, folder: &Path, name: &str, may_be_case: bool) -> Result<()> {
        let entries = entries(folder)?;
        // A case may itself be called `files` or `written`.
        let has_parts = entries.iter().any(|entry| PARTS.contains(&&**entry));
        let is_data = |entry: &String| {
            let has = |part| folder.join(entry).join(part).is_file();
            let is_whole_case = (has(INPUT) && has(OUTPUT)) || has(DIALOGUE);
            [FILES, WRITTEN].contains(&&**entry) && (has_parts || (may_be_case && !is_whole_case))
        };
        let is_case = has_parts || entries.iter().any(is_data);
        if is_case {
            self.add(name, folder);
        } else if entries.is_empty() {
            self.strays.push(folder.to_owned());
        }
        for entry in entries
            .iter()
            .filter(|entry| !PARTS.contains(&&***entry) && !is_data(entry))
        {
            let path = folder.join(entry);
            let is_answer = || {
                ANSWERS.iter().any(|kind| has_extension(&path, kind))
                    && sibling(&path, "in").is_some()
            };
            if path.is_dir() {
                self.search(&path, &format!("{name}/{entry}"), true)?;
            } else if !is_case && has_extension(&path, "in") {
                self.add(
                    &format!("{name}/{}", &entry[..entry.len() - ".in".len()]),
                    &path,
                );
            } else if is_case || !is_answer() {
                self.strays.push(path);
            }
        }
        Ok(())
    }
}

impl StoredCase {
    pub fn read(&self, exercise: &Exercise, group: &Group) -> Result<Case> {
        let case = self.read_unblessed(exercise, group)?;
        let Expected {
            stdout,
            typed_at,
            stderr,
            written,
            exit,
        } = &case.expected;
        let has_other = stderr.is_some() || !written.is_empty() || *exit != Exit::Zero;
        if stdout.is_none() && typed_at.is_some() {
            let message = "it has only typed lines; `grader bless` fills in the rest";
            return Err(Error::in_file(&self.output_file()?, None, message));
        } else if stdout.is_none() && !has_other && case.compare.program().is_none() {
            let file = self.output_file()?;
            let file = file.file_name().unwrap_or_default().display();
            let message =
                format!("this case has no {file}; `grader bless` writes it from the reference");
            return Err(Error::in_file(&self.path, None, message));
        }
        Ok(case)
    }

    /// Like [`Self::read`], for a case that may expect nothing yet.
    pub fn read_unblessed(&self, exercise: &Exercise, group: &Group) -> Result<Case> {
        let settings = self.settings()?;
        let text = |path: PathBuf| {
            path.is_file()
                .then(|| Ok(text::decode(&files::read(&path)?)))
                .transpose()
        };
        let stdin = text(input_file(&self.path))?.unwrap_or_default();
        let mut written = self.data(WRITTEN)?;
        // Git keeps an empty folder only with such a file in it.
        written.retain(|name, _| !name.ends_with(".gitkeep"));
        let collect = match written.keys().cloned().collect::<Vec<_>>() {
            names if names.is_empty() => Collect::Nothing,
            names => Collect::Named(names),
        };
        let compare = settings
            .compare
            .map_or_else(|| exercise.compare_in(group), |own| own.0);
        let mut case = Case {
            name: self.name.clone(),
            path: Some(self.path.clone()),
            input: Input {
                stdin: text::without_mac_line_ends(&stdin),
                args: settings.args,
                files: self.data(FILES)?,
                collect,
                feed: compare.feed(),
            },
            expected: Expected {
                stdout: text(self.output_file()?)?,
                typed_at: None,
                stderr: text(self.path.join(STDERR))?,
                written,
                exit: settings.exit.0,
            },
            compare,
            limits: settings.limits.over(group.limits.over(exercise.limits)),
            hint: settings.hint,
            tags: String::new(),
        };
        if self.path.join(DIALOGUE).is_file() {
            self.read_dialogue(&mut case)?;
        }
        Ok(case)
    }

    fn read_dialogue(&self, case: &mut Case) -> Result<()> {
        let path = self.path.join(DIALOGUE);
        let mut rivals = [INPUT, OUTPUT].into_iter();
        if let Some(rival) = rivals.find(|name| self.path.join(name).exists()) {
            let message = format!("it stands in place of {rival}, and the case has both; keep one");
            return Err(Error::in_file(&path, None, message));
        } else if case.compare.interactor.is_some() {
            let message = "a case with an `interactor` has an input.txt, and no dialogue";
            return Err(Error::in_file(&path, None, message));
        }
        let dialogue = Dialogue::parse(&files::read(&path)?, &path)?;
        (case.input.stdin, case.input.feed) = (dialogue.stdin, Feed::Terminal);
        case.expected.stdout = Some(dialogue.stdout).filter(|own| !own.trim_ascii().is_empty());
        case.expected.typed_at = Some(dialogue.typed_at);
        Ok(())
    }

    /// The files and folders that it may be made of.
    pub fn parts(&self) -> Result<Vec<PathBuf>> {
        if self.path.is_dir() {
            let parts = PARTS.iter().chain(&[FILES, WRITTEN]);
            return Ok(parts.map(|part| self.path.join(part)).collect());
        }
        Ok(vec![self.path.clone(), self.output_file()?])
    }

    /// Where its expected standard output is, or would be.
    pub fn output_file(&self) -> Result<PathBuf> {
        if self.path.join(DIALOGUE).is_file() {
            return Ok(self.path.join(DIALOGUE));
        } else if self.path.is_dir() {
            return Ok(self.path.join(OUTPUT));
        }
        match ANSWERS.map(|kind| sibling(&self.path, kind)) {
            [Some(_), Some(_)] => Err(Error::in_file(
                &self.path,
                None,
                "this case has both an .ans and an .out; keep one",
            )),
            [ans, out] => Ok(ans.or(out).unwrap_or(self.path.with_extension(ANSWERS[0]))),
        }
    }

    fn settings(&self) -> Result<CaseFile> {
        match self.path.join(SETTINGS) {
            path if path.exists() => TomlFile::read(&path)?.parse(),
            _ => Ok(CaseFile::default()),
        }
    }

    /// The files in one of its folders, byte for byte.
    fn data(&self, folder: &str) -> Result<Files> {
        let (mut names, path) = (Vec::new(), self.path.join(folder));
        if path.is_dir() {
            layout::list(&self.path, folder, &mut names).cannot("read", &path)?;
        }
        let read = |name: String| {
            Ok((
                name[folder.len() + 1..].to_owned(),
                files::read(&self.path.join(name))?,
            ))
        };
        names.into_iter().map(read).collect()
    }
}

/// The names in a folder of fixtures, without litter and READMEs. A case may be called "target".
pub fn entries(folder: &Path) -> Result<Vec<String>> {
    let mut names = files::list(folder)?;
    names.retain(|name| name == "target" || !(is_litter(name) || name == "README.md"));
    Ok(names)
}

/// The checkers and interactors that `groups` and their cases name, by their paths among the fixtures.
pub fn checkers<'a>(
    exercise: &Exercise,
    groups: impl Iterator<Item = &'a Group>,
) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for group in groups {
        paths.extend(exercise.compare_in(group).program().cloned());
        for case in Listing::of_group(exercise, group)?.cases {
            paths.extend(
                case.settings()?
                    .compare
                    .and_then(|own| own.0.program().cloned()),
            );
        }
    }
    Ok(paths)
}

/// The files of a folder that stores a generated `case`. Its rule for comparing is among them unless
/// it is the `usual` one.
pub fn files_of(case: &Case, usual: &Compare) -> Files {
    let (input, answer) = (&case.input, case.expected.stdout());
    let mut all = match &case.expected.typed_at {
        Some(typed_at) => vec![(DIALOGUE, Screen::new(answer, typed_at, &input.stdin).draw())],
        None => vec![(INPUT, input.stdin.clone()), (OUTPUT, answer.to_vec())],
    };
    let mut settings = toml::Table::new();
    if !input.args.is_empty() {
        settings.insert("args".to_owned(), input.args.clone().into());
    }
    if case.compare != *usual {
        let rule = toml::Value::try_from(&case.compare).expect("a rule is plain data");
        settings.insert("compare".to_owned(), rule);
    }
    all.extend((!settings.is_empty()).then(|| (SETTINGS, settings.to_string().into_bytes())));
    all.into_iter()
        .map(|(name, bytes)| (name.to_owned(), bytes))
        .collect()
}

/// The file with the standard input of the case at `path`.
pub fn input_file(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(INPUT)
    } else {
        path.to_owned()
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The file beside `path` that has this extension, in small letters or in capitals.
fn sibling(path: &Path, extension: &str) -> Option<PathBuf> {
    let spellings = [extension.to_owned(), extension.to_uppercase()];
    spellings
        .map(|one| path.with_extension(one))
        .into_iter()
        .find(|path| path.is_file())
}
