//! Builds the course's own crates, such as the bulk of a driver, once for all submissions.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::rustc::FLAGS;
use super::toolchain::Toolchain;
use crate::course::manifest::Manifest;
use crate::language::compiler::BuildFolder;
use crate::sandbox::{Confinement, Trust};
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

/// Deeper than this, dependencies must be going round in a circle.
const DEEPEST: usize = 16;

/// Built crates for another to link to.
#[derive(Default)]
pub struct Libraries {
    /// `--extern` for each direct dependency.
    externs: Vec<String>,
    /// The cached file of every dependency, direct or not, by its name.
    files: BTreeMap<String, PathBuf>,
}

impl Libraries {
    /// Builds `dependencies`, as a [`Manifest`] of the course at `root` lists them.
    pub fn build(dependencies: &[(String, PathBuf)], root: &Path, cancel: &Cancel) -> Result<Self> {
        Self::build_at(0, dependencies, root, cancel)
    }

    /// The libraries that cargo built into `folder`. `externs` has the file of each direct one.
    pub fn in_folder(folder: &Path, externs: &BTreeMap<String, String>) -> Result<Self> {
        let names = files::list(folder)?.into_iter();
        let flag = |(name, file)| format!("--extern={name}=deps/{file}");
        Ok(Self {
            externs: externs.iter().map(flag).collect(),
            files: names
                .map(|name| (name.clone(), folder.join(name)))
                .collect(),
        })
    }

    fn build_at(
        depth: usize,
        dependencies: &[(String, PathBuf)],
        root: &Path,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut all = Self::default();
        for (name, folder) in dependencies {
            if depth > DEEPEST {
                return Err(Error::in_file(
                    &folder.join("Cargo.toml"),
                    None,
                    "this crate depends on itself",
                ));
            }
            let manifest = Manifest::read(folder, root)?;
            let inner = Self::build_at(depth + 1, &manifest.dependencies, root, cancel)?;
            let file = format!("lib{}.rlib", manifest.crate_name);
            let arguments = [
                format!("--edition={}", manifest.edition),
                format!("--crate-name={}", manifest.crate_name),
                "--crate-type=rlib".to_owned(),
                "src/lib.rs".to_owned(),
            ];
            let sources = files::read_all(&folder.join("src"), "src/")?;
            let built = inner.compile_cached(folder, root, &sources, &arguments, cancel)?;
            all.externs.push(format!("--extern={name}=deps/{file}"));
            all.files.insert(file.clone(), built.join(file));
            all.files.extend(inner.files);
        }
        Ok(all)
    }

    /// Compiles `sources` of the package in `package` against these; returns the cached folder.
    pub fn compile_cached(
        &self,
        package: &Path,
        root: &Path,
        sources: &Files,
        arguments: &[String],
        cancel: &Cancel,
    ) -> Result<PathBuf> {
        let toolchain = Toolchain::find(root)?;
        let key = self
            .key()
            .with(&toolchain.version)
            .with(arguments.join(" "))
            .with_files(sources);
        Store::shared()?.folder("crate", key, |folder| {
            files::write_all(folder, sources)?;
            let arguments = [
                arguments,
                &["-Copt-level=3", "-Awarnings"].map(String::from),
                &self.copy_to(folder)?,
            ]
            .concat();
            let confinement = &Confinement::new(toolchain.folders.clone(), Trust::Course);
            let compilation = toolchain.compile(
                &arguments,
                BuildFolder {
                    path: folder,
                    confinement,
                    cancel,
                },
            )?;
            if !compilation.outcome.succeeded() {
                let cause = format!(
                    "the course's own code does not build:\n{}",
                    compilation.complaint().trim_end()
                );
                return Err(Error::in_file(package, None, cause));
            }
            let _ = fs::remove_dir_all(folder.join("deps"));
            Ok(())
        })
    }

    /// Copies the libraries to `folder`, since a build may not read the cache; returns rustc's flags.
    pub fn copy_to(&self, folder: &Path) -> Result<Vec<String>> {
        files::create_folder(&folder.join("deps"))?;
        for (name, cached) in &self.files {
            fs::copy(cached, folder.join("deps").join(name)).cannot("copy", cached)?;
        }
        Ok(self
            .externs
            .iter()
            .cloned()
            .chain(["-Ldependency=deps".to_owned()])
            .collect())
    }

    /// Changes when any of the libraries does: each lies in a folder named by its contents.
    pub fn key(&self) -> Digest {
        let folders = self
            .files
            .values()
            .filter_map(|path| path.parent()?.file_name());
        let flags = Digest::default()
            .with(FLAGS.join(" "))
            .with(self.externs.join(" "));
        folders.fold(flags, |key, folder| key.with(folder.as_encoded_bytes()))
    }
}
