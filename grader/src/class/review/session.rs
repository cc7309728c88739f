//! The results while they are being marked.
//!
//! The folder is locked only from a save until all files have caught up with it. Between saves,
//! a regrade or a colleague may change it, and it is then read again.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::Deserialize;

use super::change::{Change, Page};
use super::history::History;
use crate::class::lms::import;
use crate::class::marks::apply::apply;
use crate::class::marks::{Marks, rubric};
use crate::class::pages::marking::{self, Editing};
use crate::class::pages::review;
use crate::class::publish;
use crate::class::results::folder::Folder;
use crate::class::results::{self, ClassResults, grades_csv};
use crate::util::cancel::Cancel;
use crate::util::error::Result;
use crate::util::parallel;
use crate::util::text::count;

/// The files that grow with the class, but hold no grade to hand on, wait for such a pause.
const PAUSE: Duration = Duration::from_secs(1);

pub struct Session {
    pub results: ClassResults,
    pub folder: Folder,
    marks: Marks,
    /// How we left the files that tell of a regrade or an edit. None if we failed to write one.
    stamp: Option<Stamp>,
    /// The time of the last save, until all files have caught up with it.
    saved: Option<Instant>,
}

type Stamp = Vec<Option<(SystemTime, u64)>>;

#[derive(Deserialize)]
pub struct Request {
    /// The digest of what the page showed.
    seen: String,
    #[serde(flatten)]
    change: Change,
}

/// Each has what to tell the marker.
pub enum Outcome {
    Saved(String),
    Refused(String),
    /// The page did not show what is there now.
    Outdated(String),
}

impl Session {
    /// Brings every file up to date with the marks, which a kill or a join may have left ahead.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::reopen(path)?;
        let mut results = ClassResults::read(path)?;
        let marks = Marks::read(path, &results.provenance.exercise)?;
        let (jobs, cancel) = (parallel::all_cores(), &Cancel::default());
        publish::publish(&mut results, &folder, &marks, jobs, cancel)?;
        let mut session = Self {
            results,
            folder,
            marks,
            stamp: None,
            saved: None,
        };
        session.stamp = Some(session.stamp_now());
        session.folder.unlock();
        Ok(session)
    }

    fn stamp_now(&self) -> Stamp {
        let names = [results::FILE, grades_csv::FILE].into_iter();
        let paths = names.chain(import::name(&self.results));
        let paths = paths.map(|name| self.folder.path.join(name));
        let stamp = |path: PathBuf| {
            let about = fs::metadata(path).ok()?;
            Some((about.modified().ok()?, about.len()))
        };
        paths.chain([self.folder.unfinished()]).map(stamp).collect()
    }

    /// Reads the folder again if somebody else has changed it.
    pub fn refresh(&mut self) -> Result<()> {
        if self.stamp != Some(self.stamp_now()) || self.marks.have_changed()? {
            (self.stamp, self.saved) = (None, None);
            self.folder.unlock();
            *self = Self::open(&self.folder.path)?;
        }
        Ok(())
    }

    pub fn has_paused(&self) -> bool {
        self.saved.is_some_and(|time| time.elapsed() > PAUSE)
    }

    /// Writes the files that a save leaves for later.
    pub fn catch_up(&mut self) -> Result<()> {
        if self.saved.is_some() {
            self.refresh()?;
        }
        if self.saved.take().is_some() {
            let written = publish::overview(&self.results, &self.folder);
            self.stamp = written.is_ok().then(|| self.stamp_now());
            self.folder.unlock();
            written?;
        }
        Ok(())
    }

    /// The editable page of the student at `index`.
    pub fn page(&self, index: usize, is_coloured: bool) -> Result<String> {
        let row = &self.results.rows[index];
        let (record, sources) = self.folder.work(row)?;
        let history = History::of(&self.folder, &row.file);
        let undo = history.actions.last().map(|action| action.what.clone());
        let editing = Editing::new(&self.results, row, &self.marks, undo, is_coloured);
        let (results, report) = (&self.results, record.report());
        Ok(review::page(
            results,
            index,
            report,
            &sources,
            Some(&editing),
        ))
    }

    /// Makes a change on the page of the student whose files are called `stem`.
    pub fn change(&mut self, stem: &str, request: &Request) -> Result<Outcome> {
        // Nobody may write between our look at the folder and our save.
        loop {
            self.refresh()?;
            if self.saved.is_some() {
                break;
            }
            self.folder.lock()?;
            self.saved = Some(Instant::now());
            import::revise(&mut self.results);
        }
        self.saved = Some(Instant::now());
        self.stamp = None;
        let outcome = self.save(stem, request)?;
        let changed = apply(&self.marks, &mut self.results);
        let followed = publish::after_marking(&self.results, &changed, &self.folder);
        self.stamp = followed.is_ok().then(|| self.stamp_now());
        Ok(match (outcome, followed) {
            (Outcome::Saved(_), Err(error)) => Outcome::Saved(format!(
                "The mark is saved, but the grades lag behind: {error}"
            )),
            (outcome, _) => outcome,
        })
    }

    fn save(&mut self, stem: &str, request: &Request) -> Result<Outcome> {
        let rubrics = rubric::in_force(&self.results.groups, &self.marks);
        let is_seen = |row: &&_| marking::seen(row, &self.marks, &rubrics) == request.seen;
        let row = self.results.rows.iter().find(|row| row.file == stem);
        let Some(row) = row.filter(is_seen) else {
            let said =
                "Not saved: this was changed elsewhere. Look at it as it is now, and try again.";
            return Ok(Outcome::Outdated(said.to_owned()));
        };
        let mut history = History::of(&self.folder, stem);
        if matches!(request.change, Change::Undo) {
            return undo(&mut history, &mut self.marks);
        }
        let page = Page {
            results: &self.results,
            row,
            sources: &self.folder.work(row)?.1,
            marks: &self.marks,
            rubrics: &rubrics,
            history: &history,
        };
        let (action, said) = match page.plan(&request.change) {
            Ok(planned) => planned,
            Err(refusal) => return Ok(Outcome::Refused(refusal)),
        };
        let entries: Vec<_> = action.steps.iter().map(|step| step.after.clone()).collect();
        if !entries.is_empty() {
            // First, so that an action that a kill cuts short can be undone too.
            history.actions.push(action);
            history.write()?;
        }
        for entry in entries {
            self.marks.save(&[entry])?;
        }
        Ok(Outcome::Saved(said))
    }
}

/// What has been changed again since stays as it is.
fn undo(history: &mut History, marks: &mut Marks) -> Result<Outcome> {
    let Some(action) = history.actions.pop() else {
        return Ok(Outcome::Refused(
            "There is nothing to undo on this page.".to_owned(),
        ));
    };
    let mut left = 0;
    for step in &action.steps {
        if step.is_in_force(marks) {
            step.undo(marks)?;
        } else {
            left += 1;
        }
    }
    history.write()?;
    let what = action.what;
    Ok(Outcome::Saved(match left {
        0 => format!("Undid {what}."),
        _ if left == action.steps.len() => {
            format!("Did not undo {what}: it has been changed since.")
        }
        _ => format!(
            "Undid {what}, but for {} changed since.",
            count(left, "student")
        ),
    }))
}
