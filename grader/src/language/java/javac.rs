//! Calls javac, and keeps what is the same for all work: the grader's classes, the driver's, and
//! an archive of javac's own, with which it starts sooner.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{BRIEFLY, CLASSES, COMMON, JVM, is_plain};
use crate::course::profile::JAVA;
use crate::language::compiler::{self, BuildFolder, Call, argument};
use crate::language::tool::Tool;
use crate::sandbox::Confinement;
use crate::store::Store;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files::{self, Files};

pub const FLAGS: [&str; 4] = ["-XDstringConcat=inline", "-encoding", "UTF-8", "-proc:none"];
/// The grader's own classes, which start a program.
pub const LAUNCHERS: [(&str, &str); 2] = [
    ("Launcher.java", include_str!("Launcher.java")),
    ("Together.java", include_str!("Together.java")),
];
/// Marks a stored compilation that succeeded.
const COMPILED: &str = "grader.d/compiled";
const ARCHIVE: &str = "grader.d/javac.jsa";

pub struct Javac<'a> {
    pub tool: &'a Tool,
    pub jars: &'a [String],
    pub flags: &'a [String],
}

pub struct Common {
    pub launchers: Files,
    /// None if the driver cannot be compiled without the student's classes.
    pub driver: Option<Files>,
    archive: PathBuf,
}

impl Javac<'_> {
    /// Compiles `sources`, which lie in `folder`.
    pub fn compile(
        &self,
        sources: &[String],
        folder: BuildFolder,
        common: &Common,
    ) -> Result<Call> {
        // A copy, since a student's build may not read the store.
        let copy = folder.path.join(ARCHIVE);
        // Not `fs::copy`: the JVM has made it read-only, and Windows may not remove such a file.
        let make_copy = || io::copy(&mut File::open(&common.archive)?, &mut File::create(&copy)?);
        if !is_plain() && make_copy().is_ok() {
            let call = self.call(sources, folder, Some("SharedArchiveFile"))?;
            let _ = fs::remove_file(copy);
            if is_conclusive(&call) {
                return Ok(call);
            }
        }
        self.call(sources, folder, None)
    }

    /// `driver` is its sources and the jars, if there is one.
    pub fn common(
        &self,
        driver: Option<&Files>,
        confinement: &Confinement,
        cancel: &Cancel,
    ) -> Result<Common> {
        let classes = |folder: &Path| {
            let read = || files::read_all(&folder.join(CLASSES), "");
            folder.join(COMPILED).exists().then(read).transpose()
        };
        let sources = LAUNCHERS.map(|(name, source)| (name.to_owned(), source.into()));
        let bare = Javac {
            jars: &[],
            flags: &[],
            ..*self
        };
        let own = bare.stored(&sources.into(), true, confinement, cancel)?;
        let too_old = || compiler::broken("javac", "Java 11 or later is needed");
        Ok(Common {
            launchers: classes(&own)?.ok_or_else(too_old)?,
            driver: match driver.filter(|_| !is_plain()) {
                Some(all) => classes(&self.stored(all, false, confinement, cancel)?)?,
                None => None,
            },
            archive: own.join(ARCHIVE),
        })
    }

    /// The folder in which the sources among `all` were compiled, or found to have errors.
    fn stored(
        &self,
        all: &Files,
        make_archive: bool,
        confinement: &Confinement,
        cancel: &Cancel,
    ) -> Result<PathBuf> {
        let key = Digest::default()
            .with(self.tool.fingerprint()?)
            .with_files(all);
        let key = key.with(format!("{:?}", (JVM, FLAGS, self.flags)));
        Store::shared()?.folder("classes", key, |path| {
            let folder = BuildFolder {
                path,
                confinement,
                cancel,
            };
            folder.write_all(all)?;
            let sources = all.keys().filter(|name| JAVA.is_source(name));
            let sources: Vec<String> = sources.cloned().collect();
            let mut call = self.call(
                &sources,
                folder,
                make_archive.then_some("ArchiveClassesAtExit"),
            )?;
            // Not every JVM can make an archive.
            if make_archive && !call.outcome.succeeded() {
                let _ = fs::remove_file(path.join(ARCHIVE));
                call = self.call(&sources, folder, None)?;
            }
            if call.outcome.succeeded() {
                folder.write(COMPILED, "")
            } else if is_conclusive(&call) {
                Ok(())
            } else {
                Err(call.broken("javac"))
            }
        })
    }

    /// `archive` is the JVM's option that says what to do with the archive.
    fn call(&self, sources: &[String], folder: BuildFolder, archive: Option<&str>) -> Result<Call> {
        for classes in [COMMON, CLASSES] {
            files::create_folder(&folder.path.join(classes))?;
        }
        let mut javac = Command::new(&self.tool.path);
        javac.args(JVM.iter().chain(&BRIEFLY).map(|flag| format!("-J{flag}")));
        // With its default heap of 8 MiB, javac would spend its time collecting garbage.
        javac.arg("-J-Xms128m");
        javac.args(archive.map(|option| format!("-J-XX:{option}={ARCHIVE}")));
        javac
            .args(FLAGS)
            .args(["-d", CLASSES, "-cp", &class_path(folder.path, self.jars)]);
        javac
            .args(self.flags)
            .args(sources.iter().map(|name| argument(name)));
        folder.compiler(javac)
    }
}

/// Whether javac got as far as to judge the sources.
fn is_conclusive(call: &Call) -> bool {
    let has_errors = call.said.contains(": error: ") || call.said.contains("error: warnings found");
    call.outcome.succeeded() || (has_errors && !compiler::is_machine_trouble(&call.said))
}

pub fn class_path(folder: &Path, jars: &[String]) -> String {
    let names = [COMMON, CLASSES]
        .into_iter()
        .chain(jars.iter().map(String::as_str));
    let paths: Vec<String> = names
        .map(|name| folder.join(name).display().to_string())
        .collect();
    paths.join(if cfg!(windows) { ";" } else { ":" })
}
