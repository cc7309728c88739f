//! The folder of results, which one grader at a time may write.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::record::Record;
use super::shard::Shard;
use super::written::Written;
use super::{ClassResults, FILE, grades_csv, place};
use crate::class::lms::import;
use crate::class::settings::Setting;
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
/// Holds the lock and the cache. Only in a folder that has it do we replace and remove files.
const STATE: &str = ".class";
/// A file in [`STATE`] that exists from the start of a run to its end.
const UNFINISHED: &str = "unfinished";
const USE_OVERRIDES: &str =
    "To change a score or to add a comment, put it in a file for --overrides.";

pub struct Folder {
    pub path: PathBuf,
    /// What the last finished run left.
    pub previous: Option<ClassResults>,
    pub written: Written,
    _lock: File,
}

/// One student's files in the folder.
pub struct StudentFiles {
    pub result: Vec<u8>,
    pub feedback: Vec<u8>,
    pub submission: Files,
}

impl Folder {
    /// The results that `path` has already. It is an error if it has other files of their names,
    /// or other grades.
    pub fn inspect(path: &Path, exercise: &str, shard: Shard) -> Result<Option<ClassResults>> {
        if !path.join(STATE).is_dir()
            && let Some(name) = own_names().find(|name| path.join(name).exists())
        {
            let cause = format!("its {name} is not ours, and would be replaced");
            return Err(taken(path, &cause));
        }
        if !path.join(FILE).exists() {
            return Ok(None);
        }
        let old = ClassResults::read(path)?;
        let whose = match old.shard {
            _ if old.provenance.exercise != exercise => format!("`{}`", old.provenance.exercise),
            own if own == shard => return Ok(Some(old)),
            Shard::WHOLE => "a whole class".to_owned(),
            other => format!("shard {other}"),
        };
        Err(taken(path, &format!("it has the grades of {whose}")))
    }

    /// Refuses to write results to `out` if that could change one of the `inputs`.
    pub fn check_inputs(out: &Path, inputs: &[PathBuf]) -> Result<()> {
        let is_endangered = |input: &&PathBuf| {
            let (Ok(out), Ok(input)) = (out.canonicalize(), input.canonicalize()) else {
                return false;
            };
            input == out || own_names().any(|name| input.starts_with(out.join(name)))
        };
        let cause = "the results would be written over this; move it, or choose another --out";
        let endangered = inputs.iter().find(is_endangered);
        endangered.map_or(Ok(()), |input| Err(Error::in_file(input, None, cause)))
    }

    /// Locks `path` for writing. `previous` is what [`Self::inspect`] found there.
    pub fn claim(path: &Path, previous: Option<ClassResults>) -> Result<Self> {
        place::create(path)?;
        files::create_folder(&path.join(STATE))?;
        let lock = File::create(path.join(STATE).join("lock")).cannot("write in", path)?;
        // Any other error means that the file system has no locks, which must not stop a class.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(taken(path, "another grader is writing here"));
        }
        let known_edited = |name: &str| {
            let has_other_scores = |old| grades_csv::has_other_scores(old, path);
            name == grades_csv::FILE && previous.as_ref().is_some_and(has_other_scores)
        };
        Ok(Self {
            written: Written::open(path, STATE, &own_files(path)?, known_edited, USE_OVERRIDES)?,
            path: path.to_owned(),
            previous,
            _lock: lock,
        })
    }

    /// The results of a run that went to its end.
    pub fn finished(path: &Path) -> Result<ClassResults> {
        fs::metadata(path).cannot("read", path)?;
        let refuse = |cause: &str| Err(Error::in_file(path, None, cause));
        if path.join(STATE).join(UNFINISHED).exists() {
            return refuse("its grading has not finished; run its `grader class` again");
        } else if !path.join(FILE).is_file() {
            return refuse("this is no folder that `grader class` wrote");
        }
        let results = ClassResults::read(path)?;
        if grades_csv::has_other_scores(&results, path) {
            return refuse(&format!(
                "a score in its grades.csv was edited, and would not count here. {USE_OVERRIDES} \
                Then run its `grader class` again."
            ));
        }
        Ok(results)
    }

    /// The path to each of `tables` from this folder, as class.json has it.
    pub fn paths_to(&self, tables: BTreeMap<Setting, PathBuf>) -> BTreeMap<Setting, String> {
        let entry = |(table, file): (Setting, PathBuf)| {
            let path = place::relative(&self.path, &file)?;
            Some((table, path.to_str()?.to_owned()))
        };
        tables.into_iter().filter_map(entry).collect()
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
        let [submission, feedback, result, _] = entries(stem);
        let folder = self.path.join(&submission);
        if submitted(&folder).ok().as_ref() != Some(&own.submission) {
            remove(&folder)?;
        }
        for (name, contents) in &own.submission {
            self.written
                .update(&format!("{submission}/{name}"), contents)?;
        }
        self.written.update(&feedback, &own.feedback)?;
        self.written.update(&result, &own.result)
    }

    /// One student's report and source, as [`Self::put`] stored them.
    pub fn graded(&self, stem: &str) -> Result<(Record, Files)> {
        let [submission, _, result, _] = entries(stem).map(|name| self.path.join(name));
        let record = Record::parse(&files::read(&result)?).map_err(|error| {
            let cause = "this student's result is damaged; run its `grader class` again";
            Error::in_file(&result, Some(error.line()), cause)
        })?;
        Ok((record, submitted(&submission)?))
    }

    pub fn put_review(&self, stem: &str, page: &str) -> Result<()> {
        let [.., review] = entries(stem);
        self.written.update(&review, page)
    }

    /// Removes the files of students who have left the class, and writes class.json.
    pub fn finish(&self, results: &ClassResults) -> Result<()> {
        let current = results.rows.iter().flat_map(|row| entries(&row.file));
        let current: HashSet<PathBuf> = current.map(|name| self.path.join(name)).collect();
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
        let earlier = self.previous.iter().flat_map(import::names);
        for stale in earlier.filter(|name| !import::names(results).contains(name)) {
            remove(&self.path.join(stale))?;
        }
        self.written.update(FILE, results.to_json())?;
        remove(&self.path.join(STATE).join(UNFINISHED))
    }
}

impl StudentFiles {
    pub fn read(folder: &Path, stem: &str) -> Result<Self> {
        let [submission, feedback, result, _] = entries(stem).map(|name| folder.join(name));
        Ok(Self {
            result: files::read(&result)?,
            feedback: files::read(&feedback)?,
            submission: submitted(&submission)?,
        })
    }
}

fn taken(path: &Path, cause: &str) -> Error {
    let cause = format!("{cause}; give --out a folder of its own");
    Error::in_file(path, None, cause)
}

fn own_names() -> impl Iterator<Item = &'static str> {
    let folders = STUDENT_FOLDERS.map(|(name, _)| name).into_iter();
    folders
        .chain([INDEX, grades_csv::FILE, FILE])
        .chain(import::FILES)
}

/// Each file in `path` that a run may replace or remove.
fn own_files(path: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for top in own_names().filter(|name| path.join(name).exists()) {
        let folder = STUDENT_FOLDERS.iter().find(|(name, _)| *name == top);
        for entry in WalkDir::new(path.join(top)).sort_by_file_name() {
            let entry = entry.map_err(io::Error::from).cannot("read", path)?;
            let name = files::name_in(path, entry.path());
            let is_ours = folder.is_none_or(|(_, extension)| name.ends_with(extension));
            if is_ours && entry.file_type().is_file() && !name.contains("/.") {
                names.push(name);
            }
        }
    }
    Ok(names)
}

/// One student's entry in each of the [`STUDENT_FOLDERS`].
fn entries(stem: &str) -> [String; 4] {
    STUDENT_FOLDERS.map(|(folder, extension)| format!("{folder}/{stem}{extension}"))
}

fn submitted(folder: &Path) -> Result<Files> {
    if folder.exists() {
        files::read_all(folder, "")
    } else {
        Ok(Files::new())
    }
}

fn remove(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(about) if about.is_dir() => fs::remove_dir_all(path).cannot("remove", path),
        Ok(_) => fs::remove_file(path).cannot("remove", path),
        Err(_) => Ok(()),
    }
}
