//! What the course and this machine bring to each build in one language.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::tool::{About, Tool};
use crate::course::Exercise;
use crate::course::language::Language;
use crate::course::layout::FIXTURES;
use crate::model::Limits;
use crate::submission::paths::file_name;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files::{self, Files};

pub struct Setup {
    /// The driver's files, and the jars.
    pub files: Files,
    /// What the tools must be able to read.
    pub readable: Vec<PathBuf>,
    /// Changes when the driver, the settings or a tool does.
    pub key: Digest,
    /// The toolchain's name and version, as in "gcc 12.2.0".
    pub version: Option<String>,
    /// False if the exercise only has unit tests and lints, so that the work needs no `main`.
    pub is_program: bool,
    /// The largest stack of any group, for a system on which the linker sets it.
    pub stack_bytes: u64,
    fixtures: Option<PathBuf>,
}

impl Setup {
    pub fn new(exercise: Option<&Exercise>, language: &Language) -> Result<Self> {
        let settings = &language.settings;
        let folder = exercise.map(Exercise::folder).unwrap_or_default();
        let jars = settings.jars.0.iter().map(String::as_str);
        let names = language.driver_files().into_iter().chain(jars);
        let read = |name: &str| Ok((name.to_owned(), files::read(&folder.join(name))?));
        let files: Files = names.map(read).collect::<Result<_>>()?;
        // The store also holds the course's own programs, which another grader may build otherwise.
        let key = Digest::default().with(env!("CARGO_PKG_VERSION"));
        let key = key.with(language.name()).with(settings.of_build());
        let is_program = exercise.is_none_or(Exercise::runs_a_program);
        let limits = exercise
            .iter()
            .flat_map(|own| own.groups.iter().map(|group| group.limits.over(own.limits)));
        let stack = |limits| language.limits(limits).stack_bytes();
        let stack_bytes = limits.map(stack).max().unwrap_or(stack(Limits::CASE));
        Ok(Self {
            key: key.with_files(&files).with([is_program.into()]),
            stack_bytes,
            is_program,
            readable: settings
                .reads
                .iter()
                .flat_map(|path| expand(path))
                .collect(),
            version: None,
            fixtures: exercise.map(|own| own.root.join(FIXTURES).join(&own.name)),
            files,
        })
    }

    /// The work's `data`, less each file that has the name of one among the exercise's cases. The
    /// student's copy would else stand in for a file that must be written, or must be missing.
    pub fn without_fixtures(&self, mut data: Files) -> Files {
        let fixtures = self.fixtures.iter().filter(|_| !data.is_empty());
        let fixtures: Vec<_> = fixtures.flat_map(WalkDir::new).flatten().collect();
        data.retain(|name, _| {
            fixtures
                .iter()
                .all(|own| own.file_name() != file_name(name))
        });
        data
    }

    pub fn add_to_key(&mut self, part: impl AsRef<[u8]>) {
        self.key = self.key.clone().with(part);
    }

    pub fn add_tool(&mut self, tool: &Tool) -> Result<()> {
        self.readable.extend(tool.folders());
        self.add_to_key(tool.fingerprint()?);
        Ok(())
    }

    /// Adds the language's main tool, which answers to `--version`.
    pub fn add_toolchain(&mut self, tool: &Tool) -> Result<About> {
        self.add_tool(tool)?;
        let about = tool.about()?;
        self.readable.extend(about.libraries.clone());
        self.version = Some(short_version(&about.version));
        Ok(about)
    }
}

/// Without what stands in brackets: the packager's name, or the commit.
pub fn short_version(version: &str) -> String {
    let after = version.split_once(')').map_or("", |(_, after)| after);
    let [before, after] = [version, after].map(|part| part.split(" (").next().unwrap_or(part));
    format!("{before}{after}")
}

/// `path` itself or, if it ends in `*`, all that start so.
pub fn expand(path: &Path) -> Vec<PathBuf> {
    let start = path
        .file_name()
        .and_then(|name| name.to_str()?.strip_suffix('*'));
    let Some((start, folder)) = start.zip(path.parent()) else {
        return vec![path.to_owned()];
    };
    let names = files::list(folder).unwrap_or_default().into_iter();
    names
        .filter(|name| name.starts_with(start))
        .map(|name| folder.join(name))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_loses_its_brackets() {
        for (long, short) in [
            ("gcc (Debian 12.2.0-14) 12.2.0", "gcc 12.2.0"),
            ("g++ (GCC) 14.2.1 (Red Hat 14.2.1-3)", "g++ 14.2.1"),
            ("rustc 1.89.0 (29483883e 2025-08-04)", "rustc 1.89.0"),
            ("Python 3.14.0", "Python 3.14.0"),
        ] {
            assert_eq!(short_version(long), short);
        }
    }
}
