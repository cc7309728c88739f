//! The crates that an exercise's Cargo.toml offers. Cargo resolves, fetches and builds them once.

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use toml::{Table, Value};

use super::libraries::Libraries;
use super::toolchain::Toolchain;
use crate::course::Exercise;
use crate::course::language::RUST_DRIVER;
use crate::course::layout::{CARGO_LOCK, VENDORED};
use crate::course::manifest::{MANIFEST, Manifest};
use crate::language::tool::ask;
use crate::model::GroupKind;
use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

/// A package that does nothing but depend on the crates.
const PACKAGE: &str = "libraries";
/// In the store: the file of each crate that the package names, by the name that code uses.
const EXTERNS: &str = "externs.json";

#[derive(Default)]
pub struct Crates {
    pub for_work: Libraries,
    /// With the dev-dependencies.
    pub for_tests: Libraries,
}

/// What the exercise asks cargo for.
pub struct Wanted<'a> {
    exercise: &'a Exercise,
    all: Table,
    for_work: Vec<String>,
    lock: Option<Vec<u8>>,
}

impl<'a> Wanted<'a> {
    /// A student may edit the Cargo.toml of a workspace, so unless it `is_trusted`, only the crates
    /// count that the course has locked.
    pub fn new(exercise: &'a Exercise, is_trusted: bool) -> Result<Self> {
        let manifest = Manifest::of(exercise)?;
        let has_driver = exercise.runs_a_program() && exercise.folder().join(RUST_DRIVER).is_file();
        let mut all = manifest.declared.clone();
        // The crates that a driver is made of may well hold answers.
        all.retain(|_, source| !has_driver || source.get("path").is_none());
        let for_work = all.keys().map(|name| name.replace('-', "_")).collect();
        if exercise.has_group(GroupKind::Tests) {
            all.extend(manifest.declared_for_tests);
        }
        let lock = fs::read(exercise.fixtures_folder().join(CARGO_LOCK)).ok();
        if !is_trusted {
            let locked = locked(lock.as_deref().unwrap_or_default());
            all.retain(|name, source| {
                let package = source.get("package").and_then(Value::as_str);
                locked.iter().any(|own| own == package.unwrap_or(name))
            });
        }
        let seeds = [exercise.folder(), exercise.root.clone()];
        let seed = || {
            seeds
                .iter()
                .find_map(|folder| fs::read(folder.join(CARGO_LOCK)).ok())
        };
        Ok(Self {
            exercise,
            all,
            for_work,
            lock: lock.or_else(seed),
        })
    }

    pub fn build(&self) -> Result<Crates> {
        if self.all.is_empty() {
            return Ok(Crates::default());
        }
        let folder = Store::shared()?.folder("crates", self.key()?, |folder| self.fill(folder))?;
        let externs = files::read(&folder.join(EXTERNS))?;
        let mut externs: BTreeMap<String, String> =
            serde_json::from_slice(&externs).unwrap_or_default();
        let for_tests = Libraries::in_folder(&folder, &externs)?;
        externs.retain(|name, _| self.for_work.contains(name));
        Ok(Crates {
            for_work: Libraries::in_folder(&folder, &externs)?,
            for_tests,
        })
    }

    /// The versions that cargo picks, if there is any crate. Those locked already stay.
    pub fn lock(&self) -> Result<Option<Vec<u8>>> {
        if self.all.is_empty() {
            return Ok(None);
        }
        let package = self.package()?;
        self.cargo(package.path(), &["metadata", "--format-version=1"])?;
        files::read(&package.path().join(CARGO_LOCK)).map(Some)
    }

    /// Writes the crates' sources to `folder`, for a machine that has no network.
    pub fn vendor(&self, folder: &Path) -> Result<()> {
        if !self.all.is_empty() {
            let folder = folder.to_string_lossy();
            self.cargo(
                self.package()?.path(),
                &["vendor", "--respect-source-config", &folder],
            )?;
        }
        Ok(())
    }

    fn key(&self) -> Result<Digest> {
        let mut key = Digest::default().with(&Toolchain::find(&self.exercise.root)?.version);
        let mut all = self.all.clone();
        let sources = all
            .iter_mut()
            .filter_map(|(_, source)| source.as_table_mut());
        let paths = sources.filter_map(|source| Some(source.remove("path")?.as_str()?.into()));
        let (mut pending, mut seen): (Vec<PathBuf>, _) = (paths.collect(), Vec::new());
        while let Some(folder) = pending.pop() {
            let folder = dunce::canonicalize(&folder).cannot("read", &folder)?;
            if !seen.contains(&folder) {
                let inner = Manifest::read(&folder, &self.exercise.root)?.dependencies;
                pending.extend(inner.into_iter().map(|(_, path)| path));
                key = key.with_files(&files::read_all(&folder.join("src"), "")?);
                key = key.with(files::read(&folder.join(MANIFEST))?);
                seen.push(folder);
            }
        }
        Ok(key
            .with(all.to_string())
            .with(self.lock.as_deref().unwrap_or_default()))
    }

    fn fill(&self, folder: &Path) -> Result<()> {
        let package = self.package()?;
        let about = self.cargo(package.path(), &["metadata", "--format-version=1"])?;
        let about: Json = serde_json::from_str(&about).unwrap_or_default();
        let said = self.cargo(
            package.path(),
            &["build", "--message-format=json-render-diagnostics"],
        )?;
        let mut built: Vec<Json> = said.lines().filter_map(|line| line.parse().ok()).collect();
        // A crate that macros use is also built for them, unoptimised. The last of a package counts.
        built.sort_by_key(|one| one["profile"]["opt_level"] == "1");
        let mut by_package = BTreeMap::new();
        for artifact in &built {
            let paths = artifact["filenames"].as_array().into_iter().flatten();
            for path in paths.filter_map(Json::as_str).map(Path::new) {
                let is_library = |own| ["rlib", "so", "dylib", "dll"].map(Some).contains(&own);
                if is_library(path.extension().and_then(|own| own.to_str())) {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    fs::copy(path, folder.join(&*name)).cannot("copy", path)?;
                    by_package.insert(artifact["package_id"].to_string(), name.into_owned());
                }
            }
        }
        let mut nodes = about["resolve"]["nodes"].as_array().into_iter().flatten();
        let own = nodes.find(|node| node["id"] == about["resolve"]["root"]);
        let direct = own
            .and_then(|own| own["deps"].as_array())
            .into_iter()
            .flatten();
        let file = |one: &'_ Json| {
            Some((
                one["name"].as_str()?.to_owned(),
                by_package.get(&one["pkg"].to_string())?,
            ))
        };
        let externs: BTreeMap<_, _> = direct.filter_map(file).collect();
        files::write(
            &folder.join(EXTERNS),
            serde_json::to_vec(&externs).unwrap_or_default(),
        )
    }

    fn package(&self) -> Result<tempfile::TempDir> {
        let mut manifest = toml::toml! {
            package = { name = PACKAGE, version = "0.0.0", edition = "2024" }
            lib = { path = "lib.rs" }
            profile = { dev = { opt-level = 1, debug = false } }
            workspace = {}
        };
        manifest.insert("dependencies".to_owned(), self.all.clone().into());
        let mut all = Files::from([(MANIFEST.to_owned(), manifest.to_string().into_bytes())]);
        all.insert("lib.rs".to_owned(), Vec::new());
        all.extend(self.lock.clone().map(|lock| (CARGO_LOCK.to_owned(), lock)));
        let folder = files::scratch()?;
        files::write_all(folder.path(), &all).map(|()| folder)
    }

    fn cargo(&self, package: &Path, arguments: &[&str]) -> Result<String> {
        let rustc = &Toolchain::find(&self.exercise.root)?.rustc;
        let beside = rustc.with_file_name(format!("cargo{EXE_SUFFIX}"));
        let mut cargo = Command::new(if beside.is_file() {
            beside
        } else {
            "cargo".into()
        });
        cargo.args(arguments).arg("--quiet").current_dir(package);
        cargo
            .env("RUSTC", rustc)
            .env("CARGO_TARGET_DIR", package.join("target"));
        let vendored = self.exercise.fixtures_folder().join(VENDORED).join("rust");
        if vendored.is_dir() {
            let folder = Value::from(vendored.to_string_lossy().into_owned());
            cargo.args(["--config", "source.crates-io.replace-with='vendored'"]);
            cargo.args(["--config", &format!("source.vendored.directory={folder}")]);
        }
        ask(&mut cargo).map_err(|error| {
            let cause = format!("its crates cannot be fetched or built: {error}");
            Error::in_file(&self.exercise.folder().join(MANIFEST), None, cause)
        })
    }
}

/// The names of the crates that the package asked for when `lock` was written.
fn locked(lock: &[u8]) -> Vec<String> {
    let lock: Table = toml::from_slice(lock).unwrap_or_default();
    let packages = lock
        .get("package")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let own = packages.filter(|own| own.get("name") == Some(&PACKAGE.into()));
    let names = own
        .filter_map(|own| own.get("dependencies")?.as_array())
        .flatten();
    names
        .filter_map(|name| Some(name.as_str()?.split(' ').next()?.to_owned()))
        .collect()
}
