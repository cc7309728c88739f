//! Remembers builds, runs and whole results by their content, so that none is done twice.
//!
//! Whatever cannot be read back is simply done again. The grader's own identity is in every key,
//! so no other version ever reads these files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::language::{Build, Subject, Work};
use crate::model::{Ending, ExerciseReport, Limits, Output};
use crate::submission::Submission;
use crate::util::cancel::Cancel;
use crate::util::digest::Digest;
use crate::util::error::Result;
use crate::util::files;
use crate::util::parallel::Lazy;

/// A run that printed more is not kept: a class of endless loops would fill the disk.
const MAX_OUTPUT: usize = 256 << 10;
/// SIGHUP, SIGINT, SIGKILL and SIGTERM, as from a batch system or a machine short of memory.
const SIGNALS_FROM_OUTSIDE: [i32; 4] = [1, 2, 9, 15];

pub struct Memo(pub PathBuf);

/// What is known of one program.
#[derive(Default, Serialize, Deserialize)]
struct Known {
    build: Option<Build>,
    /// By input and limits.
    runs: BTreeMap<String, Run>,
}

/// An outcome whose outputs are kept apart, by content: most of a class print the same.
#[derive(Clone, Serialize, Deserialize)]
struct Run {
    ending: Ending,
    stdout: String,
    stderr: String,
    cpu: Duration,
}

/// A piece of work that is built and run only for what the memo lacks.
pub struct Remembered<'a> {
    work: Work<'a>,
    memo: &'a Memo,
    path: PathBuf,
    known: Mutex<Known>,
    build: Lazy<Build>,
    is_racing: AtomicBool,
    was_disturbed: AtomicBool,
}

impl Memo {
    pub fn result(&self, key: &str) -> Option<ExerciseReport> {
        load(&self.0.join("results").join(key))
    }

    pub fn keep_result(&self, key: &str, report: &ExerciseReport) -> Result<()> {
        save(&self.0.join("results").join(key), report)
    }

    /// `key` must change with all that the build of `work` depends on.
    pub fn remembered<'a>(&'a self, work: Work<'a>, key: &str) -> Remembered<'a> {
        let path = self.0.join("programs").join(key);
        Remembered {
            work,
            memo: self,
            known: Mutex::new(load(&path).unwrap_or_default()),
            path,
            build: Lazy::new(),
            is_racing: false.into(),
            was_disturbed: false.into(),
        }
    }

    fn output(&self, digest: &str) -> Option<Vec<u8>> {
        if digest.is_empty() {
            return Some(Vec::new());
        }
        let bytes = fs::read(self.0.join("outputs").join(digest)).ok();
        bytes.filter(|bytes| Digest::of(bytes) == digest)
    }

    fn keep_output(&self, bytes: &[u8]) -> Result<String> {
        if bytes.is_empty() {
            return Ok(String::new());
        }
        let digest = Digest::of(bytes);
        let path = self.0.join("outputs").join(&digest);
        if !path.exists() {
            files::write_atomically(&path, bytes)?;
        }
        Ok(digest)
    }
}

impl Remembered<'_> {
    /// A race compares times, so its runs are neither recalled nor kept.
    pub fn set_racing(&self, is_racing: bool) {
        self.is_racing.store(is_racing, Ordering::Relaxed);
    }

    /// Whether somebody else ended a run, so that the result may not be the work's own doing.
    pub fn was_disturbed(&self) -> bool {
        self.was_disturbed.load(Ordering::Relaxed)
    }

    pub fn save(&self) -> Result<()> {
        save(&self.path, &*self.known())
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn recall(&self, key: &str) -> Option<Output> {
        let run = self.known().runs.get(key)?.clone();
        Some(Output {
            ending: run.ending,
            stdout: self.memo.output(&run.stdout)?,
            stderr: self.memo.output(&run.stderr)?,
            cpu: run.cpu,
        })
    }
}

impl Subject for Remembered<'_> {
    fn submission(&self) -> Option<&Submission> {
        self.work.submission()
    }

    fn has_api(&self) -> bool {
        self.work.has_api()
    }

    fn build(&self, cancel: &Cancel) -> Result<&Build> {
        self.build.get(|| {
            let known = self.known().build.clone();
            let build = known.map_or_else(|| self.work.build(cancel).cloned(), Ok)?;
            Ok(self.known().build.insert(build).clone())
        })
    }

    fn run(&self, input: &[u8], limits: Limits, cancel: &Cancel) -> Result<Output> {
        if self.is_racing.load(Ordering::Relaxed) {
            return self.work.run(input, limits, cancel);
        }
        let key = Digest::default().with(input);
        let key = key.with(format!("{limits:?}")).finish();
        if let Some(outcome) = self.recall(&key) {
            return Ok(outcome);
        }
        let outcome = self.work.run(input, limits, cancel)?;
        if matches!(outcome.ending, Ending::Signalled(n) if SIGNALS_FROM_OUTSIDE.contains(&n)) {
            self.was_disturbed.store(true, Ordering::Relaxed);
        } else if outcome.stdout.len() + outcome.stderr.len() <= MAX_OUTPUT {
            let run = Run {
                ending: outcome.ending,
                stdout: self.memo.keep_output(&outcome.stdout)?,
                stderr: self.memo.keep_output(&outcome.stderr)?,
                cpu: outcome.cpu,
            };
            self.known().runs.insert(key, run);
        }
        Ok(outcome)
    }
}

fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    files::write_atomically(path, serde_json::to_vec(value).expect("it is plain data"))
}
