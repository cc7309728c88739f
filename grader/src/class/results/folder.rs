//! The folder of results, which one grader at a time may write.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::ClassResults;
use super::record::Record;
use super::shard::Shard;
use crate::class::lms::import;
use crate::class::pages::index;
use crate::class::results;
use crate::store::Store;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

/// The folders that have an entry for each student, with the entries' extension.
const STUDENT_FOLDERS: [(&str, &str); 4] = [
    ("submissions", ""),
    ("feedback", ".html"),
    ("results", ".json"),
    ("review", ".html"),
];
pub const INDEX: &str = "index.html";
pub const GRADES: &str = "grades.csv";
/// Holds the lock and the cache. Only in a folder that has it do we replace and remove files.
const STATE: &str = ".class";
/// A file in [`STATE`] that exists from the start of a run to its end.
const UNFINISHED: &str = "unfinished";

pub struct Folder {
    pub path: PathBuf,
    /// What the last finished run left.
    pub previous: Option<ClassResults>,
    _lock: File,
}

/// One student's files in the folder.
pub struct StudentFiles {
    pub result: Vec<u8>,
    pub feedback: Vec<u8>,
    pub submission: Files,
}

impl Folder {
    /// Locks `path` for these results, unless that would overwrite other files or other grades.
    pub fn claim(path: &Path, exercise: &str, shard: Shard) -> Result<Self> {
        let refuse = |cause: String| {
            let cause = format!("{cause}; give --out a folder of its own");
            Err(Error::in_file(path, None, cause))
        };
        if !path.join(STATE).is_dir()
            && let Some(name) = own_names().find(|name| path.join(name).exists())
        {
            return refuse(format!("its {name} is not ours, and would be replaced"));
        }
        let state = path.join(STATE);
        create_private(path)?;
        create_private(&state)?;

        let lock = File::create(state.join("lock")).cannot("write in", path)?;
        // Any other error means that the file system has no locks, which must not stop a class.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return refuse("another grader is writing here".to_owned());
        }
        let has_results = path.join(results::FILE).exists();
        let previous = has_results.then(|| ClassResults::read(path)).transpose()?;
        match &previous {
            Some(old) if old.provenance.exercise != exercise => refuse(format!(
                "it has the grades of `{}`",
                old.provenance.exercise
            )),
            Some(old) if old.shard != shard => refuse(match old.shard {
                Shard::WHOLE => "it has the grades of a whole class".to_owned(),
                other => format!("it has the grades of shard {other}"),
            }),
            _ => Ok(Self {
                path: path.to_owned(),
                previous,
                _lock: lock,
            }),
        }
    }

    /// The results of a run that went to its end.
    pub fn finished(path: &Path) -> Result<ClassResults> {
        fs::metadata(path).cannot("read", path)?;
        let cause = if path.join(STATE).join(UNFINISHED).exists() {
            "its grading has not finished; run its `grader class` again"
        } else if !path.join(results::FILE).is_file() {
            "this is no folder that `grader class` wrote"
        } else {
            return ClassResults::read(path);
        };
        Err(Error::in_file(path, None, cause))
    }

    /// Whether writing results to `out` could change `input`.
    pub fn endangers(out: &Path, input: &Path) -> bool {
        let (Ok(out), Ok(input)) = (out.canonicalize(), input.canonicalize()) else {
            return false;
        };
        input == out || own_names().any(|name| input.starts_with(out.join(name)))
    }

    /// Where results and runs are kept between runs of the grader.
    pub fn store(&self, start_empty: bool) -> Result<Store> {
        let root = self.path.join(STATE).join("cache");
        if start_empty {
            remove(&root)?;
        }
        Ok(Store::unpruned(root))
    }

    pub fn begin(&self) -> Result<()> {
        files::write(&self.path.join(STATE).join(UNFINISHED), "")
    }

    /// The result is written last, so that if it exists, the student's other files do too.
    pub fn put(&self, stem: &str, own: &StudentFiles) -> Result<()> {
        let [submission, feedback, result, _] = paths(&self.path, stem);
        if submitted(&submission).ok().as_ref() != Some(&own.submission) {
            remove(&submission)?;
            files::write_all(&submission, &own.submission)?;
        }
        update(&feedback, &own.feedback)?;
        update(&result, &own.result)
    }

    /// One student's report and source, as [`Self::put`] stored them.
    pub fn graded(&self, stem: &str) -> Result<(Record, Files)> {
        let [submission, _, result, _] = paths(&self.path, stem);
        let record = Record::parse(&files::read(&result)?).map_err(|error| {
            let cause = "this student's result is damaged; run its `grader class` again";
            Error::in_file(&result, Some(error.line()), cause)
        })?;
        Ok((record, submitted(&submission)?))
    }

    pub fn put_review(&self, stem: &str, page: &str) -> Result<()> {
        let [.., review] = paths(&self.path, stem);
        update(&review, page.as_bytes())
    }

    /// Writes the files about the whole class, and removes those of students who have left it.
    pub fn finish(&self, results: &ClassResults) -> Result<()> {
        let current = results.rows.iter();
        let current: HashSet<PathBuf> = current
            .flat_map(|row| paths(&self.path, &row.file))
            .collect();
        for (name, extension) in STUDENT_FOLDERS {
            let folder = self.path.join(name);
            files::create_folder(&folder)?;
            for entry in fs::read_dir(&folder).cannot("read", &folder)? {
                let path = entry.cannot("read", &folder)?.path();
                let own = path.file_name().unwrap_or_default().to_string_lossy();
                let is_students = own.ends_with(extension) && path.is_dir() == extension.is_empty();
                // A run that was killed may have left a temporary file.
                if (is_students && !current.contains(&path)) || own.starts_with(".tmp") {
                    remove(&path)?;
                }
            }
        }
        let import = import::file(results);
        let stale = self.previous.as_ref().and_then(import::name);
        if let Some(stale) = stale.filter(|_| import::name(results) != stale) {
            remove(&self.path.join(stale))?;
        }
        let always = [
            (GRADES, results.grades_csv()),
            (INDEX, index::page(results)),
            (results::FILE, results.to_json()),
        ];
        for (name, contents) in import.into_iter().chain(always) {
            update(&self.path.join(name), contents.as_bytes())?;
        }
        remove(&self.path.join(STATE).join(UNFINISHED))
    }
}

/// Creates `path`, closed to other users. The folders above it get the usual permissions.
pub fn create_private(path: &Path) -> Result<()> {
    if let Some(parent) = path.parent() {
        files::create_folder(parent)?;
    }
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o770);
    builder.recursive(true).create(path).cannot("create", path)
}

impl StudentFiles {
    pub fn read(folder: &Path, stem: &str) -> Result<Self> {
        let [submission, feedback, result, _] = paths(folder, stem);
        Ok(Self {
            result: files::read(&result)?,
            feedback: files::read(&feedback)?,
            submission: submitted(&submission)?,
        })
    }
}

fn own_names() -> impl Iterator<Item = &'static str> {
    let folders = STUDENT_FOLDERS.map(|(name, _)| name).into_iter();
    folders
        .chain([INDEX, GRADES, results::FILE])
        .chain(import::FILES)
}

fn paths(folder: &Path, stem: &str) -> [PathBuf; 4] {
    STUDENT_FOLDERS.map(|(kind, extension)| folder.join(kind).join(format!("{stem}{extension}")))
}

fn submitted(folder: &Path) -> Result<Files> {
    if folder.exists() {
        files::read_all(folder, "")
    } else {
        Ok(Files::new())
    }
}

/// Does not touch a file that has these contents, so that its time tells when it last changed.
fn update(path: &Path, contents: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    files::write_atomically(path, contents)
}

fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(about) if about.is_dir() => fs::remove_dir_all(path).cannot("remove", path),
        Ok(_) => fs::remove_file(path).cannot("remove", path),
        Err(_) => Ok(()),
    }
}
