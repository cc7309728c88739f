//! Joins the shards of one class. Each must be there once, and all must have had the same inputs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::marks::Marks;
use super::publish::publish;
use super::results::folder::{Folder, StudentFiles};
use super::results::shard::Shard;
use super::results::{ClassResults, Provenance};
use super::settings::Setting;
use crate::util::cancel::Cancel;
use crate::util::error::{Error, Result};
use crate::util::files::shown;
use crate::util::parallel;

/// Joins the results in `paths`, of which there must be at least one, into the folder `out`.
pub fn merge(paths: &[PathBuf], out: &Path, cancel: &Cancel) -> Result<(ClassResults, Folder)> {
    let mut shards = read(paths)?;
    let previous = Folder::inspect(out, &shards[0].1.provenance.exercise, Shard::WHOLE)?;
    let folder = Folder::claim(out, previous)?;
    folder.begin()?;
    let exercise = shards[0].1.provenance.exercise.clone();
    for (path, results) in &shards {
        Marks::read(path, &exercise)?.copy_to(out)?;
        for row in &results.rows {
            cancel.check()?;
            folder.put(&row.file, &StudentFiles::read(path, &row.file)?)?;
        }
    }
    let (first, mut whole) = shards.remove(0);
    let file = |&table: &Setting| Some((table, whole.file_of(table, first)?));
    whole.files = folder.paths_to(whole.files.keys().filter_map(file).collect());
    whole
        .rows
        .extend(shards.into_iter().flat_map(|(_, part)| part.rows));
    whole.rows.sort_by(|a, b| a.id.cmp(&b.id));
    whole.shard = Shard::WHOLE;
    let marks = Marks::read(out, &exercise)?;
    publish(&mut whole, &folder, &marks, parallel::all_cores(), cancel)?;
    Ok((whole, folder))
}

/// The results in each of `paths`, in the order of the shards.
fn read<'a>(paths: &'a [PathBuf]) -> Result<Vec<(&'a Path, ClassResults)>> {
    let read = |path: &'a PathBuf| Ok((path.as_path(), Folder::finished(path)?));
    let mut shards: Vec<_> = paths.iter().map(read).collect::<Result<_>>()?;
    shards.sort_by_key(|(_, results)| results.shard.number);
    for ((first, a), (second, b)) in shards.iter().tuple_windows() {
        let differences = differences(&a.provenance, &b.provenance);
        let mismatch = if a.shard.of != b.shard.of {
            format!("are shards {} and {}", a.shard, b.shard)
        } else if a.shard == Shard::WHOLE {
            "are whole classes; to join their marks, copy the files of one marks/ into the other"
                .to_owned()
        } else if a.shard == b.shard {
            format!("are both shard {}", a.shard)
        } else if !differences.is_empty() {
            format!("differ in {differences}")
        } else {
            continue;
        };
        let (first, second) = (shown(first), shown(second));
        return Err(Error::new(format!("{first} and {second} {mismatch}")));
    }
    check_toolchains(&shards)?;
    let of = shards[0].1.shard.of;
    let is_missing = |&number: &usize| shards.iter().all(|(_, part)| part.shard.number != number);
    let missing = (1..=of).filter(is_missing).take(20);
    let missing = missing.map(|number| format!("{number}/{of}")).join(", ");
    match of.saturating_sub(shards.len()) {
        0 => Ok(shards),
        1 => Err(Error::new(format!("shard {missing} is missing"))),
        many => Err(Error::new(format!("{many} shards are missing: {missing}"))),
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
    let inputs = [
        (a.exercise != b.exercise, "the exercise"),
        (a.grader != b.grader, "the grader's version"),
        (a.course != b.course, "the course's files"),
        (a.rustc != b.rustc, "rustc's version"),
        (a.download != b.download, "the submissions"),
    ];
    let inputs = inputs.into_iter().filter(|(differs, _)| *differs);
    let tables = Setting::TABLES.into_iter();
    let tables = tables.filter(|&table| a.digest_of(table) != b.digest_of(table));
    let settings = a.settings.listed().into_iter().zip(b.settings.listed());
    let settings = settings.filter(|(a, b)| a != b).map(|((own, _), _)| own);
    let flags = tables.chain(settings).map(Setting::flag);
    inputs.map(|(_, what)| what.into()).chain(flags).join(", ")
}
