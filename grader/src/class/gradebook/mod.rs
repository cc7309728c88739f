//! `grader gradebook`: the results of several exercises as one table and one page.

mod book;
mod join;
mod page;
mod summary;
mod weights;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::book::Gradebook;
use self::page::{CSV, SIGNATURE};
pub use self::summary::summary;
pub use self::weights::Weight;
use super::results::folder;
use super::results::folder::INDEX;
use crate::util::error::{Error, Result};
use crate::util::files;

/// Joins the results in `folders`, in that order, and writes the gradebook into `out`.
pub fn write(folders: &[PathBuf], weights: &[Weight], out: &Path) -> Result<Gradebook> {
    let book = Gradebook::read(folders, weights)?;
    let is_ours = fs::read_to_string(out.join(INDEX)).is_ok_and(|page| page.contains(SIGNATURE));
    let mut present = [INDEX, CSV].into_iter().filter(|n| out.join(n).exists());
    if let Some(name) = present.next().filter(|_| !is_ours) {
        let cause = format!("its {name} would be replaced; give --out a folder of its own");
        return Err(Error::in_file(out, None, cause));
    }
    folder::create_private(out)?;
    // The page goes first, since it is what marks the folder as ours.
    files::write_atomically(&out.join(INDEX), page::page(&book, out)?)?;
    files::write_atomically(&out.join(CSV), book.to_csv())?;
    Ok(book)
}
