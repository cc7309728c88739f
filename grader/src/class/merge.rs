//! Joins the shards of one class. Each must be there once, and all must have had the same inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::publish::publish;
use super::results::folder::{Folder, StudentFiles};
use super::results::shard::Shard;
use super::results::{ClassResults, Provenance};
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files::shown;
use crate::util::parallel;

/// Joins the results in `paths`, of which there must be at least one, into the folder `out`.
pub fn merge(paths: &[PathBuf], out: &Path, cancel: &Cancel) -> Result<(ClassResults, Folder)> {
    let shards = Shards::read(paths)?;
    let folder = Folder::claim(out, &shards.0[0].1.provenance.exercise, Shard::WHOLE)?;
    folder.begin()?;
    let mut results = shards.join(&folder, cancel)?;
    publish(&mut results, &folder, parallel::all_cores(), cancel)?;
    Ok((results, folder))
}

struct Shards<'a>(Vec<(&'a Path, ClassResults)>);

impl<'a> Shards<'a> {
    fn read(paths: &'a [PathBuf]) -> Result<Self> {
        let read = |path: &'a PathBuf| Ok((path.as_path(), Folder::finished(path)?));
        let mut shards: Vec<_> = paths.iter().map(read).collect::<Result<_>>()?;
        shards.sort_by_key(|(_, results)| results.shard.number);
        for pair in shards.windows(2) {
            let ((first, a), (second, b)) = (&pair[0], &pair[1]);
            let mismatch = if a.shard.of != b.shard.of {
                format!("are shards {} and {}", a.shard, b.shard)
            } else if a.shard == b.shard {
                format!("are both shard {}", a.shard)
            } else if a.provenance != b.provenance {
                format!("differ in {}", differences(&a.provenance, &b.provenance))
            } else {
                continue;
            };
            let (first, second) = (shown(first), shown(second));
            return Err(Error::new(format!("{first} and {second} {mismatch}")));
        }
        check_toolchains(&shards)?;
        let of = shards[0].1.shard.of;
        let is_missing =
            |&number: &usize| shards.iter().all(|(_, part)| part.shard.number != number);
        let missing = (1..=of).filter(is_missing).take(20);
        let missing: Vec<String> = missing.map(|n| format!("{n}/{of}")).collect();
        match missing.len() {
            0 => Ok(Self(shards)),
            1 => Err(Error::new(format!("shard {} is missing", missing[0]))),
            _ => Err(Error::new(format!(
                "{} shards are missing: {}",
                of - shards.len(),
                missing.join(", ")
            ))),
        }
    }

    /// Copies every student's files into `folder`, and returns the joined results.
    fn join(mut self, folder: &Folder, cancel: &Cancel) -> Result<ClassResults> {
        for (path, results) in &self.0 {
            for row in &results.rows {
                cancel.check()?;
                folder.put(&row.file, &StudentFiles::read(path, &row.file)?)?;
            }
        }
        let (_, mut whole) = self.0.remove(0);
        whole
            .rows
            .extend(self.0.into_iter().flat_map(|(_, part)| part.rows));
        whole.rows.sort_by(|a, b| a.id.cmp(&b.id));
        whole.shard = Shard::WHOLE;
        Ok(whole)
    }
}

/// A shard knows only of the languages that its own students wrote in.
fn check_toolchains(shards: &[(&Path, ClassResults)]) -> Result<()> {
    let mut first_uses = HashMap::new();
    for (path, results) in shards {
        for (language, version) in results.toolchains() {
            let (first, other) = *first_uses.entry(language).or_insert((path, version));
            if other != version {
                let (first, second) = (shown(first), shown(path));
                return Err(Error::new(format!(
                    "{first} was graded with {other}, but {second} with {version}"
                )));
            }
        }
    }
    Ok(())
}

fn differences(a: &Provenance, b: &Provenance) -> String {
    let parts = [
        (a.exercise != b.exercise, "the exercise"),
        (a.grader != b.grader, "the grader's version"),
        (a.course != b.course, "the course's files"),
        (a.rustc != b.rustc, "rustc's version"),
        (a.download != b.download, "the submissions"),
        (a.layout != b.layout, "--layout"),
        (a.roster != b.roster, "--roster"),
        (a.overrides != b.overrides, "--overrides"),
        (a.attempt != b.attempt, "--attempt"),
        (a.deadline != b.deadline, "--deadline"),
        (a.late_penalty != b.late_penalty, "--late-penalty"),
        (a.extensions != b.extensions, "--extensions"),
        (a.assignment != b.assignment, "--assignment"),
        (a.path != b.path, "--path"),
        (a.max_points != b.max_points, "--max-points"),
    ];
    let differing = parts.into_iter().filter(|(differs, _)| *differs);
    differing
        .map(|(_, what)| what)
        .collect::<Vec<_>>()
        .join(", ")
}
