//! Finds the programs that build and run code, and the folders that they need.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use once_cell::sync::OnceCell;

use crate::store::Store;
use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

pub struct Toolchain {
    /// The compiler itself: rustup's stand-in costs 25 ms a call, and reads the home folder.
    pub rustc: PathBuf,
    /// What `rustc --version` prints.
    pub version: String,
    /// The folder of the C compiler that rustc links with.
    pub linker_folder: Option<PathBuf>,
    /// What a confined build must be able to read.
    pub folders: Vec<PathBuf>,
}

static TOOLCHAIN: OnceCell<Toolchain> = OnceCell::new();

impl Toolchain {
    /// The toolchain that rustup would choose in the course's folder, never in a student's.
    pub fn find(course: &Path) -> Result<&'static Self> {
        TOOLCHAIN.get_or_try_init(|| {
            let found = files::find_program("rustc").ok_or_else(|| {
                Error::new("rustc is not on the PATH; install Rust as https://rustup.rs describes")
            })?;
            let sysroot = PathBuf::from(ask(&found, "--print=sysroot", course)?);
            let inner = sysroot
                .join("bin")
                .join(found.file_name().unwrap_or_default());
            let rustc = if inner.is_file() { inner } else { found };
            let linker = Tool::find("cc").ok();
            let mut folders = vec![sysroot.join("bin"), sysroot.join("lib")];
            folders.extend(linker.iter().flat_map(Tool::folders));
            Ok(Self {
                version: version(&rustc, course)?,
                linker_folder: linker.and_then(|linker| Some(linker.path.parent()?.to_owned())),
                rustc,
                folders,
            })
        })
    }

    /// The version of rustc, if anything has needed it.
    pub fn version_used() -> Option<String> {
        TOOLCHAIN.get().map(|toolchain| toolchain.version.clone())
    }
}

/// Remembered for each installed file, since merely starting rustc takes 20 ms.
fn version(rustc: &Path, course: &Path) -> Result<String> {
    let key = Digest::default().with(fingerprint(rustc)?);
    let fill =
        |folder: &Path| files::write(&folder.join("version"), ask(rustc, "--version", course)?);
    let bytes = files::read(&Store::shared()?.folder("rustc", key, fill)?.join("version"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Changes when the program at `path` is replaced.
pub fn fingerprint(path: &Path) -> Result<String> {
    let about = fs::metadata(path).cannot("read", path)?;
    let real = path.canonicalize().cannot("read", path)?;
    let times = (about.modified().ok(), about.created().ok());
    Ok(format!("{} {} {times:?}", real.display(), about.len()))
}

fn ask(rustc: &Path, question: &str, folder: &Path) -> Result<String> {
    let output = Command::new(rustc)
        .arg(question)
        .current_dir(folder)
        .output()
        .cannot("start", rustc)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!(
            "rustc does not work: {}",
            complaint.trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A program on the PATH.
pub struct Tool {
    pub path: PathBuf,
}

impl Tool {
    /// Passes over the shims of version managers and ccache if it can: they cannot be confined.
    pub fn find(program: &str) -> Result<Self> {
        let mut candidates = files::find_programs(program);
        candidates.sort_by_key(|path| is_shim(path));
        let path = candidates.into_iter().next();
        path.map(|path| Self { path })
            .ok_or_else(|| Error::new(format!("{program} is not on the PATH")))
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
