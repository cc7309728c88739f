//! Tells the files that the grader wrote from those that a person has edited since.
//!
//! A journal has the digest of every file ever written. It is added to before each write, so it
//! is right even after a kill.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::util::digest::Digest;
use crate::util::error::{Error, IoContext, Result};
use crate::util::files;

/// Its name has the format's version.
const JOURNAL: &str = "written-1";
/// The folder for copies of what may have been edited.
const KEPT: &str = "kept";
/// How many edited files an error names.
const NAMED: usize = 10;

pub struct Written {
    root: PathBuf,
    digests: HashSet<String>,
    journal: Mutex<File>,
}

impl Written {
    /// Checks the files `present` in `root`, which the run may replace. The journal is in its folder
    /// `state`.
    ///
    /// An edited one is copied, and stops the run with `advice`, unless it has stopped one before.
    /// Version 0.1.0 kept no journal: its files are all copied, and count as edited only if they
    /// are `known_edited`.
    pub fn open(
        root: &Path,
        state: &str,
        present: &[String],
        known_edited: impl Fn(&str) -> bool,
        advice: &str,
    ) -> Result<Self> {
        let journal = root.join(state).join(JOURNAL);
        if !journal.exists() {
            let mut digests = Vec::new();
            for name in present.iter().filter(|name| !known_edited(name)) {
                let contents = files::read(&root.join(name))?;
                digests.push(digest(name, &contents));
                files::write(&root.join(KEPT).join("0.1.0").join(name), contents)?;
            }
            files::write_atomically(&journal, digests.join("\n"))?;
        }
        let text = fs::read_to_string(&journal).cannot("read", &journal)?;
        let digests: HashSet<String> = text.lines().map(str::to_owned).collect();

        let mut edited = Vec::new();
        for name in present {
            let contents = files::read(&root.join(name))?;
            let digest = digest(name, &contents);
            let copy = root.join(KEPT).join(&digest[..8]).join(name);
            if !digests.contains(&digest) && !copy.exists() {
                files::write_atomically(&copy, contents)?;
                edited.push(format!("\n  {name}, copied to {}", files::shown(&copy)));
            }
        }
        if !edited.is_empty() {
            let more = if edited.len() > NAMED { "\n  …" } else { "" };
            edited.truncate(NAMED);
            let cause = format!(
                "these files were edited after the grader wrote them:{}{more}\n\
                {advice} The next run replaces them, and leaves the copies.",
                edited.concat()
            );
            return Err(Error::in_file(root, None, cause));
        }
        let file = File::options().append(true).open(&journal);
        Ok(Self {
            root: root.to_owned(),
            digests,
            journal: Mutex::new(file.cannot("write", &journal)?),
        })
    }

    /// Leaves a file alone that has these contents, so that its time tells when it last changed.
    pub fn update(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let (path, contents) = (self.root.join(name), contents.as_ref());
        let digest = digest(name, contents);
        if !self.digests.contains(&digest) {
            let mut journal = self.journal.lock().unwrap_or_else(PoisonError::into_inner);
            // The line break comes first, in case a full disk cut the last line short.
            let line = format!("\n{digest}");
            journal
                .write_all(line.as_bytes())
                .cannot("write in", &self.root)?;
        }
        if fs::read(&path).is_ok_and(|old| old == contents) {
            return Ok(());
        }
        files::write_atomically(&path, contents)
    }
}

fn digest(name: &str, contents: &[u8]) -> String {
    Digest::default().with(name).with(contents).finish()
}
