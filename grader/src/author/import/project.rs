//! An ordinary Cargo, Python, Maven or Gradle project, or any tree of them.

use std::path::{Path, PathBuf};

use super::statement::{self, Statement};
use super::tree::{self, SOLUTION_FOLDERS};
use super::{Project, Projects, cargo, python, search};
use crate::course::manifest::MANIFEST;
use crate::course::profile::{BuiltIn, Profile, extension};
use crate::submission::paths::{file_name, folder_of, stem};
use crate::util::error::{Error, Result};
use crate::util::files::{self, Files};
use crate::util::text;

/// The tree that students start from.
struct Source {
    root: PathBuf,
    /// Of all its files, answers aside.
    names: Vec<String>,
    /// Of all its projects.
    folders: Vec<String>,
    solutions: Option<PathBuf>,
}

/// The projects in `folder`. `solutions` is a second tree, in which they are solved.
pub fn read(folder: &Path, solutions: Option<&Path>) -> Result<Projects> {
    let (root, solutions) = (tree::open(folder)?, solutions.map(tree::open).transpose()?);
    let inner = solutions
        .as_ref()
        .filter(|own| own.starts_with(&root) && **own != root);
    let mut names = tree::names(&root, &root)?;
    names.retain(|name| {
        !tree::is_answer(name) && inner.is_none_or(|own| !root.join(name).starts_with(own))
    });
    let mut found = search::projects(&root, &names);
    let folders = found.iter().map(|(folder, _)| folder.clone()).collect();
    let source = Source {
        root,
        names,
        folders,
        solutions,
    };

    let paths = |found: &[(String, _)]| -> Vec<PathBuf> {
        found.iter().map(|(own, _)| source.root.join(own)).collect()
    };
    let helpers: Vec<PathBuf> = paths(&found)
        .iter()
        .flat_map(|own| cargo::helpers(own))
        .collect();
    found.retain(|(own, _)| !helpers.contains(&source.root.join(own)) || source.is_solved(own));
    if found.is_empty() {
        let cause = "there is no project here: no Cargo package, and no tests in Python or Java";
        return Err(Error::in_file(folder, None, cause));
    }
    if let Some(solutions) = &source.solutions
        && found
            .iter()
            .all(|(own, _)| source.solution_of(own).is_none())
    {
        let cause = format!("this has no solution, such as a folder {}", found[0].0);
        return Err(Error::in_file(solutions, None, cause));
    }
    let paths = paths(&found);
    let names = search::names_for(&paths.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    let projects = found
        .iter()
        .map(|(own, language)| source.project(own, language));
    Ok(names.into_iter().zip(projects).collect())
}

impl Source {
    /// The folder that has the same path as the project's, or the longest end of that path.
    fn solution_of(&self, folder: &str) -> Option<PathBuf> {
        let own = self.root.join(folder);
        let trees: Vec<(PathBuf, String)> = match &self.solutions {
            Some(tree) => vec![(tree.clone(), folder.to_owned())],
            None => tree::upwards(&own, &self.root)
                .flat_map(|above| {
                    SOLUTION_FOLDERS
                        .map(|name| (above.join(name), files::name_in(above, &own) + "/"))
                })
                .collect(),
        };
        trees
            .iter()
            .filter(|(tree, _)| tree.is_dir())
            .find_map(|(tree, path)| {
                let path = path.trim_end_matches('/');
                let ends = path.match_indices('/').map(|(slash, _)| &path[slash + 1..]);
                let mut places = [path].into_iter().chain(ends).map(|end| tree.join(end));
                // The project may be the only one of its tree, or of the folder that holds both.
                let above = tree
                    .parent()
                    .filter(|_| self.solutions.is_none())
                    .unwrap_or(&self.root);
                let beside = self
                    .folders
                    .iter()
                    .filter(|one| self.root.join(one).starts_with(above));
                let whole = (beside.count() == 1).then(|| tree.clone());
                places.find(|place| place.is_dir()).or(whole)
            })
    }

    /// Whether the solutions change its sources. A crate that others use is an exercise only then.
    fn is_solved(&self, folder: &str) -> bool {
        let sources = |folder: &Path| files::read_all(&folder.join("src"), "").ok();
        let solved = self.solution_of(folder).and_then(|own| sources(&own));
        solved.is_some() && solved != sources(&self.root.join(folder))
    }

    /// The folder of the innermost project that holds the file.
    fn owner(&self, name: &str) -> Option<&String> {
        let around = self.folders.iter().filter(|own| name.starts_with(*own));
        around.max_by_key(|own| own.len())
    }

    fn project(&self, folder: &str, language: &'static Profile) -> Result<Project> {
        let (path, solved) = (self.root.join(folder), self.solution_of(folder));
        let own = self
            .names
            .iter()
            .filter(|name| self.owner(name).is_some_and(|own| own == folder));
        let files = tree::read_named(
            &path,
            own.map(|name| name[folder.len()..].to_owned()).collect(),
        )?;
        let solution = solved
            .as_ref()
            .map(|own| tree::read(own, self.solutions.as_ref().unwrap_or(&self.root)));
        let mut project = Project::new(language, files, solution.transpose()?);
        project.statement = self.statement(folder, &mut project.files);
        match language.id {
            BuiltIn::Rust => {
                let reference = solved.map(|own| own.join(MANIFEST));
                project
                    .files
                    .extend(cargo::detached(&path, reference.as_deref())?);
            }
            BuiltIn::Python => {
                let shared = self.names.iter().filter(|name| self.owner(name).is_none());
                let shared: Vec<PathBuf> = shared.map(|name| self.root.join(name)).collect();
                python::detach(
                    &mut project,
                    &tree::upwards(&path, &self.root).collect::<Vec<_>>(),
                    &shared,
                )?;
            }
            _ => {}
        }
        Ok(project)
    }

    /// Takes the statement and the hints out of the project's `files`.
    fn statement(&self, folder: &str, files: &mut Files) -> Statement {
        let mut take = |word: &str| {
            let is_it = |name: &&String| {
                let is_text = ["md", "rst", "txt", ""].contains(&&*extension(name));
                is_text && !name.contains('/') && stem(name).eq_ignore_ascii_case(word)
            };
            let name = files.keys().find(is_it)?.clone();
            Some(text::decode_to_string(&files.remove(&name)?))
        };
        let own: Vec<String> = ["readme", "instructions"]
            .into_iter()
            .filter_map(&mut take)
            .collect();
        let chapter = || tree::text(&self.root.join(self.chapter(folder)?));
        let text = if own.is_empty() {
            chapter().unwrap_or_default()
        } else {
            own.join("\n")
        };
        Statement {
            hints: statement::hints(&take("hints").unwrap_or_default()),
            licences: statement::licences(&self.root.join(folder), &self.root),
            ..Statement::of(text)
        }
    }

    /// The page of the course's book whose path ends as the project's does, or else the README of
    /// the project's own chapter.
    fn chapter(&self, folder: &str) -> Option<&String> {
        let shared = |name: &String| {
            let page = format!("{}{}/", folder_of(name), stem(name));
            let pairs = page
                .rsplit_terminator('/')
                .zip(folder.rsplit_terminator('/'));
            pairs.take_while(|(one, other)| one == other).count()
        };
        let pages = self
            .names
            .iter()
            .filter(|name| extension(name) == "md" && self.owner(name).is_none());
        let own = pages
            .clone()
            .filter(|name| shared(name) > 0)
            .max_by_key(|name| shared(name));
        let above = pages
            .filter(|name| file_name(name) == "README.md" && folder.starts_with(folder_of(name)));
        own.or(above
            .filter(|name| name.contains('/'))
            .max_by_key(|name| name.len()))
    }
}
