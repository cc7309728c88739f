//! Finds the programs that build and run code, and the files that they need.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::system::System;
use crate::course::language::Language;
use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

/// A program on the PATH.
pub struct Tool {
    pub path: PathBuf,
}

/// What a compiler or an interpreter says of itself.
#[derive(Serialize, Deserialize)]
pub struct About {
    /// The first line of what `--version` prints.
    pub version: String,
    /// The shared libraries that it loads from outside the system's folders.
    pub libraries: Vec<PathBuf>,
}

impl Tool {
    /// Passes over the shims of version managers and ccache if it can: they cannot be confined.
    pub fn find(program: &str) -> Option<Self> {
        let mut candidates = files::find_programs(program);
        candidates.sort_by_key(|path| is_shim(path));
        candidates.into_iter().next().map(|path| Self { path })
    }

    pub fn needed_by(language: &Language, program: &str) -> Result<Self> {
        Self::find(program).ok_or_else(|| missing(language, program))
    }

    /// Remembered for each installed file, since merely starting a compiler takes 20 ms or more.
    pub fn about(&self) -> Result<About> {
        let search = env::var_os(LIBRARY_PATH).unwrap_or_default();
        let key = Digest::default().with(self.fingerprint()?);
        let (store, key) = (Store::shared()?, key.with(search.as_encoded_bytes()));
        let is_current = |about: &About| about.libraries.iter().all(|path| path.exists());
        if let Some(about) = store.load("tool", key.clone()).filter(is_current) {
            return Ok(about);
        }
        let said = ask(Command::new(&self.path).arg("--version"))?;
        let about = About {
            version: said.lines().next().unwrap_or_default().to_owned(),
            libraries: self.libraries(),
        };
        store.save("tool", key, &about);
        Ok(about)
    }

    /// Changes when the program is replaced.
    pub fn fingerprint(&self) -> Result<String> {
        let about = fs::metadata(&self.path).cannot("read", &self.path)?;
        // What the Microsoft Store has installed can be run, but its path not followed.
        let real = self.path.canonicalize().unwrap_or(self.path.clone());
        let times = (about.modified().ok(), about.created().ok());
        Ok(format!("{} {} {times:?}", real.display(), about.len()))
    }

    /// Its installation. Of a prefix that much else shares, only the programs and libraries.
    pub fn folders(&self) -> Vec<PathBuf> {
        let real = self.path.canonicalize().unwrap_or(self.path.clone());
        let Some(prefix) = real
            .parent()
            .filter(|folder| folder.ends_with("bin"))
            .and_then(Path::parent)
        else {
            return vec![real];
        };
        let home = env::home_dir().unwrap_or_default();
        let shared = [
            Path::new("/"),
            Path::new("/usr"),
            Path::new("/usr/local"),
            &home,
            &home.join(".local"),
        ];
        if shared.contains(&prefix) {
            vec![prefix.join("bin"), prefix.join("lib")]
        } else {
            vec![prefix.to_owned()]
        }
    }

    /// The PATH under which a confined build finds this tool's helpers, such as the linker.
    pub fn search_path(&self) -> Option<(&'static str, OsString)> {
        let folders = [self.path.parent()?, "/usr/bin".as_ref(), "/bin".as_ref()];
        let path = env::join_paths(folders).ok()?;
        cfg!(target_os = "linux").then_some(("PATH", path))
    }

    pub fn is_shim(&self) -> bool {
        is_shim(&self.path)
    }

    /// As `ldd` finds them: under this variable, glibc's loader lists them and runs nothing.
    fn libraries(&self) -> Vec<PathBuf> {
        if !cfg!(target_os = "linux") {
            return Vec::new();
        }
        let mut command = Command::new(&self.path);
        command.arg("--version").env("LD_TRACE_LOADED_OBJECTS", "1");
        let listed = ask(&mut command).unwrap_or_default();
        let paths = listed.lines().filter_map(|line| {
            let (path, _address) = line.rsplit("=> ").next()?.trim().rsplit_once(" (0x")?;
            Some(PathBuf::from(path))
        });
        let system = ["/lib", "/lib64", "/usr/lib", "/usr/lib64"];
        paths
            .filter(|path| path.is_absolute() && !system.iter().any(|top| path.starts_with(top)))
            .collect()
    }
}

impl About {
    /// As much of the user's library path as the tool needs. A confined build has no other.
    pub fn library_path(&self) -> Option<(&'static str, OsString)> {
        let all = env::var_os(LIBRARY_PATH)?;
        let is_needed = |folder: &PathBuf| self.libraries.iter().any(|own| own.starts_with(folder));
        let needed = env::join_paths(env::split_paths(&all).filter(is_needed)).ok()?;
        (!needed.is_empty()).then_some((LIBRARY_PATH, needed))
    }
}

pub fn missing(language: &Language, program: &str) -> Error {
    let remedy = language
        .profile
        .map(|own| format!("; {}", System::THIS.how_to_install(own)));
    Error::new(format!(
        "{program} is not on the PATH, and work in {} needs it{}",
        language.name(),
        remedy.unwrap_or_default()
    ))
}

/// What a tool of the user's own prints. It runs unconfined.
pub fn ask(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let output = command.output().cannot("start", &program)?;
    if !output.status.success() {
        return Err(Error::new(format!(
            "{} does not work: {}",
            program.file_stem().unwrap_or_default().display(),
            String::from_utf8_lossy(&output.stderr).trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn is_shim(path: &Path) -> bool {
    let mut head = [0; 2];
    let is_script = fs::File::open(path)
        .and_then(|mut file| file.read_exact(&mut head))
        .is_ok()
        && head == *b"#!";
    is_script
        || path
            .canonicalize()
            .is_ok_and(|real| real.ends_with("ccache"))
}
