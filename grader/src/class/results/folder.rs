//! The folder of results, which one grader at a time may write.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use walkdir::WalkDir;

use super::record::Record;
use super::row::StudentResult;
use super::shard::Shard;
use super::sources::Source;
use super::written::Written;
use super::{ClassResults, FILE, grades_csv, place};
use crate::class::lms::import;
use crate::class::marks::Marks;
use crate::class::marks::apply::apply;
use crate::class::names::is_safe_stem;
use crate::class::settings::Setting;
use crate::store::Store;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files::{self, Files};

pub const SUBMISSIONS: &str = "submissions";
pub const OTHER_FILES: &str = "other-files";
pub const FEEDBACK: &str = "feedback";
pub const REVIEW: &str = "review";
/// The folders that have an entry for each student, with the entries' extension.
const STUDENT_FOLDERS: [(&str, &str); 5] = [
    (SUBMISSIONS, ""),
    (OTHER_FILES, ""),
    ("results", ".json"),
    (FEEDBACK, ".html"),
    (REVIEW, ".html"),
];
/// A page shows so many bytes of the text that was not graded, and links to the rest.
const MAX_OTHER_TEXT: usize = 256 << 10;
/// `grader review` keeps the lock for a moment after each save.
const LOCK_WAIT: Duration = Duration::from_secs(3);
pub const INDEX: &str = "index.html";
/// Holds the lock and the cache. Only in a folder that has it do we replace and remove files.
const STATE: &str = ".class";
/// A file in [`STATE`] that exists from the start of a run to its end.
const UNFINISHED: &str = "unfinished";
const USE_OVERRIDES: &str = "To change a score or to add a comment, use `grader review`, or put it in a file for --overrides.";

pub struct Folder {
    pub path: PathBuf,
    /// What the last finished run left.
    pub previous: Option<ClassResults>,
    pub written: Written,
    lock: File,
}

/// The files that one student's pages are made from.
pub struct StudentFiles {
    pub result: Vec<u8>,
    pub submission: Files,
    pub others: Files,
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
        wait_for(&lock, path)?;
        let known_edited = |name: &str| {
            let has_other_scores = |old| grades_csv::has_other_scores(old, path);
            name == grades_csv::FILE && previous.as_ref().is_some_and(has_other_scores)
        };
        Ok(Self {
            written: Written::open(path, STATE, &own_files(path)?, known_edited, USE_OVERRIDES)?,
            path: path.to_owned(),
            previous,
            lock,
        })
    }

    /// Like [`Self::claim`], for the results of a run that went to its end.
    pub fn reopen(path: &Path) -> Result<Self> {
        Self::claim(path, Some(read_finished(path)?))
    }

    /// The results of a run that went to its end, with the marks as they are now.
    pub fn finished(path: &Path) -> Result<ClassResults> {
        let mut results = read_finished(path)?;
        let differed = grades_csv::has_other_scores(&results, path);
        apply(
            &Marks::read(path, &results.provenance.exercise)?,
            &mut results,
        );
        // After a save, grades.csv is ahead of class.json; after a join, both are behind.
        if differed && grades_csv::has_other_scores(&results, path) {
            let cause = format!(
                "a score in its grades.csv was edited, and would not count here. {USE_OVERRIDES} \
                Then run its `grader class` again."
            );
            return Err(Error::in_file(path, None, cause));
        }
        Ok(results)
    }

    pub fn lock(&self) -> Result<()> {
        wait_for(&self.lock, &self.path)
    }

    pub fn unlock(&self) {
        // It fails only where there are no locks.
        let _ = self.lock.unlock();
    }

    /// The path of something that the grader keeps for itself.
    pub fn state(&self, name: &str) -> PathBuf {
        self.path.join(STATE).join(name)
    }

    pub fn unfinished(&self) -> PathBuf {
        self.state(UNFINISHED)
    }

    pub fn discard(&self, name: &str) -> Result<()> {
        remove(&self.path.join(name))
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
        let root = self.state("cache");
        if start_empty {
            remove(&root)?;
        }
        Ok(Store::unpruned(root))
    }

    pub fn begin(&self) -> Result<()> {
        files::write(&self.unfinished(), "")
    }

    /// The result is written last, so that if it exists, the student's work does too.
    pub fn put(&self, stem: &str, own: &StudentFiles) -> Result<()> {
        let [submission, others, result, ..] = entries(stem);
        for (folder, files) in [(submission, &own.submission), (others, &own.others)] {
            if submitted(&self.path.join(&folder)).ok().as_ref() != Some(files) {
                self.discard(&folder)?;
            }
            for (name, contents) in files {
                self.written.update(&format!("{folder}/{name}"), contents)?;
            }
        }
        self.written.update(&result, &own.result)
    }

    /// One student's report and source, as [`Self::put`] stored them.
    pub fn graded(&self, stem: &str) -> Result<(Record, Files)> {
        let [submission, _, result, ..] = entries(stem).map(|name| self.path.join(name));
        let record = Record::parse(&files::read(&result)?).map_err(|error| {
            let cause = "this student's result is damaged; run its `grader class` again";
            Error::in_file(&result, Some(error.line()), cause)
        })?;
        Ok((record, submitted(&submission)?))
    }

    /// The student's report, and the text of their work: what was graded, and then the rest.
    pub fn work(&self, row: &StudentResult) -> Result<(Record, Vec<Source>)> {
        let (record, graded) = self.graded(&row.file)?;
        let (mut sources, mut room) = (Source::graded(record.report(), &graded), MAX_OTHER_TEXT);
        let others = row.others().into_iter().flat_map(|own| &own.files);
        for other in others.filter(|own| own.is_text()) {
            let contents = self.other_file(row, &other.file)?;
            if let Some(contents) = contents.filter(|own| own.len() <= room) {
                room -= contents.len();
                sources.push(Source::other(other, &contents));
            }
        }
        Ok((record, sources))
    }

    /// None unless the student's row lists a file of this `name`.
    pub fn other_file(&self, row: &StudentResult, name: &str) -> Result<Option<Vec<u8>>> {
        let mut listed = row.others().into_iter().flat_map(|own| &own.files);
        let is_theirs = is_safe_stem(name) && listed.any(|own| own.file == name);
        let path = self.path.join(OTHER_FILES).join(&row.file).join(name);
        is_theirs.then(|| files::read(&path)).transpose()
    }

    pub fn put_pages(
        &self,
        stem: &str,
        feedback: &str,
        review: &str,
        result: Option<String>,
    ) -> Result<()> {
        let [.., result_file, feedback_file, review_file] = entries(stem);
        self.written.update(&feedback_file, feedback)?;
        self.written.update(&review_file, review)?;
        result.map_or(Ok(()), |json| self.written.update(&result_file, json))
    }

    /// Removes the files of students who have left the class, and writes class.json.
    pub fn finish(&self, results: &ClassResults) -> Result<()> {
        let current = results.rows.iter().flat_map(|row| entries(&row.file));
        let current: HashSet<PathBuf> = current.map(|name| self.path.join(name)).collect();
        for (name, extension) in STUDENT_FOLDERS {
            let folder = self.path.join(name);
            if !folder.exists() {
                continue;
            }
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
        remove(&self.unfinished())
    }
}

impl StudentFiles {
    pub fn read(folder: &Path, stem: &str) -> Result<Self> {
        let [submission, others, result, ..] = entries(stem).map(|name| folder.join(name));
        Ok(Self {
            result: files::read(&result)?,
            submission: submitted(&submission)?,
            others: submitted(&others)?,
        })
    }
}

fn read_finished(path: &Path) -> Result<ClassResults> {
    fs::metadata(path).cannot("read", path)?;
    let cause = if path.join(STATE).join(UNFINISHED).exists() {
        "its grading has not finished; if it has stopped, run its `grader class` again"
    } else if !path.join(FILE).is_file() {
        "this is no folder that `grader class` wrote"
    } else {
        return ClassResults::read(path);
    };
    Err(Error::in_file(path, None, cause))
}

fn wait_for(lock: &File, path: &Path) -> Result<()> {
    let started = Instant::now();
    // Any other error means that the file system has no locks, which must not stop a class.
    while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
        if started.elapsed() > LOCK_WAIT {
            let cause = "another grader is writing here; wait for it to finish";
            return Err(Error::in_file(path, None, cause));
        }
        thread::sleep(Duration::from_millis(50));
    }
    Ok(())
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
fn entries(stem: &str) -> [String; 5] {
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
